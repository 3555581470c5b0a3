//! Gives every write a variable of its own.
//!
//! Both formats need this: a `.pdmodel` assigns to variables, and an `inference.json` has ops that
//! work in place, also on values from outside their loop.

use super::storage::Storage;
use crate::import::Result;
use op_model::{BlockId, Graph, Op, Role, VarId, Variable, limits};
use smol_str::format_smolstr;
use std::mem::take;

pub(super) fn convert(graph: Graph, storage: &[Storage]) -> Result<Graph> {
    let has_value = |variable: &Variable| variable.persistable || variable.value.is_some();
    let variables = || graph.variables();
    let outer_writes = vec![Vec::new(); graph.blocks().len()];
    let mut renamer = Renamer {
        current: variables()
            .map(|(id, variable)| has_value(variable).then_some(id))
            .collect(),
        taken: variables().map(|(_, it)| has_value(it)).collect(),
        outer_writes,
        overwritten: Vec::new(),
        keeps_name: Default::default(),
        graph,
        storage,
    };
    renamer.find_outer_writes(BlockId::ROOT, 0, &mut 0)?;
    renamer.block(BlockId::ROOT, &[]);
    Ok(renamer.graph)
}

struct Renamer<'a> {
    graph: Graph,
    storage: &'a [Storage],
    /// By place, the variable that holds its value at the op being renamed.
    current: Vec<Option<VarId>>,
    /// By declared variable, whether it stands for a value already.
    taken: Vec<bool>,
    /// By block, the places outside it that it writes.
    outer_writes: Vec<Vec<VarId>>,
    /// Each write's place and the value before, to undo them at the end of their block.
    overwritten: Vec<(VarId, Option<VarId>)>,
    /// The declared variables whose name is that of an input or output already.
    keeps_name: foldhash::HashSet<VarId>,
}

impl Renamer<'_> {
    fn find_outer_writes(&mut self, block: BlockId, depth: usize, total: &mut usize) -> Result<()> {
        limits::check(depth, limits::NESTING, "nested blocks")?;
        let mut places = Vec::new();
        for index in 0..self.graph[block].ops.len() {
            for inner in self.graph[block].ops[index].blocks.clone() {
                self.find_outer_writes(inner, depth + 1, total)?;
                places.extend(&self.outer_writes[inner.index()]);
            }
            if block != BlockId::ROOT {
                let writes = self.graph[block].ops[index].writes();
                places.extend(writes.iter().map(|id| self.storage[id.index()].place));
            }
        }
        places.retain(|place| self.storage[place.index()].owner != block);
        places.sort_unstable();
        places.dedup();
        *total += places.len();
        self.outer_writes[block.index()] = places;
        limits::check(*total, limits::ITEMS, "variables written by inner blocks")
    }

    /// A new variable of the same type.
    fn version_of(&mut self, declared: VarId, unset: bool) -> VarId {
        let mut variable = self.graph[declared].without_value();
        variable.unset = unset;
        self.graph.add_variable(variable)
    }

    fn read(&mut self, declared: VarId) -> VarId {
        let place = self.storage[declared.index()].place;
        self.current[place.index()].unwrap_or_else(|| {
            let unset = self.version_of(place, true);
            *self.current[place.index()].insert(unset)
        })
    }

    fn write(&mut self, declared: VarId) -> VarId {
        let id = match std::mem::replace(&mut self.taken[declared.index()], true) {
            true => self.version_of(declared, false),
            false => declared,
        };
        let place = self.storage[declared.index()].place;
        let before = self.current[place.index()].replace(id);
        self.overwritten.push((place, before));
        id
    }

    /// Reads an output, and gives it the name that it has in the file unless an input has that.
    fn fetch(&mut self, declared: VarId) -> VarId {
        let id = self.read(declared);
        let is_free = id != declared && !self.graph[declared].persistable;
        if is_free && self.keeps_name.insert(declared) {
            let name = self.graph[declared].name().clone();
            self.graph.rename(declared, format_smolstr!("{name}.first"));
            self.graph.rename(id, name);
        }
        id
    }

    fn read_all<'a>(&mut self, ids: impl IntoIterator<Item = &'a mut VarId>) {
        ids.into_iter().for_each(|id| *id = self.read(*id));
    }

    fn write_all<'a>(&mut self, ids: impl IntoIterator<Item = &'a mut VarId>) {
        ids.into_iter().for_each(|id| *id = self.write(*id));
    }

    /// Renames a block, makes it give `places` after its own results, and undoes what it wrote.
    fn block(&mut self, id: BlockId, places: &[VarId]) {
        let start = self.overwritten.len();
        let mut block = take(&mut self.graph[id]);
        self.write_all(&mut block.arguments);
        block.ops.iter_mut().for_each(|op| self.op(op));
        block.results.extend(places);
        self.read_all(&mut block.results);
        self.graph[id] = block;
        for (place, value) in self.overwritten.drain(start..).rev() {
            self.current[place.index()] = value;
        }
    }

    fn op(&mut self, op: &mut Op) {
        match (op.role, &op.blocks[..]) {
            (Role::Boundary, _) if op.op_type == "feed" => {
                return op.writes_mut().for_each(|id| {
                    self.keeps_name.insert(*id);
                    *id = self.write(*id);
                });
            }
            (Role::Boundary, _) => return op.reads_mut().for_each(|id| *id = self.fetch(*id)),
            (Role::If, &[then, otherwise]) => {
                self.read_all(op.reads_mut());
                let mut places = take(&mut self.outer_writes[then.index()]);
                places.append(&mut self.outer_writes[otherwise.index()]);
                places.sort_unstable();
                places.dedup();
                self.block(then, &places);
                self.block(otherwise, &places);
                op.outputs[0].variables.extend(places);
            }
            (Role::While, &[body]) => {
                let places = take(&mut self.outer_writes[body.index()]);
                op.inputs[0].variables.extend_from_slice(&places);
                self.read_all(op.reads_mut());
                self.graph[body].arguments.extend(&places);
                self.block(body, &places);
                op.outputs[0].variables.extend(places);
            }
            _ => self.read_all(op.reads_mut()),
        }
        self.write_all(op.writes_mut());
    }
}
