//! Reductions and running totals.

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

#[infer_meta(ops::MeanAll)]
fn number(x: &TensorMeta) -> TensorMeta {
    sized(x.dtype, &[])
}

#[infer_meta(ops::EqualAll)]
fn flag() -> TensorMeta {
    sized(DataType::Bool, &[])
}

#[infer_meta(ops::Logsumexp)]
fn logsumexp(x: &TensorMeta, axis: &[i32], keepdim: bool, reduce_all: bool) -> Result<TensorMeta> {
    reduce(
        x,
        OrTensor::Value(&widened(axis).to_vec().into()),
        keepdim,
        reduce_all,
    )
}

#[infer_meta(ops::PNorm)]
fn p_norm(x: &TensorMeta, axis: i32, keepdim: bool, asvector: bool) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        shape::reduce(&x.shape, &shape::p_norm(&x.shape, axis, asvector)?, keepdim),
    ))
}

#[infer_meta(ops::Cumsum)]
fn cumsum(x: &TensorMeta, flatten: bool) -> TensorMeta {
    if flatten {
        sized(x.dtype, &[shape::product(&x.shape)])
    } else {
        x.clone()
    }
}
