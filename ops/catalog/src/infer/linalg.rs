//! Products of matrices.

use super::*;

#[infer_meta(ops::Matmul)]
fn matmul(
    x: &TensorMeta,
    y: &TensorMeta,
    transpose_x: bool,
    transpose_y: bool,
) -> Result<TensorMeta> {
    Ok(meta(
        same_dtype(x, y)?,
        shape::matmul(&x.shape, &y.shape, [transpose_x, transpose_y])?.out,
    ))
}
