//! The shapes of outputs. `None` is always a safe answer.

use super::{Dim, Seen, position, product, windows};
use crate::onnx;

type Dims = Option<Vec<Dim>>;

#[rustfmt::skip]
pub(super) const BROADCASTING: [&str; 19] = [
    "Add", "And", "BitwiseAnd", "BitwiseOr", "BitwiseXor", "Div", "Equal", "Greater", "Less",
    "LessOrEqual", "Max", "Min", "Mod", "Mul", "Or", "Pow", "Sub", "Where", "Xor",
];

/// The shape of the output with this index.
#[rustfmt::skip]
pub(super) fn of(seen: &Seen<'_>, output: usize) -> Dims {
    let op = &seen.op;
    match op.op_type.as_str() {
        "Abs" | "Acos" | "Acosh" | "Asin" | "Asinh" | "Atan" | "Atanh" | "BatchNormalization"
        | "Cast" | "Ceil" | "Clip" | "Cos" | "Cosh" | "CumSum" | "DequantizeLinear"
        | "Elu" | "Erf" | "Exp" | "Floor" | "Gelu" | "HardSigmoid" | "HardSwish" | "Identity"
        | "InstanceNormalization" | "IsInf" | "IsNaN" | "LayerNormalization" | "LeakyRelu" | "Log"
        | "LogSoftmax" | "Neg" | "Not" | "PRelu" | "QuantizeLinear" | "RandomNormalLike"
        | "RandomUniformLike" | "Reciprocal" | "Relu" | "Round" | "ScatterElements" | "ScatterND"
        | "Selu" | "Sigmoid" | "Sign" | "Sin" | "Sinh" | "Softmax" | "Softplus" | "Softsign"
        | "Sqrt" | "Tan" | "Tanh" => seen.dims(0),
        name if BROADCASTING.contains(&name) => seen.all_dims()?.into_iter().reduce(broadcast),
        "ReduceMax" | "ReduceMean" | "ReduceMin" | "ReduceProd" | "ReduceSum" => {
            reduced(seen, &seen.list("axes")?)
        }
        "ArgMax" => reduced(seen, &[onnx::ArgMax::view(op).ok()?.axis().ok()?]),
        "ArgMin" => reduced(seen, &[onnx::ArgMin::view(op).ok()?.axis().ok()?]),
        "Shape" => Some(vec![seen.dims(0).map(|dims| dims.len() as i64)]),
        "Size" | "SequenceLength" => Some(Vec::new()),
        "Range" => Some(vec![range(seen)]),
        "NonZero" => Some(vec![seen.dims(0).map(|dims| dims.len() as i64), None]),
        "NonMaxSuppression" => Some(vec![None, Some(3)]),
        "Unique" if output > 0 => Some(vec![None]),
        "GatherElements" => seen.dims(1),
        "Expand" => Some(broadcast(seen.dims(0)?, seen.elements("shape")?)),
        "Reshape" => reshape(seen),
        // The shape of a sequence stands for its elements', of which only the rank is followed.
        "SequenceAt" | "SequenceErase" => seen.dims(0),
        "SequenceInsert" => Some(vec![None; seen.dims(1)?.len()]),
        "ConcatFromSequence" => {
            let added = onnx::ConcatFromSequence::view(op).ok()?.new_axis().ok()?;
            Some(vec![None; seen.dims(0)?.len() + usize::from(added)])
        }
        "MatMul" => matmul(seen.dims(0)?, seen.dims(1)?),
        _ => edited(seen).or_else(|| windows::of(seen, output)),
    }
}

/// The ops whose result is the first input's shape with some changes.
fn edited(seen: &Seen<'_>) -> Dims {
    let (op, mut dims) = (&seen.op, seen.dims(0)?);
    let rank = dims.len();
    match op.op_type.as_str() {
        "Squeeze" => dims = without(&dims, &positions(&seen.list("axes")?, rank)?),
        "Unsqueeze" => {
            let axes = seen.list("axes")?;
            for axis in positions(&axes, rank + axes.len())? {
                dims.insert(axis.min(dims.len()), Some(1));
            }
        }
        "Transpose" => {
            let order = seen.list("perm")?.into_iter();
            return order
                .map(|axis| Some(dims[position(axis, rank)?]))
                .collect();
        }
        "Flatten" => {
            let axis = onnx::Flatten::view(op).ok()?.axis().ok()?;
            let (rows, columns) = dims.split_at_checked(axis.try_into().ok()?)?;
            dims = vec![product(rows), product(columns)];
        }
        "Tile" => {
            for (dim, times) in dims.iter_mut().zip(seen.elements("repeats")?) {
                *dim = product(&[*dim, times]);
            }
        }
        "Pad" => {
            let pads = seen
                .elements("pads")
                .filter(|pads| pads.len() == 2 * rank)?;
            for (axis, dim) in dims.iter_mut().enumerate() {
                *dim = sum([*dim, pads[axis], pads[rank + axis]]);
            }
        }
        "Concat" => {
            let axis = position(onnx::Concat::view(op).ok()?.axis().ok()?, rank)?;
            let parts = seen.all_dims()?;
            for (at, dim) in dims.iter_mut().enumerate() {
                let mut sizes = parts.iter().map(|part| *part.get(at)?);
                *dim = if at == axis {
                    sum(sizes)
                } else {
                    sizes.find_map(|size| size)
                };
            }
        }
        "Slice" => {
            for (index, axis) in seen.constants("axes")?.into_iter().enumerate() {
                let dim = &mut dims[position(axis, rank)?];
                *dim = dim.and_then(|size| Some(slice_range(seen, index, size)?.1));
            }
        }
        "Gather" => {
            let axis = position(onnx::Gather::view(op).ok()?.axis().ok()?, rank)?;
            dims.splice(axis..=axis, seen.dims(1)?);
        }
        "GatherND" => {
            let mut indices = seen.dims(1)?;
            let depth = indices.pop()?? as usize;
            dims = [&indices, dims.get(depth..)?].concat();
        }
        "TopK" => {
            let axis = position(onnx::TopK::view(op).ok()?.axis().ok()?, rank)?;
            dims[axis] = *seen.elements("k")?.first()?;
        }
        "Gemm" => {
            let gemm = onnx::Gemm::view(op).ok()?;
            let rows = *dims.get(usize::from(gemm.trans_a().ok()?))?;
            dims = vec![
                rows,
                *seen.dims(1)?.get(usize::from(!gemm.trans_b().ok()?))?,
            ];
        }
        _ => return None,
    }
    Some(dims)
}

/// The shapes of all `count` outputs of a `Split`.
pub(super) fn split(seen: &Seen<'_>, count: usize) -> impl Iterator<Item = Dims> + use<> {
    let (whole, sizes) = (seen.dims(0), seen.list("split"));
    let equal = sizes.is_none() && seen.op.input_variables("split").is_empty();
    let axis = onnx::Split::view(&seen.op)
        .and_then(|split| split.axis())
        .ok();
    (0..count).map(move |part| {
        let mut dims = whole.clone()?;
        let axis = position(axis?, dims.len())?;
        dims[axis] = match &sizes {
            Some(sizes) => sizes.get(part).copied(),
            None => dims[axis].filter(|_| equal).map(|size| size / count as i64),
        };
        Some(dims)
    })
}

/// The first index, the count and the step of the `index`th range of a `Slice`.
pub(super) fn slice_range(seen: &Seen<'_>, index: usize, size: i64) -> Option<(i64, i64, i64)> {
    let element = |slot| *seen.elements(slot)?.get(index)?;
    let step = match seen.op.input_variables("steps") {
        [] => 1,
        _ => element("steps").filter(|&step| step != 0)?,
    };
    let bound = |slot, low: i64| {
        let bound = element(slot)?;
        let bound = if bound < 0 { bound + size } else { bound };
        Some(bound.min(size - i64::from(step < 0)).max(low))
    };
    let (first, end) = (bound("starts", 0)?, bound("ends", step.signum().min(0))?);
    Some((first, steps_between(first, end, step)?.min(size), step))
}

fn steps_between(first: i64, end: i64, step: i64) -> Dim {
    let distance = end.checked_sub(first)?.checked_mul(step.signum())?.max(0) as u64;
    (step != 0).then(|| distance.div_ceil(step.unsigned_abs()) as i64)
}

fn range(seen: &Seen<'_>) -> Dim {
    let only = |slot| *seen.elements(slot)?.first()?;
    steps_between(only("start")?, only("limit")?, only("delta")?)
}

fn sum(dims: impl IntoIterator<Item = Dim>) -> Dim {
    dims.into_iter()
        .try_fold(0i64, |all, dim| all.checked_add(dim?))
}

/// Axes counted from the front, in order.
fn positions(axes: &[i64], rank: usize) -> Option<Vec<usize>> {
    let axes = axes.iter().map(|&axis| position(axis, rank));
    let mut axes: Vec<_> = axes.collect::<Option<_>>()?;
    axes.sort_unstable();
    Some(axes)
}

fn without(dims: &[Dim], axes: &[usize]) -> Vec<Dim> {
    let kept = (0..dims.len()).filter(|axis| !axes.contains(axis));
    kept.map(|axis| dims[axis]).collect()
}

fn reduced(seen: &Seen<'_>, axes: &[i64]) -> Dims {
    let mut dims = seen.dims(0)?;
    let axes = positions(axes, dims.len())?;
    if seen.op.attrs.get("keepdims") == Some(false.into()) {
        return Some(without(&dims, &axes));
    }
    axes.into_iter().for_each(|axis| dims[axis] = Some(1));
    Some(dims)
}

fn broadcast(a: Vec<Dim>, b: Vec<Dim>) -> Vec<Dim> {
    let (mut long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    for (dim, other) in long.iter_mut().rev().zip(short.into_iter().rev()) {
        *dim = match (*dim, other) {
            (Some(1), size) | (size, Some(1)) => size,
            (one, other) => one.or(other),
        };
    }
    long
}

fn matmul(mut a: Vec<Dim>, mut b: Vec<Dim>) -> Dims {
    a.pop()?;
    let columns = if b.len() > 1 { b.pop() } else { None };
    b.pop()?;
    let rows = a.pop();
    Some(
        broadcast(a, b)
            .into_iter()
            .chain(rows)
            .chain(columns)
            .collect(),
    )
}

fn reshape(seen: &Seen<'_>) -> Dims {
    let (mut dims, input) = (seen.elements("shape")?, seen.dims(0));
    if seen.op.attrs.get("allowzero") == Some(true.into()) {
        return Some(dims);
    }
    // The axes that are kept cancel out of the element count, even if their size is unknown.
    let kept: Vec<_> = (0..dims.len())
        .filter(|&axis| dims[axis] == Some(0))
        .collect();
    if let Some(free) = dims.iter().position(|&dim| dim == Some(-1)) {
        let others = product(&without(&dims, &[&kept[..], &[free]].concat()));
        let all = input.as_ref().and_then(|all| product(&without(all, &kept)));
        dims[free] = all
            .zip(others)
            .and_then(|(all, others)| all.checked_div(others));
    }
    for axis in kept {
        dims[axis] = input.as_ref().and_then(|input| *input.get(axis)?);
    }
    Some(dims)
}
