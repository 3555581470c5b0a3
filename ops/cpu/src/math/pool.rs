//! Pooling of channels-first images of one to three dimensions.

use std::ops::Range;

use super::{
    map,
    simd::{self, vectorised},
};
use crate::{
    Tensor,
    buffer::{self, Buffer},
    element::Float,
    error::Result,
    shape::{self, Around, Bins, Pooling, Shape},
};

/// The elements of one dimension that one output pools.
struct Bin {
    range: Range<usize>,
    /// What their sum is divided by to give the mean.
    divisor: f64,
}

/// The bins along each dimension of an image, and the shape of the result.
fn divide(x: &[usize], pooling: &Pooling<'_>) -> Result<(Vec<Vec<Bin>>, Shape)> {
    let (mut all, mut shape) = (Vec::new(), Shape::from(x));
    for (bins, size) in pooling.bins(&x[2..])?.iter().zip(&mut shape[2..]) {
        let input = *size as i64;
        *size = bins.output(*size)?;
        shape::count(&[*size, size_of::<Bin>()])?;
        all.push(buffer::collect((0..*size).map(|at| {
            let shape::Bin {
                start,
                end,
                divisor,
            } = bins.bin(input, at as i64);
            let start = start.min(input);
            Bin {
                range: start as usize..end.max(start) as usize,
                divisor: divisor as f64,
            }
        }))?);
    }
    shape::count(&shape).map(|_| (all, shape))
}

/// The mean or the greatest of each window. Both can be taken one dimension at a time.
pub(crate) fn pool<T: Float>(
    x: &Tensor<T>,
    pooling: &Pooling<'_>,
    mean: bool,
) -> Result<Tensor<T>> {
    let (bins, shape) = divide(x.shape(), pooling)?;
    let is_global =
        |(bins, &size): (&Vec<Bin>, &usize)| matches!(&bins[..], [bin] if bin.range.len() == size);
    let along = |x: &Tensor<T>, axis: usize, bins: &[Bin]| match mean {
        true => pool_along(x, axis, bins, T::zero(), T::plus, |sum, count| sum / count),
        false => pool_along(
            x,
            axis,
            bins,
            T::of(Bins::LOWEST),
            T::at_least,
            |greatest, _| greatest,
        ),
    };
    if bins.iter().zip(&x.shape()[2..]).all(is_global) {
        let area = shape::product(&x.shape()[2..]);
        let divisor = bins.iter().map(|bins| bins[0].divisor).product();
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
    let mut out = (2..)
        .zip(&bins)
        .try_fold(x.clone(), |x, (axis, bins)| along(&x, axis, bins))?;
    // The mean of no elements is NaN, also where a later dimension's bin has not read it.
    for (axis, bins) in (2..)
        .zip(&bins)
        .filter(|(_, bins)| mean && bins.iter().any(|bin| bin.divisor == 0.0))
    {
        let divisors =
            Tensor::from_fn(&[bins.len()], |at| T::of(u8::from(bins[at].divisor != 0.0)))?;
        out = map::binary(out, &divisors, axis, T::over)?;
    }
    Ok(out)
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
                            T::of(bin.divisor),
                        );
                    }
                    continue;
                }
                for (out, bin) in out.chunks_exact_mut(inner).zip(bins) {
                    out.fill(identity);
                    for at in bin.range.clone() {
                        simd::combine(out, &block[at * inner..], join);
                    }
                    let divisor = T::of(bin.divisor);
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
    pooling: &Pooling<'_>,
) -> Result<(Tensor<T>, Tensor<i32>)> {
    let (bins, shape) = divide(x.shape(), pooling)?;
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
        let mut best = (T::of(Bins::LOWEST), -1);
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
