//! Pooling of channels-first images of one to three dimensions.

use std::ops::Range;

use super::{
    simd::{self, vectorised},
    window::{Slide, image_shape},
};
use crate::{
    Tensor,
    buffer::{self, Buffer},
    element::Float,
    error::{Result, ensure},
    shape::{self, Around, Shape},
};

/// The elements of one dimension that one output pools.
pub(crate) struct Bin {
    pub(crate) range: Range<usize>,
    /// What their sum is divided by to give the mean.
    divisor: usize,
}

/// The bins of a sliding window. Unless `exclusive`, the padding counts toward the mean.
pub(crate) fn sliding_bins(slide: &Slide, exclusive: bool) -> Result<Vec<Bin>> {
    shape::count(&[slide.output, size_of::<Bin>()])?;
    let before = slide.padding[0];
    buffer::collect((0..slide.output).map(|at| {
        // Paddle takes the padding after the image to be as wide as that before it.
        let start = at * slide.stride;
        let end = (start + slide.kernel).min(slide.input + 2 * before);
        let [first, last] = [start, end].map(|at| at.saturating_sub(before).min(slide.input));
        let range = first..last.max(first);
        let divisor = if exclusive {
            range.len()
        } else {
            end.saturating_sub(start)
        };
        Bin { range, divisor }
    }))
}

/// `output` bins that together cover `input` elements.
pub(crate) fn adaptive_bins(input: usize, output: usize) -> Result<Vec<Bin>> {
    shape::count(&[output, size_of::<Bin>()])?;
    buffer::collect((0..output).map(|at| {
        let range = at * input / output..((at + 1) * input).div_ceil(output);
        Bin {
            divisor: range.len(),
            range,
        }
    }))
}

fn pooled_shape(x: &[usize], bins: &[Vec<Bin>]) -> Result<Shape> {
    ensure!(
        !x[2..].contains(&0),
        "an empty image of {:?} cannot be pooled",
        &x[2..]
    );
    let shape = image_shape(x[0], x[1], bins.iter().map(Vec::len));
    shape::count(&shape).map(|_| shape)
}

/// The mean or the greatest of each window. Both can be taken one dimension at a time.
pub(crate) fn pool<T: Float>(x: &Tensor<T>, bins: &[Vec<Bin>], mean: bool) -> Result<Tensor<T>> {
    let shape = pooled_shape(x.shape(), bins)?;
    let is_global =
        |(bins, &size): (&Vec<Bin>, &usize)| matches!(&bins[..], [bin] if bin.range.len() == size);
    let along = |x: &Tensor<T>, axis: usize, bins: &[Bin]| match mean {
        true => pool_along(x, axis, bins, T::zero(), T::plus, |sum, count| sum / count),
        false => pool_along(x, axis, bins, T::min_value(), T::at_least, |greatest, _| {
            greatest
        }),
    };
    if bins.iter().zip(&x.shape()[2..]).all(is_global) {
        let area = shape::product(&x.shape()[2..]);
        let divisor = bins
            .iter()
            .fold(1usize, |all, bins| all.saturating_mul(bins[0].divisor));
        let planes = x.clone().reshaped(&[shape[0] * shape[1], area])?;
        return along(
            &planes,
            1,
            &[Bin {
                range: 0..area,
                divisor,
            }],
        )?
        .reshaped(&shape);
    }
    bins.iter()
        .enumerate()
        .try_fold(x.clone(), |x, (axis, bins)| along(&x, axis + 2, bins))
}

fn pool_along<T: Float>(
    x: &Tensor<T>,
    axis: usize,
    bins: &[Bin],
    identity: T,
    join: impl Fn(T, T) -> T + Copy,
    finish: impl Fn(T, T) -> T + Copy,
) -> Result<Tensor<T>> {
    let Around { len, inner, .. } = Around::at(x.shape(), axis);
    Tensor::build(&shape::resized(x.shape(), axis, bins.len()), |out| {
        let blocks = out
            .chunks_exact_mut(bins.len() * inner)
            .zip(x.data().chunks_exact(len * inner));
        vectorised!(
            T,
            for (out, block) in blocks {
                if inner == 1 {
                    for (out, bin) in out.iter_mut().zip(bins) {
                        *out = finish(
                            simd::fold(&block[bin.range.clone()], identity, join),
                            T::of_count(bin.divisor),
                        );
                    }
                    continue;
                }
                for (out, bin) in out.chunks_exact_mut(inner).zip(bins) {
                    out.fill(identity);
                    for at in bin.range.clone() {
                        simd::combine(out, &block[at * inner..], join);
                    }
                    let divisor = T::of_count(bin.divisor);
                    simd::apply(out, move |total| finish(total, divisor));
                }
            }
        );
        Ok(())
    })
}

/// The greatest of each window, and its position in its channel.
pub(crate) fn max_pool_with_index<T: Float>(
    x: &Tensor<T>,
    bins: &[Vec<Bin>],
) -> Result<(Tensor<T>, Tensor<i32>)> {
    let shape = pooled_shape(x.shape(), bins)?;
    let (image, pooled) = (&x.shape()[2..], &shape[2..]);
    let (area, pooled_area) = (shape::product(image), shape::product(pooled));
    let mut greatest = Buffer::scratch(shape::count(&shape)?)?;
    let positions = Tensor::from_fn(&shape, |at| {
        let (mut ranges, mut rest) = ([0..1, 0..1, 0..1], at);
        let mut sizes = [1; 3];
        for (axis, (bins, &size)) in bins.iter().zip(image).rev().enumerate() {
            (ranges[axis], sizes[axis]) = (bins[rest % bins.len()].range.clone(), size);
            rest /= bins.len();
        }
        let plane = &x.data()[at / pooled_area * area..];
        let mut best = (T::min_value(), -1);
        for z in ranges[2].clone() {
            for y in ranges[1].clone() {
                for position in ranges[0].clone().map(|x| (z * sizes[1] + y) * sizes[0] + x) {
                    if plane[position] > best.0 {
                        best = (plane[position], position as i32);
                    }
                }
            }
        }
        greatest[at] = best.0;
        best.1
    })?;
    Ok((Tensor::from_fn(&shape, |at| greatest[at])?, positions))
}
