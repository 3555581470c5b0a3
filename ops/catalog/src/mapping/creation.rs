//! Ops that make a tensor. With no input to go by, most look at the kind of their output.

use crate::ops;
use op_registry::TensorKind::{Dense, SelectedRows, SparseCoo};
use op_registry::{DataType, Mapping, Result, arg_map};

#[arg_map(ops::Feed)]
fn feed(_: ops::Feed<'_>) -> Result<Mapping> {
    Ok(match output!(Out).map(|out| out.kind) {
        Some(Dense) => signature!(feed_dense_tensor(X; col) -> Out),
        Some(SparseCoo) => signature!(feed_sparse_coo_tensor(X; col) -> Out),
        _ => signature!(feed_strings(X; col) -> Out),
    })
}

#[arg_map(ops::Full)]
fn full(op: ops::Full<'_>) -> Result<Mapping> {
    let spelled = !op.str_value()?.is_empty() && input!(ValueTensor).is_none();
    Ok(match (output!(Out).map(|out| out.kind), spelled) {
        (Some(Dense), false) => signature!(full(; shape, value, dtype) -> Out),
        (Some(Dense), true) => signature!(full(; shape, str_value, dtype) -> Out),
        (Some(SelectedRows), false) => signature!(full_sr(; shape, value, dtype) -> Out),
        (Some(SelectedRows), true) => signature!(full_sr(; shape, str_value, dtype) -> Out),
        _ => Mapping::NO_KERNEL,
    })
}

#[arg_map(ops::FullBatchSizeLike)]
fn full_batch_size_like(op: ops::FullBatchSizeLike<'_>) -> Result<Mapping> {
    Ok(if op.str_value()?.is_empty() {
        signature!(full_batch_size_like(Input; shape, value, dtype, input_dim_idx, output_dim_idx)
            -> Out)
    } else {
        signature!(full_batch_size_like(
            Input; shape, str_value, dtype, input_dim_idx, output_dim_idx
        ) -> Out)
    })
}

#[arg_map(ops::AssignValue)]
fn assign_value(op: ops::AssignValue<'_>) -> Result<Mapping> {
    if !op.values()?.is_empty() {
        return Ok(signature!(assign_value(; shape, dtype, values) -> Out));
    }
    Ok(match op.dtype()? {
        Some(DataType::Bool) => signature!(assign_value(; shape, dtype, bool_values) -> Out),
        Some(DataType::I32) => signature!(assign_value(; shape, dtype, int32_values) -> Out),
        Some(DataType::I64) => signature!(assign_value(; shape, dtype, int64_values) -> Out),
        Some(DataType::F32) => signature!(assign_value(; shape, dtype, fp32_values) -> Out),
        Some(DataType::F64) => signature!(assign_value(; shape, dtype, fp64_values) -> Out),
        _ => Mapping::NO_KERNEL,
    })
}

#[arg_map(ops::Gaussian)]
fn gaussian(_: ops::Gaussian<'_>) -> Result<Mapping> {
    // Against the general rule, the single tensor comes last: after the list and the attribute.
    let stated = desc!().attr("shape");
    let dims = stated.as_ref().and_then(|shape| shape.elements());
    Ok(if input!(ShapeTensorList).is_some() {
        signature!(gaussian(; ShapeTensorList, mean, std, seed, dtype) -> Out)
    } else if dims.is_some_and(|dims| !dims.is_empty()) {
        signature!(gaussian(; plain(shape), mean, std, seed, dtype) -> Out)
    } else {
        signature!(gaussian(; shape, mean, std, seed, dtype) -> Out)
    })
}

#[arg_map(ops::Uniform)]
fn uniform(op: ops::Uniform<'_>) -> Result<Mapping> {
    Ok(match (output!(Out).map(|out| out.kind), op.diag_num()?) {
        (Some(Dense), 0) => signature!(uniform(; shape, dtype, min, max, seed) -> Out),
        (Some(Dense), _) => signature!(uniform_raw(
            ; shape, dtype, min, max, seed, diag_num, diag_step, diag_val
        ) -> Out),
        (Some(SelectedRows), 0) => signature!(uniform_sr(; shape, dtype, min, max, seed) -> Out),
        (Some(SelectedRows), _) => signature!(uniform_raw_sr(
            ; shape, dtype, min, max, seed, diag_num, diag_step, diag_val
        ) -> Out),
        _ => Mapping::NO_KERNEL,
    })
}
