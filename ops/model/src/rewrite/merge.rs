//! Merges equal ops, and equal small constants.

use super::driver::{Driver, NodeId};
use crate::{BlockId, HostTensor, Name, OpRef, VarId, Variable};
use foldhash::HashMap;
use op_registry::Schema;
use smallvec::SmallVec;
use std::fmt::Write;

/// Larger constants are weights, which are hardly ever equal.
const LARGEST_MERGED: usize = 256;

/// All that the results of a pure op depend on.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Key {
    name: (Option<Name>, Name),
    operands: SmallVec<[VarId; 4]>,
    /// Its attributes and the sizes of its slots.
    rest: String,
}

/// The pure ops and the constants that a sweep has passed.
#[derive(Default)]
pub(super) struct Seen {
    ops: HashMap<Key, NodeId>,
    /// An op that is the only reader of an operand can have no equal. It waits here for its key
    /// until that operand gets another reader, and most never do.
    waiting: HashMap<VarId, NodeId>,
    /// The block that is being swept, and those around it.
    pub(super) open: Vec<BlockId>,
    constants: HashMap<HostTensor, VarId>,
}

/// The value of a constant that may stand for an equal one.
pub(super) fn mergeable(variable: &Variable) -> Option<&HostTensor> {
    variable
        .value
        .as_ref()
        .filter(|value| !variable.persistable && value.bytes().len() <= LARGEST_MERGED)
}

fn key(op: OpRef<'_>, schema: &Schema) -> Key {
    let (mut inputs, mut outputs) = (Vec::from_iter(&op.inputs), Vec::from_iter(&op.outputs));
    let position = |name: &Name| {
        schema
            .inputs
            .iter()
            .position(|slot| slot.saved == **name)
            .unwrap_or(usize::MAX)
    };
    inputs.sort_by_key(|slot| (position(&slot.name), &slot.name));
    outputs.sort_by_key(|slot| &slot.name);
    let mut operands: SmallVec<[_; 4]> = inputs
        .iter()
        .flat_map(|slot| slot.variables.iter().copied())
        .collect();
    if super::matching::commutes(op, schema) {
        operands[..2].sort();
    }
    let mut rest = format!(
        "{:?}",
        op.version.filter(|&version| version != schema.version())
    );
    for slot in inputs.into_iter().chain(outputs) {
        let _ = write!(rest, " {}:{}", slot.name, slot.variables.len());
    }
    for (index, attr) in schema
        .all_attrs()
        .enumerate()
        .filter(|(index, attr)| *index < schema.attrs.len() || attr.only.is_some())
    {
        let _ = op
            .attrs
            .get(&attr.saved)
            .map(|value| write!(rest, " {index}={value:?}"));
    }
    let _ = op
        .placement()
        .into_iter()
        .try_for_each(|placed| write!(rest, " {placed:?}"));
    Key {
        name: (op.dialect.clone(), op.op_type.clone()),
        operands,
        rest,
    }
}

impl Driver<'_> {
    pub(super) fn merge_constant(&mut self, id: VarId) {
        let id = self.resolved(id);
        let Some(value) = mergeable(&self.state().graph[id]).cloned() else {
            return;
        };
        let first = *self.seen.constants.entry(value).or_insert(id);
        if first != id
            && !self.links[id.index()].is_output
            && self.links[first.index()].forward.is_none()
        {
            // Ops that have been visited may read it too.
            self.has_changed = true;
            self.forward(id, first);
        }
    }

    /// The first op that equals this one and whose results can be read here.
    fn first_like(&mut self, id: NodeId) -> Option<NodeId> {
        let (nodes, open) = (&self.nodes, &self.seen.open);
        let is_in_sight = |id: NodeId| {
            nodes[id]
                .as_ref()
                .is_some_and(|node| open.contains(&node.block))
        };
        let schema = is_in_sight(id)
            .then(|| self.node(id).op.definition(self.registry))??
            .schema();
        let key = schema
            .traits
            .pure
            .then(|| self.viewing(id, |op| key(op, schema)))?;
        let first = self.seen.ops.entry(key).or_insert(id);
        if !is_in_sight(*first) {
            *first = id;
        }
        Some(*first)
    }

    /// Lets an earlier, equal op stand for this one, and says whether one does.
    pub(super) fn merge(&mut self, id: NodeId) -> bool {
        let op = self.node(id).op.clone();
        let is_private = |id: &VarId| {
            let state = self.state();
            state.uses[id.index()] == 1 && mergeable(&state.graph[*id]).is_none()
        };
        if let Some(private) = op.reads().into_iter().find(is_private) {
            self.seen.waiting.insert(private, id);
            return false;
        }
        for read in op.reads() {
            if let Some(earlier) = self.seen.waiting.remove(&read) {
                self.first_like(earlier);
            }
        }
        let Some(first) = self
            .first_like(id)
            .filter(|&first| first != id)
            .map(|first| self.node(first))
        else {
            return false;
        };
        let slots = op.outputs.iter().map(|slot| {
            slot.variables
                .iter()
                .copied()
                .zip(first.op.output_variables(&slot.name).iter().copied())
        });
        let pairs: Vec<_> = slots.flatten().collect();
        if !pairs.iter().all(|&(old, new)| self.can_forward(old, new)) {
            return false;
        }
        pairs
            .into_iter()
            .for_each(|(old, new)| self.forward(old, new));
        self.remove(id);
        true
    }
}
