//! How a window slides over an image, for convolutions and pools.

use super::{Arithmetic, Dim, Shape, positive, size};
use crate::{ensure, error, ops::PaddingAlgorithm};
use op_registry::Result;

/// The attributes that place a window.
#[derive(Clone, Copy)]
pub struct Window<'a> {
    /// The step along each dimension.
    pub strides: &'a [i32],
    /// One for both sides of each dimension, or one for each side.
    pub paddings: &'a [i32],
    /// It overrides the paddings, unless it is `EXPLICIT`.
    pub padding_algorithm: PaddingAlgorithm,
    /// The distance between the window's elements along each dimension.
    pub dilations: &'a [i32],
}

impl<'a> Window<'a> {
    /// From a convolution's attributes, in the order that they have there.
    pub fn new(
        strides: &'a [i32],
        paddings: &'a [i32],
        padding_algorithm: PaddingAlgorithm,
        dilations: &'a [i32],
    ) -> Self {
        Self {
            strides,
            paddings,
            padding_algorithm,
            dilations,
        }
    }

    /// A window whose paddings count.
    pub fn explicit(strides: &'a [i32], paddings: &'a [i32], dilations: &'a [i32]) -> Self {
        Self::new(strides, paddings, PaddingAlgorithm::Explicit, dilations)
    }

    /// The way of a window of this size along each dimension.
    pub fn sweeps(&self, kernel: &[usize]) -> Result<Shape<Sweep>> {
        let (rank, paddings) = (kernel.len(), self.paddings);
        for (name, list) in [("strides", self.strides), ("dilations", self.dilations)] {
            ensure!(
                list.len() == rank,
                "`{name}` must have {rank} values, but is {list:?}"
            );
        }
        ensure!(super::count(kernel)? > 0, "a window of {kernel:?} is empty");
        let sweep = |axis: usize| {
            let side = |at: usize| size("paddings", paddings[at]).map(|side| side as i64);
            let padding = match self.padding_algorithm {
                PaddingAlgorithm::Valid => Some([0, 0]),
                PaddingAlgorithm::Same => None,
                _ if paddings.len() == rank => Some([side(axis)?; 2]),
                _ if paddings.len() == 2 * rank => Some([side(2 * axis)?, side(2 * axis + 1)?]),
                _ => {
                    let twice = 2 * rank;
                    return Err(error!(
                        "`paddings` must have {rank} or {twice} values, but is {paddings:?}"
                    ));
                }
            };
            let dilation = positive("dilations", self.dilations[axis])?;
            Ok(Sweep {
                kernel: kernel[axis] as i64,
                stride: positive("strides", self.strides[axis])? as i64,
                // Paddle ignores the dilation under `SAME`.
                dilation: padding.map_or(1, |_| dilation as i64),
                fixed_padding: padding,
                ceil: false,
            })
        };
        (0..rank).map(sweep).collect()
    }
}

/// A window's way along one dimension of any size.
#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    /// How many elements it has.
    pub kernel: i64,
    /// From each of its positions to the next.
    pub stride: i64,
    /// From each of its elements to the next.
    pub dilation: i64,
    /// The padding before and after the input; `None` for `SAME`, where the input's size decides.
    pub fixed_padding: Option<[i64; 2]>,
    /// Whether a last position may hang over the padding.
    pub ceil: bool,
}

impl Sweep {
    /// The distance from the window's first element to past its last.
    pub fn extent(&self) -> i64 {
        (self.kernel - 1) * self.dilation + 1
    }

    /// The padding before and after an input of this size.
    pub fn padding<N: Arithmetic>(&self, input: N) -> [N; 2] {
        let n = |value: i64| input.constant(value);
        self.fixed_padding.map_or_else(
            || {
                let last = (input - n(1)).larger(n(0)) / n(self.stride) * n(self.stride);
                let total = (last + n(self.kernel) - input).larger(n(0));
                let before = total / n(2);
                [before, total - before]
            },
            |sides| sides.map(n),
        )
    }

    /// How many positions it has. The division rounds toward zero, as Paddle's does, so a window
    /// that is too large by less than a stride has one. Published models rely on that.
    pub fn positions<N: Arithmetic>(&self, input: N) -> N {
        let (n, [before, after]) = (|value: i64| input.constant(value), self.padding(input));
        let slack = if self.ceil { self.stride - 1 } else { 0 };
        (input + before + after + n(slack - self.extent())) / n(self.stride) + n(1)
    }

    /// The least size of which a transposed convolution's input is the result.
    pub fn enlarged<N: Arithmetic>(&self, input: N) -> N {
        let (n, [before, after]) = (|value: i64| input.constant(value), self.padding(input));
        (input - n(1)) * n(self.stride) + n(self.extent()) - before - after
    }

    /// [`Self::positions`] of a size that may be unknown.
    pub fn output<D: Dim>(&self, input: D) -> Result<D> {
        let misfit = |size| {
            error!(
                "a window of {} does not fit a dimension of size {size}",
                self.extent()
            )
        };
        input.formula(|size| usize::try_from(self.positions(size)).map_err(|_| misfit(size)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_and_padding() {
        // The input, kernel, stride, padding and ceil; the positions and padding that they give.
        for (input, kernel, stride, fixed_padding, ceil, positions, padding) in [
            (7, 3, 2, Some([1, 1]), false, 4, [1, 1]),
            (6, 3, 2, Some([0, 0]), true, 3, [0, 0]),
            (1, 2, 2, Some([0, 0]), false, 1, [0, 0]),
            (1, 2, 1, Some([0, 0]), false, 0, [0, 0]),
            (6, 3, 2, None, false, 3, [0, 1]),
            (7, 1, 3, None, false, 3, [0, 0]),
        ] {
            let sweep = Sweep {
                kernel,
                stride,
                dilation: 1,
                fixed_padding,
                ceil,
            };
            assert_eq!(
                (sweep.positions(input), sweep.padding(input)),
                (positions, padding),
                "{sweep:?}"
            );
        }
    }
}
