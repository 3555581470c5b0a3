//! Resizing an image, one dimension at a time.

use super::simd::{self, vectorised};
use crate::{
    Tensor, buffer,
    element::Float,
    error::Result,
    shape::{self, Around},
};

/// `x` with `len` slices along an axis, each the weighted sum of those that `taps` gives for it.
pub(crate) fn resample<T: Float, const N: usize>(
    x: &Tensor<T>,
    axis: usize,
    len: usize,
    taps: impl Fn(f32) -> [(f32, f32); N],
) -> Result<Tensor<T>> {
    let last = x.shape()[axis] - 1;
    let tap = |(pixel, weight): (f32, f32)| ((pixel as usize).min(last), weight);
    let taps = &buffer::collect((0..len).map(|at| taps(at as f32).map(tap)))?;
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
