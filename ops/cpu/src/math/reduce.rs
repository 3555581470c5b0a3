//! Reductions, and work on each lane along an axis.

use super::{
    map,
    simd::{self, vectorised},
};
use crate::{
    Element, Tensor,
    element::{Float, Number},
    error::Result,
    shape::{self, Around, Shape},
};

/// Longer sums are halved, so that rounding errors grow with the logarithm of the length.
const LONGEST_SUM: usize = 4096;

/// Which axes a reduction removes.
pub(crate) struct Reduction {
    chosen: Shape<bool>,
    keep: bool,
}

impl Reduction {
    /// With no `axes`, or with `all`, it removes every axis.
    pub(crate) fn new(rank: usize, axes: &[i64], keep: bool, all: bool) -> Result<Self> {
        Ok(Self::of(
            shape::chosen(rank, if all { &[] } else { axes })?,
            keep,
        ))
    }

    pub(crate) fn of(chosen: Shape<bool>, keep: bool) -> Self {
        Self { chosen, keep }
    }

    /// The same axes, left in the result with size one.
    pub(crate) fn keeping(&self) -> Self {
        Self {
            chosen: self.chosen.clone(),
            keep: true,
        }
    }

    pub(crate) fn shape<D: shape::Dim>(&self, x: &[D]) -> Shape<D> {
        shape::reduce(x, &self.chosen, self.keep)
    }

    /// How many elements make one result.
    pub(crate) fn len(&self, x: &[usize]) -> usize {
        x.iter()
            .zip(&self.chosen)
            .filter_map(|(size, chosen)| chosen.then_some(size))
            .product()
    }

    pub(crate) fn sum<T: Number>(&self, x: &Tensor<T>) -> Result<Tensor<T>> {
        self.fold(x, T::zero(), T::plus)
    }

    /// Joins the elements of each result. `join` is associative and commutative.
    pub(crate) fn fold<T: Element>(
        &self,
        x: &Tensor<T>,
        identity: T,
        join: impl Fn(T, T) -> T + Copy,
    ) -> Result<Tensor<T>> {
        let lane = |lane: &[T]| vectorised!(T, simd::fold(lane, identity, join));
        let rows = |totals: &mut [T], row: &[T]| vectorised!(T, simd::combine(totals, row, join));
        self.fold_with(x, identity, &lane, &rows)
    }

    #[inline(never)]
    fn fold_with<T: Element>(
        &self,
        x: &Tensor<T>,
        identity: T,
        lane: &dyn Fn(&[T]) -> T,
        rows: &dyn Fn(&mut [T], &[T]),
    ) -> Result<Tensor<T>> {
        fn halved<T: Copy>(items: &[T], lane: &dyn Fn(&[T]) -> T) -> T {
            if items.len() <= LONGEST_SUM {
                return lane(items);
            }
            let (left, right) = items.split_at(items.len() / 2);
            lane(&[halved(left, lane), halved(right, lane)])
        }
        let (out, len) = (
            Tensor::full(&self.shape(x.shape()), identity)?,
            self.len(x.shape()),
        );
        if len == 0 {
            return Ok(out);
        }
        // Bring the chosen axes together, in front of the kept axes that end the shape.
        let end = self
            .chosen
            .iter()
            .rposition(|&chosen| chosen)
            .map_or(0, |last| last + 1);
        let mut order: Shape = (0..x.rank()).collect();
        order[..end].sort_by_key(|&axis| self.chosen[axis]);
        let (inner, x) = (shape::product(&x.shape()[end..]), x.permuted(&order)?);
        out.update(|out| {
            for (totals, block) in out
                .chunks_exact_mut(inner)
                .zip(x.data().chunks_exact(len * inner))
            {
                match totals {
                    [total] => *total = halved(block, lane),
                    _ => block.chunks_exact(inner).for_each(|row| rows(totals, row)),
                }
            }
            Ok(())
        })
    }
}

/// Changes each lane along an axis in place.
pub(crate) fn by_lanes<T: Element>(
    x: Tensor<T>,
    axis: i64,
    change: &mut dyn FnMut(&mut [T]),
) -> Result<Tensor<T>> {
    let Around {
        axis, len, inner, ..
    } = Around::new(x.shape(), axis)?;
    if inner == 1 {
        return map::by_blocks(x, len, &mut |_, lane| change(lane));
    }
    let last = x.rank() - 1;
    map::by_blocks(x.moved(axis, last)?, len, &mut |_, lane| change(lane))?.moved(last, axis)
}

/// The mean and the variance.
pub(crate) fn moments<T: Float>(lane: &[T]) -> (T, T) {
    vectorised!(T, {
        let count = T::of_count(lane.len());
        let mean = lane
            .chunks(LONGEST_SUM)
            .fold(T::zero(), |sum, part| sum + simd::sum(part))
            / count;
        let mut squares = T::zero();
        for part in lane.chunks(LONGEST_SUM) {
            squares += simd::fold_pairs(
                (part, part),
                T::zero(),
                |x, _| (x - mean) * (x - mean),
                T::plus,
            );
        }
        (mean, squares / count)
    })
}
