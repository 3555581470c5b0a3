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

#[infer_meta(ops::Bmm)]
fn product(x: &TensorMeta, y: &TensorMeta) -> Result<TensorMeta> {
    matmul(x, y, false, false)
}

#[infer_meta(ops::Mv)]
fn mv(x: &TensorMeta, vec: &TensorMeta) -> Result<TensorMeta> {
    product(x, vec)
}

#[infer_meta(ops::Dot)]
fn dot(x: &TensorMeta, y: &TensorMeta) -> Result<TensorMeta> {
    let both = common("y", &[x, y])?;
    Ok(meta(
        both.dtype,
        shape::removed(&shape::at_least_list(&both.shape), -1)?,
    ))
}

#[infer_meta(ops::MatmulWithFlatten)]
fn matmul_with_flatten(
    x: &TensorMeta,
    y: &TensorMeta,
    x_num_col_dims: i32,
    y_num_col_dims: i32,
) -> Result<TensorMeta> {
    let [rows, _] = shape::as_matrix("x_num_col_dims", &x.shape, x_num_col_dims)?;
    let [_, columns] = shape::as_matrix("y_num_col_dims", &y.shape, y_num_col_dims)?;
    Ok(sized(same_dtype(x, y)?, &[rows, columns].concat()))
}

#[infer_meta(ops::Einsum)]
fn einsum(x: &[&TensorMeta], equation: &str) -> Result<TensorMeta> {
    let shapes: Vec<_> = x.iter().map(|x| &x.shape[..]).collect();
    let out = shape::Equation::new(equation, &shapes)?.out;
    Ok(meta(x[0].dtype, out))
}
