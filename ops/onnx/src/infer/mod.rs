//! Works out the dtype, the shape and sometimes the value of each new node's outputs.
//!
//! The shapes that a program declares are not used: they are stale once an input's shape is
//! changed, and in a loop they describe only the first round.

mod conflicts;
mod elements;
mod shapes;
mod windows;

pub(crate) use elements::Elements;

use crate::{constant::from_scalars, onnx};
use op_model::{BlockId, Graph, HostTensor, OpRef, VarId, Variable, limits};
use op_registry::{DataType, Scalar, TensorKind};

/// The size of an axis or an element of a shape, unless only a run tells.
pub(crate) type Dim = Option<i64>;

/// Sizes above this count as unknown, so that arithmetic on a few of them cannot overflow.
const LARGEST_DIM: usize = i32::MAX as usize;

pub(crate) fn dims_of(variable: &Variable) -> Option<Vec<Dim>> {
    let dim = |size: &Option<usize>| size.filter(|&size| size <= LARGEST_DIM);
    let shape = variable.shape.as_ref()?.iter().map(dim);
    Some(shape.map(|size| size.map(|size| size as i64)).collect())
}

pub(crate) fn shape_of(dims: &[Dim]) -> Vec<Option<usize>> {
    dims.iter().map(|&dim| dim?.try_into().ok()).collect()
}

/// An index counted from the front, if it is within `count`.
pub(crate) fn position(index: i64, count: usize) -> Option<usize> {
    let index = if index < 0 {
        index + count as i64
    } else {
        index
    };
    usize::try_from(index).ok().filter(|&index| index < count)
}

pub(crate) fn product(dims: &[Dim]) -> Dim {
    dims.iter()
        .try_fold(1i64, |all, &dim| all.checked_mul(dim?))
}

/// A node, with what is known of its inputs.
#[derive(Clone, Copy)]
struct Seen<'a> {
    op: OpRef<'a>,
    known: &'a Elements,
}

impl Seen<'_> {
    /// The input at this position among those that are given.
    fn input(&self, index: usize) -> Option<&Variable> {
        Some(&self.op.graph()[*self.op.reads().get(index)?])
    }

    fn dims(&self, index: usize) -> Option<Vec<Dim>> {
        dims_of(self.input(index)?)
    }

    fn all_dims(&self) -> Option<Vec<Vec<Dim>>> {
        let inputs = self.op.reads().into_iter();
        inputs.map(|id| dims_of(&self.op.graph()[id])).collect()
    }

    fn elements(&self, slot: &str) -> Option<Vec<Dim>> {
        let id = *self.op.input_variables(slot).first()?;
        self.known.of(self.op.graph(), id)
    }

    fn constants(&self, slot: &str) -> Option<Vec<i64>> {
        self.elements(slot)?.into_iter().collect()
    }

    /// A list that older opsets have as an attribute, and newer ones as an input.
    fn list(&self, name: &str) -> Option<Vec<i64>> {
        match self.op.attrs.get(name) {
            Some(op_registry::Value::Longs(list)) => Some(list.into_owned()),
            _ => self.constants(name),
        }
    }

    fn dtype(&self, output: usize) -> Option<DataType> {
        match (self.op.op_type.as_str(), output) {
            ("Cast", _) => onnx::Cast::view(&self.op).ok()?.to().ok()?,
            ("SequenceEmpty", _) => onnx::SequenceEmpty::view(&self.op).ok()?.dtype().ok()?,
            ("Equal" | "Less" | "LessOrEqual" | "Greater" | "IsInf" | "IsNaN", _) => {
                Some(DataType::Bool)
            }
            ("ArgMax" | "ArgMin" | "NonMaxSuppression" | "NonZero", _)
            | ("SequenceLength" | "Shape" | "Size", _)
            | ("MaxPool" | "TopK" | "Unique", 1..) => Some(DataType::I64),
            ("Where" | "DequantizeLinear", _) => self.input(1)?.dtype,
            ("QuantizeLinear", _) => self.input(2)?.dtype,
            _ => self.input(0)?.dtype,
        }
    }

    fn kind(&self) -> TensorKind {
        match self.op.op_type.as_str() {
            "SequenceEmpty" | "SequenceErase" | "SequenceInsert" => TensorKind::TensorArray,
            "Identity" => self.input(0).map_or(TensorKind::Dense, |input| input.kind),
            _ => TensorKind::Dense,
        }
    }

    /// The bytes of a constant that the op only gives another shape.
    fn reshaped(&self, shape: &[usize]) -> Option<HostTensor> {
        let value = self.input(0)?.value.as_ref()?;
        let only_reshapes = ["Reshape", "Squeeze", "Unsqueeze"].contains(&&*self.op.op_type);
        only_reshapes.then(|| HostTensor::new(value.dtype(), shape, value.bytes().clone()).ok())?
    }
}

/// Says so if the operands of a node do not fit each other.
///
/// Only the main graph is held to that, since a branch may be meant for other shapes.
pub(crate) fn conflict(op: OpRef<'_>, known: &Elements) -> Option<String> {
    let seen = Seen { op, known };
    if op.block() != BlockId::ROOT || !conflicts::is_certain(&seen)? {
        return None;
    }
    let operand = |id: VarId| match seen.constants("shape") {
        Some(shape) if op.input_variables("shape") == [id] => format!("{shape:?}"),
        _ => op.graph()[id].type_name().to_string(),
    };
    let operands: Vec<_> = op.reads().into_iter().take(4).map(operand).collect();
    Some(format!(
        "`{}` cannot take {}",
        op.op_type,
        operands.join(" and ")
    ))
}

/// Describes the outputs of a node, and says whether its only output has become a constant.
pub(crate) fn annotate(
    graph: &mut Graph,
    block: BlockId,
    index: usize,
    known: &mut Elements,
) -> bool {
    let op = graph.op(block, index);
    let seen = Seen { op, known };
    let outputs: Vec<VarId> = op.writes().to_vec();
    let described: Vec<_> = match op.op_type.as_str() {
        // Their blocks decide, which the caller has.
        "If" | "Loop" => return false,
        "Split" => shapes::split(&seen, outputs.len()).collect(),
        _ => (0..outputs.len()).map(|at| shapes::of(&seen, at)).collect(),
    };
    let dtypes = [seen.dtype(0), seen.dtype(1)];
    let (kind, elements) = (seen.kind(), elements::evaluate(&seen));
    let value = match &described[..] {
        [Some(dims)] => constant(&seen, dims, elements.as_deref()),
        _ => None,
    };
    for (at, (&id, dims)) in outputs.iter().zip(described).enumerate() {
        let variable = &mut graph[id];
        variable.kind = kind;
        variable.dtype = dtypes[at.min(1)];
        let dims = dims.filter(|dims| dims.len() <= limits::RANK);
        variable.shape = dims.as_deref().map(shape_of);
    }
    match (outputs.first(), value, elements) {
        (Some(&id), Some(value), _) => {
            graph[id].value = Some(value);
            return true;
        }
        (Some(&id), None, Some(elements)) => known.insert(id, elements),
        _ => {}
    }
    false
}

fn constant(seen: &Seen<'_>, dims: &[Dim], elements: Option<&[Dim]>) -> Option<HostTensor> {
    let shape: Vec<usize> = shape_of(dims).into_iter().collect::<Option<_>>()?;
    seen.reshaped(&shape).or_else(|| {
        let values = elements?.iter().map(|element| element.map(Scalar::Int));
        from_scalars(seen.dtype(0)?, shape, &values.collect::<Option<Vec<_>>>()?)
    })
}
