//! The shapes that layers give: convolutions, pools, resizing and recurrence.

use super::{Dim, Seen, product};
use crate::onnx;
use op_registry::Value;

pub(super) fn of(seen: &Seen<'_>, output: usize) -> Option<Vec<Dim>> {
    let (op, mut dims) = (&seen.op, seen.dims(0)?);
    let [batch, channels, image @ ..] = &mut dims[..] else {
        return None;
    };
    match op.op_type.as_str() {
        "GlobalAveragePool" | "GlobalMaxPool" => image.fill(Some(1)),
        "AveragePool" | "MaxPool" => slide(seen, image, shrunk),
        "Conv" => {
            *channels = *seen.dims(1)?.first()?;
            slide(seen, image, shrunk);
        }
        "ConvTranspose" => {
            let groups = onnx::ConvTranspose::view(op).ok()?.group().ok();
            *channels = product(&[*seen.dims(1)?.get(1)?, groups]);
            slide(seen, image, grown);
        }
        "DepthToSpace" => {
            let block = onnx::DepthToSpace::view(op).ok()?.blocksize().ok();
            *channels = channels.and_then(|all| all.checked_div(product(&[block, block])?));
            image
                .iter_mut()
                .for_each(|dim| *dim = product(&[*dim, block]));
        }
        "GridSample" => {
            let grid = seen.dims(1)?;
            image.copy_from_slice(grid.get(1..=image.len())?);
        }
        "RoiAlign" => {
            let roi = onnx::RoiAlign::view(op).ok()?;
            let (height, width) = (roi.output_height().ok(), roi.output_width().ok());
            return Some(vec![*seen.dims(1)?.first()?, *channels, height, width]);
        }
        "Resize" => return seen.elements("sizes").or_else(|| scaled(seen, &dims)),
        "RNN" | "GRU" | "LSTM" => {
            let (steps, batch) = (*batch, *channels);
            let [ways, _, hidden] = seen.dims(2)?[..] else {
                return None;
            };
            return Some([steps, ways, batch, hidden][output.min(1)..].to_vec());
        }
        _ => return None,
    }
    Some(dims)
}

/// A window's movement along one axis.
struct Sweep {
    /// The distance that the window covers.
    reach: i64,
    stride: i64,
    pads: i64,
    extra: i64,
    ceil: bool,
    same: bool,
}

fn shrunk(size: i64, sweep: Sweep) -> Dim {
    let room = match sweep.same {
        true => size - 1,
        false => size + sweep.pads - sweep.reach,
    };
    let round_up = if sweep.ceil && !sweep.same {
        sweep.stride - 1
    } else {
        0
    };
    (room >= 0).then(|| (room + round_up) / sweep.stride + 1)
}

fn grown(size: i64, sweep: Sweep) -> Dim {
    Some((size - 1) * sweep.stride + sweep.reach - sweep.pads + sweep.extra)
}

fn slide(seen: &Seen<'_>, image: &mut [Dim], apply: fn(i64, Sweep) -> Dim) {
    let count = image.len();
    let setting = |name, index: usize, default: Dim| match seen.op.attrs.get(name) {
        Some(Value::Longs(list)) => list
            .get(index)
            .copied()
            .filter(|&n| i32::try_from(n).is_ok()),
        _ => default,
    };
    let sweep = |axis| {
        let kernel = setting("kernel_shape", axis, None)?;
        Some(Sweep {
            reach: (kernel - 1) * setting("dilations", axis, Some(1))? + 1,
            stride: setting("strides", axis, Some(1)).filter(|&stride| stride > 0)?,
            pads: setting("pads", axis, Some(0))? + setting("pads", count + axis, Some(0))?,
            extra: setting("output_padding", axis, Some(0))?,
            ceil: seen.op.attrs.get("ceil_mode") == Some(true.into()),
            same: seen.op.attrs.get("auto_pad") == Some(onnx::AutoPad::SameUpper.as_str().into()),
        })
    };
    for (axis, dim) in image.iter_mut().enumerate() {
        *dim = dim.and_then(|size| apply(size, sweep(axis)?));
    }
}

fn scaled(seen: &Seen<'_>, dims: &[Dim]) -> Option<Vec<Dim>> {
    let id = *seen.op.input_variables("scales").first()?;
    let scales = seen.op.graph()[id].value.as_ref().and_then(|v| v.scalars());
    let scale = |axis: usize| Some(scales.as_ref()?.get(axis)?.to_f64() as f32);
    let size = |axis: usize| Some((dims[axis]? as f32 * scale(axis)?) as i64);
    Some((0..dims.len()).map(size).collect())
}
