//! Ops that join, split or pad tensors.

use super::*;

#[infer_meta(ops::Concat)]
fn concat(x: &[&TensorMeta], axis: Number<'_>) -> Result<TensorMeta> {
    let first = x
        .first()
        .ok_or_else(|| error!("there is nothing to join"))?;
    x.iter()
        .try_for_each(|part| same_dtype(first, part).map(drop))?;
    let shapes: Vec<_> = x
        .iter()
        .map(|part| shape::at_least_list(&part.shape))
        .collect();
    let (rank, shapes) = (
        shapes[0].len(),
        shapes.iter().map(|shape| &shape[..]).collect::<Vec<_>>(),
    );
    Ok(meta(
        first.dtype,
        match axis {
            OrTensor::Value(axis) => shape::concat(&shapes, shape::axis(axis.to_i64(), rank)?)?,
            _ => unknown(rank),
        },
    ))
}

#[infer_meta(ops::Stack)]
fn stack(x: &[&TensorMeta], axis: i32) -> Result<TensorMeta> {
    let mut all = common("x", x)?;
    all.shape
        .insert(shape::axis(axis, all.shape.len() + 1)?, Some(x.len()));
    Ok(all)
}

#[infer_meta(ops::PartialSum)]
fn partial_sum(x: &[&TensorMeta], start_index: i32, length: i32) -> Result<TensorMeta> {
    let all = common("x", x)?;
    let [_, width] = shape::columns(&all.shape, start_index, length)?;
    Ok(sized(all.dtype, &[all.shape[0], width]))
}

#[infer_meta(ops::PartialConcat)]
fn partial_concat(x: &[&TensorMeta], start_index: i32, length: i32) -> Result<TensorMeta> {
    let parts = x
        .iter()
        .map(|&x| partial_sum(&[x], start_index, length))
        .collect::<Result<Vec<_>>>()?;
    concat(&parts.iter().collect::<Vec<_>>(), OrTensor::Value(1.into()))
}

#[infer_meta(ops::Split)]
fn split(
    x: &TensorMeta,
    sections: List<'_>,
    axis: Number<'_>,
    num: i32,
) -> Result<Vec<TensorMeta>> {
    let axis = match axis {
        OrTensor::Value(axis) => Some(shape::axis(axis.to_i64(), x.shape.len())?),
        _ => None,
    };
    let (whole, num) = (axis.and_then(|axis| x.shape[axis]), num.max(0) as usize);
    shape::expect_parts(num)?;
    let sizes = match sections {
        _ if num > 0 => vec![shape::divided(whole, num, "size of the axis")?; num],
        OrTensor::Value(sections) => shape::sections(whole, sections)?,
        _ => vec![None; count(&sections)?],
    };
    let part = |size| {
        axis.map_or_else(
            || unknown(x.shape.len()),
            |axis| shape::resized(&x.shape, axis, size),
        )
    };
    Ok(sizes
        .into_iter()
        .map(|size| meta(x.dtype, part(size)))
        .collect())
}

#[infer_meta(ops::Unstack)]
fn unstack(x: &TensorMeta, axis: i32, num: i32) -> Result<Vec<TensorMeta>> {
    let count = x.shape[shape::axis(axis, x.shape.len())?]
        .or(usize::try_from(num).ok().filter(|&num| num > 0));
    let count = count.ok_or_else(|| undecided("the number of parts", "a size that is unknown"))?;
    shape::expect_parts(count)?;
    Ok(vec![meta(x.dtype, shape::removed(&x.shape, axis)?); count])
}

#[infer_meta(ops::Unbind)]
fn unbind(x: &TensorMeta, axis: i32) -> Result<Vec<TensorMeta>> {
    unstack(x, axis, 0)
}

#[infer_meta(ops::Pad)]
fn pad(x: &TensorMeta, paddings: &[i32]) -> Result<TensorMeta> {
    let margins = shape::margins(0..x.shape.len(), &widened(paddings))?;
    Ok(meta(
        x.dtype,
        shape::with_margins(&x.shape, &margins, ops::PadMode::Constant)?,
    ))
}

fn pad_image(
    x: &TensorMeta,
    axes: impl ExactSizeIterator<Item = usize>,
    paddings: List<'_>,
    mode: ops::PadMode,
) -> Result<TensorMeta> {
    if let OrTensor::Value(paddings) = paddings {
        return Ok(meta(
            x.dtype,
            shape::with_margins(&x.shape, &shape::margins(axes, paddings)?, mode)?,
        ));
    }
    let mut out = x.clone();
    axes.for_each(|axis| out.shape[axis] = None);
    Ok(out)
}

#[infer_meta(ops::Pad2d)]
fn pad2d(
    x: &TensorMeta,
    paddings: List<'_>,
    mode: ops::PadMode,
    data_format: ops::DataFormat,
) -> Result<TensorMeta> {
    pad_image(
        x,
        shape::image_axes(&x.shape, 2, data_format)?,
        paddings,
        mode,
    )
}

#[infer_meta(ops::Pad3d)]
fn pad3d(
    x: &TensorMeta,
    paddings: List<'_>,
    mode: ops::PadMode,
    data_format: ops::DataFormat,
) -> Result<TensorMeta> {
    pad_image(
        x,
        shape::image_axes(&x.shape, 3, data_format)?.rev(),
        paddings,
        mode,
    )
}
