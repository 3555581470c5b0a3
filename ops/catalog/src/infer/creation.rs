//! Ops that make a tensor.

use super::*;

#[infer_meta(ops::Full)]
fn create(shape: List<'_>, dtype: DataType) -> Result<TensorMeta> {
    Ok(meta(
        dtype,
        match shape {
            OrTensor::Value(sizes) => shape::sizes("shape", sizes)?
                .into_iter()
                .map(Some)
                .collect(),
            _ => unknown(length(&shape)?),
        },
    ))
}

#[infer_meta(ops::FullLike)]
fn create_like(x: &TensorMeta, dtype: Option<DataType>) -> TensorMeta {
    retyped(x, dtype.unwrap_or(x.dtype))
}
