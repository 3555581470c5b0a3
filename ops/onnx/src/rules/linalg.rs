//! Products of matrices and vectors.

use super::prelude::*;
use crate::constant::is_float;

#[lowering(ops::Matmul, target = Onnx)]
fn matmul(x: &Val, y: &Val, transpose_x: bool, transpose_y: bool) -> Val {
    if (transpose_x || transpose_y) && x.rank() == 2 && y.rank() == 2 && is_float(x.dtype()) {
        return x.gemm(y, [transpose_x, transpose_y], 1.0, None);
    }
    let side = |x: &Val, transposed| {
        if transposed {
            x.move_axis(-1, -2)
        } else {
            x.clone()
        }
    };
    let (a, b) = (side(x, transpose_x), side(y, transpose_y));
    // ONNX Runtime fuses a transposition into a product with a vector, and then computes it wrong.
    match (a.rank(), b.rank()) {
        (1, 2..) => a.unsqueeze(&[0]).matmul(b).squeeze(&[-2]),
        (2.., 1) => a.matmul(b.unsqueeze(&[1])).squeeze(&[-1]),
        _ => a.matmul(b),
    }
}

#[lowering(ops::MatmulWithFlatten, target = Onnx)]
fn matmul_with_flatten(
    g: &mut Context,
    x: &Val,
    y: &Val,
    x_num_col_dims: i32,
    y_num_col_dims: i32,
) -> Result<Val> {
    let (x_split, y_split) = (x.axis(x_num_col_dims)?, y.axis(y_num_col_dims)?);
    if x.rank() == 2 && y.rank() == 2 {
        return Ok(x.matmul(y));
    }
    let rows = build::flatten(x).axis(x_split).build(g);
    let product = rows.matmul(build::flatten(y).axis(y_split).build(g));
    let outer = [
        x.shape().slice(0, 0, x_split),
        y.shape().slice(0, y_split, i64::MAX),
    ];
    Ok(product.with_sizes(&g.concat(&outer, 0)))
}

#[lowering(ops::Einsum, target = Onnx)]
fn einsum(g: &mut Context, x: &[&Val], equation: &str) -> Val {
    build::einsum(x.iter().copied(), equation).build(g)
}
