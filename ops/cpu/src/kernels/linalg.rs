//! Products of matrices and vectors.

use super::prelude::*;
use crate::math::matmul::matmul as product;

#[kernel(ops::Matmul, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn matmul<T: Number>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    transpose_x: bool,
    transpose_y: bool,
) -> Result<Tensor<T>> {
    product(x, y, [transpose_x, transpose_y])
}

#[kernel(ops::MatmulWithFlatten, backend = Cpu, dtypes(f32, f64))]
fn matmul_with_flatten<T: Float>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    x_num_col_dims: i32,
    y_num_col_dims: i32,
) -> Result<Tensor<T>> {
    let x_parts = shape::as_matrix("x_num_col_dims", x.shape(), x_num_col_dims)?;
    let y_parts = shape::as_matrix("y_num_col_dims", y.shape(), y_num_col_dims)?;
    let [a, b] = [(x, x_parts), (y, y_parts)]
        .map(|(side, parts)| side.clone().reshaped(&parts.map(shape::product)));
    product(&a?, &b?, [false; 2])?.reshaped(&[x_parts[0], y_parts[1]].concat())
}
