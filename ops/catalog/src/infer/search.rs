//! Ops that find, rank or sort elements.

use super::*;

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
        _ if keepdims => unknown(x.shape.len().max(1)),
        _ => without(x, 1)?,
    };
    Ok(meta(dtype, shape))
}

#[infer_meta(ops::Argsort)]
fn argsort(x: &TensorMeta) -> (TensorMeta, TensorMeta) {
    (x.clone(), retyped(x, DataType::I64))
}

#[infer_meta(ops::Topk)]
fn topk(x: &TensorMeta, k: Number<'_>, axis: i32) -> Result<(TensorMeta, TensorMeta)> {
    let mut out = x.clone();
    if let Some(len) = out.shape.get_mut(shape::axis(axis, x.shape.len().max(1))?) {
        *len = size("k", &k)?;
    }
    Ok(argsort(&out))
}

#[infer_meta(ops::TopkV1)]
fn topk_v1(x: &TensorMeta, k: Number<'_>) -> Result<(TensorMeta, TensorMeta)> {
    topk(x, k, -1)
}

#[infer_meta(ops::Nonzero)]
fn nonzero(condition: &TensorMeta) -> TensorMeta {
    sized(DataType::I64, &[None, Some(condition.shape.len())])
}

#[infer_meta(ops::Unique)]
fn unique(
    x: &TensorMeta,
    axis: &[i32],
    dtype: DataType,
) -> Result<(
    TensorMeta,
    Option<TensorMeta>,
    TensorMeta,
    Option<TensorMeta>,
)> {
    let (all, axis) = match axis.first() {
        Some(&axis) => (Dims::from(&x.shape[..]), shape::axis(axis, x.shape.len())?),
        None => (Dims::from_elem(shape::product(&x.shape), 1), 0),
    };
    let each = Some(sized(dtype, &[None]));
    Ok((
        meta(x.dtype, shape::resized(&all, axis, None)),
        each.clone(),
        sized(dtype, &[all[axis]]),
        each,
    ))
}

#[infer_meta(ops::Searchsorted)]
fn searchsorted(values: &TensorMeta, out_int32: bool) -> TensorMeta {
    retyped(
        values,
        if out_int32 {
            DataType::I32
        } else {
            DataType::I64
        },
    )
}
