//! Reductions and searches.

use super::*;

#[infer_meta(ops::Mean)]
fn reduce(x: &TensorMeta, axis: List<'_>, keepdim: bool, reduce_all: bool) -> Result<TensorMeta> {
    let rank = x.shape.len();
    let over = |axes| shape::chosen(rank, axes).map(|it| shape::reduce(&x.shape, &it, keepdim));
    let shape = match axis {
        OrTensor::Value(axes) => over(if reduce_all { &[] } else { axes })?,
        _ if reduce_all || length(&axis)? == 0 => over(&[])?,
        _ if keepdim => unknown(rank),
        _ => without(x, length(&axis)?)?,
    };
    Ok(meta(x.dtype, shape))
}

#[infer_meta(ops::All)]
fn truth(x: &TensorMeta, axis: List<'_>, keepdim: bool, reduce_all: bool) -> Result<TensorMeta> {
    reduce(&retyped(x, DataType::Bool), axis, keepdim, reduce_all)
}

#[infer_meta(ops::Sum)]
fn sum(
    x: &TensorMeta,
    axis: List<'_>,
    keepdim: bool,
    reduce_all: bool,
    dtype: Option<DataType>,
) -> Result<TensorMeta> {
    Ok(retyped(
        &reduce(x, axis, keepdim, reduce_all)?,
        shape::sum_dtype(x.dtype, dtype),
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
