//! The ONNX graph under construction, as a rule sees it.

use crate::{
    Val, dtypes,
    infer::{self, Dim},
    onnx::build,
    opset,
    problem::Cause,
};
use op_model::{BlockId, Graph, HostTensor, Known, Op, OpRef, VarId, builder::GraphBuilder};
use op_registry::{
    DataType, IntArray, OrTensor, Registry, Scalar,
    builder::{Builder, Node},
    spec::Schema,
};
use std::{
    cell::{Ref, RefCell, RefMut},
    collections::{HashMap, HashSet},
    rc::Rc,
};

/// What a rule builds on: pass it to the calls of [`onnx::build`](crate::onnx::build).
///
/// Adding a node cannot fail. One that the opset does not allow is reported with all other
/// problems once the whole model has been seen.
#[derive(Clone)]
pub struct Context(Rc<RefCell<State>>);

pub(crate) struct State {
    pub(crate) builder: GraphBuilder,
    /// The short lists of which some elements are known.
    elements: foldhash::HashMap<VarId, Vec<Dim>>,
    /// What is wrong with the op that is being lowered.
    pub(crate) causes: Vec<Cause>,
    /// Outputs that a rule cannot give, with the reason.
    pub(crate) unavailable: HashMap<VarId, &'static str>,
    /// The tensor arrays that are known to hold nothing.
    pub(crate) empty_arrays: HashSet<VarId>,
    /// The `int8` tensor behind each float tensor that holds quantised values.
    pub(crate) quantized: HashMap<VarId, VarId>,
    /// For a tensor whose rank rests on a guess, the same tensor at the rank that a run finds. If
    /// the guess is wrong, the run fails where it computes the first.
    pub(crate) of_any_rank: HashMap<VarId, VarId>,
    /// The declared rank of each result of the op that is being lowered.
    pub(crate) result_ranks: Vec<Option<usize>>,
    constants: HashMap<HostTensor, VarId>,
    opset: u32,
}

impl Context {
    /// Goes on building `graph`.
    pub(crate) fn over(graph: Graph, opset: u32) -> Self {
        Self(Rc::new(RefCell::new(State {
            builder: graph.into(),
            elements: Default::default(),
            causes: Vec::new(),
            unavailable: HashMap::new(),
            empty_arrays: HashSet::new(),
            quantized: HashMap::new(),
            of_any_rank: HashMap::new(),
            result_ranks: Vec::new(),
            constants: HashMap::new(),
            opset,
        })))
    }

    pub(crate) fn state(&self) -> Ref<'_, State> {
        self.0.borrow()
    }

    pub(crate) fn state_mut(&self) -> RefMut<'_, State> {
        self.0.borrow_mut()
    }

    /// The opset that the model is written for.
    pub fn opset(&self) -> u32 {
        self.state().opset
    }

    /// How many tensors the op that is being lowered gives, over all its outputs.
    pub fn result_count(&self) -> usize {
        self.state().result_ranks.len()
    }

    /// The rank that the program declares for the op's first result.
    pub fn result_rank(&self) -> Option<i64> {
        let rank = *self.state().result_ranks.first()?;
        rank.map(|rank| rank as i64)
    }

    /// Fails the conversion, and lets the rule go on.
    pub(crate) fn report(&self, cause: impl Into<Cause>) {
        self.state_mut().causes.push(cause.into());
    }

    /// Fails the conversion below this opset, for a need that the dialect does not show.
    pub fn require_opset(&self, since: u32, what: &str) {
        if self.opset() < since {
            self.report(Cause::needs_opset(since, what));
        }
    }

    /// Stands for an output that the rule cannot compute. It is an error only if it is read.
    pub fn unavailable(&self, reason: &'static str) -> Val {
        let id = self.state_mut().builder.variable("unavailable");
        self.state_mut().unavailable.insert(id, reason);
        Val::new(self, id)
    }

    /// A constant. Equal ones are stored once.
    pub fn constant(&self, value: HostTensor) -> Val {
        let state = &mut *self.state_mut();
        let entry = state.constants.entry(value);
        let id = entry.or_insert_with_key(|value| state.builder.constant(value.clone()));
        Val::new(self, *id)
    }

    /// A constant list of these numbers.
    pub fn vector<T: Copy + Into<Scalar>>(&self, dtype: DataType, values: &[T]) -> Val {
        let values: Vec<Scalar> = values.iter().map(|&value| value.into()).collect();
        self.numbers(dtype, vec![values.len()], &values)
    }

    /// A constant of rank zero.
    pub fn scalar(&self, dtype: DataType, value: impl Into<Scalar>) -> Val {
        self.numbers(dtype, Vec::new(), &[value.into()])
    }

    /// A constant list of `int64`, as shapes and axes are.
    pub fn ints(&self, values: &[i64]) -> Val {
        self.vector(DataType::I64, values)
    }

    /// A constant `int64` of rank zero.
    pub fn int(&self, value: i64) -> Val {
        self.scalar(DataType::I64, value)
    }

    fn numbers(&self, dtype: DataType, shape: Vec<usize>, values: &[Scalar]) -> Val {
        match HostTensor::from_scalars(dtype, shape.clone(), values) {
            Some(tensor) => self.constant(tensor),
            None => self.numbers(DataType::F64, shape, values).cast(dtype),
        }
    }

    /// A `Scalar` argument as a tensor of rank zero, wherever it comes from.
    pub fn number(&self, dtype: DataType, argument: &OrTensor<'_, Scalar, Val>) -> Val {
        match argument {
            OrTensor::Value(value) => self.scalar(dtype, *value),
            OrTensor::Tensor(tensor) => tensor.reshape(&[]).cast(dtype),
            OrTensor::Tensors(tensors) => self.join(tensors).reshape(&[]).cast(dtype),
        }
    }

    /// An `IntArray` argument as a list of `int64`, wherever it comes from.
    pub fn list(&self, argument: &OrTensor<'_, &IntArray, Val>) -> Val {
        match argument {
            OrTensor::Value(values) => self.ints(values),
            OrTensor::Tensor(tensor) => tensor.as_list(),
            OrTensor::Tensors(tensors) => self.join(tensors),
        }
    }

    /// The elements of all these tensors as one list of `int64`.
    pub fn join(&self, tensors: &[&Val]) -> Val {
        let lists: Vec<_> = tensors.iter().map(|tensor| tensor.as_list()).collect();
        match lists.is_empty() {
            true => self.ints(&[]),
            false => self.concat(&lists, 0),
        }
    }
}

impl Builder for Context {
    type Value = Val;

    fn make_output(&mut self, op: &'static Schema) -> Val {
        let id = self.state_mut().builder.make_output(op);
        Val::new(self, id)
    }

    fn add(&mut self, mut node: Node<Val>) {
        let data = node.inputs.get(usize::from(node.schema.saved == "Where"));
        let dtype = data.and_then(|(_, values)| values.first()).map(Val::dtype);
        let carrier =
            dtype.and_then(|dtype| dtypes::carrier(&node.schema.saved, dtype, self.opset()));
        let Some((dtype, carrier)) = dtype.zip(carrier) else {
            return self.push(node);
        };
        // The op is done in a wider dtype that holds every value.
        let is_data = |slot: &str| !matches!(slot, "condition" | "k" | "axis" | "axes" | "pads");
        let inputs = node.inputs.iter_mut().filter(|(slot, _)| is_data(slot));
        for value in inputs
            .flat_map(|(_, values)| values)
            .filter(|value| value.dtype() == dtype)
        {
            *value = value.cast(carrier);
        }
        let gives_data = !matches!(
            &*node.schema.saved,
            "ArgMax" | "ArgMin" | "Greater" | "Less" | "LessOrEqual"
        );
        let first = node
            .outputs
            .first_mut()
            .and_then(|(_, values)| values.first_mut())
            .filter(|_| gives_data);
        let narrowing = first.map(|first| {
            let wide = self.make_output(node.schema);
            build::cast(&wide, dtype).giving_out(&std::mem::replace(first, wide.clone()))
        });
        self.push(node);
        narrowing.map(|cast| cast.build(self));
    }
}

impl Context {
    fn push(&mut self, node: Node<Val>) {
        let (schema, state) = (node.schema, &mut *self.state_mut());
        let block = state.builder.block();
        state.builder.push(Op::from_node(node, |value| value.id));
        let index = state.builder.graph()[block].ops.len() - 1;
        let op = state.builder.graph().op(block, index);
        let results = state.inferred(op).unwrap_or_else(|error| {
            // A branch may be meant for other shapes.
            let cause = format!("ONNX's `{}`: {}", op.op_type, error.reason());
            state
                .causes
                .extend((block == BlockId::ROOT).then(|| cause.into()));
            Vec::new()
        });
        let (outputs, first_dtype) = (
            op.writes(),
            op.reads().first().and_then(|&id| op.graph()[id].dtype),
        );
        let graph = state.builder.graph_mut();
        outputs.iter().for_each(|&id| graph[id].dtype = first_dtype);
        for (id, known) in results {
            let value = known.value.clone().or_else(|| {
                let elements = known
                    .elements
                    .as_ref()?
                    .iter()
                    .map(|element| element.map(Scalar::Int));
                HostTensor::from_scalars(
                    known.dtype?,
                    known.sizes()?,
                    &elements.collect::<Option<Vec<_>>>()?,
                )
            });
            (
                graph[id].kind,
                graph[id].dtype,
                graph[id].shape,
                graph[id].value,
            ) = (known.kind, known.dtype, known.shape, value);
            state
                .elements
                .extend(known.elements.map(|elements| (id, elements)));
        }
        match outputs[..] {
            [only] if graph[only].value.is_some() => drop(graph[block].ops.pop()),
            _ => state
                .causes
                .extend(opset::check(schema, graph.op(block, index), state.opset)),
        }
    }
}

impl State {
    /// The shapes that a program declares are not used: they are stale once an input's shape is
    /// changed, and in a loop they describe only the first round.
    pub(crate) fn known(&self, id: VarId) -> Known {
        Known {
            elements: self.elements.get(&id).cloned(),
            ..Known::declared(&self.builder.graph()[id])
        }
    }

    fn inferred(&self, op: OpRef<'_>) -> op_registry::Result<Vec<(VarId, Known)>> {
        let Some(split) = (op.op_type == "Split")
            .then(|| crate::onnx::Split::view(&op))
            .transpose()?
        else {
            return Ok(op
                .infer(Registry::global(), |id| self.known(id))?
                .into_vec());
        };
        let (operands, results) = (
            Vec::from_iter(op.reads().into_iter().map(|id| self.known(id))),
            op.writes(),
        );
        let (stated, axis) = (split.split_attr()?, split.axis()?);
        let part = |(index, &id)| {
            (
                id,
                infer::split(
                    &operands[0],
                    operands.get(1),
                    stated.as_deref(),
                    axis,
                    [index, results.len()],
                ),
            )
        };
        Ok(results.iter().enumerate().map(part).collect())
    }
}
