//! What a rule or a decomposition builds its ops on.

use crate::{BlockId, Flaw, Graph, HostTensor, Known, Op, OpRef, VarId, Variable};
use op_registry::builder::{self, Node};
use op_registry::{AnyTensor, DataType, LoweringTarget, Matched, Registry, Scalar, Schema};
use smol_str::format_smolstr;
use std::{cell::RefCell, rc::Rc};

/// What a rule or a decomposition passes to the typed calls of `#[ops(PATH, builders)]`.
///
/// What it builds joins the graph only if the rule gives a replacement and that is sound.
#[derive(Clone)]
pub struct Builder(pub(super) Rc<RefCell<State>>);

#[derive(Default)]
pub(super) struct State {
    /// The variables, and the arguments and results of the blocks. The driver has the ops.
    pub(super) graph: Graph,
    /// By variable, what holds in every run.
    pub(super) known: Vec<Known>,
    /// By variable, how many places read it.
    pub(super) uses: Vec<u32>,
    pub(super) attempt: Attempt,
}

/// What belongs to one call of a rule.
#[derive(Default)]
pub(super) struct Attempt {
    /// Tells its values from those that a rule has kept from an earlier call.
    pub(super) number: u64,
    pub(super) matched: Vec<Rc<Op>>,
    pub(super) built: Vec<Op>,
    /// How many of `built` have had their results inferred.
    pub(super) inferred: usize,
    pub(super) flaw: Option<Flaw>,
}

/// A tensor of the graph that is being rewritten.
#[derive(Clone)]
pub struct Val {
    builder: Builder,
    attempt: u64,
    id: VarId,
}

impl LoweringTarget for Builder {
    type Tensor = Val;
    type Context = Self;
    const NAME: &'static str = "decomposition";
}

impl State {
    pub(super) fn add(&mut self, variable: Variable) -> VarId {
        self.known
            .push(variable.value.clone().map(Known::from).unwrap_or_default());
        self.uses.push(0);
        self.graph.add_variable(variable)
    }

    /// Records what follows for an op's results. A variable that a rule has made is declared so.
    pub(super) fn infer(&mut self, registry: &Registry, op: &Op) -> op_registry::Result<()> {
        let view = OpRef::new(&self.graph, op, BlockId::ROOT, 0);
        for (id, known) in view.infer(registry, |id| self.known[id.index()].clone())? {
            let variable = &mut self.graph[id];
            if variable.dtype.is_none() && variable.shape.is_none() {
                (variable.dtype, variable.shape) = (known.dtype, known.shape.clone());
            }
            self.known[id.index()] = known;
        }
        Ok(())
    }
}

impl Builder {
    pub(super) fn val(&self, id: VarId) -> Val {
        Val {
            builder: self.clone(),
            attempt: self.0.borrow().attempt.number,
            id,
        }
    }

    /// The variable behind a value. One from elsewhere is a flaw of the attempt.
    pub(super) fn id(&self, value: &Val) -> VarId {
        let state = &mut *self.0.borrow_mut();
        if Rc::ptr_eq(&self.0, &value.builder.0) && value.attempt == state.attempt.number {
            return value.id;
        }
        state.attempt.flaw = Some(Flaw::Foreign);
        state.add(Variable::new("foreign"))
    }

    fn variable(&self, stem: &str, value: Option<HostTensor>) -> Val {
        let mut state = self.0.borrow_mut();
        let name = format_smolstr!("{stem}.{}", state.known.len());
        let id = state.add(value.map_or_else(
            || Variable::new(name.clone()),
            |value| Variable::constant(name.clone(), value),
        ));
        drop(state);
        self.val(id)
    }

    /// A tensor that always has this value.
    pub fn constant(&self, value: HostTensor) -> Val {
        self.variable("constant", Some(value))
    }

    /// How many tensors the op that is being replaced gives, over all its outputs.
    pub fn result_count(&self) -> usize {
        self.0
            .borrow()
            .attempt
            .matched
            .first()
            .map_or(0, |op| op.writes().len())
    }

    /// Builds a matched op again with all its attributes, but reading `new` wherever it reads `old`.
    /// It gives the first result.
    pub fn rebuild<O>(&mut self, op: &Matched<O>, old: &Val, new: &Val) -> Val {
        let (old, new) = (self.id(old), self.id(new));
        let mut op = Op::clone(&self.0.borrow().attempt.matched[Matched::position(op)]);
        let first = op.definition(Registry::global()).and_then(|it| {
            op.output_variables(&it.schema().outputs.first()?.saved)
                .first()
                .copied()
        });
        let (stem, mut result) = (op.op_type.clone(), None);
        op.reads_mut()
            .filter(|id| **id == old)
            .for_each(|id| *id = new);
        for id in op.writes_mut() {
            let made = self.variable(&stem, None);
            let is_first = first == Some(std::mem::replace(id, made.id));
            result = result.or(is_first.then_some(made));
        }
        self.0.borrow_mut().attempt.built.push(op);
        result.unwrap_or_else(|| self.variable(&stem, None))
    }
}

impl builder::Builder for Builder {
    type Value = Val;

    fn make_output(&mut self, op: &'static Schema) -> Val {
        self.variable(&op.saved, None)
    }

    fn add(&mut self, mut node: Node<Val>) {
        // What serves only a gradient would call for a training kernel.
        let outputs = &node.schema.outputs;
        node.outputs.retain(|(name, _)| {
            !outputs
                .iter()
                .any(|slot| slot.intermediate && slot.saved == *name)
        });
        let op = Op::from_node(node, |value| self.id(&value));
        self.0.borrow_mut().attempt.built.push(op);
    }
}

impl Val {
    /// The graph that it belongs to.
    pub fn builder(&self) -> Builder {
        self.builder.clone()
    }

    /// What holds for it in every run. That follows from the weights and from the dtypes and ranks
    /// of the model's inputs, but not from their sizes, which a user may yet change.
    pub fn known(&self) -> Known {
        let state = &mut *self.builder.0.borrow_mut();
        let built = std::mem::take(&mut state.attempt.built);
        // The typed calls are of linked ops. An error shows when the replacement is checked.
        built[state.attempt.inferred..]
            .iter()
            .for_each(|op| drop(state.infer(Registry::global(), op)));
        (state.attempt.inferred, state.attempt.built) = (built.len(), built);
        state
            .known
            .get(self.id.index())
            .cloned()
            .unwrap_or_default()
    }

    fn declared<T>(&self, read: impl FnOnce(&Variable) -> Option<T>) -> Option<T> {
        read(&self.builder.0.borrow().graph[self.id])
    }

    /// The type of its elements: as it is [known](Self::known), or else as the program declares it.
    pub fn dtype(&self) -> Option<DataType> {
        self.known().dtype.or_else(|| self.declared(|it| it.dtype))
    }

    /// Its number of axes: as it is [known](Self::known), or else as the program declares it.
    pub fn rank(&self) -> Option<usize> {
        let known = self.known().shape.map(|shape| shape.len());
        known.or_else(|| self.declared(|it| Some(it.shape.as_ref()?.len())))
    }

    /// Its value, if it is a constant or a weight.
    pub fn value(&self) -> Option<HostTensor> {
        self.declared(|it| it.value.clone())
    }

    /// Whether more than one place reads it.
    pub fn is_shared(&self) -> bool {
        self.builder.0.borrow().uses[self.id.index()] > 1
    }
}

impl PartialEq for Val {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && Rc::ptr_eq(&self.builder.0, &other.builder.0)
    }
}

impl AnyTensor for Val {
    fn describe(&self) -> String {
        self.known().describe()
    }

    fn for_each_scalar(&self, each: &mut dyn FnMut(Scalar)) -> Result<(), String> {
        let scalars = self.value().and_then(|value| value.scalars());
        scalars
            .map(|all| all.into_iter().for_each(each))
            .ok_or_else(|| "a constant is needed here".into())
    }
}
