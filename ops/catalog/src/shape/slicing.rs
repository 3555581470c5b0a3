//! What `start:end:step` selects.

use super::{Dim, Shape, Show, axis};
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
        let (size, step) = (size as i128, i128::from(step));
        let below = i128::from(step < 0);
        let place = |at: i64| {
            let at = i128::from(at);
            (if at < 0 { at + size } else { at }).clamp(-below, size - below)
        };
        let (start, end) = (place(start), place(end));
        let len = (((end - start) * step.signum()).max(0) + step.abs() - 1) / step.abs();
        let step = if len > 1 { step as isize } else { 1 };
        let start = if len > 0 { start as usize } else { 0 };
        Self {
            start,
            len: len as usize,
            step,
        }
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
}

impl Slicing<'_> {
    /// What is selected along each dimension; `None` where its size is unknown.
    pub fn spans<D: Dim>(&self, x: &[D]) -> Result<Shape<Option<Span>>> {
        let Self {
            axes,
            starts,
            ends,
            steps,
            indexed,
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
            let end = match (starts[nth], ends[nth]) {
                // Paddle writes `x[i]` as `i:i + 1`, also when `i` turns out to be -1.
                (-1, 0) if indexed.contains(&at) => i64::MAX,
                // Paddle 2 writes the open end of a backward slice as -1.
                (_, -1) if step < 0 => i64::MIN,
                (_, end) => end,
            };
            let at = axis(at, x.len())?;
            ensure!(step != 0, "the step along axis {at} is zero");
            spans[at] = x[at]
                .known()
                .map(|size| Span::new(size, starts[nth], end, step));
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
