//! Padding.

use ops::{DataFormat, PadMode};

use super::{layout::image_axes, prelude::*};
use crate::{buffer, math::strided::Strided};

/// What is added before and after along an axis. A negative amount crops.
type Margin = (usize, [i64; 2]);

fn padded_len(len: usize, [before, after]: [i64; 2]) -> Result<usize> {
    let padded = (len as i128) + i128::from(before) + i128::from(after);
    let crops_too_much = before.min(after) < -(len as i64);
    let padded = usize::try_from(padded).ok().filter(|_| !crops_too_much);
    padded
        .ok_or_else(|| error!("a dimension of size {len} cannot be padded by {before} and {after}"))
}

fn with_constant(x: &DynTensor, margins: &[Margin], value: Scalar) -> Result<DynTensor> {
    let mut shape = Shape::from(x.shape());
    for &(axis, margin) in margins {
        shape[axis] = padded_len(shape[axis], margin)?;
    }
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
    let source: fn(i64, i64) -> i64 = match mode {
        PadMode::Constant => return with_constant(x, margins, value.into()),
        PadMode::Reflect => |at, len| (len - 1) - ((len - 1) - at.abs()).abs(),
        PadMode::Replicate | PadMode::Edge => |at, len| at.clamp(0, len - 1),
        PadMode::Circular => i64::rem_euclid,
    };
    let mut x = x.clone();
    for &(axis, margin) in margins.iter().rev().filter(|(_, margin)| *margin != [0, 0]) {
        let (len, widest) = (x.shape()[axis] as i64, margin[0].max(margin[1]));
        let fits = len > 0 && (mode != PadMode::Reflect || widest < len);
        ensure!(
            fits,
            "a dimension of size {len} is too small to pad by {widest} in the mode {}",
            mode.as_str()
        );
        let padded = padded_len(len as usize, margin)?;
        shape::count(&shape::resized(x.shape(), axis, padded))?;
        x = x.take(
            axis,
            &buffer::collect((0..padded).map(|at| source(at as i64 - margin[0], len) as usize))?,
        )?;
    }
    Ok(x)
}

/// Pairs each of `axes` with two of `paddings`.
fn margins(axes: impl ExactSizeIterator<Item = usize>, paddings: &[i64]) -> Result<Shape<Margin>> {
    let wanted = 2 * axes.len();
    ensure!(
        paddings.len() == wanted,
        "`paddings` must have {wanted} values, but is {paddings:?}"
    );
    Ok(axes.zip(paddings.as_chunks().0.iter().copied()).collect())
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
