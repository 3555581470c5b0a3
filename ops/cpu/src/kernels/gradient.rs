//! Gradients.

use super::{
    binary::{multiply, multiply_raw, subtract},
    prelude::*,
};
use crate::math::{map, matmul::matmul, reduce::Reduction};

macro_rules! from_output {
    ($($op:ident: $name:ident = $gradient:expr;)*) => {$(
        #[kernel(ops::$op, backend = Cpu, dtypes(f32, f64))]
        fn $name<T: Float>(out: &Tensor<T>, out_grad: InPlace<Tensor<T>>) -> Result<Tensor<T>> {
            shape::expect("out_grad", out_grad.0.shape(), out.shape())?;
            map::binary(out_grad.0, out, -1, $gradient)
        }
    )*};
}

from_output! {
    ReluGrad: relu_grad = |grad, out| if out > T::zero() { grad } else { T::zero() };
    SigmoidGrad: sigmoid_grad = |grad, out| grad * out * (T::one() - out);
    TanhGrad: tanh_grad = |grad, out| grad * (T::one() - out * out);
}

#[kernel(ops::SoftmaxGrad, backend = Cpu, dtypes(f32, f64))]
fn softmax_grad<T: Float>(out: &Tensor<T>, out_grad: &Tensor<T>, axis: i32) -> Result<Tensor<T>> {
    shape::expect("out_grad", out_grad.shape(), out.shape())?;
    let weighted = multiply(InPlace(out_grad.clone()), out)?;
    let mean = Reduction::new(out.rank(), &[axis.into()], true, false)?.sum(&weighted)?;
    multiply(InPlace(subtract(InPlace(out_grad.clone()), &mean)?), out)
}

/// The gradient of an operand of the shape `shape`, which was broadcast as `aligned`.
fn unbroadcast<T: Float>(
    grad: &Tensor<T>,
    aligned: &[usize],
    shape: &[usize],
) -> Result<Tensor<T>> {
    let repeated = (0..grad.rank()).filter(|&axis| aligned[axis] != grad.shape()[axis]);
    let axes: Shape<i64> = repeated.map(|axis| axis as i64).collect();
    if axes.is_empty() {
        return grad.clone().reshaped(shape);
    }
    Reduction::new(grad.rank(), &axes, true, false)?
        .sum(grad)?
        .reshaped(shape)
}

/// The operands' shapes at the rank of `out_grad`, which must have the shape of their result.
fn operand_shapes<T: Float>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    out_grad: &Tensor<T>,
    axis: i32,
) -> Result<[Shape; 2]> {
    shape::expect(
        "out_grad",
        out_grad.shape(),
        &shape::broadcast(x.shape(), y.shape(), axis)?,
    )?;
    shape::aligned(x.shape(), y.shape(), axis)
}

#[kernel(ops::AddGrad, backend = Cpu, dtypes(f32, f64))]
fn add_grad<T: Float>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    out_grad: &Tensor<T>,
    axis: i32,
) -> Result<(Tensor<T>, Tensor<T>)> {
    let [left, right] = operand_shapes(x, y, out_grad, axis)?;
    Ok((
        unbroadcast(out_grad, &left, x.shape())?,
        unbroadcast(out_grad, &right, y.shape())?,
    ))
}

#[kernel(ops::MultiplyGrad, backend = Cpu, dtypes(f32, f64))]
fn multiply_grad<T: Float>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    out_grad: &Tensor<T>,
    axis: i32,
) -> Result<(Tensor<T>, Tensor<T>)> {
    let [left, right] = operand_shapes(x, y, out_grad, axis)?;
    let times = |other| multiply_raw(InPlace(out_grad.clone()), other, axis);
    Ok((
        unbroadcast(&times(y)?, &left, x.shape())?,
        unbroadcast(&times(x)?, &right, y.shape())?,
    ))
}

#[kernel(ops::MatmulGrad, backend = Cpu, dtypes(f32, f64))]
fn matmul_grad<T: Float>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    out_grad: &Tensor<T>,
    transpose_x: bool,
    transpose_y: bool,
) -> Result<(Tensor<T>, Tensor<T>)> {
    let product = shape::matmul(x.shape(), y.shape(), [transpose_x, transpose_y])?;
    shape::expect("out_grad", out_grad.shape(), &product.out)?;
    let grad = out_grad
        .clone()
        .reshaped(&[&product.batch[..], &[product.rows, product.columns]].concat())?;
    // A vector is a row, and so transposed when it is on the right.
    let as_matrix = |side: &Tensor<T>| {
        side.clone().reshaped(&shape::padded(
            side.shape(),
            usize::from(side.rank() == 1),
            side.rank().max(2),
        ))
    };
    let (a, b) = (as_matrix(x)?, as_matrix(y)?);
    let (a_flips, b_flips) = (transpose_x && x.rank() > 1, transpose_y || y.rank() == 1);
    let a_grad = if a_flips {
        matmul(&b, &grad, [b_flips, true])
    } else {
        matmul(&grad, &b, [false, !b_flips])
    }?;
    let b_grad = if b_flips {
        matmul(&grad, &a, [true, a_flips])
    } else {
        matmul(&a, &grad, [!a_flips, false])
    }?;
    let fold = |grad: &Tensor<T>, shape: &[usize]| {
        unbroadcast(
            grad,
            &shape::padded(shape, grad.rank() - shape.len(), grad.rank()),
            shape,
        )
    };
    Ok((fold(&a_grad, x.shape())?, fold(&b_grad, y.shape())?))
}
