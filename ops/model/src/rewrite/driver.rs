//! Visits each op after those that make its operands, and again whatever it is replaced by.
//!
//! A replaced result is not searched for among the readers. It is noted in `forward`, and each
//! reader looks there when its turn comes. So a sweep takes time for the ops that it visits.

use super::builder::{Builder, State};
use super::{
    RewriteError,
    constants::Evaluate,
    lineage::Lineage,
    matching::Rules,
    merge::{Seen, mergeable},
};
use crate::{BlockId, Graph, Known, Op, OpRef, Role, VarId};
use op_registry::Registry;
use std::cell::{Ref, RefCell, RefMut};
use std::{mem::take, rc::Rc};

/// What to try on each op.
#[derive(Default)]
pub(super) struct Work<'a> {
    pub(super) rules: Rules,
    pub(super) evaluate: Option<Evaluate>,
    pub(super) merges: bool,
    /// Which ops to decompose.
    pub(super) is_lacking: Option<&'a dyn Fn(OpRef<'_>) -> bool>,
}

/// A position in [`Driver::nodes`].
pub(super) type NodeId = usize;

pub(super) struct Node {
    pub(super) op: Rc<Op>,
    pub(super) block: BlockId,
    pub(super) lineage: Lineage,
    pub(super) is_inferred: bool,
}

/// What the driver keeps of each variable.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub(super) maker: Option<NodeId>,
    /// The variable that has taken its place.
    pub(super) forward: Option<VarId>,
    /// Whether its name is that of an input, a weight or an output.
    pub(super) is_named: bool,
    pub(super) is_output: bool,
}

pub(super) struct Driver<'a> {
    pub(super) registry: &'a Registry,
    pub(super) work: &'a Work<'a>,
    pub(super) builder: Builder,
    /// `None` where an op has gone.
    pub(super) nodes: Vec<Option<Node>>,
    /// By variable.
    pub(super) links: Vec<Link>,
    pub(super) seen: Seen,
    /// By block.
    order: Vec<Vec<NodeId>>,
    pub(super) has_changed: bool,
}

impl<'a> Driver<'a> {
    pub(super) fn run(
        registry: &'a Registry,
        graph: Graph,
        work: &'a Work<'a>,
    ) -> Result<Graph, RewriteError> {
        graph
            .verify()
            .map_err(|error| RewriteError::Unsound(error.into()))?;
        let mut driver = Self::new(registry, graph, work);
        // An op that has lost a reader may now fit a pattern, so the last sweep finds nothing.
        while take(&mut driver.has_changed) {
            driver.seen = Seen::default();
            driver.sweep(BlockId::ROOT)?;
            driver.has_changed &= work.is_lacking.is_none();
        }
        let mut graph = take(&mut driver.state_mut().graph);
        for (index, order) in driver
            .order
            .into_iter()
            .enumerate()
            .filter(|(_, order)| !order.is_empty())
        {
            let nodes = order.into_iter().filter_map(|id| driver.nodes[id].take());
            graph[BlockId::from_index(index as i32)].ops =
                nodes.map(|node| Rc::unwrap_or_clone(node.op)).collect();
        }
        Ok(graph)
    }

    fn new(registry: &'a Registry, mut graph: Graph, work: &'a Work<'a>) -> Self {
        let known = graph.variables().map(|(_, it)| {
            if it.is_given() && !it.unset {
                Known::declared(it)
            } else {
                Known::default()
            }
        });
        let mut known: Vec<_> = known.collect();
        let mut links: Vec<_> = graph
            .variables()
            .map(|(_, it)| Link {
                is_named: it.persistable,
                ..Link::default()
            })
            .collect();
        for &id in graph.inputs() {
            known[id.index()] = Known::declared(&graph[id]);
            known[id.index()]
                .shape
                .iter_mut()
                .for_each(|shape| shape.fill(None));
            links[id.index()].is_named = true;
        }
        for id in graph.outputs() {
            (links[id.index()].is_named, links[id.index()].is_output) = (true, true);
        }
        let readers = graph.uses();
        let uses = graph
            .variables()
            .map(|(id, _)| readers.of(id).len() as u32)
            .collect();
        let blocks: Vec<_> = graph.blocks().map(|(id, _)| id).collect();
        let (mut nodes, mut order) = (Vec::with_capacity(graph.all_ops().count()), Vec::new());
        for block in blocks {
            let first = nodes.len();
            for (index, mut op) in take(&mut graph[block].ops).into_iter().enumerate() {
                // Messages lead to where it was.
                op.saved_index.get_or_insert(index as u32);
                op.writes()
                    .iter()
                    .for_each(|id| links[id.index()].maker = Some(nodes.len()));
                nodes.push(Some(Node {
                    op: op.into(),
                    block,
                    lineage: Lineage::default(),
                    is_inferred: false,
                }));
            }
            order.push((first..nodes.len()).collect());
        }
        let builder = Builder(Rc::new(RefCell::new(State {
            graph,
            known,
            uses,
            ..State::default()
        })));
        Self {
            registry,
            work,
            builder,
            nodes,
            links,
            seen: Seen::default(),
            order,
            has_changed: true,
        }
    }

    pub(super) fn state(&self) -> Ref<'_, State> {
        self.builder.0.borrow()
    }

    pub(super) fn state_mut(&self) -> RefMut<'_, State> {
        self.builder.0.borrow_mut()
    }

    /// A node that has not gone.
    pub(super) fn node(&self, id: NodeId) -> &Node {
        self.nodes[id]
            .as_ref()
            .expect("only a node that is there is visited or matched")
    }

    pub(super) fn viewing<T>(&self, id: NodeId, look: impl FnOnce(OpRef<'_>) -> T) -> T {
        let node = self.node(id);
        look(OpRef::new(&self.state().graph, &node.op, node.block, 0))
    }

    pub(super) fn resolved(&self, mut id: VarId) -> VarId {
        while let Some(next) = self.links[id.index()].forward {
            id = next;
        }
        id
    }

    fn sweep(&mut self, block: BlockId) -> Result<(), RewriteError> {
        self.seen.open.push(block);
        let (mut pending, mut done) = (take(&mut self.order[block.index()]), Vec::new());
        pending.reverse();
        while let Some(id) = pending.pop() {
            if self.nodes[id].is_none() {
                continue;
            }
            match self.visit(id)? {
                None => done.push(id),
                Some(built) => pending.extend(built.rev()),
            }
        }
        self.order[block.index()] = done;
        let results = take(&mut self.state_mut().graph[block].results);
        let results = results.into_iter().map(|id| self.resolved(id)).collect();
        self.state_mut().graph[block].results = results;
        self.seen.open.pop();
        Ok(())
    }

    /// Gives the nodes that take the op's place, if it has gone.
    fn visit(&mut self, id: NodeId) -> Result<Option<std::ops::Range<NodeId>>, RewriteError> {
        let mut node = self.nodes[id]
            .take()
            .expect("the sweep has passed over those that have gone");
        if self.work.merges {
            node.op
                .reads()
                .into_iter()
                .for_each(|read| self.merge_constant(read));
        }
        if node
            .op
            .reads()
            .iter()
            .any(|read| self.links[read.index()].forward.is_some())
        {
            Rc::make_mut(&mut node.op)
                .reads_mut()
                .for_each(|read| *read = self.resolved(*read));
        }
        if !std::mem::replace(&mut node.is_inferred, true) {
            // An op whose operands do not fit is left for a run to refuse.
            drop(self.state_mut().infer(self.registry, &node.op));
        }
        let (blocks, is_plain) = (
            node.op.blocks.clone(),
            node.op.role == Role::Kernel && node.op.fault.is_none(),
        );
        self.nodes[id] = Some(node);
        blocks.iter().try_for_each(|&inner| self.sweep(inner))?;
        if !is_plain || !blocks.is_empty() {
            return Ok(None);
        }
        if self.fold(id) || self.work.merges && self.merge(id) {
            return Ok(Some(0..0));
        }
        match self.work.is_lacking {
            Some(is_lacking) if self.viewing(id, is_lacking) => self.decompose(id).map(Some),
            _ => self.apply_rules(id),
        }
    }

    /// Whether all readers of `old` can read `new`. An output must keep its name.
    pub(super) fn can_forward(&self, old: VarId, new: VarId) -> bool {
        !(self.links[old.index()].is_output && self.links[new.index()].is_named)
    }

    /// Makes all readers of `old` read `new`.
    pub(super) fn forward(&mut self, old: VarId, new: VarId) {
        let takes_name = self.links[old.index()].is_output && self.can_forward(old, new);
        let state = &mut *self.builder.0.borrow_mut();
        state.uses[new.index()] += take(&mut state.uses[old.index()]);
        self.links[old.index()].forward = Some(new);
        if takes_name {
            let name = state.graph[old].name().clone();
            state.graph.rename(old, format!("{name}.before").into());
            state.graph.rename(new, name);
            (
                self.links[new.index()].is_named,
                self.links[new.index()].is_output,
            ) = (true, true);
        }
    }

    /// Removes an op, and the pure ops that only it has read.
    pub(super) fn remove(&mut self, id: NodeId) {
        let mut doomed = vec![id];
        self.has_changed = true;
        while let Some(id) = doomed.pop() {
            for read in self.nodes[id]
                .take()
                .map(|node| node.op.reads())
                .unwrap_or_default()
            {
                let read = self.resolved(read);
                self.release(read);
                let maker = self.links[read.index()].maker;
                doomed.extend(maker.filter(|&maker| self.is_unread(maker) && self.may_go(maker)));
            }
        }
    }

    fn release(&mut self, id: VarId) {
        let state = &mut *self.state_mut();
        state.uses[id.index()] -= 1;
        // Weights that have been folded would otherwise all be held until the end.
        if state.uses[id.index()] == 0
            && state.graph[id].value.is_some()
            && self.work.is_lacking.is_none()
            && mergeable(&state.graph[id]).is_none()
        {
            (state.graph[id].value, state.known[id.index()].value) = (None, None);
        }
    }

    pub(super) fn is_unread(&self, id: NodeId) -> bool {
        let uses = &self.state().uses;
        self.nodes[id]
            .as_ref()
            .is_some_and(|node| node.op.writes().iter().all(|id| uses[id.index()] == 0))
    }

    fn may_go(&self, id: NodeId) -> bool {
        let op = &self.node(id).op;
        op.blocks.is_empty() && op.is_pure(self.registry)
    }

    /// Whether the op fits its definition, so that what is known of that holds for it.
    pub(super) fn is_valid(&self, id: NodeId) -> bool {
        self.viewing(id, |op| {
            op.fault.is_none()
                && op
                    .definition(self.registry)
                    .is_some_and(|it| it.check(&op).is_empty())
        })
    }
}
