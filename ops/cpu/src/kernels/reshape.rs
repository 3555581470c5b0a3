//! Ops that change or report a shape, and move no element.

use super::prelude::*;

#[kernel(ops::Shape, backend = Cpu)]
fn shape32(input: &DynTensor) -> Result<Tensor<i32>> {
    Tensor::list(input.shape().iter().map(|&size| size as i32).collect())
}

#[kernel(ops::Shape64, backend = Cpu)]
fn shape64(input: &DynTensor) -> Result<Tensor<i64>> {
    Tensor::list(input.shape().iter().map(|&size| size as i64).collect())
}

#[kernel(ops::Numel, backend = Cpu)]
fn numel(x: &DynTensor) -> Tensor<i64> {
    Tensor::scalar(x.count() as i64)
}

#[kernel(ops::Assign, backend = Cpu)]
fn assign_raw(x: Option<&DynTensor>) -> Result<DynTensor> {
    x.cloned()
        .ok_or_else(|| error!("there is nothing to assign"))
}

fn with_shape(
    x: InPlace<DynTensor>,
    rule: impl FnOnce(&[usize]) -> Result<Shape>,
) -> Result<DynTensor> {
    let shape = rule(x.0.shape())?;
    x.0.reshaped(&shape)
}

#[kernel(ops::Reshape, ops::LegacyReshape, backend = Cpu)]
fn reshape(x: InPlace<DynTensor>, shape: &IntArray) -> Result<DynTensor> {
    with_shape(x, |x| shape::reshape(x, shape))
}

#[kernel(ops::Reshape, backend = Cpu)]
fn reshape_infer(x: InPlace<DynTensor>, shape: &IntArray) -> Result<DynTensor> {
    reshape(x, shape)
}

#[kernel(ops::Flatten, backend = Cpu)]
fn flatten(x: InPlace<DynTensor>, start_axis: i32, stop_axis: i32) -> Result<DynTensor> {
    with_shape(x, |x| shape::flatten(x, start_axis, stop_axis))
}

#[kernel(ops::Flatten, backend = Cpu)]
fn flatten_infer(x: InPlace<DynTensor>, start_axis: i32, stop_axis: i32) -> Result<DynTensor> {
    flatten(x, start_axis, stop_axis)
}

#[kernel(ops::Flatten2, backend = Cpu)]
fn flatten2(x: InPlace<DynTensor>, axis: i32) -> Result<DynTensor> {
    with_shape(x, |x| {
        Ok(shape::as_matrix("axis", x, axis)?.map(shape::product)[..].into())
    })
}

#[kernel(ops::Squeeze, backend = Cpu)]
fn squeeze(x: InPlace<DynTensor>, axis: &IntArray) -> Result<DynTensor> {
    with_shape(x, |x| shape::squeeze(x, axis))
}

#[kernel(ops::Unsqueeze, backend = Cpu)]
fn unsqueeze(x: InPlace<DynTensor>, axis: &IntArray) -> Result<DynTensor> {
    with_shape(x, |x| shape::unsqueeze(x, axis))
}
