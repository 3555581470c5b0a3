//! Joining, cutting and padding.

use super::prelude::*;
use crate::value::axis_of;
use op_registry::OrTensor;
use ops::PadMode;

fn common_rank(parts: &[&Val]) -> i64 {
    parts.iter().map(|part| part.rank()).max().unwrap_or(0)
}

#[lowering(ops::Concat, target = Onnx)]
fn concat(g: &mut Context, x: &[&Val], axis: Scalar) -> Result<Val> {
    let axis = axis_of(axis.to_i64(), common_rank(x))?;
    Ok(g.concat(x, axis))
}

#[lowering(ops::Stack, target = Onnx)]
fn stack(g: &mut Context, x: &[&Val], axis: i32) -> Result<Val> {
    Ok(g.stack(x, axis_of(axis.into(), common_rank(x) + 1)?))
}

#[lowering(ops::Split, target = Onnx)]
fn split(g: &mut Context, x: &Val, sections: Ints<'_>, axis: Scalar, num: i32) -> Result<Vec<Val>> {
    let (axis, count) = (x.axis(axis.to_i64())?, g.result_count());
    if num > 0 || matches!(sections, OrTensor::Value(list) if list.is_empty()) {
        return Ok(x.split(axis, count));
    }
    // One size may be -1, for what the others leave.
    let (sizes, whole) = (g.list(&sections), x.size_of(axis));
    let sizes = match sizes
        .elements()
        .and_then(|all| all.into_iter().collect::<Option<Vec<_>>>())
    {
        Some(known) => {
            let others = known
                .iter()
                .fold(1i64, |all, &size| all.saturating_add(size));
            let size = |&size: &i64| {
                if size < 0 {
                    &whole - others
                } else {
                    g.int(size)
                }
            };
            g.stack(&known.iter().map(size).collect::<Vec<_>>(), 0)
        }
        None => {
            let rest = whole - sizes.reduce_sum(&[0], false) - 1;
            sizes.less(0).select(&rest, &sizes)
        }
    };
    let call = build::split(x, count).axis(axis);
    Ok(match (g.opset(), sizes.scalars()) {
        (..13, Some(known)) => {
            let known: Vec<_> = known.into_iter().map(Scalar::to_i64).collect();
            call.split_attr(&known).build(g)
        }
        _ => call.split(&sizes).build(g),
    })
}

#[lowering(ops::Unbind, target = Onnx)]
fn unbind(g: &mut Context, x: &Val, axis: i32) -> Result<Vec<Val>> {
    let axis = x.axis(axis)?;
    Ok((0..g.result_count() as i64)
        .map(|index| x.at(axis, index))
        .collect())
}

#[lowering(ops::Pad, target = Onnx)]
fn pad(g: &mut Context, x: &Val, paddings: &[i32], pad_value: Number<'_>) -> Result<Val> {
    let margins = shape::margins(0..x.rank() as usize, &widen(paddings))?;
    let pads: Vec<_> = (0..2)
        .flat_map(|side| margins.iter().map(move |(_, sides)| sides[side]))
        .collect();
    Ok(x.pad(&g.ints(&pads), g.number(x.dtype(), &pad_value)))
}

/// Pads an image. `pairs` says where each spatial axis has its two sizes in `paddings`.
fn pad_image(
    x: &Val,
    paddings: &Val,
    pairs: &[i64],
    mode: PadMode,
    value: f64,
    format: DataFormat,
) -> Result<Val> {
    let (g, rank) = (&mut x.context(), pairs.len() as i64 + 2);
    x.expect_rank(rank)?;
    let first = if format.channel_axis() == 1 { 2 } else { 1 };
    let size = |axis: i64, side: i64| match pairs.get((axis - first) as usize) {
        Some(pair) => paddings.at(0, 2 * pair + side),
        None => g.int(0),
    };
    let only_adds = paddings
        .scalars()
        .is_some_and(|all| all.iter().all(|size| size.to_i64() >= 0));
    let mode = match mode {
        PadMode::Constant => onnx::PadMode::Constant,
        // ONNX crops first, and Paddle last.
        PadMode::Reflect if only_adds => onnx::PadMode::Reflect,
        PadMode::Replicate | PadMode::Edge if only_adds => onnx::PadMode::Edge,
        _ => {
            let changes = |&axis: &i64| !(size(axis, 0).is(0.0) && size(axis, 1).is(0.0));
            return Ok((first..first + rank - 2)
                .filter(changes)
                .fold(x.clone(), |x, axis| {
                    let (before, whole) = (size(axis, 0), x.size_of(axis));
                    let places = (&before + &whole + size(axis, 1)).iota() - before;
                    x.gather(
                        axis,
                        &shape::padding_source(g.term(&places), g.term(&whole), mode).val(),
                    )
                }));
        }
    };
    let sizes: Vec<_> = (0..2 * rank).map(|at| size(at % rank, at / rank)).collect();
    let pads = g.stack(&sizes, 0);
    Ok(match mode {
        onnx::PadMode::Constant => x.pad(&pads, value),
        _ => build::pad(x, &pads).mode(mode).build(g),
    })
}

macro_rules! image_pads {
    ($($op:ident => $name:ident, $pairs:expr;)*) => {$(
        #[lowering(ops::$op, target = Onnx)]
        fn $name(
            g: &mut Context,
            x: &Val,
            paddings: Ints<'_>,
            mode: PadMode,
            pad_value: f64,
            data_format: DataFormat,
        ) -> Result<Val> {
            pad_image(x, &g.list(&paddings), &$pairs, mode, pad_value, data_format)
        }
    )*};
}

image_pads! {
    Pad2d => pad2d, [0, 1];
    Pad3d => pad3d, [2, 1, 0];
}
