//! Resizing an image, one dimension at a time.
//!
//! Positions are computed in `f32` as Paddle computes them, since a different rounding would pick
//! a different pixel.

use super::simd::{self, vectorised};
use crate::{
    Tensor, buffer,
    element::Float,
    error::Result,
    shape::{self, Around},
};

/// How the outputs along one dimension are placed on its inputs.
#[derive(Clone, Copy)]
pub(crate) struct Scaling {
    pub(crate) input: usize,
    pub(crate) output: usize,
    /// The distance between two outputs, in inputs.
    pub(crate) ratio: f32,
    pub(crate) align_corners: bool,
}

/// The inputs that make one output, with their weights.
type Taps<const N: usize> = [(usize, f32); N];

impl Scaling {
    fn clamped(&self, at: f32) -> usize {
        (at as usize).min(self.input - 1)
    }

    fn position(&self, at: usize, half_pixel: bool) -> f32 {
        if half_pixel {
            self.ratio * (at as f32 + 0.5) - 0.5
        } else {
            self.ratio * at as f32
        }
    }

    /// The input nearest to each output.
    pub(crate) fn nearest(&self) -> Result<Vec<usize>> {
        let rounding = if self.align_corners { 0.5 } else { 0.0 };
        buffer::collect(
            (0..self.output).map(|at| self.clamped(self.position(at, false) + rounding)),
        )
    }

    pub(crate) fn linear(&self, half_pixel: bool) -> Result<Vec<Taps<2>>> {
        buffer::collect((0..self.output).map(|at| {
            let position = self.position(at, half_pixel).max(0.0);
            let (before, past) = (position.floor(), position.fract());
            [
                (self.clamped(before), 1.0 - past),
                (self.clamped(before + 1.0), past),
            ]
        }))
    }

    /// Keys' cubic convolution, with a slope of -0.75.
    pub(crate) fn cubic(&self) -> Result<Vec<Taps<4>>> {
        const A: f32 = -0.75;
        let weight = |distance: f32| match distance.abs() {
            d if d <= 1.0 => ((A + 2.0) * d - (A + 3.0)) * d * d + 1.0,
            d => ((A * d - 5.0 * A) * d + 8.0 * A) * d - 4.0 * A,
        };
        buffer::collect((0..self.output).map(|at| {
            let position = self.position(at, !self.align_corners);
            let taps = [-1.0, 0.0, 1.0, 2.0].map(|shift| position.floor() + shift);
            taps.map(|tap| (self.clamped(tap), weight(position - tap)))
        }))
    }
}

/// `x` with a weighted sum of slices for each of `taps` along an axis.
pub(crate) fn resample<T: Float, const N: usize>(
    x: &Tensor<T>,
    axis: usize,
    taps: &[Taps<N>],
) -> Result<Tensor<T>> {
    let Around { len, inner, .. } = Around::at(x.shape(), axis);
    Tensor::build(&shape::resized(x.shape(), axis, taps.len()), |out| {
        let blocks = out
            .chunks_exact_mut(taps.len() * inner)
            .zip(x.data().chunks_exact(len * inner));
        vectorised!(
            T,
            for (out, block) in blocks {
                if inner == 1 {
                    for (out, taps) in out.iter_mut().zip(taps) {
                        *out = taps.iter().fold(T::zero(), |sum, &(at, weight)| {
                            sum + block[at] * T::of(weight)
                        });
                    }
                    continue;
                }
                for (out, taps) in out.chunks_exact_mut(inner).zip(taps) {
                    out.fill(T::zero());
                    for &(at, weight) in taps {
                        simd::combine(out, &block[at * inner..], move |sum, x| {
                            sum + x * T::of(weight)
                        });
                    }
                }
            }
        );
        Ok(())
    })
}
