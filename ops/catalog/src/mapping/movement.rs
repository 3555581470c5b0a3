//! Ops that reshape, cut or pick from a tensor.

use super::holds;
use crate::ops;
use op_registry::TensorKind::{Dense, TensorArray};
use op_registry::{Mapping, Result, arg_map};

#[arg_map(ops::Reshape)]
fn reshape(_: ops::Reshape<'_>) -> Result<Mapping> {
    // Against the general rule, the list of tensors wins over the single tensor.
    Ok(match (output!(XShape), input!(ShapeTensor)) {
        (Some(_), Some(_)) => signature!(reshape(X; ShapeTensor) -> Out, XShape),
        (Some(_), None) => signature!(reshape(X; shape) -> Out, XShape),
        (None, Some(_)) => signature!(reshape_infer(X; ShapeTensor) -> Out),
        (None, None) => signature!(reshape_infer(X; shape) -> Out),
    })
}

#[arg_map(ops::Flatten)]
fn flatten(_: ops::Flatten<'_>) -> Result<Mapping> {
    Ok(match output!(XShape) {
        Some(_) => signature!(flatten(X; start_axis, stop_axis) -> Out, XShape),
        None => signature!(flatten_infer(X; start_axis, stop_axis) -> Out),
    })
}

#[arg_map(ops::RepeatInterleave)]
fn repeat_interleave(_: ops::RepeatInterleave<'_>) -> Result<Mapping> {
    Ok(match input!(RepeatsTensor) {
        Some(_) => signature!(repeat_interleave_with_tensor_index(X, RepeatsTensor; dim) -> Out),
        None => signature!(repeat_interleave(X; Repeats, dim) -> Out),
    })
}

#[arg_map(ops::Roll)]
fn roll(op: ops::Roll<'_>) -> Result<Mapping> {
    Ok(if op.dims()?.is_empty() {
        signature!(roll(X; shifts, axis) -> Out)
    } else {
        signature!(roll(X; shifts, dims) -> Out)
    })
}

#[arg_map(ops::Split)]
fn split(op: ops::Split<'_>) -> Result<Mapping> {
    Ok(if op.num()? > 0 {
        signature!(split_with_num(X; num, axis) -> Out)
    } else {
        signature!(split(X; sections, axis) -> Out)
    })
}

#[arg_map(ops::Slice)]
fn slice(op: ops::Slice<'_>) -> Result<Mapping> {
    Ok(if !holds(input!(Input), TensorArray) {
        signature!(slice(Input; axes, starts, ends, infer_flags, decrease_axis) -> Out)
    } else if op.decrease_axis()?.is_empty() {
        signature!(slice_array(Input; starts, ends) -> Out)
    } else {
        signature!(slice_array_dense(Input; starts) -> Out)
    })
}

#[arg_map(ops::SetValue)]
fn set_value(op: ops::SetValue<'_>) -> Result<Mapping> {
    Ok(if !holds(input!(Input), Dense) {
        Mapping::NO_KERNEL
    } else if input!(ValueTensor).is_some() {
        signature!(set_value_with_tensor(
            Input, ValueTensor; starts, ends, steps, axes, decrease_axes, none_axes
        ) -> Out)
    } else if !op.fp32_values()?.is_empty() {
        signature!(set_value(
            Input; starts, ends, steps, axes, decrease_axes, none_axes, shape, fp32_values
        ) -> Out)
    } else if !op.fp64_values()?.is_empty() {
        signature!(set_value(
            Input; starts, ends, steps, axes, decrease_axes, none_axes, shape, fp64_values
        ) -> Out)
    } else if !op.fp16_values()?.is_empty() {
        signature!(set_value(
            Input; starts, ends, steps, axes, decrease_axes, none_axes, shape, fp16_values
        ) -> Out)
    } else if !op.int32_values()?.is_empty() {
        signature!(set_value(
            Input; starts, ends, steps, axes, decrease_axes, none_axes, shape, int32_values
        ) -> Out)
    } else if !op.int64_values()?.is_empty() {
        signature!(set_value(
            Input; starts, ends, steps, axes, decrease_axes, none_axes, shape, int64_values
        ) -> Out)
    } else if !op.bool_values()?.is_empty() {
        signature!(set_value(
            Input; starts, ends, steps, axes, decrease_axes, none_axes, shape, bool_values
        ) -> Out)
    } else {
        signature!(set_value(
            Input; starts, ends, steps, axes, decrease_axes, none_axes, shape, values
        ) -> Out)
    })
}
