//! A window's path over an image of a known size.

use std::ops::Range;

use crate::shape::{Shape, Sweep};

/// A window's path along one dimension.
#[derive(Clone, Copy)]
pub(crate) struct Slide {
    pub(crate) input: usize,
    pub(crate) output: usize,
    pub(crate) kernel: usize,
    pub(crate) stride: usize,
    pub(crate) dilation: usize,
    /// The padding before and after the input.
    pub(crate) padding: [usize; 2],
}

impl Slide {
    const UNIT: Self = Self {
        input: 1,
        output: 1,
        kernel: 1,
        stride: 1,
        dilation: 1,
        padding: [0, 0],
    };

    /// The distance from the window's first element to past its last.
    pub(crate) fn extent(&self) -> usize {
        (self.kernel - 1) * self.dilation + 1
    }

    /// Those of the padded positions `phase + n * stride`, for `n` below `len`, that are in the
    /// input: their `n`, and the input position of the first.
    pub(crate) fn inside(&self, phase: usize, len: usize) -> (Range<usize>, usize) {
        let reach = |position: usize| {
            position
                .saturating_sub(phase)
                .div_ceil(self.stride)
                .min(len)
        };
        let steps = reach(self.padding[0])..reach(self.padding[0] + self.input);
        let first = (phase + steps.start * self.stride).saturating_sub(self.padding[0]);
        (steps, first)
    }
}

/// The slides from an image to its result. The padding is that for an image of the size `padded`.
pub(crate) fn slides(
    sweeps: &[Sweep],
    padded: &[usize],
    image: &[usize],
    result: &[usize],
) -> Shape<Slide> {
    let slide = |(axis, sweep): (usize, &Sweep)| Slide {
        input: image[axis],
        output: result[axis],
        kernel: sweep.kernel as usize,
        stride: sweep.stride as usize,
        dilation: sweep.dilation as usize,
        padding: sweep.padding(padded[axis] as i64).map(|side| side as usize),
    };
    sweeps.iter().enumerate().map(slide).collect()
}

/// Up to three slides as exactly three, so that one loop serves every rank.
pub(crate) fn in_three_dimensions(slides: &[Slide]) -> [Slide; 3] {
    let mut all = [Slide::UNIT; 3];
    all[3 - slides.len()..].copy_from_slice(slides);
    all
}
