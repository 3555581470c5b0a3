//! Removes what no output depends on.

use super::{BlockId, Graph, Op, Role, VarId};
use smallvec::SmallVec;
use std::mem::take;

impl Graph {
    /// Removes the ops that nothing reads and that `may_go`, and what branches and loops pass on and
    /// nothing reads. An op with blocks may go only if all ops in them may too.
    pub fn remove_dead_ops(&mut self, may_go: impl Fn(&Op) -> bool) {
        Sweep::run(self, &may_go);
    }

    /// As [`remove_dead_ops`](Self::remove_dead_ops), and drops the weights, constants and blocks that
    /// no op is left for.
    pub fn prune(&mut self, may_go: impl Fn(&Op) -> bool) {
        let Sweep { used, reached, .. } = Sweep::run(self, &may_go);
        for (variable, _) in self
            .variables
            .iter_mut()
            .zip(used)
            .filter(|(_, used)| !used)
        {
            (variable.value, variable.persistable, variable.unset) = (None, false, false);
        }
        for (block, _) in self
            .blocks
            .iter_mut()
            .zip(reached)
            .filter(|(_, reached)| !reached)
        {
            *block = Default::default();
        }
    }
}

struct Sweep<'a> {
    may_go: &'a dyn Fn(&Op) -> bool,
    /// By variable.
    used: Vec<bool>,
    /// By block.
    reached: Vec<bool>,
}

/// Those of `variables` whose flag is not false.
fn kept<T: FromIterator<VarId>>(variables: &[VarId], flags: &[bool]) -> T {
    let flags = flags.iter().chain(std::iter::repeat(&true));
    variables
        .iter()
        .zip(flags)
        .filter_map(|(&id, &keep)| keep.then_some(id))
        .collect()
}

impl<'a> Sweep<'a> {
    fn run(graph: &mut Graph, may_go: &'a dyn Fn(&Op) -> bool) -> Self {
        let (used, reached) = (
            vec![false; graph.variables.len()],
            vec![false; graph.blocks.len()],
        );
        let mut sweep = Self {
            may_go,
            used,
            reached,
        };
        sweep.block(graph, BlockId::ROOT);
        sweep
    }

    fn mark(&mut self, variables: &[VarId]) {
        variables.iter().for_each(|id| self.used[id.index()] = true);
    }

    fn may_go(&self, graph: &Graph, op: &Op) -> bool {
        let mut inner = op.blocks.iter().flat_map(|&block| &graph[block].ops);
        (self.may_go)(op) && inner.all(|op| self.may_go(graph, op))
    }

    fn block(&mut self, graph: &mut Graph, block: BlockId) {
        self.reached[block.index()] = true;
        self.mark(&graph[block].results);
        let mut ops = take(&mut graph[block].ops);
        let needed: Vec<_> = ops.iter_mut().rev().map(|op| self.op(graph, op)).collect();
        let mut needed = needed.into_iter();
        ops.retain(|_| needed.next_back() == Some(true));
        graph[block].ops = ops;
    }

    /// Whether the op stays. If so, what it reads is marked.
    fn op(&mut self, graph: &mut Graph, op: &mut Op) -> bool {
        let results = op.writes();
        let mut flags: SmallVec<[_; 8]> = results.iter().map(|id| self.used[id.index()]).collect();
        if !flags.contains(&true) && self.may_go(graph, op) {
            return false;
        }
        for &block in &op.blocks {
            if op.role == Role::If {
                graph[block].results = kept(&graph[block].results, &flags);
            }
            self.block(graph, block);
        }
        if let (Role::While, &[body]) = (op.role, &op.blocks[..]) {
            // Whether a round reads an argument is known only after the body is swept, so the body
            // keeps computing all that it passes on.
            let body = &mut graph[body];
            flags
                .iter_mut()
                .zip(&body.arguments)
                .for_each(|(flag, id)| *flag |= self.used[id.index()]);
            let with_condition = [&[true], &flags[..]].concat();
            body.arguments = kept(&body.arguments, &flags);
            body.results = kept(&body.results, &with_condition);
            op.inputs[0].variables = kept(&op.reads(), &with_condition);
        }
        if matches!(op.role, Role::If | Role::While) {
            op.outputs[0].variables = kept(&results, &flags);
        }
        self.mark(&op.reads());
        true
    }
}
