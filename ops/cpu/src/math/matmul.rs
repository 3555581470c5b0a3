//! Matrix products.

use ndarray::{ArrayView2, ArrayViewMut2, linalg::general_mat_mul};

use super::{
    simd::{self, vectorised},
    strided::{Rows, Strided},
};
use crate::{Tensor, element::Number, error::Result, shape};

const MOST_VECTORS: usize = 4;

/// The first `rows * columns` elements as a row-major matrix.
pub(crate) fn matrix<T>(data: &[T], rows: usize, columns: usize) -> ArrayView2<'_, T> {
    ArrayView2::from_shape((rows, columns), &data[..rows * columns]).expect("the length fits")
}

/// As [`matrix`], for writing.
pub(crate) fn matrix_mut<T>(data: &mut [T], rows: usize, columns: usize) -> ArrayViewMut2<'_, T> {
    ArrayViewMut2::from_shape((rows, columns), &mut data[..rows * columns])
        .expect("the length fits")
}

/// Sets `out` to `a` times `b`.
pub(crate) fn gemm<T: Number>(
    a: ArrayView2<'_, T>,
    b: ArrayView2<'_, T>,
    mut out: ArrayViewMut2<'_, T>,
) {
    // The tuned routine copies both operands first, which a few vectors cannot repay.
    if let (Some(rows), Some(out), 1..=MOST_VECTORS) = (a.to_slice(), out.as_slice_mut(), a.nrows())
        && !out.is_empty()
        && (out.chunks_exact_mut(b.ncols()).enumerate())
            .all(|(nth, out)| vector_times(&rows[nth * a.ncols()..][..a.ncols()], b, out))
    {
        return;
    }
    if let (Some(vector), Some(out), 1) = (b.to_slice(), out.as_slice_mut(), b.ncols())
        && vector_times(vector, a.t(), out)
    {
        return;
    }
    if const { T::IS_INTEGER } {
        // `ndarray` would panic on overflow in a debug build.
        for ((row, column), out) in out.indexed_iter_mut() {
            let terms = (0..a.ncols()).map(|at| a[[row, at]].times(b[[at, column]]));
            *out = terms.fold(T::zero(), T::plus);
        }
    } else {
        general_mat_mul(T::one(), &a, &b, T::zero(), &mut out);
    }
}

/// Sets `out` to `vector` times `matrix` if the matrix is contiguous, and says whether it was.
fn vector_times<T: Number>(vector: &[T], matrix: ArrayView2<'_, T>, out: &mut [T]) -> bool {
    if matrix.is_empty() {
        out.fill(T::zero());
    } else if let Some(columns) = matrix.reversed_axes().to_slice() {
        vectorised!(
            T,
            for (out, column) in out.iter_mut().zip(columns.chunks_exact(vector.len())) {
                *out = simd::dot(vector, column);
            }
        );
    } else if let Some(rows) = matrix.to_slice() {
        let starts = (0..vector.len()).map(|row| row * matrix.ncols());
        simd::weighted_sum(rows, starts, vector, out);
    } else {
        return false;
    }
    true
}

/// The product of two stacks of matrices, whose leading dimensions broadcast.
pub(crate) fn matmul<T: Number>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    transposed: [bool; 2],
) -> Result<Tensor<T>> {
    let shape::Product {
        batch,
        rows,
        depth,
        columns,
        out,
    } = shape::matmul(x.shape(), y.shape(), transposed)?;
    fn operand<T>(data: &[T], rows: usize, columns: usize, transposed: bool) -> ArrayView2<'_, T> {
        if transposed {
            matrix(data, columns, rows).reversed_axes()
        } else {
            matrix(data, rows, columns)
        }
    }
    Tensor::build(&out, |out| {
        let right = |nth: usize| {
            operand(
                &y.data()[nth * depth * columns..],
                depth,
                columns,
                transposed[1],
            )
        };
        if shape::product(shape::batch(y.shape())) == 1 && !transposed[0] {
            // With one matrix on the right, the stack on the left is one tall matrix.
            let rows = out.len() / columns;
            gemm(
                matrix(x.data(), rows, depth),
                right(0),
                matrix_mut(out, rows, columns),
            );
            return Ok(());
        }
        let left =
            |nth: usize| operand(&x.data()[nth * rows * depth..], rows, depth, transposed[0]);
        let [xs, ys] = [x, y].map(|side| Strided::broadcast(shape::batch(side.shape()), &batch));
        let pairs = Rows::new(&xs, &ys);
        let [x_step, y_step] = pairs.steps.map(isize::unsigned_abs);
        let mut results = out.chunks_exact_mut(rows * columns);
        pairs.for_each(&mut |x_at, y_at| {
            for (nth, out) in results.by_ref().take(pairs.len).enumerate() {
                gemm(
                    left(x_at + nth * x_step),
                    right(y_at + nth * y_step),
                    matrix_mut(out, rows, columns),
                );
            }
        });
        Ok(())
    })
}
