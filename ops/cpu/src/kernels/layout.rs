//! Where an image keeps its channels.

use op_catalog::ops::DataFormat;

use super::prelude::*;

pub(super) fn is_channels_last(format: DataFormat) -> bool {
    use DataFormat::{Ndhwc, Nhwc, Nlc, Nwc};
    matches!(format, Nhwc | Ndhwc | Nlc | Nwc)
}

/// The axis of the channels in a tensor of this shape.
pub(super) fn channel_axis(shape: &[usize], format: DataFormat) -> Result<usize> {
    ensure!(
        shape.len() >= 2,
        "the shape {shape:?} has no batch and channels"
    );
    Ok(if is_channels_last(format) {
        shape.len() - 1
    } else {
        1
    })
}

/// The axes of a batch of images that have `dimensions` each.
pub(super) fn image_axes(
    shape: &[usize],
    dimensions: usize,
    format: DataFormat,
) -> Result<std::ops::Range<usize>> {
    let rank = dimensions + 2;
    ensure!(
        shape.len() == rank,
        "the input must have {rank} dimensions, but has the shape {shape:?}"
    );
    let first = if is_channels_last(format) { 1 } else { 2 };
    Ok(first..first + dimensions)
}

/// Runs `work` on `x` with its channels second, and gives the result in the format of `x`.
pub(super) fn channels_first<T: Element>(
    x: &Tensor<T>,
    dimensions: usize,
    format: DataFormat,
    work: impl FnOnce(&Tensor<T>) -> Result<Tensor<T>>,
) -> Result<Tensor<T>> {
    image_axes(x.shape(), dimensions, format)?;
    let axis = channel_axis(x.shape(), format)?;
    work(&x.moved(axis, 1)?)?.moved(1, axis)
}
