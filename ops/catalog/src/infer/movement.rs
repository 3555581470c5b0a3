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

#[infer_meta(ops::Shape)]
fn shape32(input: &TensorMeta) -> TensorMeta {
    sized(DataType::I32, &[Some(input.shape.len())])
}

#[infer_meta(ops::Shape64)]
fn shape64(input: &TensorMeta) -> TensorMeta {
    retyped(&shape32(input), DataType::I64)
}

#[infer_meta(ops::Numel)]
fn numel() -> TensorMeta {
    sized(DataType::I64, &[])
}

#[infer_meta(ops::Flatten2)]
fn flatten2(x: &TensorMeta, axis: i32) -> Result<TensorMeta> {
    Ok(sized(
        x.dtype,
        &shape::as_matrix("axis", &x.shape, axis)?.map(shape::product),
    ))
}

#[infer_meta(ops::Expand)]
fn expand(x: &TensorMeta, shape: List<'_>) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        match shape {
            OrTensor::Value(target) => shape::expand(&x.shape, target)?,
            _ => shape::broadcast(&x.shape, &unknown(length(&shape)?), -1)?,
        },
    ))
}

#[infer_meta(ops::ExpandAs)]
fn expand_as(x: &TensorMeta, y: Option<&TensorMeta>, target_shape: &[i32]) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        match y {
            Some(y) => shape::broadcast(&x.shape, &y.shape, -1)?,
            None => shape::expand(&x.shape, &widened(target_shape))?,
        },
    ))
}

#[infer_meta(ops::BroadcastTensors)]
fn broadcast_tensors(input: &[&TensorMeta]) -> Result<Vec<TensorMeta>> {
    let all = input
        .iter()
        .try_fold(Dims::new(), |all, x| shape::broadcast(&all, &x.shape, -1))?;
    Ok(input.iter().map(|x| sized(x.dtype, &all)).collect())
}

#[infer_meta(ops::Tile)]
fn tile(x: &TensorMeta, repeat_times: List<'_>) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        match repeat_times {
            OrTensor::Value(times) => shape::tile(&x.shape, times)?,
            _ => unknown(x.shape.len().max(length(&repeat_times)?)),
        },
    ))
}

#[infer_meta(ops::RepeatInterleave)]
fn repeat_interleave(
    x: &TensorMeta,
    repeats_tensor: Option<&TensorMeta>,
    repeats: i32,
    axis: i32,
) -> Result<TensorMeta> {
    let axis = shape::axis(axis, x.shape.len())?;
    let times = repeats_tensor.map_or(shape::size("repeats", repeats).map(Some), |_| Ok(None))?;
    Ok(meta(
        x.dtype,
        shape::resized(&x.shape, axis, shape::product(&[x.shape[axis], times])),
    ))
}
