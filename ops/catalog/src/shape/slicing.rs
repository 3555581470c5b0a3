//! What `start:end:step` selects.

use super::{Arithmetic, Dim, Shape, Show, axis};
use crate::ensure;
use op_registry::Result;

/// Evenly spaced positions along a dimension.
#[derive(Clone, Copy)]
pub struct Span {
    /// The first position.
    pub start: usize,
    /// How many there are.
    pub len: usize,
    /// From each to the next.
    pub step: isize,
}

impl Span {
    /// Python's `start:end:step` in a dimension of `size`. The step is not zero.
    pub fn new(size: usize, start: i64, end: i64, step: i64) -> Self {
        Self::within(
            Backward::AsPython.bounds(size as i64, start, end, step),
            step,
        )
    }

    fn within([first, stop]: [i64; 2], step: i64) -> Self {
        let len = (((stop - first) * step.signum()).max(0) as u64).div_ceil(step.unsigned_abs());
        Self {
            start: if len > 0 { first as usize } else { 0 },
            len: len as usize,
            step: if len > 1 { step as isize } else { 1 },
        }
    }
}

/// What the bounds of a range with a negative step mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backward {
    /// As in Python.
    AsPython,
    /// A start before the first element is that element, and an end of -1 reaches through it.
    /// Any other end stops short of it.
    Reading,
    /// As `Reading`, but an end before the first element reaches through it too.
    Writing,
}

impl Backward {
    /// This meaning, unless the op has `python_bounds`.
    pub fn unless(self, python_bounds: bool) -> Self {
        if python_bounds { Self::AsPython } else { self }
    }

    /// The first position of a range in a dimension of `size`, and the one at which it stops.
    pub fn bounds<N: Arithmetic>(self, size: N, start: N, end: N, step: N) -> [N; 2] {
        let [before, zero] = [-1, 0].map(|value| size.constant(value));
        let (last, lowest) = (size + before, zero - size + before);
        let [from, to] =
            [start, end].map(|at| at.if_below(zero, at.smaller(zero).larger(lowest) + size, at));
        let unless_open = |to: N| end.if_below(before, to, end.if_below(zero, before, to));
        let backward = match self {
            Self::AsPython => [from, to],
            Self::Reading => [from.larger(zero), unless_open(to.larger(zero))],
            Self::Writing => [from.larger(zero), unless_open(to)],
        };
        [(from, backward[0]), (to, backward[1])].map(|(forward, backward)| {
            step.if_below(
                zero,
                backward.smaller(last),
                forward.larger(zero).smaller(size),
            )
        })
    }
}

/// The attributes that the slicing ops share.
pub struct Slicing<'a> {
    /// The axes that are sliced.
    pub axes: &'a [i64],
    /// The first position along each.
    pub starts: &'a [i64],
    /// Where each stops.
    pub ends: &'a [i64],
    /// All one, if absent.
    pub steps: Option<&'a [i64]>,
    /// The axes that were indexed by one number, and leave no dimension.
    pub indexed: &'a [i64],
    /// What negative steps mean.
    pub backward: Backward,
}

impl Slicing<'_> {
    /// Whether the `nth` range is `x[-1]`: Paddle saves `x[i]` as `i:i + 1`, whatever `i` turns out to be.
    pub fn is_last(&self, nth: usize) -> bool {
        let range = (self.starts.get(nth), self.ends.get(nth));
        range == (Some(&-1), Some(&0)) && self.indexed.contains(&self.axes[nth])
    }

    /// What is selected along each dimension; `None` where its size is unknown.
    pub fn spans<D: Dim>(&self, x: &[D]) -> Result<Shape<Option<Span>>> {
        let Self {
            axes,
            starts,
            ends,
            steps,
            backward,
            ..
        } = *self;
        let lens = [
            starts.len(),
            ends.len(),
            steps.map_or(axes.len(), <[_]>::len),
        ];
        ensure!(
            lens == [axes.len(); 3],
            "the axes {axes:?} need a start, an end and a step each, but there are {lens:?}"
        );
        let whole = |dim: &D| {
            dim.known().map(|len| Span {
                start: 0,
                len,
                step: 1,
            })
        };
        let mut spans: Shape<_> = x.iter().map(whole).collect();
        for (nth, &at) in axes.iter().enumerate() {
            let step = steps.map_or(1, |steps| steps[nth]);
            let (end, step) = if self.is_last(nth) {
                (i64::MAX, 1)
            } else {
                (ends[nth], step)
            };
            let at = axis(at, x.len())?;
            ensure!(step != 0, "the step along axis {at} is zero");
            let bounds = |size: usize| {
                backward.bounds(size.min(i64::MAX as usize) as i64, starts[nth], end, step)
            };
            spans[at] = x[at].known().map(|size| Span::within(bounds(size), step));
        }
        Ok(spans)
    }

    /// A sliced shape without the axes that were indexed.
    pub fn decreased<D: Dim>(&self, sliced: &[D]) -> Result<Shape<D>> {
        let mut kept: Shape<_> = sliced.iter().copied().map(Some).collect();
        for &at in self.indexed {
            let at = axis(at, sliced.len())?;
            ensure!(
                sliced[at].may_be(1),
                "the index along axis {at} is out of range: the slice has the shape {}",
                Show(sliced)
            );
            kept[at] = None;
        }
        Ok(kept.into_iter().flatten().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn backward_bounds_in_three_elements() {
        // The start and the end; what they are as in Python, in reading and in writing.
        for (start, end, expected) in [
            (2, -1, [[2, 2], [2, -1], [2, -1]]),
            (9, -9, [[2, -1], [2, 0], [2, -1]]),
            (-9, -1, [[-1, 2], [0, -1], [0, -1]]),
            (i64::MAX, i64::MIN, [[2, -1], [2, 0], [2, -1]]),
        ] {
            let meanings = [Backward::AsPython, Backward::Reading, Backward::Writing];
            assert_eq!(
                meanings.map(|it| it.bounds(3, start, end, -1)),
                expected,
                "{start}:{end}"
            );
        }
    }
}
