//! Ops that reshape, cut or pick from a tensor.

use crate::ops;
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
