//! Binds a graph's ops, and finds where each variable is used last.

use super::{Obstacle, call::Binding};
use crate::faults::Faults;
use crate::{BlockId, Graph, Role, Transfer, VarId};
use op_registry::{Backend, Registry};
use smallvec::SmallVec;

pub(super) struct Plan<'g, B: Backend> {
    pub(super) registry: &'g Registry,
    /// By block.
    pub(super) blocks: Vec<BlockPlan<B>>,
}

pub(super) struct BlockPlan<B: Backend> {
    pub(super) steps: Vec<Step<B>>,
    /// The results that the block has made, and so can give away.
    pub(super) last: LastUse,
    /// The arguments that nothing reads.
    pub(super) unread: Vec<VarId>,
}

pub(super) struct Step<B: Backend> {
    /// The op's position in its block.
    pub(super) index: usize,
    /// For an op whose role is that of a kernel.
    pub(super) binding: Option<Binding<B>>,
    pub(super) last: LastUse,
    /// What no later op reads.
    pub(super) dead: SmallVec<[VarId; 4]>,
}

/// The variables that are read once here and never again, so that their values can be moved.
#[derive(Default)]
pub(super) struct LastUse(SmallVec<[VarId; 4]>);

impl LastUse {
    #[inline]
    pub(super) fn contains(&self, id: VarId) -> bool {
        self.0.binary_search(&id).is_ok()
    }
}

type Constants<B> = Vec<Option<<B as Backend>::Tensor>>;

pub(super) fn make<'g, B: Backend<Tensor: Transfer>>(
    registry: &'g Registry,
    graph: &Graph,
) -> Result<(Plan<'g, B>, Constants<B>), Vec<Obstacle>> {
    let empty = |_| BlockPlan {
        steps: Vec::new(),
        last: LastUse::default(),
        unread: Vec::new(),
    };
    let mut planner = Planner {
        graph,
        plan: Plan {
            registry,
            blocks: graph.blocks().map(empty).collect(),
        },
        faults: Faults::default(),
        owner: vec![None; graph.variables().len()],
        read_later: vec![false; graph.variables().len()],
    };
    let from_outside = planner.block(BlockId::ROOT);
    let mut reasons: Vec<_> = planner
        .faults
        .into_vec()
        .into_iter()
        .map(Obstacle::Op)
        .collect();
    if graph.outputs().is_empty() {
        reasons.push(Obstacle::NoOutputs);
    }
    let constants = constants::<B>(graph, &from_outside, &mut reasons);
    match reasons.is_empty() {
        true => Ok((planner.plan, constants)),
        false => Err(reasons),
    }
}

fn constants<B: Backend<Tensor: Transfer>>(
    graph: &Graph,
    read: &[VarId],
    reasons: &mut Vec<Obstacle>,
) -> Constants<B> {
    let mut constants = vec![None; graph.variables().len()];
    let mut missing = Vec::new();
    for &id in read {
        let name = || graph[id].name().clone();
        match graph[id].value.as_ref().map(B::Tensor::from_host) {
            Some(Ok(tensor)) => constants[id.index()] = Some(tensor),
            Some(Err(reason)) => reasons.push(Obstacle::Weight {
                name: name(),
                reason,
            }),
            None if graph[id].persistable => missing.push(name()),
            None => {}
        }
    }
    if !missing.is_empty() {
        reasons.push(Obstacle::MissingWeights(missing));
    }
    constants
}

struct Planner<'a, 'g, B: Backend> {
    graph: &'a Graph,
    plan: Plan<'g, B>,
    faults: Faults,
    /// By variable, the block that makes it, which alone may free it.
    owner: Vec<Option<BlockId>>,
    /// By variable, whether an op after the one being planned reads it.
    read_later: Vec<bool>,
}

impl<B: Backend<Tensor: Transfer>> Planner<'_, '_, B> {
    /// Plans a block, and gives the variables that it reads from outside.
    fn block(&mut self, id: BlockId) -> Vec<VarId> {
        let block = &self.graph[id];
        let made = block.ops.iter().flat_map(|op| op.writes());
        for variable in block.arguments.iter().copied().chain(made) {
            self.owner[variable.index()] = Some(id);
        }
        let indices = (0..block.ops.len()).filter(|&index| block.ops[index].role != Role::Boundary);
        let mut steps: Vec<_> = indices.map(|index| self.step(id, index)).collect();

        let mut outer = Vec::new();
        let (last, _) = self.last_use(id, &mut block.results.clone(), &mut outer);
        for step in steps.iter_mut().rev() {
            let op = &block.ops[step.index];
            let unread = op.writes().into_iter();
            (step.dead).extend(unread.filter(|it| !self.read_later[it.index()]));
            // What a sub-block reads must outlive the op, so it is marked before the operands.
            for &inner in &op.blocks {
                let mut captured = self.block(inner);
                (step.dead).extend(self.last_use(id, &mut captured, &mut outer).1);
            }
            let (last, dead) = self.last_use(id, &mut op.reads(), &mut outer);
            step.last = last;
            step.dead.extend(dead);
        }
        let unread = block.arguments.iter().copied();
        self.plan.blocks[id.index()] = BlockPlan {
            steps,
            last,
            unread: unread.filter(|it| !self.read_later[it.index()]).collect(),
        };
        outer.sort_unstable();
        outer.dedup();
        outer
    }

    fn step(&mut self, block: BlockId, index: usize) -> Step<B> {
        let op = self.graph.op(block, index);
        let binding = (op.role == Role::Kernel).then(|| Binding::new(self.plan.registry, op));
        Step {
            index,
            binding: binding.and_then(|it| it.map_err(|reason| self.faults.add(op, reason)).ok()),
            last: LastUse::default(),
            dead: SmallVec::new(),
        }
    }

    /// Of the block's own variables among `reads`, those that can be moved and those that die.
    fn last_use(
        &mut self,
        block: BlockId,
        reads: &mut [VarId],
        outer: &mut Vec<VarId>,
    ) -> (LastUse, SmallVec<[VarId; 4]>) {
        let (mut movable, mut dead) = (SmallVec::new(), SmallVec::new());
        reads.sort_unstable();
        for same in reads.chunk_by(VarId::eq) {
            let id = same[0];
            if self.owner[id.index()] != Some(block) {
                outer.push(id);
            } else if !std::mem::replace(&mut self.read_later[id.index()], true) {
                dead.push(id);
                movable.extend((same.len() == 1).then_some(id));
            }
        }
        (LastUse(movable), dead)
    }
}
