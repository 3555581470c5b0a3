//! Ops that make a tensor.

use super::*;

#[infer_meta(ops::Full)]
fn create(shape: List<'_>, dtype: DataType) -> Result<TensorMeta> {
    Ok(meta(dtype, sizes("shape", &shape)?))
}

#[infer_meta(ops::FullLike)]
fn create_like(x: &TensorMeta, dtype: Option<DataType>) -> TensorMeta {
    retyped(x, dtype.unwrap_or(x.dtype))
}

#[infer_meta(ops::FullBatchSizeLike)]
fn batch_size_like(
    input: &TensorMeta,
    shape: &[i32],
    dtype: DataType,
    input_dim_idx: i32,
    output_dim_idx: i32,
) -> Result<TensorMeta> {
    let batch = shape::axis(output_dim_idx, shape.len())?;
    let size = |(at, &size): (usize, &i32)| match at == batch {
        true => Ok(input.shape[shape::axis(input_dim_idx, input.shape.len())?]),
        false => shape::size("shape", size).map(Some),
    };
    Ok(meta(
        dtype,
        shape.iter().enumerate().map(size).collect::<Result<_>>()?,
    ))
}

#[infer_meta(ops::FullIntArray)]
fn full_int_array(value: &[i64], dtype: DataType) -> TensorMeta {
    sized(dtype, &[Some(value.len())])
}

#[infer_meta(ops::AssignValue)]
fn assign_value(shape: &[i32], dtype: DataType) -> Result<TensorMeta> {
    create(OrTensor::Value(&widened(shape).to_vec().into()), dtype)
}

#[infer_meta(ops::Eye)]
fn eye(num_rows: Number<'_>, num_columns: Number<'_>, dtype: DataType) -> Result<TensorMeta> {
    let rows = size("num_rows", &num_rows)?;
    let is_square = matches!(num_columns, OrTensor::Value(columns) if columns.to_i64() == -1);
    Ok(sized(
        dtype,
        &[
            rows,
            if is_square {
                rows
            } else {
                size("num_columns", &num_columns)?
            },
        ],
    ))
}

#[infer_meta(ops::Arange)]
fn arange(start: &TensorMeta, dtype: Option<DataType>) -> TensorMeta {
    sized(dtype.unwrap_or(start.dtype), &[None])
}

#[infer_meta(ops::Linspace)]
fn linspace(dtype: DataType) -> TensorMeta {
    sized(dtype, &[None])
}

#[infer_meta(ops::OneHot)]
fn one_hot(x: &TensorMeta, num_classes: Number<'_>, dtype: DataType) -> Result<TensorMeta> {
    Ok(sized(
        dtype,
        &[&x.shape[..], &[size("num_classes", &num_classes)?]].concat(),
    ))
}

#[infer_meta(ops::SequenceMask)]
fn sequence_mask(
    x: &TensorMeta,
    max_len: Option<&TensorMeta>,
    out_dtype: DataType,
    maxlen: i32,
) -> TensorMeta {
    let width = usize::try_from(maxlen).ok().filter(|_| max_len.is_none());
    sized(out_dtype, &[&x.shape[..], &[width]].concat())
}

#[infer_meta(ops::Meshgrid)]
fn meshgrid(inputs: &[&TensorMeta]) -> Result<Vec<TensorMeta>> {
    ensure!(
        inputs.len() <= MAX_RANK,
        "a grid may have {MAX_RANK} dimensions, not {}",
        inputs.len()
    );
    let shape: Dims = inputs
        .iter()
        .map(|line| shape::product(&line.shape))
        .collect();
    Ok(inputs
        .iter()
        .map(|line| sized(line.dtype, &shape))
        .collect())
}

#[infer_meta(ops::Diag)]
fn diag(x: &TensorMeta, offset: i32) -> Result<TensorMeta> {
    Ok(meta(x.dtype, shape::diag(&x.shape, offset)?))
}
