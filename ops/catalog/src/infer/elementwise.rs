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
    cast(x, shape::float_dtype(x.dtype))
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

#[infer_meta(ops::Atan2)]
fn atan2(x: &TensorMeta, y: &TensorMeta) -> Result<TensorMeta> {
    let is_integer = matches!(x.dtype, DataType::I32 | DataType::I64);
    Ok(cast(
        &broadcast(x, y)?,
        if is_integer { DataType::F64 } else { x.dtype },
    ))
}

#[infer_meta(ops::Lerp)]
fn lerp(x: &TensorMeta, y: &TensorMeta, weight: &TensorMeta) -> Result<TensorMeta> {
    broadcast(&broadcast(x, y)?, weight)
}

#[infer_meta(ops::Where)]
fn choose(condition: &TensorMeta, x: &TensorMeta, y: &TensorMeta) -> Result<TensorMeta> {
    let both = broadcast(x, y)?;
    broadcast(&both, &cast(condition, both.dtype))
}

#[infer_meta(ops::MaskedFill)]
fn masked_fill(x: &TensorMeta, mask: &TensorMeta, value: &TensorMeta) -> Result<TensorMeta> {
    choose(mask, x, &cast(value, x.dtype))
}

#[infer_meta(ops::AddN)]
fn add_n(inputs: &[&TensorMeta]) -> Result<TensorMeta> {
    common("inputs", inputs)
}

#[infer_meta(ops::AddGrad)]
fn pair(x: &TensorMeta, y: &TensorMeta) -> (TensorMeta, TensorMeta) {
    (x.clone(), y.clone())
}
