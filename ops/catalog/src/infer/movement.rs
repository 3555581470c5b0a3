//! Ops that reshape or reorder a tensor.

use super::*;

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
