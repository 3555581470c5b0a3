//! Ops that read or write what indices pick.

use super::*;

#[infer_meta(ops::Gather)]
fn gather(x: &TensorMeta, index: &TensorMeta, axis: Number<'_>) -> Result<TensorMeta> {
    let picked = match axis {
        OrTensor::Value(axis) => shape::gather(
            &x.shape,
            &index.shape,
            shape::axis(axis.to_i64(), x.shape.len())?,
        )?,
        _ => without(x, usize::from(index.shape.is_empty()))?,
    };
    Ok(meta(x.dtype, picked))
}

#[infer_meta(ops::GatherNd)]
fn gather_nd(x: &TensorMeta, index: &TensorMeta) -> Result<TensorMeta> {
    Ok(meta(x.dtype, shape::gather_nd(&x.shape, &index.shape)?))
}

#[infer_meta(ops::IndexSelect)]
fn index_select(x: &TensorMeta, index: &TensorMeta, axis: i32) -> Result<TensorMeta> {
    gather(
        x,
        &sized(index.dtype, &shape::at_least_list(&index.shape)),
        OrTensor::Value(axis.into()),
    )
}

#[infer_meta(ops::TakeAlongAxis)]
fn take_along_axis(arr: &TensorMeta, indices: &TensorMeta, axis: i32) -> Result<TensorMeta> {
    shape::along_axis(&arr.shape, &indices.shape, axis)?;
    Ok(retyped(indices, arr.dtype))
}

#[infer_meta(ops::IndexSample)]
fn index_sample(x: &TensorMeta, index: &TensorMeta) -> Result<TensorMeta> {
    shape::fixed::<2, _>("x", &x.shape)?;
    take_along_axis(x, index, 1)
}

#[infer_meta(ops::PutAlongAxis)]
fn put_along_axis(arr: &TensorMeta, indices: &TensorMeta, axis: i32) -> Result<TensorMeta> {
    take_along_axis(arr, indices, axis).map(|_| arr.clone())
}

#[infer_meta(ops::MaskedSelect)]
fn masked_select(x: &TensorMeta) -> TensorMeta {
    sized(x.dtype, &[None])
}

#[infer_meta(ops::Diagonal)]
fn diagonal(x: &TensorMeta, offset: i32, axis1: i32, axis2: i32) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        shape::diagonal(&x.shape, offset, axis1, axis2)?.0,
    ))
}

#[infer_meta(ops::Embedding)]
fn embedding(x: &TensorMeta, weight: &TensorMeta) -> Result<TensorMeta> {
    let [_, width] = shape::fixed("weight", &weight.shape)?;
    Ok(sized(weight.dtype, &[&x.shape[..], &[width]].concat()))
}

#[infer_meta(ops::LookupTable)]
fn lookup_table(x: &TensorMeta, weight: &TensorMeta) -> Result<TensorMeta> {
    embedding(&meta(x.dtype, shape::removed(&x.shape, -1)?), weight)
}
