//! Padding.

use ops::{DataFormat, PadMode};

use super::prelude::*;
use crate::shape::{Margin, image_axes, margins};
use crate::{buffer, math::strided::Strided};

fn with_constant(x: &DynTensor, margins: &[Margin], value: Scalar) -> Result<DynTensor> {
    let shape = shape::with_margins(x.shape(), margins, PadMode::Constant)?;
    let out = DynTensor::full(x.dtype(), &shape, value)?;
    let (mut from, mut to) = (Strided::whole(x.shape()), Strided::whole(&shape));
    for &(axis, margin) in margins {
        let [front, back] = margin.map(|amount| amount.min(0).unsigned_abs() as usize);
        let kept = x.shape()[axis].saturating_sub(front + back);
        from = from.narrowed(axis, front, kept);
        to = to.narrowed(axis, (margin[0].max(0) as usize).min(shape[axis]), kept);
    }
    out.assign(&to, &x.select(&from)?)
}

fn with_mode(x: &DynTensor, margins: &[Margin], mode: PadMode, value: f64) -> Result<DynTensor> {
    if mode == PadMode::Constant {
        return with_constant(x, margins, value.into());
    }
    let shape = shape::with_margins(x.shape(), margins, mode)?;
    shape::count(&shape)?;
    let mut changed = margins.iter().rev().filter(|(_, margin)| *margin != [0, 0]);
    changed.try_fold(x.clone(), |x, &(axis, [before, _])| {
        let len = x.shape()[axis] as i64;
        let source = |at: usize| shape::padding_source(at as i64 - before, len, mode) as usize;
        x.take(axis, &buffer::collect((0..shape[axis]).map(source))?)
    })
}

#[kernel(ops::Pad, backend = Cpu)]
fn pad(x: &DynTensor, paddings: &[i32], pad_value: Scalar) -> Result<DynTensor> {
    with_constant(x, &margins(0..x.rank(), &widened(paddings))?, pad_value)
}

#[kernel(ops::Pad2d, backend = Cpu)]
fn pad2d(
    x: &DynTensor,
    paddings: &IntArray,
    mode: PadMode,
    pad_value: f64,
    data_format: DataFormat,
) -> Result<DynTensor> {
    with_mode(
        x,
        &margins(image_axes(x.shape(), 2, data_format)?, paddings)?,
        mode,
        pad_value,
    )
}

/// Unlike the others, its paddings start at the last dimension.
#[kernel(ops::Pad3d, backend = Cpu)]
fn pad3d(
    x: &DynTensor,
    paddings: &IntArray,
    mode: PadMode,
    pad_value: f64,
    data_format: DataFormat,
) -> Result<DynTensor> {
    with_mode(
        x,
        &margins(image_axes(x.shape(), 3, data_format)?.rev(), paddings)?,
        mode,
        pad_value,
    )
}
