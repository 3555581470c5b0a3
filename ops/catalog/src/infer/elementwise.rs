//! Ops that map elements, one tensor's or those of two that broadcast.

use super::*;

#[infer_meta(ops::Scale)]
fn unchanged(x: &TensorMeta) -> TensorMeta {
    x.clone()
}

#[infer_meta(ops::Cast)]
fn cast(x: &TensorMeta, dtype: DataType) -> TensorMeta {
    retyped(x, dtype)
}

#[infer_meta(ops::Exp)]
fn float(x: &TensorMeta) -> TensorMeta {
    let is_integer = matches!(x.dtype, DataType::I32 | DataType::I64);
    cast(x, if is_integer { DataType::F32 } else { x.dtype })
}

#[infer_meta(ops::Isnan)]
fn predicate(x: &TensorMeta) -> TensorMeta {
    cast(x, DataType::Bool)
}

#[infer_meta(ops::Add)]
fn elementwise(x: &TensorMeta, y: &TensorMeta, axis: i32) -> Result<TensorMeta> {
    Ok(meta(
        same_dtype(x, y)?,
        shape::broadcast(&x.shape, &y.shape, axis)?,
    ))
}

#[infer_meta(ops::BitwiseAnd)]
fn broadcast(x: &TensorMeta, y: &TensorMeta) -> Result<TensorMeta> {
    elementwise(x, y, -1)
}

#[infer_meta(ops::Equal)]
fn compare(x: &TensorMeta, y: &TensorMeta, axis: i32) -> Result<TensorMeta> {
    Ok(meta(
        DataType::Bool,
        shape::broadcast(&x.shape, &y.shape, axis)?,
    ))
}

#[infer_meta(ops::LogicalAnd)]
fn logical(x: &TensorMeta, y: &TensorMeta) -> Result<TensorMeta> {
    compare(x, y, -1)
}
