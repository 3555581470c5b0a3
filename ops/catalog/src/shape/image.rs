//! Where an image keeps its channels, and ops that move or sample its pixels.

use super::{Arithmetic, Dim, Shape, Show, expect, fixed, positive, product};
use crate::ops::{DataFormat, SamplePadding};
use crate::{ensure, error};
use op_registry::Result;
use std::ops::Range;

/// Whether the channels are the last dimension. If not, they are the second.
pub fn is_channels_last(format: DataFormat) -> bool {
    use DataFormat::{Ndhwc, Nhwc, Nlc, Nwc};
    matches!(format, Nhwc | Ndhwc | Nlc | Nwc)
}

/// The axis of the channels in a tensor of this shape.
pub fn channel_axis<D: Dim>(shape: &[D], format: DataFormat) -> Result<usize> {
    ensure!(
        shape.len() >= 2,
        "the shape {} has no batch and channels",
        Show(shape)
    );
    Ok(if is_channels_last(format) {
        shape.len() - 1
    } else {
        1
    })
}

/// The axes of a batch of images that have `dimensions` each.
pub fn image_axes<D: Dim>(
    shape: &[D],
    dimensions: usize,
    format: DataFormat,
) -> Result<Range<usize>> {
    let rank = dimensions + 2;
    ensure!(
        shape.len() == rank,
        "the input must have {rank} dimensions, but has the shape {}",
        Show(shape)
    );
    let first = if is_channels_last(format) { 1 } else { 2 };
    Ok(first..first + dimensions)
}

/// Applies `rule` to a shape with its channels second, and gives the result in the format of `x`.
pub fn channels_first<D: Dim>(
    x: &[D],
    format: DataFormat,
    rule: impl FnOnce(&[D]) -> Result<Shape<D>>,
) -> Result<Shape<D>> {
    let (axis, mut x) = (channel_axis(x, format)?, Shape::from(x));
    x[1..=axis].rotate_right(1);
    let mut out = rule(&x)?;
    out[1..=axis].rotate_left(1);
    Ok(out)
}

/// `whole / part`, which must be exact.
pub fn divided<D: Dim>(whole: D, part: usize, what: &str) -> Result<D> {
    match whole.known() {
        Some(whole) if !whole.is_multiple_of(part) => {
            Err(error!("the {what}, {whole}, is not a multiple of {part}"))
        }
        _ => Ok(whole.apply(|whole| whole / part)),
    }
}

/// The shape after channels have become square blocks of pixels.
pub fn pixel_shuffle<D: Dim>(x: &[D], factor: i32, format: DataFormat) -> Result<Shape<D>> {
    let by = positive("upscale_factor", factor)?;
    channels_first(x, format, |x| {
        let [batch, channels, height, width] = fixed("x", x)?;
        let [height, width] = [height, width].map(|size| product(&[size, by.into()]));
        Ok([
            batch,
            divided(channels, by * by, "number of channels")?,
            height,
            width,
        ][..]
            .into())
    })
}

/// The shape after square blocks of pixels have become channels.
pub fn pixel_unshuffle<D: Dim>(x: &[D], factor: i32, format: DataFormat) -> Result<Shape<D>> {
    let by = positive("downscale_factor", factor)?;
    channels_first(x, format, |x| {
        let [batch, channels, height, width] = fixed("x", x)?;
        let channels = product(&[channels, (by * by).into()]);
        Ok([
            batch,
            channels,
            divided(height, by, "height")?,
            divided(width, by, "width")?,
        ][..]
            .into())
    })
}

/// Where the channels end that `temporal_shift` takes from the frame before, and from the one after.
pub fn shifted_channels<N: Arithmetic>(channels: N, shift_ratio: f32) -> Result<[N; 2]> {
    ensure!(
        (0.0..=0.5).contains(&shift_ratio),
        "`shift_ratio` must be from 0 to 0.5, not {shift_ratio}"
    );
    Ok([1.0, 2.0].map(|times| (channels * channels.constant(times * shift_ratio)).rounded_down()))
}

/// The shape of `x` sampled at the points of `grid`.
pub fn grid_sample<D: Dim>(x: &[D], grid: &[D]) -> Result<Shape<D>> {
    let rank = x.len();
    let fits = matches!(rank, 4 | 5) && grid.len() == rank && grid[rank - 1].may_be(rank - 2);
    let batch = fits.then(|| x[0].unify(grid[0])).flatten();
    let batch = batch.ok_or_else(|| {
        error!(
            "a grid of {} does not fit images of {}",
            Show(grid),
            Show(x)
        )
    })?;
    Ok([&[batch, x[1]], &grid[1..rank - 1]].concat().into())
}

/// The pixel coordinate that a grid value from -1 to 1 stands for, along a dimension of `size`.
pub fn grid_coordinate<N: Arithmetic>(
    value: N,
    size: N,
    padding: SamplePadding,
    align_corners: bool,
) -> N {
    let [zero, half, one] = [0.0, 0.5, 1.0].map(|number| value.constant(number));
    let last = size - one;
    let (width, edge) = if align_corners {
        (last, zero)
    } else {
        (size, half)
    };
    let at = (value + one) * (width * half) - edge;
    match padding {
        SamplePadding::Zeros => return at,
        SamplePadding::Border => at,
        SamplePadding::Reflection => {
            let (distance, period) = ((at + edge).magnitude(), (width + width).larger(one));
            let rest = distance - (distance / period).rounded_down() * period;
            rest.smaller(period - rest) - edge
        }
    }
    .larger(zero)
    .smaller(last)
}

/// The pixel nearest to a coordinate, in an image of `rank` dimensions. It may lie outside.
pub fn nearest_pixel<N: Arithmetic>(at: N, size: N, rank: usize, to_even: bool) -> N {
    let (pixel, outside) = (super::rounded(at, to_even), at.constant(-1));
    match rank == 3 && !to_even {
        true => at.if_below(
            at.constant(0),
            outside,
            (size + outside).if_below(at, outside, pixel),
        ),
        false => pixel,
    }
}

/// The shape of the grid that `maps` give for images of the shape `sizes`.
pub fn affine_grid<D: Dim>(maps: &[D], sizes: &[D]) -> Result<Shape<D>> {
    ensure!(
        matches!(sizes.len(), 4 | 5),
        "`output_shape` must have 4 or 5 values, but is {}",
        Show(sizes)
    );
    let ([batch, ..], rank) = (fixed::<3, _>("input", maps)?, sizes.len() - 2);
    expect("input", maps, &[batch, rank.into(), (rank + 1).into()])?;
    Ok([&[batch], &sizes[2..], &[rank.into()]].concat().into())
}

/// The grid value of a pixel's centre. As in Paddle, it is NaN for one pixel with aligned corners.
pub fn grid_value<N: Arithmetic>(pixel: N, size: N, align_corners: bool) -> N {
    let one = size.constant(1);
    match align_corners {
        true => (pixel + pixel) / (size - one) - one,
        false => (pixel + pixel + one) / size - one,
    }
}
