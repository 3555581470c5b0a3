//! Ops that read or write ranges.

use super::holds;
use crate::ops;
use op_registry::TensorKind::{Dense, TensorArray};
use op_registry::{Mapping, Result, arg_map};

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
    } else if op.python_bounds()? {
        signature!(set_value_python(
            Input, ValueTensor; starts, ends, steps, axes, decrease_axes, none_axes, shape, values
        ) -> Out)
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
