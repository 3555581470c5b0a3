//! Prints a graph in MLIR's generic syntax.

use crate::{ArrayOp, BlockId, Graph, OpRef, Role, Slot, VarId};
use op_registry::{Registry, Scalar, TensorKind, TensorType, Value, infrt};
use std::collections::BTreeMap;
use std::fmt::{self, Display, Formatter, Write};

pub(super) struct Mlir<'a> {
    pub(super) registry: &'a Registry,
    pub(super) graph: &'a Graph,
}

impl Display for Mlir<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let graph = self.graph;
        let (inputs, outputs) = (self.types(graph.inputs()), self.types(graph.outputs()));
        writeln!(f, "\"builtin.module\"() ({{")?;
        write!(f, "  \"func.func\"() <{{sym_name = \"main\", ")?;
        write!(
            f,
            "function_type = ({inputs}) -> ({outputs}), arg_attrs = ["
        )?;
        separated(f, graph.inputs(), |f, &id| {
            write!(f, "{{pd.name = {}}}", Quoted(graph[id].name()))
        })?;
        writeln!(f, "]}}> ({{")?;
        self.block(f, BlockId::ROOT, 2)?;
        writeln!(f, "  }}) : () -> ()\n}}) : () -> ()")
    }
}

impl Mlir<'_> {
    fn block(&self, f: &mut Formatter, id: BlockId, depth: usize) -> fmt::Result {
        let (block, indent) = (&self.graph[id], "  ".repeat(depth));
        write!(f, "{}^bb0(", &indent[2..])?;
        separated(f, &block.arguments, |f, &id| {
            write!(f, "{}: {}", names(&[id]), self.types(&[id]))
        })?;
        writeln!(f, "):")?;
        if id == BlockId::ROOT {
            self.given_values(f, &indent)?;
        }
        for op in self.graph.ops(id).filter(|op| op.role != Role::Boundary) {
            f.write_str(&indent)?;
            self.op(f, op, depth)?;
        }
        let last = if id == BlockId::ROOT {
            "func.return"
        } else {
            "pd.yield"
        };
        let (results, types) = (names(&block.results), self.types(&block.results));
        writeln!(f, "{indent}\"{last}\"({results}) : ({types}) -> ()")
    }

    /// An op for each variable that has its value from the start.
    fn given_values(&self, f: &mut Formatter, indent: &str) -> fmt::Result {
        for (id, variable) in self.graph.variables() {
            let op = match variable {
                _ if variable.persistable => "weight",
                _ if variable.value.is_some() => "constant",
                _ if variable.unset => "unset",
                _ => continue,
            };
            let (id, name) = ([id], Quoted(variable.name()));
            let (result, ty) = (names(&id), self.types(&id));
            write!(f, "{indent}{result} = \"pd.{op}\"() {{name = {name}")?;
            let value = variable.value.as_ref().filter(|_| !variable.persistable);
            if let Some(elements) = value.and_then(|value| value.scalars()) {
                f.write_str(", value = ")?;
                attribute(f, &elements.into())?;
            }
            writeln!(f, "}} : () -> {ty}")?;
        }
        Ok(())
    }

    fn op(&self, f: &mut Formatter, op: OpRef, depth: usize) -> fmt::Result {
        let (reads, writes) = (op.reads(), op.writes());
        if !writes.is_empty() {
            write!(f, "{} = ", names(&writes))?;
        }
        let name = match op.role {
            Role::If { .. } => "if",
            _ => op.op_type.strip_prefix("pd_op.").unwrap_or(&op.op_type),
        };
        // No escape lets an op's name hold a NUL.
        let name = format!("{}.{name}", op.dialect.as_deref().unwrap_or("pd")).replace('\0', "?");
        write!(f, "{}({})", Quoted(&name), names(&reads))?;
        if op.role.blocks().next().is_some() {
            f.write_str(" (")?;
            separated(f, op.role.blocks(), |f, block| {
                writeln!(f, "{{")?;
                self.block(f, block, depth + 1)?;
                write!(f, "{:1$}}}", "", 2 * depth)
            })?;
            f.write_str(")")?;
        }
        match op.role {
            Role::Kernel => self.attributes(f, op)?,
            Role::Array {
                op: ArrayOp::Join { axis, stack },
                ..
            } => {
                write!(f, " {{axis = {axis} : i32, use_stack = {stack}}}")?;
            }
            _ => {}
        }
        writeln!(
            f,
            " : ({}) -> ({})",
            self.types(&reads),
            self.types(&writes)
        )
    }

    /// The stored attributes that the definition declares, and the slot of each operand and result.
    fn attributes(&self, f: &mut Formatter, op: OpRef) -> fmt::Result {
        let slots = |slots: &[Slot]| -> Vec<String> {
            let names = slots
                .iter()
                .flat_map(|it| it.variables.iter().map(|_| it.name.to_string()));
            names.collect()
        };
        let mut attrs: BTreeMap<&str, Value> = match super::definition(self.registry, op) {
            Some(definition) => {
                let names = definition
                    .schema()
                    .attrs
                    .iter()
                    .map(|attr| attr.saved.as_str());
                names
                    .filter_map(|name| Some((name, op.get().attrs.get(name)?)))
                    .collect()
            }
            None => {
                let is_own = |name: &str| !name.is_empty() && !name.starts_with("op_");
                op.get()
                    .attrs
                    .iter()
                    .filter(|(name, _)| is_own(name))
                    .collect()
            }
        };
        let mut operands = slots(&op.inputs);
        operands.extend(op.named_variables.iter().map(|(name, _)| name.to_string()));
        attrs.insert("pd.operands", operands.into());
        attrs.insert("pd.results", slots(&op.outputs).into());
        f.write_str(" {")?;
        separated(f, &attrs, |f, (name, value)| {
            let is_plain = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '.';
            match name.starts_with(char::is_alphabetic) && name.chars().all(is_plain) {
                true => write!(f, "{name} = ")?,
                false => write!(f, "{} = ", Quoted(name))?,
            }
            attribute(f, value)
        })?;
        f.write_str("}")
    }

    fn types<'a>(&'a self, ids: &'a [VarId]) -> impl Display + 'a {
        List(ids, |f: &mut Formatter, id: VarId| {
            match (self.graph[id].kind, self.graph[id].dtype) {
                (TensorKind::Dense, Some(dtype)) => infrt::Tensor(TensorType::host(dtype)).fmt(f),
                (TensorKind::Dense, None) => f.write_str("!pd.unknown"),
                (kind, _) => write!(f, "!pd.{kind}"),
            }
        })
    }
}

fn names(ids: &[VarId]) -> impl Display {
    List(ids, |f: &mut Formatter, id: VarId| {
        write!(f, "%{}", id.index())
    })
}

struct List<'a, F>(&'a [VarId], F);

impl<F: Fn(&mut Formatter, VarId) -> fmt::Result> Display for List<'_, F> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        separated(f, self.0, |f, &id| self.1(f, id))
    }
}

fn separated<T>(
    f: &mut Formatter,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Formatter, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)
    })
}

fn attribute(f: &mut Formatter, value: &Value) -> fmt::Result {
    match *value {
        Value::Bool(truth) | Value::Scalar(Scalar::Bool(truth)) => write!(f, "{truth}"),
        Value::Int(number) | Value::Block(number) => write!(f, "{number} : i32"),
        Value::Long(number) | Value::Scalar(Scalar::Int(number)) => write!(f, "{number} : i64"),
        Value::Scalar(Scalar::Uint(number)) => write!(f, "{number} : ui64"),
        Value::Float(number) if !number.is_finite() => write!(f, "{:#X} : f32", number.to_bits()),
        Value::Float(number) => write!(f, "{} : f32", with_point(format!("{number:?}"))),
        Value::Double(number) | Value::Scalar(Scalar::Float(number)) => match number.is_finite() {
            true => write!(f, "{} : f64", with_point(format!("{number:?}"))),
            false => write!(f, "{:#X} : f64", number.to_bits()),
        },
        Value::Scalar(Scalar::Complex(real, imaginary)) => attribute(f, &[real, imaginary].into()),
        Value::Str(ref text) | Value::Var(ref text) => Quoted(text).fmt(f),
        _ => {
            f.write_str("[")?;
            separated(f, &value.elements().unwrap_or_default(), attribute)?;
            f.write_str("]")
        }
    }
}

/// MLIR takes `1.0e-5`, but not `1e-5`.
fn with_point(number: String) -> String {
    match number.contains('.') {
        true => number,
        false => number.replace('e', ".0e"),
    }
}

/// A string literal.
struct Quoted<'a>(&'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for byte in self.0.bytes() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}
