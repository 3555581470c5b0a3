//! Reads a Paddle 3 program, `inference.json`, into the form that a `.pdmodel` has.
//!
//! Format versions 2 to 4 only widen the types of attributes and add some with defaults. Reading
//! an attribute converts and defaults it anyway, so one reader serves them all.

mod fold;
mod json;
mod kernel;
mod structure;
mod variants;

use super::{draft::Draft, releases::Release};
use crate::import::Result;
use fold::AttrOperand;
use op_model::load::{ImportError, Part};
use op_model::{BlockId, Graph, Name, Op, OpPlace, Role, VarId, Variable, limits};
use op_registry::{Registry, Value};
use serde::de::IgnoredAny;
use smallvec::SmallVec;
use smol_str::format_smolstr;
use std::ops::RangeInclusive;

const VERSIONS: RangeInclusive<u64> = 1..=4;

/// The variables of one operand or result: one, those of a list, or none if it is left out.
type Group = SmallVec<[VarId; 4]>;

pub(super) fn read(text: &[u8], registry: &Registry) -> Result<(Graph, Release)> {
    let file: json::File =
        serde_json::from_slice(text).map_err(|error| match error.classify() {
            serde_json::error::Category::Eof => format!("its JSON is cut short: {error}"),
            serde_json::error::Category::Data => format!("it is not a Paddle program: {error}"),
            _ => format!("its JSON is cut short or damaged: {error}"),
        })?;
    let base = file.base_code.filter(|base| base.magic == "pir");
    let (base, program) = base.zip(file.program).ok_or(
        "it is JSON, but not a Paddle program, which has a `program` and a `base_code` of `pir`",
    )?;
    if !VERSIONS.contains(&base.version) {
        let (version, first, last) = (base.version, VERSIONS.start(), VERSIONS.end());
        return Err(format!(
            "its format version is {version}; versions {first} to {last} are supported"
        )
        .into());
    }
    let mut reader = Reader {
        draft: Draft::default(),
        registry,
        values: Default::default(),
        in_scope: Vec::new(),
        attr_operands: Vec::new(),
        outside: None,
        depth: 0,
    };
    let [root] = blocks_of(&program.regions)?;
    reader.block(root, BlockId::ROOT)?;
    let mut graph = reader.draft.finish(super::JSON)?;
    fold::settle(&mut graph, &reader.attr_operands);
    name_outputs(&mut graph);
    Ok((graph, Release::of_json(base.version)))
}

/// Gives each output that has only a number the name of its `fetch`.
fn name_outputs(graph: &mut Graph) {
    let inputs: foldhash::HashSet<_> = graph.inputs().iter().copied().collect();
    for index in 0..graph[BlockId::ROOT].ops.len() {
        let op = graph.op(BlockId::ROOT, index).as_saved().get();
        if let (Role::Boundary, Some(Value::Str(name)), &[id]) =
            (&op.role, op.attrs.get("name"), op.input_variables("X"))
            && graph[id].name().starts_with('%')
            && !(graph[id].persistable || inputs.contains(&id))
        {
            graph.rename(id, Name::new(name));
        }
    }
}

/// The one block in each of `N` regions.
fn blocks_of<'r, 'a, const N: usize>(
    regions: &'r [json::Region<'a>],
) -> Result<[&'r json::Block<'a>; N], String> {
    let blocks: Vec<_> = regions.iter().flat_map(|region| &region.blocks).collect();
    let blocks = blocks.try_into().ok().filter(|_| regions.len() == N);
    blocks.ok_or_else(|| format!("it must have {N} region(s) of one block each"))
}

struct Reader<'s> {
    draft: Draft,
    registry: &'s Registry,
    /// The values that the op being read can see, by their number in the file.
    values: foldhash::HashMap<i64, Group>,
    /// Their numbers, those of the innermost block last.
    in_scope: Vec<i64>,
    attr_operands: Vec<AttrOperand<'s>>,
    /// What `feed` reads and `fetch` writes.
    outside: Option<VarId>,
    depth: usize,
}

/// An op of the file, with its operands found.
struct Saved<'a> {
    /// Its name with its dialect: `pd_op.add`.
    name: Name,
    block: BlockId,
    attrs: json::Attrs<'a>,
    operands: Vec<Group>,
    results: Vec<json::Output<'a>>,
    json: json::Op<'a>,
}

impl Reader<'_> {
    fn block(&mut self, block: &json::Block, id: BlockId) -> Result<()> {
        limits::check(self.depth, limits::NESTING, "nested blocks")?;
        self.depth += 1;
        let outer = self.in_scope.len();
        self.values.reserve(block.ops.len());
        self.draft.graph.reserve_variables(block.ops.len());
        self.draft.graph[id].ops.reserve_exact(block.ops.len());
        for argument in &block.args {
            let group = self.define(id, argument.id, &argument.ty, None)?;
            self.draft.graph[id].arguments.extend(group);
        }
        for (index, text) in block.ops.iter().enumerate() {
            // The innermost op's place is the one to tell.
            let placed = |name: &str, error: ImportError| match error.part() {
                Some(Part::Op(_)) => error,
                _ => error.within(Part::Op(OpPlace {
                    block: id.index(),
                    index,
                    name: name.into(),
                    made_from: None,
                })),
            };
            let op: json::Op = json::part(text).map_err(|reason| placed("?", reason))?;
            let name = full_name(&op.name);
            // Each level reads its text again, so find out now if there are far too many.
            if id == BlockId::ROOT && !op.regions.is_empty() {
                limits::check(json::nesting(text), limits::NESTING, "nested blocks")
                    .map_err(|reason| placed(&name, reason))?;
            }
            let op = self.op(name.clone(), id, op);
            if let Some(mut op) = op.map_err(|reason| placed(&name, reason))? {
                op.saved_index = Some(index as u32);
                self.draft.graph[id].ops.push(op);
            }
        }
        for value in self.in_scope.drain(outer..) {
            self.values.remove(&value);
        }
        self.depth -= 1;
        Ok(())
    }

    fn op(&mut self, name: Name, block: BlockId, json: json::Op) -> Result<Option<Op>> {
        self.draft.count_op()?;
        let parts = [json.attrs, json.results]
            .into_iter()
            .chain(json.result_attrs);
        let size = parts.map(|part| part.get().len()).sum();
        limits::check(
            size,
            limits::ATTRIBUTE_BYTES,
            "bytes of attributes and types",
        )?;
        if name == "p" {
            return self.parameter(&json).map(|()| None);
        }
        let operands = json.operands.iter().map(|operand| self.find(operand.id));
        let saved = Saved {
            name,
            block,
            operands: operands.collect::<Result<_, _>>()?,
            attrs: json::attributes(json.attrs)?,
            results: json::part(json.results)?,
            json,
        };
        self.translate(saved)
    }

    fn find(&mut self, id: i64) -> Result<Group> {
        let group = match self.values.get(&id) {
            Some(group) => group.clone(),
            None if id == 0 => Group::new(),
            None => return Err(format!("there is no value %{id} here").into()),
        };
        self.draft.count_references(group.len())?;
        Ok(group)
    }

    fn bind(&mut self, id: i64, group: Group) -> Result<()> {
        // Results that are left out all have the number 0.
        if id != 0 && self.values.insert(id, group).is_some() {
            return Err(format!("value %{id} is defined twice").into());
        }
        self.in_scope.push(id);
        Ok(())
    }

    /// Makes the variables of a new value.
    fn define(
        &mut self,
        block: BlockId,
        id: i64,
        ty: &json::Tagged,
        name: Option<&str>,
    ) -> Result<Group> {
        let mut declare = |ty: &json::Tagged, name: Name| {
            let mut variable = Variable::new(name);
            ty.describe(&mut variable)?;
            self.draft.declare(block, variable)
        };
        let name = name.map_or_else(|| format_smolstr!("%{id}"), Name::new);
        let group: Group = match ty.members()? {
            Some(members) => (members.iter().enumerate())
                .map(|(index, ty)| declare(ty, format_smolstr!("{name}_{index}")))
                .collect::<Result<_, _>>()?,
            None if ty.is_null() => Group::new(),
            None => Group::from_elem(declare(ty, name)?, 1),
        };
        self.bind(id, group.clone())?;
        Ok(group)
    }

    fn define_results(&mut self, op: &Saved) -> Result<Vec<Group>> {
        let results = op.results.iter();
        results
            .map(|result| self.define(op.block, result.id.unwrap_or(0), &result.ty, None))
            .collect()
    }

    /// Makes a variable whose name matters: an input or a weight.
    fn define_named(&mut self, name: &str, result: &json::Output) -> Result<VarId> {
        let group = self.define(
            BlockId::ROOT,
            result.id.unwrap_or(0),
            &result.ty,
            Some(name),
        )?;
        match *group {
            [id] if self.draft.graph[id].name() == name => Ok(id),
            [_] => Err(format!("the name `{}` is taken", name.escape_debug()).into()),
            _ => Err("its result must be one tensor".into()),
        }
    }

    fn parameter(&mut self, json: &json::Op) -> Result<()> {
        let (_, _, _, name): (IgnoredAny, IgnoredAny, IgnoredAny, String) = json::part(json.attrs)?;
        let result = json::part(json.results)?;
        let flags: Option<Vec<i64>> = json.result_attrs.map(json::part).transpose()?;
        match flags.as_deref() {
            // It is not persistable, so no file has its value. An RNN's dropout state is such.
            Some([0, ..]) => self.define_named(&name, &result).map(drop),
            _ => self.weight(&name, &result),
        }
    }

    fn weight(&mut self, name: &str, result: &json::Output) -> Result<()> {
        // Layers that share a weight may each name it.
        let known = self.draft.graph.find(name);
        if let Some(id) = known.filter(|&id| self.draft.graph[id].persistable) {
            return self.bind(result.id.unwrap_or(0), Group::from_elem(id, 1));
        }
        let id = self.define_named(name, result)?;
        self.draft.graph[id].persistable = true;
        Ok(())
    }
}

/// Spells out the dialect, which the file gives as a number.
fn full_name(name: &str) -> Name {
    let (dialect, op) = match name.split_once('.') {
        Some(("0", op)) => ("builtin", op),
        Some(("1", op)) => ("pd_op", op),
        Some(("2", op)) => ("cf", op),
        Some(("3", op)) => ("custom_op", op),
        _ => return name.into(),
    };
    format_smolstr!("{dialect}.{op}")
}
