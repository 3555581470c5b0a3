//! Making and decoding boxes.

use super::prelude::*;

/// The width and the height of an image whose channels come first.
fn extent(x: &Val, dtype: DataType) -> Val {
    x.shape().gather(0, &x.context().ints(&[3, 2])).cast(dtype)
}

/// For each row and column of such an image, the pair (column, row).
fn cells(x: &Val) -> Val {
    let (columns, rows) = (x.size_of(3).iota(), x.size_of(2).iota().unsqueeze(&[1]));
    let both = [columns, rows].map(|part| part.expand(&x.shape().slice(0, 2, 4)));
    x.context().stack(&both, 2).cast(x.dtype())
}

#[lowering(ops::YoloBox, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn yolo_box(
    g: &mut Context,
    x: &Val,
    img_size: &Val,
    anchors: &[i32],
    class_num: i32,
    conf_thresh: f32,
    downsample_ratio: i32,
    clip_bbox: bool,
    scale_x_y: f32,
    iou_aware: bool,
    iou_aware_factor: f32,
) -> Result<(Val, Val)> {
    x.expect_rank(4)?;
    let (dtype, count, classes) = (x.dtype(), anchors.len() as i64 / 2, i64::from(class_num));
    let first = if iou_aware { count } else { 0 };
    // The axes are the image, the anchor, the row, the column and the field.
    let shape = g.join(&[&g.ints(&[0, count, classes + 5]), &x.shape().slice(0, 2, 4)]);
    let fields = x
        .slice(1, first, i64::MAX)
        .reshape_to(&shape)
        .move_axis(2, -1);
    let mut confidence = fields.slice(4, 4, 5).sigmoid();
    if iou_aware {
        let overlap = x.slice(1, 0, count).unsqueeze(&[4]).sigmoid();
        confidence = confidence.pow(1.0 - iou_aware_factor) * overlap.pow(iou_aware_factor);
    }

    // Pairs are (x, y) from here on.
    let image = img_size
        .gather(1, &g.ints(&[1, 0]))
        .cast(dtype)
        .unsqueeze(&[1, 2, 3]);
    let cell_size = &image / extent(x, dtype);
    let within = fields
        .slice(4, 0, 2)
        .sigmoid()
        .affine(scale_x_y, 0.5 - scale_x_y / 2.0);
    let centre = (within + cells(x)) * &cell_size;
    let anchors = g.vector(dtype, anchors).reshape(&[count, 1, 1, 2]);
    let half = fields.slice(4, 2, 4).exp() * anchors * (cell_size / downsample_ratio) * 0.5;
    let (mut low, mut high) = (&centre - &half, centre + half);
    if clip_bbox {
        (low, high) = (low.maximum(0), high.minimum(image - 1));
    }
    let scores = fields.slice(4, 5, i64::MAX).sigmoid() * &confidence;
    let unsure = confidence.less(conf_thresh);
    let list = |all: Val, width| unsure.select(&all.like(0), &all).reshape(&[0, -1, width]);
    Ok((list(g.concat(&[low, high], 4), 4), list(scores, classes)))
}

#[lowering(ops::PriorBox, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn prior_box(
    g: &mut Context,
    input: &Val,
    image: &Val,
    min_sizes: &[f32],
    max_sizes: &[f32],
    aspect_ratios: &[f32],
    variances: &[f32],
    flip: bool,
    clip: bool,
    step_w: f32,
    step_h: f32,
    offset: f32,
    min_max_aspect_ratios_order: bool,
) -> Result<(Val, Val)> {
    let sizes = shape::prior_sizes(
        min_sizes,
        max_sizes,
        aspect_ratios,
        flip,
        min_max_aspect_ratios_order,
    )?;
    let dtype = input.dtype();
    let half = g.vector(dtype, sizes.as_flattened()).reshape(&[-1, 2]) * 0.5;
    let step = match [step_w, step_h].contains(&0.0) {
        true => extent(image, dtype) / extent(input, dtype),
        false => g.vector(dtype, &[step_w, step_h]),
    };
    let centre = ((cells(input) + offset) * step).unsqueeze(&[2]);
    let corners = [&centre - &half, centre + half].map(|corner| corner / extent(image, dtype));
    let boxes = g.concat(&corners, 3);
    let variances = g.vector(dtype, variances).expand(&boxes.shape());
    Ok((if clip { boxes.clip(0, 1) } else { boxes }, variances))
}

#[lowering(ops::BoxCoder, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn box_coder(
    g: &mut Context,
    prior_box: &Val,
    prior_box_var: Option<&Val>,
    target_box: &Val,
    code_type: ops::BoxCode,
    box_normalized: bool,
    axis: i32,
    variance: &[f32],
) -> Result<Val> {
    if code_type != ops::BoxCode::DecodeCenterSize {
        refuse!("`code_type` is \"encode_center_size\", and only decoding can be converted");
    }
    let spread = |each: &Val| each.aligned(0, 2).unsqueeze(&[(axis != 0).into()]);
    let moves = match (prior_box_var, variance) {
        (Some(variances), _) => target_box * spread(variances),
        (None, []) => target_box.clone(),
        (None, _) => target_box * g.vector(target_box.dtype(), variance),
    };
    // In pixels, a box includes its last row and column.
    let (priors, last) = (spread(prior_box), i32::from(!box_normalized));
    let (low, high) = (priors.slice(2, 0, 2), priors.slice(2, 2, 4));
    let size = (high - &low).affine(1, last);
    let centre = (moves.slice(2, 0, 2) + 0.5) * &size + low;
    let half = moves.slice(2, 2, 4).exp() * size * 0.5;
    Ok(g.concat(&[&centre - &half, (centre + half).affine(1, -last)], 2))
}
