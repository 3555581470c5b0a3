//! Computes ahead the ops whose operands are constants.

use super::driver::{Driver, NodeId};
use crate::{BlockId, Executor, Graph, HostTensor, Transfer, VarId, limits};
use op_registry::{Backend, Registry};

/// Runs a graph that has no inputs, if the backend can.
pub(super) type Evaluate = fn(&Registry, &Graph) -> Option<Vec<HostTensor>>;

pub(super) fn on<B: Backend<Tensor: Transfer, Context: Default>>(
    registry: &Registry,
    graph: &Graph,
) -> Option<Vec<HostTensor>> {
    Executor::<B>::new(registry, graph)
        .ok()?
        .run(&mut B::Context::default(), &[])
        .ok()
}

impl Driver<'_> {
    /// Turns the results of an op into constants, and says whether it has.
    ///
    /// An op whose kernel fails stays, since it may be in a branch that never runs.
    pub(super) fn fold(&mut self, id: NodeId) -> bool {
        let Some((results, values)) = self.evaluated(id) else {
            return false;
        };
        for (result, value) in results.into_iter().zip(values) {
            self.links[result.index()].maker = None;
            let state = &mut *self.state_mut();
            state.known[result.index()] = value.clone().into();
            let variable = &mut state.graph[result];
            (variable.dtype, variable.shape) = (
                Some(value.dtype()),
                state.known[result.index()].shape.clone(),
            );
            variable.value = Some(value);
        }
        self.remove(id);
        true
    }

    fn evaluated(&self, id: NodeId) -> Option<(Vec<VarId>, Vec<HostTensor>)> {
        let (node, state) = (self.node(id), self.state());
        let evaluate = self.work.evaluate?;
        let operands = node.op.reads();
        if !(operands.iter().all(|&id| state.graph[id].value.is_some())
            && node.op.is_pure(self.registry))
        {
            return None;
        }
        let results: Vec<_> = node
            .op
            .writes()
            .into_iter()
            .filter(|id| state.uses[id.index()] > 0)
            .collect();
        let size = |id: &VarId| {
            HostTensor::byte_count(
                state.known[id.index()].dtype?,
                &state.known[id.index()].sizes()?,
            )
        };
        // An operand that others read too stays in the model.
        let freed: Option<usize> = operands
            .iter()
            .filter(|id| state.uses[id.index()] == 1)
            .map(size)
            .sum();
        let made = results
            .iter()
            .try_fold(0usize, |sum, id| sum.checked_add(size(id)?))?;
        if results.is_empty() || made > freed? + limits::FOLDED_BYTES {
            return None;
        }
        let (mut graph, mut op) = (Graph::new(), crate::Op::clone(&node.op));
        op.reads_mut()
            .for_each(|id| *id = graph.add_variable(state.graph[*id].clone()));
        for id in op.writes_mut() {
            let is_wanted = state.uses[id.index()] > 0;
            *id = graph.add_variable(state.graph[*id].clone());
            graph[BlockId::ROOT]
                .results
                .extend(is_wanted.then_some(*id));
        }
        graph[BlockId::ROOT].ops.push(op);
        Some((results, evaluate(self.registry, &graph)?))
    }
}
