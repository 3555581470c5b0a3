//! Products of matrices and vectors.

use super::{binary::multiply, prelude::*};
use crate::math::{map, matmul::matmul as product, reduce::Reduction};

#[kernel(ops::Matmul, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn matmul<T: Number>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    transpose_x: bool,
    transpose_y: bool,
) -> Result<Tensor<T>> {
    product(x, y, [transpose_x, transpose_y])
}

#[kernel(ops::LegacyMatmul, backend = Cpu, dtypes(f32, f64))]
fn legacy_matmul<T: Float>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    transpose_x: bool,
    transpose_y: bool,
    alpha: f32,
) -> Result<Tensor<T>> {
    let out = product(x, y, [transpose_x, transpose_y])?;
    if alpha == 1.0 {
        Ok(out)
    } else {
        map::unary(out, move |x| x * T::of(alpha))
    }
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

#[kernel(ops::Bmm, backend = Cpu, dtypes(f32, f64))]
fn bmm<T: Float>(x: &Tensor<T>, y: &Tensor<T>) -> Result<Tensor<T>> {
    let ([batch, _, depth], [.., columns]) = (
        shape::fixed("x", x.shape())?,
        shape::fixed::<3, _>("y", y.shape())?,
    );
    shape::expect("y", y.shape(), &[batch, depth, columns])?;
    product(x, y, [false; 2])
}

#[kernel(ops::Mv, backend = Cpu, dtypes(f32, f64))]
fn mv<T: Float>(x: &Tensor<T>, vec: &Tensor<T>) -> Result<Tensor<T>> {
    let [_, depth] = shape::fixed("x", x.shape())?;
    shape::expect("vec", vec.shape(), &[depth])?;
    product(x, vec, [false; 2])
}

#[kernel(ops::Dot, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn dot<T: Number>(x: &Tensor<T>, y: &Tensor<T>) -> Result<Tensor<T>> {
    shape::expect("y", y.shape(), x.shape())?;
    Reduction::new(x.rank(), &[-1], false, false)?.sum(&multiply(InPlace(x.clone()), y)?)
}

#[kernel(ops::Addmm, ops::Baddbmm, backend = Cpu, dtypes(f32, f64))]
fn addmm<T: Float>(
    input: &Tensor<T>,
    x: &Tensor<T>,
    y: &Tensor<T>,
    beta: f32,
    alpha: f32,
) -> Result<Tensor<T>> {
    // As in BLAS, a term with a factor of zero is not read.
    let times = |factor: f32, term: T| {
        if factor == 0.0 {
            T::zero()
        } else {
            T::of(factor) * term
        }
    };
    let product = product(x, y, [false; 2])?;
    let fits = *shape::broadcast(product.shape(), input.shape(), -1)? == *product.shape();
    ensure!(
        fits,
        "`input` is {:?}, which is larger than the product, {:?}",
        input.shape(),
        product.shape()
    );
    map::binary(product, input, -1, move |product, input| {
        times(alpha, product) + times(beta, input)
    })
}
