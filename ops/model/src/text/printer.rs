//! Prints a graph in its text form.

use super::attribute::{Quoted, separated, write_value};
use super::{DEFAULT_PREFIX, VERSION, cursor::is_plain, is_weight, key, types};
use crate::{ArrayOp, BlockId, Graph, Known, OpRef, Role, Slot, VarId};
use op_registry::{AttrType, DataType, Registry, Value, spec::Attr};
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter};

pub(super) struct Text<'a> {
    pub(super) registry: &'a Registry,
    pub(super) graph: &'a Graph,
}

impl Display for Text<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Self { registry, graph } = *self;
        Printer {
            registry,
            graph,
            numbers: vec![None; graph.variables().len()],
            count: 0,
        }
        .module(f)
    }
}

struct Printer<'a> {
    registry: &'a Registry,
    graph: &'a Graph,
    /// By variable. They count up in the order of the text.
    numbers: Vec<Option<usize>>,
    count: usize,
}

type Attrs<'a> = BTreeMap<&'a str, Value<'a>>;

impl<'a> Printer<'a> {
    fn module(&mut self, f: &mut Formatter) -> fmt::Result {
        let graph = self.graph;
        write!(
            f,
            "\"builtin.module\"() ({{\n  \"func.func\"() <{{sym_name = \"main\", function_type = "
        )?;
        self.signature(f, graph.inputs(), graph.outputs())?;
        f.write_str(", arg_attrs = [")?;
        separated(f, graph.inputs(), |f, &id| {
            let mut attrs = self.name(id);
            attrs.extend(self.shape(id).map(|shape| (key::SHAPE, shape)));
            let resizable: Vec<i64> = (0..64)
                .filter(|axis| graph[id].resizable_axes >> axis & 1 == 1)
                .collect();
            attrs.extend((!resizable.is_empty()).then(|| (key::RESIZABLE, resizable.into())));
            self.dictionary(f, &attrs, &[])
        })?;
        f.write_str("], res_attrs = [")?;
        separated(f, graph.outputs(), |f, &id| {
            self.dictionary(f, &self.name(id), &[])
        })?;
        writeln!(f, "]}}> ({{")?;
        self.block(f, BlockId::ROOT, 2)?;
        writeln!(
            f,
            "  }}) : () -> ()\n}}) {{{} = {VERSION}}} : () -> ()",
            key::VERSION
        )
    }

    fn name(&self, id: VarId) -> Attrs<'a> {
        [(key::NAME, self.graph[id].name().as_str().into())].into()
    }

    fn shape(&self, id: VarId) -> Option<Value<'static>> {
        let sizes = Known::declared(&self.graph[id]).shape?.into_iter();
        Some(
            sizes
                .map(|size| size.map_or(-1, |size| size as i64))
                .collect::<Vec<_>>()
                .into(),
        )
    }

    fn block(&mut self, f: &mut Formatter, id: BlockId, depth: usize) -> fmt::Result {
        let (graph, indent) = (self.graph, "  ".repeat(depth));
        write!(f, "{}^bb0(", &indent[2..])?;
        separated(f, &graph[id].arguments, |f, &id| {
            self.values(f, &[id])?;
            f.write_str(": ")?;
            self.types(f, &[id])
        })?;
        writeln!(f, "):")?;
        for (given, _) in graph
            .variables()
            .take(if id == BlockId::ROOT { usize::MAX } else { 0 })
            .filter(|(_, it)| it.is_given())
        {
            self.given(f, given, &indent)?;
        }
        for op in graph.ops(id).filter(|op| op.role != Role::Boundary) {
            f.write_str(&indent)?;
            self.op(f, op, depth)?;
        }
        write!(
            f,
            "{indent}\"{}\"(",
            if id == BlockId::ROOT {
                "func.return"
            } else {
                "graph.yield"
            }
        )?;
        self.values(f, &graph[id].results)?;
        f.write_str(") : ")?;
        self.signature(f, &graph[id].results, &[])?;
        writeln!(f)
    }

    /// An op for a variable that has its value from the start.
    fn given(&mut self, f: &mut Formatter, id: VarId, indent: &str) -> fmt::Result {
        let variable = &self.graph[id];
        let (op, attrs): (_, Attrs) = match &variable.value {
            _ if is_weight(variable) => {
                ("weight", [("name", variable.name().as_str().into())].into())
            }
            Some(value) => (
                "constant",
                [("value", value.scalars().unwrap_or_default().into())].into(),
            ),
            None => ("unset", Attrs::new()),
        };
        f.write_str(indent)?;
        self.values(f, &[id])?;
        write!(f, " = \"graph.{op}\"()")?;
        self.tail(f, &attrs, &[], &[id])
    }

    fn op(&mut self, f: &mut Formatter, op: OpRef<'a>, depth: usize) -> fmt::Result {
        let (reads, writes) = (op.reads(), op.writes());
        self.values(f, &writes)?;
        let name = match op.dialect.as_deref() {
            // An op with no definition may have its framework's dialect in its name.
            None if op.op_type.contains('.') && op.definition(self.registry).is_none() => {
                op.op_type.to_string()
            }
            dialect => format!("{}.{}", dialect.unwrap_or(DEFAULT_PREFIX), op.op_type),
        };
        // No escape lets an op's name hold a NUL.
        write!(
            f,
            "{}{}(",
            if writes.is_empty() { "" } else { " = " },
            Quoted(&name.replace('\0', "?"))
        )?;
        self.values(f, &reads)?;
        f.write_str(")")?;
        if !op.blocks.is_empty() {
            f.write_str(" (")?;
            separated(f, &op.blocks, |f, &block| {
                writeln!(f, "{{")?;
                self.block(f, block, depth + 1)?;
                write!(f, "{:1$}}}", "", 2 * depth)
            })?;
            f.write_str(")")?;
        }
        let attrs = match op.role {
            Role::Kernel => self.attributes(op),
            Role::Array(ArrayOp::Join { axis, stack }) => {
                [("axis", axis.into()), ("stack", stack.into())].into()
            }
            _ => Attrs::new(),
        };
        self.tail(f, &attrs, &reads, &writes)
    }

    /// The stored attributes that can matter, and the slot of each operand and result.
    fn attributes(&self, op: OpRef<'a>) -> Attrs<'a> {
        let (stored, schema) = (
            &op.get().attrs,
            op.definition(self.registry).map(|it| it.schema()),
        );
        let mut attrs: Attrs = match schema {
            Some(schema) => {
                let written =
                    |attr: &'a Attr| Some((attr, as_declared(attr, stored.get(&attr.saved)?)));
                let is_unusual = |(attr, value): &(&Attr, Value)| {
                    attr.default
                        .as_ref()
                        .is_none_or(|it| as_declared(attr, it.borrowed()) != *value)
                };
                let extras = schema
                    .extra_attrs
                    .iter()
                    .filter_map(written)
                    .filter(is_unusual);
                let all = extras.chain(schema.attrs.iter().filter_map(written));
                all.map(|(attr, value)| (attr.saved.as_str(), value))
                    .collect()
            }
            None => stored
                .iter()
                .filter(|(name, _)| !name.is_empty() && !name.starts_with("op_"))
                .collect(),
        };
        attrs.extend(
            op.placement()
                .into_iter()
                .filter(|(_, value)| *value != Value::from("")),
        );
        let slots = |slots: &[Slot]| -> Vec<String> {
            slots
                .iter()
                .flat_map(|it| it.variables.iter().map(|_| it.name.to_string()))
                .collect()
        };
        attrs.extend([
            (key::OPERANDS, slots(&op.inputs).into()),
            (key::RESULTS, slots(&op.outputs).into()),
        ]);
        let version = op
            .version
            .filter(|&version| schema.is_some_and(|it| it.version() != version));
        attrs.extend(version.map(|version| (key::VERSION, i64::from(version).into())));
        attrs.extend(
            op.get()
                .fault
                .as_deref()
                .map(|fault| (key::FAULT, fault.into())),
        );
        attrs
    }

    /// The attributes and the types that end an op's line.
    fn tail(
        &self,
        f: &mut Formatter,
        attrs: &Attrs,
        reads: &[VarId],
        writes: &[VarId],
    ) -> fmt::Result {
        let shapes: Vec<_> = writes.iter().map(|&id| self.shape(id)).collect();
        let shapes = if shapes.iter().any(Option::is_some) {
            &shapes[..]
        } else {
            &[]
        };
        if !(attrs.is_empty() && shapes.is_empty()) {
            f.write_str(" ")?;
            self.dictionary(f, attrs, shapes)?;
        }
        f.write_str(" : ")?;
        self.signature(f, reads, writes)?;
        writeln!(f)
    }

    fn dictionary(
        &self,
        f: &mut Formatter,
        attrs: &Attrs,
        shapes: &[Option<Value>],
    ) -> fmt::Result {
        // What the op says comes before what the text form needs.
        let (ours, own): (Vec<_>, Vec<_>) = attrs
            .iter()
            .partition(|(name, _)| name.starts_with("graph."));
        f.write_str("{")?;
        separated(f, own.into_iter().chain(ours), |f, (name, value)| {
            match name.starts_with(char::is_alphabetic) && name.chars().all(is_plain) {
                true => write!(f, "{name} = ")?,
                false => write!(f, "{} = ", Quoted(name))?,
            }
            write_value(f, value)
        })?;
        if !shapes.is_empty() {
            write!(
                f,
                "{}{} = [",
                if attrs.is_empty() { "" } else { ", " },
                key::SHAPES
            )?;
            separated(f, shapes, |f, shape| match shape {
                Some(shape) => write_value(f, shape),
                None => f.write_str("unit"),
            })?;
            f.write_str("]")?;
        }
        f.write_str("}")
    }

    fn values(&mut self, f: &mut Formatter, ids: &[VarId]) -> fmt::Result {
        separated(f, ids, |f, id| {
            let number = *self.numbers[id.index()].get_or_insert(self.count);
            self.count = self.count.max(number + 1);
            write!(f, "%{number}")
        })
    }

    fn types(&self, f: &mut Formatter, ids: &[VarId]) -> fmt::Result {
        separated(f, ids.iter().map(|&id| &self.graph[id]), |f, variable| {
            types::write(
                f,
                variable.kind,
                variable
                    .value
                    .as_ref()
                    .map(|it| it.dtype())
                    .or(variable.dtype),
            )
        })
    }

    fn signature(&self, f: &mut Formatter, takes: &[VarId], gives: &[VarId]) -> fmt::Result {
        f.write_str("(")?;
        self.types(f, takes)?;
        f.write_str(") -> (")?;
        self.types(f, gives)?;
        f.write_str(")")
    }
}

/// A value in the type that its attribute declares, if it can be had so. A dtype has its name.
fn as_declared<'a>(attr: &Attr, value: Value<'a>) -> Value<'a> {
    match value.clone().coerce(attr.ty) {
        Ok(Value::Int(number)) if attr.ty == AttrType::DataType => {
            DataType::from_number(number).map_or(number.into(), |dtype| dtype.name().into())
        }
        converted => converted.unwrap_or(value),
    }
}
