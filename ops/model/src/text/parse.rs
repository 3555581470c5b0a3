//! Reads the structure of the text form: the module, its function, blocks, and each op's parts.

use super::attribute::{Entry, Form};
use super::cursor::{Cursor, Result};
use super::{VERSION, key, types::Types};
use crate::{BlockId, Graph, VarId, Variable, limits};
use foldhash::{HashMap, HashSet};
use op_registry::Registry;

pub(super) fn graph<'a>(registry: &'a Registry, cursor: Cursor<'a>) -> Result<Graph> {
    let mut parser = Parser {
        types: Types {
            registry,
            known: HashMap::default(),
        },
        cursor,
        graph: Graph::new(),
        values: HashMap::default(),
        in_scope: Vec::new(),
        named: HashSet::default(),
        counts: [0; 2],
    };
    // A later version may have any syntax, so this comes before other errors.
    parser.check_version()?;
    parser.module()?;
    parser.graph.verify()?;
    Ok(parser.graph)
}

pub(super) struct Parser<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) types: Types<'a>,
    pub(super) graph: Graph,
    /// The values that the op being read can see.
    values: HashMap<&'a str, Vec<VarId>>,
    /// Their names, those of the innermost block last.
    in_scope: Vec<&'a str>,
    /// The inputs, weights and outputs, whose names matter.
    named: HashSet<VarId>,
    /// Of ops, and of the places where they name a variable.
    counts: [usize; 2],
}

/// An op as it is written.
pub(super) struct WrittenOp {
    pub(super) at: usize,
    pub(super) name: String,
    pub(super) operands: Vec<VarId>,
    pub(super) blocks: Vec<BlockId>,
    pub(super) attrs: Vec<Entry>,
    pub(super) results: Vec<VarId>,
}

impl<'a> Parser<'a> {
    /// The module's attributes stand on its first or its last line.
    fn check_version(&self) -> Result<()> {
        let text = self.cursor.rest().trim_end();
        let ends = [text.lines().next(), text.lines().next_back()]
            .into_iter()
            .flatten();
        for line in ends.filter(|line| line.starts_with("module") || line.starts_with("})")) {
            let stated = line
                .split_once(&format!("{} = ", key::VERSION))
                .map(|(_, after)| after);
            let digits = stated.and_then(|after| after.split(|c: char| !c.is_ascii_digit()).next());
            if let Some(version) = digits.and_then(|digits| digits.parse().ok()) {
                self.known_version(
                    self.cursor.at + (line.as_ptr().addr() - text.as_ptr().addr()),
                    Some(version),
                )?;
            }
        }
        Ok(())
    }

    fn known_version(&self, at: usize, version: Option<i64>) -> Result<()> {
        match version {
            Some(1..=VERSION) => Ok(()),
            Some(other) => Err(self.cursor.error(
                at,
                format!("its format version is {other}; only up to {VERSION} is supported"),
            )),
            None => Err(self
                .cursor
                .error(at, "the format version must be a whole number")),
        }
    }

    fn module(&mut self) -> Result<()> {
        while self.cursor.sees("!") {
            let alias = self.cursor.named('!', "an alias")?;
            self.cursor.expect("=")?;
            let ty = self.types.read(&mut self.cursor)?;
            self.types.known.insert(alias, ty);
        }
        let mut attrs = Vec::new();
        if self.cursor.eat("\"builtin.module\"") {
            self.expect_all("( ) ( {")?;
            self.function()?;
            self.expect_all("} )")?;
            attrs = self.cursor.dictionary()?;
            self.expect_all(": ( ) -> ( )")?;
        } else if self.cursor.eat("module") {
            if self.cursor.eat("attributes") {
                attrs = self.cursor.dictionary()?;
            }
            self.cursor.expect("{")?;
            self.function()?;
            self.cursor.expect("}")?;
        } else {
            self.function()?;
        }
        for entry in attrs {
            match entry.name.as_str() {
                key::VERSION => self.known_version(entry.value.at, entry.value.integer())?,
                _ => return Err(self.unknown(&entry, "a module", [key::VERSION])),
            }
        }
        match self.cursor.rest() {
            "" => Ok(()),
            _ => Err(self.cursor.expected("the end of the file")),
        }
    }

    fn expect_all(&mut self, tokens: &str) -> Result<()> {
        tokens
            .split(' ')
            .try_for_each(|token| self.cursor.expect(token))
    }

    fn function(&mut self) -> Result<()> {
        let (mut of_inputs, mut of_outputs) = (Vec::new(), Vec::new());
        let at = self.cursor.at;
        if self.cursor.eat("\"func.func\"") {
            self.expect_all("( ) <")?;
            for entry in self.cursor.dictionary()? {
                let side = match entry.name.as_str() {
                    "arg_attrs" => &mut of_inputs,
                    "res_attrs" => &mut of_outputs,
                    "function_type" | "sym_name" => continue,
                    _ => {
                        return Err(self.unknown(
                            &entry,
                            "a function",
                            ["arg_attrs", "res_attrs", "function_type", "sym_name"],
                        ));
                    }
                };
                let wrong = |at| self.cursor.error(at, "expected a list of `{...}`");
                let Form::List(items) = entry.value.form else {
                    return Err(wrong(entry.value.at));
                };
                for item in items {
                    let Form::Dictionary(entries) = item.form else {
                        return Err(wrong(item.at));
                    };
                    side.push(entries);
                }
            }
            self.expect_all("> (")?;
            self.block(BlockId::ROOT, 0)?;
            self.expect_all(") : ( ) -> ( )")?;
        } else if self.cursor.eat("func.func") {
            self.cursor.named('@', "the function's name, `@main`")?;
            of_inputs = self.arguments(BlockId::ROOT)?;
            if self.cursor.eat("->") {
                let has_brackets = self.cursor.sees("(");
                of_outputs = self.cursor.one_or_list(|cursor| {
                    self.types.read(cursor)?;
                    if has_brackets {
                        cursor.dictionary()
                    } else {
                        Ok(Vec::new())
                    }
                })?;
            }
            self.block(BlockId::ROOT, 0)?;
        } else {
            return Err(self.cursor.expected("`func.func`"));
        }
        self.describe_ends(at, of_inputs, of_outputs)
    }

    /// Gives the model's inputs and outputs what the function's attributes say of them.
    fn describe_ends(
        &mut self,
        at: usize,
        of_inputs: Vec<Vec<Entry>>,
        of_outputs: Vec<Vec<Entry>>,
    ) -> Result<()> {
        let (inputs, outputs) = (self.graph.inputs().to_vec(), self.graph.outputs().to_vec());
        for (what, described, count) in [
            ("inputs", of_inputs.len(), inputs.len()),
            ("outputs", of_outputs.len(), outputs.len()),
        ] {
            if described != 0 && described != count {
                return Err(self.cursor.error(
                    at,
                    format!("the function declares {described} {what}, but has {count}"),
                ));
            }
        }
        for (index, &id) in inputs.iter().enumerate() {
            let mut name = (at, self.graph[id].name()[1..].to_owned());
            for entry in of_inputs.get(index).into_iter().flatten() {
                match entry.name.as_str() {
                    key::NAME => name = (entry.value.at, self.text(&entry.value)?.to_owned()),
                    key::SHAPE => self.graph[id].shape = self.shape(&entry.value)?,
                    key::RESIZABLE => {
                        let axes = self.shape(&entry.value)?.into_iter().flatten().flatten();
                        self.graph[id].resizable_axes = axes
                            .filter(|&axis| axis < 64)
                            .fold(0, |all, axis| all | 1 << axis);
                    }
                    _ => {
                        return Err(self.unknown(
                            entry,
                            "an input",
                            [key::NAME, key::SHAPE, key::RESIZABLE],
                        ));
                    }
                }
            }
            self.name(name.0, id, &name.1)?;
        }
        for (&id, entry) in outputs
            .iter()
            .zip(&of_outputs)
            .flat_map(|(id, all)| all.iter().map(move |entry| (id, entry)))
        {
            match entry.name.as_str() {
                key::NAME if self.named.contains(&id) => {}
                key::NAME => self.name(entry.value.at, id, self.text(&entry.value)?)?,
                _ => return Err(self.unknown(entry, "an output", [key::NAME])),
            }
        }
        for &id in outputs.iter() {
            let name = self.graph[id].name().clone();
            let plain = name
                .strip_prefix('%')
                .filter(|plain| self.graph.find(plain).is_none());
            if let Some(plain) = plain.filter(|_| !self.named.contains(&id)) {
                self.name(at, id, plain)?;
            }
        }
        Ok(())
    }

    /// Gives a variable a name that it must keep.
    pub(super) fn name(&mut self, at: usize, id: VarId, name: &str) -> Result<()> {
        limits::check(name.len(), limits::NAME_BYTES, "bytes in a name")
            .map_err(|error| self.cursor.error(at, error))?;
        match self.graph.find(name) {
            Some(other) if self.named.contains(&other) => {
                return Err(self
                    .cursor
                    .error(at, format!("the name `{}` is taken", name.escape_debug())));
            }
            Some(other) => self.graph.rename(other, format!("{name}.").into()),
            None => {}
        }
        self.graph.rename(id, name.into());
        self.named.insert(id);
        Ok(())
    }

    /// `(%x: T, %y: T {...})`. It gives the attributes of each.
    fn arguments(&mut self, block: BlockId) -> Result<Vec<Vec<Entry>>> {
        let written = self.cursor.list(["(", ")"], |cursor| {
            let (at, name) = (cursor.at, cursor.named('%', "an argument, such as `%x`")?);
            cursor.expect(":")?;
            Ok((at, name, self.types.read(cursor)?, cursor.dictionary()?))
        })?;
        let mut attrs = Vec::new();
        for (at, name, ty, entries) in written {
            let ids = self.define(at, name, &[ty])?;
            self.graph[block].arguments.extend(ids);
            attrs.push(entries);
        }
        Ok(attrs)
    }

    fn define(&mut self, at: usize, name: &'a str, types: &[Variable]) -> Result<Vec<VarId>> {
        self.cursor.check_limit(
            self.graph.variables().len() + types.len(),
            limits::ITEMS,
            "variables",
        )?;
        let add = |ty: &Variable| {
            self.graph.add_variable(Variable {
                name: name.into(),
                ..ty.clone()
            })
        };
        let ids: Vec<_> = types.iter().map(add).collect();
        self.in_scope.push(name);
        match self.values.insert(name, ids.clone()) {
            Some(_) => Err(self.cursor.error(at, format!("`{name}` is defined twice"))),
            None => Ok(ids),
        }
    }

    fn block(&mut self, id: BlockId, depth: usize) -> Result<()> {
        self.cursor
            .check_limit(depth, limits::NESTING, "nested blocks")?;
        let outer = self.in_scope.len();
        self.cursor.expect("{")?;
        if self.cursor.sees("^") {
            self.cursor.named('^', "a block's name")?;
            if self.cursor.sees("(") {
                self.arguments(id)?;
            }
            self.cursor.expect(":")?;
        }
        let last = if id == BlockId::ROOT {
            "func.return"
        } else {
            "graph.yield"
        };
        self.graph[id].results = loop {
            if id == BlockId::ROOT && (self.cursor.eat("return") || self.cursor.eat(last)) {
                break self.short_return()?;
            }
            if self.cursor.sees("}") {
                return Err(self
                    .cursor
                    .expected(&format!("`\"{last}\"`, which ends the block")));
            }
            match self.op(depth)? {
                op if op.name == last && op.results.is_empty() && op.blocks.is_empty() => {
                    break op.operands;
                }
                op => self.add(id, op)?,
            }
        };
        self.in_scope
            .drain(outer..)
            .for_each(|name| drop(self.values.remove(name)));
        self.cursor.expect("}")
    }

    /// `%a, %b : T, T`
    fn short_return(&mut self) -> Result<Vec<VarId>> {
        let mut values = Vec::new();
        while self.cursor.sees("%") && values.is_empty() || self.cursor.eat(",") {
            values.push(operand(&mut self.cursor, &self.values)?);
        }
        for (index, &(name, id)) in values.iter().enumerate() {
            self.cursor.expect(if index == 0 { ":" } else { "," })?;
            self.operand_type(name, id)?;
        }
        Ok(values.into_iter().map(|(_, id)| id).collect())
    }

    fn operand_type(&mut self, name: &str, id: VarId) -> Result<()> {
        let (at, written, real) = (
            self.cursor.at,
            self.types.read(&mut self.cursor)?,
            &self.graph[id],
        );
        match crate::Known::declared(&written).contradicts(&crate::Known::declared(real)) {
            true => Err(self.cursor.error(
                at,
                format!(
                    "`{name}` is {}, not {}",
                    real.type_name(),
                    written.type_name()
                ),
            )),
            false => Ok(()),
        }
    }

    /// `%a, %b:2 = "name"(%x) ({...}) {attributes} : (T) -> (T, T, T)`
    fn op(&mut self, depth: usize) -> Result<WrittenOp> {
        let (mut names, mut more) = (Vec::new(), self.cursor.sees("%"));
        while more {
            let (at, name) = (
                self.cursor.at,
                self.cursor.named('%', "a result, such as `%y`")?,
            );
            names.push((
                at,
                name,
                if self.cursor.eat(":") {
                    count(&mut self.cursor)?
                } else {
                    1
                },
            ));
            self.cursor
                .check_limit(names.len(), limits::ITEMS, "variables")?;
            more = self.cursor.goes_on("=")?;
        }
        if !self.cursor.sees("\"") {
            return Err(self.cursor.expected("an op's name in quotes"));
        }
        let (at, name) = (self.cursor.at, self.cursor.string()?);
        let operands = self
            .cursor
            .list(["(", ")"], |cursor| operand(cursor, &self.values))?;
        self.counts = [self.counts[0] + 1, self.counts[1] + operands.len()];
        self.cursor
            .check_limit(self.counts[0], limits::ITEMS, "ops")?;
        self.cursor
            .check_limit(self.counts[1], limits::REFERENCES, "uses of variables")?;
        let (mut blocks, mut more) = (Vec::new(), self.cursor.eat("("));
        while more {
            self.cursor
                .check_limit(self.graph.blocks().len() + 1, limits::ITEMS, "blocks")?;
            blocks.push(self.graph.add_block());
            self.block(blocks[blocks.len() - 1], depth + 1)?;
            more = self.cursor.goes_on(")")?;
        }
        let attrs = self.cursor.dictionary()?;
        self.expect_all(": (")?;
        for (index, &(name, id)) in operands.iter().enumerate() {
            if index > 0 && !self.cursor.eat(",") || self.cursor.sees(")") {
                return Err(self.cursor.expected(&format!("the type of `{name}`")));
            }
            self.operand_type(name, id)?;
        }
        self.expect_all(") ->")?;
        let (types_at, types) = (
            self.cursor.at,
            self.cursor.one_or_list(|cursor| self.types.read(cursor))?,
        );
        let wanted: usize = names.iter().map(|&(.., count)| count).sum();
        if types.len() != wanted {
            return Err(self.cursor.error(
                types_at,
                format!(
                    "the op has {wanted} results, but {} types for them",
                    types.len()
                ),
            ));
        }
        let mut results = Vec::new();
        for (at, name, count) in names {
            results.extend(self.define(at, name, &types[results.len()..][..count])?);
        }
        let operands = operands.into_iter().map(|(_, id)| id).collect();
        Ok(WrittenOp {
            at,
            name,
            operands,
            blocks,
            attrs,
            results,
        })
    }
}

fn count(cursor: &mut Cursor) -> Result<usize> {
    let (at, digits) = (cursor.at, cursor.take_while(|c| c.is_ascii_digit()));
    digits
        .parse::<u32>()
        .map(|count| count as usize)
        .map_err(|_| cursor.error(at, "expected a count"))
}

/// `%x` or `%x#1`
fn operand<'a>(
    cursor: &mut Cursor<'a>,
    values: &HashMap<&str, Vec<VarId>>,
) -> Result<(&'a str, VarId)> {
    let (at, name) = (cursor.at, cursor.named('%', "a value, such as `%x`")?);
    let group = values
        .get(name)
        .ok_or_else(|| cursor.error(at, format!("there is no value `{name}` here")))?;
    let index = if cursor.eat("#") { count(cursor)? } else { 0 };
    let id = group
        .get(index)
        .ok_or_else(|| cursor.error(at, format!("`{name}` has no result {index}")))?;
    Ok((name, *id))
}
