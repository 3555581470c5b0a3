//! How a window slides over an image, for convolution and pooling.

use std::ops::Range;

use op_catalog::ops::PaddingAlgorithm;

use crate::{
    error::{Result, ensure, error},
    shape::{self, Shape},
};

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

/// The attributes that place a window.
pub(crate) struct Window<'a> {
    pub(crate) strides: &'a [i32],
    /// One for both sides of each dimension, or one for each side.
    pub(crate) paddings: &'a [i32],
    pub(crate) padding_algorithm: PaddingAlgorithm,
    pub(crate) dilations: &'a [i32],
}

impl<'a> Window<'a> {
    pub(crate) fn explicit(strides: &'a [i32], paddings: &'a [i32], dilations: &'a [i32]) -> Self {
        Self {
            strides,
            paddings,
            padding_algorithm: PaddingAlgorithm::Explicit,
            dilations,
        }
    }

    /// The slide along each dimension of `image`, with the output size still zero.
    pub(crate) fn unsized_slides(&self, image: &[usize], kernel: &[usize]) -> Result<Shape<Slide>> {
        let Self {
            strides,
            paddings,
            dilations,
            ..
        } = *self;
        let rank = image.len();
        ensure!(
            kernel.len() == rank && !kernel.contains(&0),
            "a window of {kernel:?} cannot slide over an image of {image:?}"
        );
        shape::count(kernel)?;
        ensure!(
            strides.len() == rank,
            "`strides` must have {rank} values, but is {strides:?}"
        );
        ensure!(
            dilations.len() == rank,
            "`dilations` must have {rank} values, but is {dilations:?}"
        );
        let slide = |axis: usize| {
            let (input, kernel) = (image[axis], kernel[axis]);
            let stride = shape::positive("strides", strides[axis])?;
            let mut dilation = shape::positive("dilations", dilations[axis])?;
            let side = |at: usize| shape::size("paddings", paddings[at]);
            let padding = match self.padding_algorithm {
                PaddingAlgorithm::Valid => [0, 0],
                PaddingAlgorithm::Same => {
                    // Paddle ignores the dilation in this mode.
                    dilation = 1;
                    let covered = input.div_ceil(stride).saturating_sub(1) * stride + kernel;
                    let total = covered.saturating_sub(input);
                    [total / 2, total - total / 2]
                }
                PaddingAlgorithm::Explicit if paddings.len() == rank => [side(axis)?; 2],
                PaddingAlgorithm::Explicit if paddings.len() == 2 * rank => {
                    [side(2 * axis)?, side(2 * axis + 1)?]
                }
                PaddingAlgorithm::Explicit => {
                    return Err(error!(
                        "`paddings` must have {rank} or {} values, but is {paddings:?}",
                        2 * rank
                    ));
                }
            };
            Ok(Slide {
                input,
                output: 0,
                kernel,
                stride,
                dilation,
                padding,
            })
        };
        (0..rank).map(slide).collect()
    }

    /// The slide along each dimension of `image`. With `ceil`, a last window may hang over.
    pub(crate) fn slides(
        &self,
        image: &[usize],
        kernel: &[usize],
        ceil: bool,
    ) -> Result<Shape<Slide>> {
        let mut slides = self.unsized_slides(image, kernel)?;
        for slide in &mut slides {
            let slack = if ceil { slide.stride - 1 } else { 0 };
            let room = slide.input + slide.padding[0] + slide.padding[1] + slack;
            // Paddle's division rounds toward zero, so a window that is too large by less than
            // a stride still has one position. Published models rely on it.
            ensure!(
                room + slide.stride > slide.extent(),
                "a window of {kernel:?} does not fit an image of {image:?}"
            );
            slide.output = room.saturating_sub(slide.extent()) / slide.stride + 1;
        }
        Ok(slides)
    }
}

/// Up to three slides as exactly three, so that one loop serves every rank.
pub(crate) fn in_three_dimensions(slides: &[Slide]) -> [Slide; 3] {
    let mut all = [Slide::UNIT; 3];
    all[3 - slides.len()..].copy_from_slice(slides);
    all
}

/// `[batch, channels]` followed by a size for each slide.
pub(crate) fn image_shape(
    batch: usize,
    channels: usize,
    sizes: impl Iterator<Item = usize>,
) -> Shape {
    [batch, channels].into_iter().chain(sizes).collect()
}
