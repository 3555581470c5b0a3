//! Shape functions. The rules are those that the kernels use, over sizes that may be unknown.

use op_catalog::ops;
use op_registry::{DataType, IntArray, OrTensor, Scalar, TensorMeta, infer_meta};

use crate::{
    MAX_RANK,
    error::{Result, ensure, error},
    math::reduce::Reduction,
    shape::{self, Shape, Slicing, widened},
};

type Dims = Shape<Option<usize>>;
/// A list or a number that may only be known when the program runs.
type List<'a> = OrTensor<'a, &'a IntArray, TensorMeta>;
type Number<'a> = OrTensor<'a, Scalar, TensorMeta>;

fn meta(dtype: DataType, shape: Dims) -> TensorMeta {
    TensorMeta {
        dtype,
        shape: shape.into_vec(),
    }
}

fn unknown(rank: usize) -> Dims {
    Dims::from_elem(None, rank)
}

/// How many numbers a list has, which decides the rank of a result.
fn length(list: &List<'_>) -> Result<usize> {
    let len = match list {
        OrTensor::Value(values) => Some(values.len()),
        OrTensor::Tensor(tensor) => shape::product(&tensor.shape),
        OrTensor::Tensors(tensors) => Some(tensors.len()),
    };
    let len =
        len.ok_or_else(|| error!("the rank is unknown: it depends on a tensor of unknown length"))?;
    ensure!(
        len <= MAX_RANK,
        "a tensor may have {MAX_RANK} dimensions, not {len}"
    );
    Ok(len)
}

/// The shape of `x` without `count` dimensions, when it is unknown which.
fn without(x: &TensorMeta, count: usize) -> Result<Dims> {
    let rank = x.shape.len().max(1).checked_sub(count);
    rank.map(unknown)
        .ok_or_else(|| error!("there are {count} axes, but {} dimensions", x.shape.len()))
}

#[infer_meta(ops::Scale)]
fn unchanged(x: &TensorMeta) -> TensorMeta {
    x.clone()
}

#[infer_meta(ops::Cast)]
fn cast(x: &TensorMeta, dtype: DataType) -> TensorMeta {
    TensorMeta { dtype, ..x.clone() }
}

#[infer_meta(ops::Exp)]
fn float(x: &TensorMeta) -> TensorMeta {
    let is_integer = matches!(x.dtype, DataType::I32 | DataType::I64);
    cast(x, if is_integer { DataType::F32 } else { x.dtype })
}

#[infer_meta(ops::Isnan)]
fn predicate(x: &TensorMeta) -> TensorMeta {
    cast(x, DataType::Bool)
}

#[infer_meta(ops::Add)]
fn elementwise(x: &TensorMeta, y: &TensorMeta, axis: i32) -> Result<TensorMeta> {
    Ok(meta(
        same_dtype(x, y)?,
        shape::broadcast(&x.shape, &y.shape, axis)?,
    ))
}

fn same_dtype(x: &TensorMeta, y: &TensorMeta) -> Result<DataType> {
    ensure!(
        x.dtype == y.dtype,
        "the dtypes {} and {} differ",
        x.dtype,
        y.dtype
    );
    Ok(x.dtype)
}

#[infer_meta(ops::BitwiseAnd)]
fn broadcast(x: &TensorMeta, y: &TensorMeta) -> Result<TensorMeta> {
    elementwise(x, y, -1)
}

#[infer_meta(ops::Equal)]
fn compare(x: &TensorMeta, y: &TensorMeta, axis: i32) -> Result<TensorMeta> {
    Ok(meta(
        DataType::Bool,
        shape::broadcast(&x.shape, &y.shape, axis)?,
    ))
}

#[infer_meta(ops::LogicalAnd)]
fn logical(x: &TensorMeta, y: &TensorMeta) -> Result<TensorMeta> {
    compare(x, y, -1)
}

#[infer_meta(ops::Matmul)]
fn matmul(
    x: &TensorMeta,
    y: &TensorMeta,
    transpose_x: bool,
    transpose_y: bool,
) -> Result<TensorMeta> {
    Ok(meta(
        same_dtype(x, y)?,
        shape::matmul(&x.shape, &y.shape, [transpose_x, transpose_y])?.out,
    ))
}

#[infer_meta(ops::Mean)]
fn reduce(x: &TensorMeta, axis: List<'_>, keepdim: bool, reduce_all: bool) -> Result<TensorMeta> {
    let rank = x.shape.len();
    let shape = match axis {
        OrTensor::Value(axes) => Reduction::new(rank, axes, keepdim, reduce_all)?.shape(&x.shape),
        _ if reduce_all || length(&axis)? == 0 => {
            Reduction::new(rank, &[], keepdim, true)?.shape(&x.shape)
        }
        _ if keepdim => unknown(rank),
        _ => without(x, length(&axis)?)?,
    };
    Ok(meta(x.dtype, shape))
}

#[infer_meta(ops::All)]
fn truth(x: &TensorMeta, axis: List<'_>, keepdim: bool, reduce_all: bool) -> Result<TensorMeta> {
    reduce(&predicate(x), axis, keepdim, reduce_all)
}

/// Unless another dtype is asked for, a sum of flags or of `int32` is an `int64`.
pub(crate) fn sum_dtype(x: DataType, asked: Option<DataType>) -> DataType {
    asked.unwrap_or(if matches!(x, DataType::Bool | DataType::I32) {
        DataType::I64
    } else {
        x
    })
}

#[infer_meta(ops::Sum)]
fn sum(
    x: &TensorMeta,
    axis: List<'_>,
    keepdim: bool,
    reduce_all: bool,
    dtype: Option<DataType>,
) -> Result<TensorMeta> {
    Ok(cast(
        &reduce(x, axis, keepdim, reduce_all)?,
        sum_dtype(x.dtype, dtype),
    ))
}

#[infer_meta(ops::Argmax)]
fn arg_extreme(
    x: &TensorMeta,
    axis: Number<'_>,
    keepdims: bool,
    flatten: bool,
    dtype: DataType,
) -> Result<TensorMeta> {
    let shape = match axis {
        OrTensor::Value(axis) => shape::arg_extreme(&x.shape, axis.to_i64(), keepdims, flatten)?,
        _ if flatten => shape::arg_extreme(&x.shape, 0, keepdims, true)?,
        _ if keepdims => unknown(x.shape.len()),
        _ => without(x, 1)?,
    };
    Ok(meta(dtype, shape))
}

#[infer_meta(ops::Reshape)]
fn reshape(x: &TensorMeta, shape: List<'_>) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        match shape {
            OrTensor::Value(target) => shape::reshape(&x.shape, target)?,
            _ => unknown(length(&shape)?),
        },
    ))
}

#[infer_meta(ops::Flatten)]
fn flatten(x: &TensorMeta, start_axis: i32, stop_axis: i32) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        shape::flatten(&x.shape, start_axis, stop_axis)?,
    ))
}

#[infer_meta(ops::Squeeze)]
fn squeeze(x: &TensorMeta, axis: List<'_>) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        match axis {
            OrTensor::Value(axes) => shape::squeeze(&x.shape, axes)?,
            _ => without(x, length(&axis)?)?,
        },
    ))
}

#[infer_meta(ops::Unsqueeze)]
fn unsqueeze(x: &TensorMeta, axis: List<'_>) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        match axis {
            OrTensor::Value(axes) => shape::unsqueeze(&x.shape, axes)?,
            _ => unknown(x.shape.len() + length(&axis)?),
        },
    ))
}

#[infer_meta(ops::Transpose)]
fn transpose(x: &TensorMeta, perm: &[i32]) -> Result<TensorMeta> {
    let order = shape::permutation(x.shape.len(), perm)?;
    Ok(meta(
        x.dtype,
        order.iter().map(|&axis| x.shape[axis]).collect(),
    ))
}

#[infer_meta(ops::Concat)]
fn concat(x: &[&TensorMeta], axis: Number<'_>) -> Result<TensorMeta> {
    let first = x
        .first()
        .ok_or_else(|| error!("there is nothing to join"))?;
    x.iter()
        .try_for_each(|part| same_dtype(first, part).map(drop))?;
    let shapes: Vec<_> = x
        .iter()
        .map(|part| shape::at_least_list(&part.shape))
        .collect();
    let (rank, shapes) = (
        shapes[0].len(),
        shapes.iter().map(|shape| &shape[..]).collect::<Vec<_>>(),
    );
    Ok(meta(
        first.dtype,
        match axis {
            OrTensor::Value(axis) => shape::concat(&shapes, shape::axis(axis.to_i64(), rank)?)?,
            _ => unknown(rank),
        },
    ))
}

#[infer_meta(ops::Slice)]
fn slice(
    input: &TensorMeta,
    axes: &[i32],
    starts: List<'_>,
    ends: List<'_>,
    decrease_axis: &[i32],
) -> Result<TensorMeta> {
    let (axes, indexed) = (&widened(axes), &widened(decrease_axis));
    let mut shape = Dims::from(&input.shape[..]);
    let (starts, ends) = match (starts, ends) {
        (OrTensor::Value(starts), OrTensor::Value(ends)) => (&starts[..], &ends[..]),
        _ => {
            // Any bounds leave an unknown size unknown.
            for &axis in axes {
                shape[shape::axis(axis, input.shape.len())?] = None;
            }
            (&axes[..], &axes[..])
        }
    };
    let slicing = Slicing {
        axes,
        starts,
        ends,
        steps: None,
        indexed,
    };
    let sliced: Dims = slicing
        .spans(&shape)?
        .iter()
        .map(|span| span.map(|span| span.len))
        .collect();
    Ok(meta(input.dtype, slicing.decreased(&sliced)?))
}

#[infer_meta(ops::Full)]
fn create(shape: List<'_>, dtype: DataType) -> Result<TensorMeta> {
    Ok(meta(
        dtype,
        match shape {
            OrTensor::Value(sizes) => shape::sizes("shape", sizes)?
                .into_iter()
                .map(Some)
                .collect(),
            _ => unknown(length(&shape)?),
        },
    ))
}

#[infer_meta(ops::FullLike)]
fn create_like(x: &TensorMeta, dtype: Option<DataType>) -> TensorMeta {
    cast(x, dtype.unwrap_or(x.dtype))
}
