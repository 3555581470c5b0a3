//! Ops that reorder or repeat elements.

use ops::DataFormat;

use super::prelude::*;
use crate::shape::{channel_axis, divided, is_channels_last};
use crate::{buffer, math::strided::Strided, shape::Span};

fn permuted(x: &DynTensor, order: &[usize]) -> Result<DynTensor> {
    x.select(&Strided::whole(x.shape()).permuted(order))
}

pub(super) fn expanded(x: &DynTensor, shape: &[usize]) -> Result<DynTensor> {
    x.select(&Strided::broadcast(x.shape(), shape))
}

#[kernel(ops::Transpose, backend = Cpu)]
fn transpose(x: &DynTensor, perm: &[i32]) -> Result<DynTensor> {
    permuted(x, &shape::permutation(x.rank(), perm)?)
}

#[kernel(ops::Expand, backend = Cpu)]
fn expand(x: &DynTensor, shape: &IntArray) -> Result<DynTensor> {
    expanded(x, &shape::expand(x.shape(), shape)?)
}

#[kernel(ops::ExpandAs, backend = Cpu)]
fn expand_as(x: &DynTensor, y: Option<&DynTensor>, target_shape: &[i32]) -> Result<DynTensor> {
    let target = y.map_or_else(
        || widened(target_shape),
        |y| y.shape().iter().map(|&size| size as i64).collect(),
    );
    expanded(x, &shape::expand(x.shape(), &target)?)
}

#[kernel(ops::BroadcastTensors, backend = Cpu)]
pub(super) fn broadcast_tensors(input: &[&DynTensor]) -> Result<Vec<DynTensor>> {
    let shape = input
        .iter()
        .try_fold(Shape::new(), |all, x| shape::broadcast(&all, x.shape(), -1))?;
    input.iter().map(|x| expanded(x, &shape)).collect()
}

#[kernel(ops::Meshgrid, backend = Cpu)]
fn meshgrid(inputs: &[&DynTensor]) -> Result<Vec<DynTensor>> {
    ensure!(
        inputs.iter().all(|x| x.rank() <= 1),
        "each input must have at most one dimension"
    );
    let shape: Shape = inputs.iter().map(|x| x.count()).collect();
    shape::count(&shape)?;
    let along = |(axis, x): (usize, &&DynTensor)| {
        x.select(&Strided::broadcast(
            &shape::padded(&[x.count()], axis, shape.len()),
            &shape,
        ))
    };
    inputs.iter().enumerate().map(along).collect()
}

#[kernel(ops::Tile, ops::LegacyExpand, backend = Cpu)]
fn tile(x: &DynTensor, repeat_times: &IntArray) -> Result<DynTensor> {
    let ([sizes, times], shape) = (
        shape::tiled(x.shape(), repeat_times)?,
        shape::tile(x.shape(), repeat_times)?,
    );
    shape::count(&shape)?;
    // Each dimension becomes two, of which the outer one repeats.
    let from: Shape = sizes.iter().flat_map(|&size| [1, size]).collect();
    let to: Shape = sizes
        .iter()
        .zip(&times)
        .flat_map(|(&size, &times)| [times, size])
        .collect();
    x.select(&Strided::broadcast(&from, &to))?.reshaped(&shape)
}

#[kernel(ops::RepeatInterleave, backend = Cpu)]
fn repeat_interleave(x: &DynTensor, repeats: i32, axis: i32) -> Result<DynTensor> {
    let (repeats, axis) = (
        shape::size("repeats", repeats)?,
        shape::axis(axis, x.rank())?,
    );
    let Around {
        outer, len, inner, ..
    } = Around::at(x.shape(), axis);
    let repeated = Strided::broadcast(&[outer * len, 1, inner], &[outer * len, repeats, inner]);
    x.select(&repeated)?
        .reshaped(&shape::resized(x.shape(), axis, len * repeats))
}

#[kernel(ops::RepeatInterleave, backend = Cpu)]
fn repeat_interleave_with_tensor_index(
    x: &DynTensor,
    repeats_tensor: Option<&DynTensor>,
    axis: i32,
) -> Result<DynTensor> {
    let axis = shape::axis(axis, x.rank())?;
    let repeats = repeats_tensor
        .ok_or_else(|| error!("`repeats_tensor` is missing"))?
        .integers("repeats_tensor")?;
    shape::expect("repeats_tensor", repeats.shape(), &[x.shape()[axis]])?;
    let repeats = shape::sizes("repeats_tensor", repeats.data())?;
    let total = repeats
        .iter()
        .fold(0, |all: usize, &times| all.saturating_add(times));
    shape::count(&shape::resized(x.shape(), axis, total))?;
    let mut positions = buffer::reserve(total)?;
    positions.extend(
        repeats
            .iter()
            .enumerate()
            .flat_map(|(at, &times)| std::iter::repeat_n(at, times)),
    );
    x.take(axis, &positions)
}

#[kernel(ops::Flip, backend = Cpu)]
fn flip(x: &DynTensor, axis: &[i32]) -> Result<DynTensor> {
    let mut flipped = Strided::whole(x.shape());
    for &axis in axis {
        let axis = shape::axis(axis, x.rank())?;
        flipped = flipped.sliced(axis, Span::new(x.shape()[axis], -1, i64::MIN, -1));
    }
    x.select(&flipped)
}

#[kernel(ops::Roll, backend = Cpu)]
fn roll(x: &DynTensor, shifts: &IntArray, axis: &[i64]) -> Result<DynTensor> {
    ensure!(
        shifts.len() == axis.len().max(1),
        "the shifts {:?} do not fit the axes {axis:?}",
        &shifts[..]
    );
    let (mut rolled, axes) = match axis {
        [] => (x.clone().reshaped(&[x.count()])?, &[0][..]),
        _ => (x.clone(), axis),
    };
    for (&axis, shift) in axes.iter().zip(shifts.iter()) {
        let axis = shape::axis(axis, rolled.rank())?;
        let len = rolled.shape()[axis];
        let start = len - shift.checked_rem_euclid(len as i64).unwrap_or(0) as usize;
        rolled = rolled.take(
            axis,
            &buffer::collect((0..len).map(|at| (start + at) % len))?,
        )?;
    }
    rolled.reshaped(x.shape())
}

#[kernel(ops::Diagonal, backend = Cpu)]
pub(super) fn diagonal(x: &DynTensor, offset: i32, axis1: i32, axis2: i32) -> Result<DynTensor> {
    x.select(&diagonal_of(x.shape(), offset, axis1, axis2)?)
}

/// A diagonal of each matrix that two axes make, as the last dimension.
pub(super) fn diagonal_of(
    shape: &[usize],
    offset: i32,
    rows: i32,
    columns: i32,
) -> Result<Strided> {
    let (out, [rows, columns]) = shape::diagonal(shape, offset, rows, columns)?;
    let ([row, column], whole) = (shape::diagonal_start(offset), Strided::whole(shape));
    let others = (0..shape.len()).filter(|&axis| axis != rows && axis != columns);
    let [down, right] = [rows, columns].map(|axis| whole.strides[axis]);
    Ok(Strided {
        strides: others
            .map(|axis| whole.strides[axis])
            .chain([down + right])
            .collect(),
        offset: (row * down as i64 + column * right as i64) as usize,
        shape: out,
    })
}

#[kernel(ops::PixelShuffle, backend = Cpu)]
fn pixel_shuffle(x: &DynTensor, upscale_factor: i32, data_format: DataFormat) -> Result<DynTensor> {
    let (out, by) = (
        shape::pixel_shuffle(x.shape(), upscale_factor, data_format)?,
        upscale_factor as usize,
    );
    let blocks = match (is_channels_last(data_format), shape::fixed("x", x.shape())?) {
        (true, [batch, height, width, _]) => [batch, height, width, out[3], by, by],
        (false, [batch, _, height, width]) => [batch, out[1], by, by, height, width],
    };
    permuted(&x.clone().reshaped(&blocks)?, &[0, 1, 4, 2, 5, 3])?.reshaped(&out)
}

#[kernel(ops::PixelUnshuffle, backend = Cpu)]
fn pixel_unshuffle(
    x: &DynTensor,
    downscale_factor: i32,
    data_format: DataFormat,
) -> Result<DynTensor> {
    let (out, by) = (
        shape::pixel_unshuffle(x.shape(), downscale_factor, data_format)?,
        downscale_factor as usize,
    );
    let blocks = match (is_channels_last(data_format), shape::fixed("x", x.shape())?) {
        (true, [batch, _, _, channels]) => [batch, out[1], by, out[2], by, channels],
        (false, [batch, channels, _, _]) => [batch, channels, out[2], by, out[3], by],
    };
    permuted(&x.clone().reshaped(&blocks)?, &[0, 1, 3, 5, 2, 4])?.reshaped(&out)
}

#[kernel(ops::ChannelShuffle, backend = Cpu)]
fn channel_shuffle(x: &DynTensor, groups: i32, data_format: DataFormat) -> Result<DynTensor> {
    let groups = shape::positive("groups", groups)?;
    let Around {
        outer, len, inner, ..
    } = Around::at(x.shape(), channel_axis(x.shape(), data_format)?);
    let grouped = x.clone().reshaped(&[
        outer,
        groups,
        divided(len, groups, "number of channels")?,
        inner,
    ])?;
    permuted(&grouped, &[0, 2, 1, 3])?.reshaped(x.shape())
}

/// Some channels of each frame come from the frame before it, and as many from the one after.
#[kernel(ops::TemporalShift, backend = Cpu)]
fn temporal_shift(
    x: &DynTensor,
    seg_num: i32,
    shift_ratio: f32,
    data_format: DataFormat,
) -> Result<DynTensor> {
    let frames = shape::positive("seg_num", seg_num)?;
    let axis = channel_axis(x.shape(), data_format)? + 1;
    let shape = [
        &[divided(x.shape()[0], frames, "batch size")?, frames],
        &x.shape()[1..],
    ]
    .concat();
    let (clips, channels) = (x.clone().reshaped(&shape)?, shape[axis]);
    let [first, second] = shape::shifted_channels(channels as f32, shift_ratio)?
        .map(|end| (end as usize).min(channels));
    let mut out = DynTensor::full(x.dtype(), &shape, Scalar::Int(0))?;
    for (range, to, from) in [
        (0..first, 1, 0),
        (first..second, 0, 1),
        (second..channels, 0, 0),
    ] {
        let part = |start| {
            Strided::whole(&shape)
                .narrowed(axis, range.start, range.len())
                .narrowed(1, start, frames - to - from)
        };
        out = out.assign(&part(to), &clips.select(&part(from))?)?;
    }
    out.reshaped(x.shape())
}
