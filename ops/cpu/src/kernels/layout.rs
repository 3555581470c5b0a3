//! Images whose channels may come last.

use op_catalog::ops::DataFormat;

use super::prelude::*;

/// Runs `work` on `x` with its channels second, and gives the result in the format of `x`.
pub(super) fn channels_first<T: Element>(
    x: &Tensor<T>,
    dimensions: usize,
    format: DataFormat,
    work: impl FnOnce(&Tensor<T>) -> Result<Tensor<T>>,
) -> Result<Tensor<T>> {
    shape::image_axes(x.shape(), dimensions, format)?;
    let axis = shape::channel_axis(x.shape(), format)?;
    work(&x.moved(axis, 1)?)?.moved(1, axis)
}
