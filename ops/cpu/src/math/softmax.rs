//! Softmax and its logarithm.

use super::{
    map,
    simd::{self, vectorised},
};
use crate::{Tensor, element::Float, error::Result, shape::Around};

/// The columns of an inner axis that are done together, so that they stay in the cache.
const COLUMNS: usize = 512;

/// The softmax along an axis, or with `logarithm` its logarithm.
pub(crate) fn softmax<T: Float>(x: Tensor<T>, axis: i32, logarithm: bool) -> Result<Tensor<T>> {
    let Around { len, inner, .. } = Around::new(x.shape(), axis)?;
    if x.rank() == 0 {
        return Tensor::full(&[], T::of(u8::from(!logarithm)));
    }
    map::by_blocks(x, len * inner, &mut |_, block| {
        if inner == 1 {
            return of_lane(block, logarithm);
        }
        for start in (0..inner).step_by(COLUMNS) {
            of_columns(
                &mut block[start..],
                inner,
                COLUMNS.min(inner - start),
                logarithm,
            );
        }
    })
}

#[inline(always)]
fn exponent<T: Float>(x: T, greatest: T) -> T {
    (x - greatest).at_least(T::of(crate::shape::LEAST_EXPONENT))
}

fn of_lane<T: Float>(lane: &mut [T], logarithm: bool) {
    vectorised!(T, {
        let greatest = simd::fold(lane, T::LEAST, T::at_least);
        if logarithm {
            let term = |x, _| exponent(x, greatest).fast_exp();
            let total = simd::fold_pairs((lane, lane), T::zero(), term, T::plus).ln();
            simd::apply(lane, move |x| exponent(x, greatest) - total);
        } else {
            simd::apply(lane, move |x| exponent(x, greatest).fast_exp());
            let share = simd::sum(lane).recip();
            simd::apply(lane, move |x| x * share);
        }
    });
}

/// Works down the first `count` columns of rows that are `width` apart.
fn of_columns<T: Float>(rows: &mut [T], width: usize, count: usize, logarithm: bool) {
    let (greatest, totals) = (
        &mut [T::LEAST; COLUMNS][..count],
        &mut [T::zero(); COLUMNS][..count],
    );
    vectorised!(T, {
        for row in rows.chunks(width) {
            simd::combine(greatest, row, T::at_least);
        }
        for row in rows.chunks_mut(width) {
            for ((x, &greatest), total) in row.iter_mut().zip(&*greatest).zip(&mut *totals) {
                let (exponent, power) = (exponent(*x, greatest), exponent(*x, greatest).fast_exp());
                *total += power;
                *x = if logarithm { exponent } else { power };
            }
        }
        simd::apply(totals, if logarithm { T::ln } else { T::recip });
        for row in rows.chunks_mut(width) {
            simd::combine(
                row,
                totals,
                move |x, total| if logarithm { x - total } else { x * total },
            );
        }
    });
}
