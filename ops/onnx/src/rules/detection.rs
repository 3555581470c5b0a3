//! Decoding and choosing boxes.

use super::{gather::gather_nd, prelude::*};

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
    let (flip, grid) = (g.ints(&[1, 0]), x.shape().slice(0, 2, 4));
    let image = img_size.gather(1, &flip).cast(dtype).unsqueeze(&[1, 2, 3]);
    let (columns, rows) = (x.size_of(3).iota(), x.size_of(2).iota().unsqueeze(&[1]));
    let cells = g
        .stack(&[columns.expand(&grid), rows.expand(&grid)], 2)
        .cast(dtype);
    let cell_size = &image / grid.gather(0, &flip).cast(dtype);
    let within = fields
        .slice(4, 0, 2)
        .sigmoid()
        .affine(scale_x_y, 0.5 - scale_x_y / 2.0);
    let centre = (within + cells) * &cell_size;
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

/// Leaves the `count` largest scores along the last axis, and makes the others minus infinity.
fn best(scores: &Val, count: i32) -> Val {
    let (largest, places) = scores.top_k(&scores.size_of(-1).minimum(count), -1, true);
    let nothing = scores.like(f32::NEG_INFINITY).expand(&scores.shape());
    nothing.scatter_elements(-1, &places, &largest)
}

#[lowering(ops::MulticlassNms3, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn multiclass_nms3(
    g: &mut Context,
    bboxes: &Val,
    scores: &Val,
    _rois_num: Option<&Val>,
    score_threshold: f32,
    nms_top_k: i32,
    keep_top_k: i32,
    nms_threshold: f32,
    normalized: bool,
    nms_eta: f32,
    background_label: i32,
) -> Result<(Val, Val, Option<Val>)> {
    if scores.rank() != 3 || bboxes.dim(2).is_some_and(|size| size != 4) {
        refuse!("only boxes [N, M, 4] with scores [N, classes, M] can be converted");
    }
    if nms_eta < 1.0 {
        refuse!("`nms_eta` is {nms_eta}, and ONNX's threshold cannot adapt");
    }
    let (dtype, never) = (scores.dtype(), f32::NEG_INFINITY);
    let mut candidates = scores.cast(DataType::F32);
    if background_label >= 0 {
        let background = scores
            .size_of(1)
            .iota()
            .equal(background_label)
            .unsqueeze(&[1]);
        candidates = background.select(&candidates.like(never), &candidates);
    }
    if nms_top_k >= 0 {
        candidates = best(&candidates, nms_top_k);
    }
    // In pixels, a box includes its last row and column.
    let last = f32::from(!normalized);
    let boxes = bboxes.cast(DataType::F32) + g.vector(DataType::F32, &[0.0, 0.0, last, last]);
    let [overlap, least] = [nms_threshold, score_threshold].map(|x| g.vector(DataType::F32, &[x]));
    let call = build::non_max_suppression(&boxes, &candidates).limit(&scores.size_of(2).as_list());
    let mut rows = call
        .iou_threshold(&overlap)
        .score_threshold(&least)
        .build(g);

    if keep_top_k >= 0 {
        let nothing = candidates.like(never).expand(&scores.shape());
        let chosen = build::scatter_nd(&nothing, &rows, &gather_nd(g, &candidates, &rows)).build(g);
        let kept = best(&chosen.reshape(&[0, -1]), keep_top_k).reshape_to(&scores.shape());
        rows = rows.gather(
            0,
            &gather_nd(g, &kept, &rows)
                .greater(never)
                .non_zero()
                .at(0, 0),
        );
    }
    let [image, class, place] = [0, 1, 2].map(|column| rows.slice(1, column, column + 1));
    let score = gather_nd(g, scores, &rows).unsqueeze(&[1]);
    let corners = gather_nd(g, bboxes, &rows.gather(1, &g.ints(&[0, 2])));
    let found = g.concat(&[class.cast(dtype), score, corners], 1);
    let index = (&image * scores.size_of(2) + place).cast(DataType::I32);
    let counts = image.equal(scores.size_of(0).iota()).cast(DataType::I32);
    Ok((found, index, Some(counts.reduce_sum(&[0], false))))
}
