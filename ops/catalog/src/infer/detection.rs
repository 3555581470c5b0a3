//! Ops that make, decode and filter boxes.

use super::*;

#[infer_meta(ops::YoloBox)]
fn yolo_box(x: &TensorMeta, anchors: &[i32], class_num: i32) -> Result<(TensorMeta, TensorMeta)> {
    let [batch, _, height, width] = shape::fixed("x", &x.shape)?;
    let count = shape::product(&[Some(anchors.len() / 2), height, width]);
    let classes = shape::positive("class_num", class_num)?;
    Ok((
        sized(x.dtype, &[batch, count, Some(4)]),
        sized(x.dtype, &[batch, count, Some(classes)]),
    ))
}

#[infer_meta(ops::PriorBox)]
fn prior_box(
    input: &TensorMeta,
    min_sizes: &[f32],
    max_sizes: &[f32],
    aspect_ratios: &[f32],
    flip: bool,
) -> Result<(TensorMeta, TensorMeta)> {
    let [_, _, height, width] = shape::fixed("input", &input.shape)?;
    ensure!(
        input.dtype == DataType::F32,
        "`input` must be float32, but is {}",
        input.dtype
    );
    let count = shape::prior_sizes(min_sizes, max_sizes, aspect_ratios, flip, false)?.len();
    let boxes = sized(input.dtype, &[height, width, Some(count), Some(4)]);
    Ok((boxes.clone(), boxes))
}

#[infer_meta(ops::BoxCoder)]
fn box_coder(
    prior_box: &TensorMeta,
    target_box: &TensorMeta,
    code_type: ops::BoxCode,
) -> Result<TensorMeta> {
    if code_type == ops::BoxCode::DecodeCenterSize {
        return Ok(sized(
            target_box.dtype,
            &shape::fixed::<3, _>("target_box", &target_box.shape)?,
        ));
    }
    let ([targets, _], [priors, _]) = (
        shape::fixed("target_box", &target_box.shape)?,
        shape::fixed("prior_box", &prior_box.shape)?,
    );
    Ok(sized(target_box.dtype, &[targets, priors, Some(4)]))
}

/// Any number of rows of this width.
fn rows(dtype: DataType, width: usize) -> TensorMeta {
    sized(dtype, &[None, Some(width)])
}

/// Two lists of rows, and how many of them each image has.
type Found = (TensorMeta, TensorMeta, Option<TensorMeta>);

#[infer_meta(ops::GenerateProposals)]
fn proposals(scores: &TensorMeta) -> Result<Found> {
    let [batch, ..] = shape::fixed::<4, _>("scores", &scores.shape)?;
    Ok((
        rows(scores.dtype, 4),
        rows(scores.dtype, 1),
        Some(sized(DataType::I32, &[batch])),
    ))
}

/// How many boxes each image has. Without the counts there is one image.
fn counts(rois_num: Option<&TensorMeta>) -> TensorMeta {
    sized(
        DataType::I32,
        &[rois_num.map_or(Some(1), |counts| shape::product(&counts.shape))],
    )
}

#[infer_meta(ops::DistributeFpnProposals)]
fn levels(
    fpn_rois: &TensorMeta,
    rois_num: Option<&TensorMeta>,
    min_level: i32,
    max_level: i32,
) -> Result<(Vec<TensorMeta>, Vec<TensorMeta>, TensorMeta)> {
    let ([boxes, _], count) = (
        shape::fixed("fpn_rois", &fpn_rois.shape)?,
        shape::pyramid_levels(min_level, max_level)?.count(),
    );
    Ok((
        vec![rows(fpn_rois.dtype, 4); count],
        vec![counts(rois_num); count],
        sized(DataType::I32, &[boxes, Some(1)]),
    ))
}

#[infer_meta(ops::RoiAlign)]
fn roi_align(
    x: &TensorMeta,
    boxes: &TensorMeta,
    pooled_height: i32,
    pooled_width: i32,
) -> Result<TensorMeta> {
    let ([_, channels, _, _], [count, _]) = (
        shape::fixed("x", &x.shape)?,
        shape::fixed("boxes", &boxes.shape)?,
    );
    let (height, width) = (
        shape::positive("pooled_height", pooled_height)?,
        shape::positive("pooled_width", pooled_width)?,
    );
    Ok(sized(
        x.dtype,
        &[count, channels, Some(height), Some(width)],
    ))
}

#[infer_meta(ops::Nms)]
fn nms() -> TensorMeta {
    sized(DataType::I64, &[None])
}

#[infer_meta(ops::MulticlassNms3)]
fn multiclass_nms3(
    bboxes: &TensorMeta,
    scores: &TensorMeta,
    rois_num: Option<&TensorMeta>,
) -> Found {
    let counts = match scores.shape[..] {
        [batch, _, _] => sized(DataType::I32, &[batch]),
        _ => counts(rois_num),
    };
    (rows(bboxes.dtype, 6), rows(DataType::I32, 1), Some(counts))
}

/// It says "nothing" with a single -1, so its width is unknown too.
#[infer_meta(ops::MulticlassNms)]
fn multiclass_nms(bboxes: &TensorMeta) -> TensorMeta {
    meta(bboxes.dtype, unknown(2))
}

#[infer_meta(ops::MatrixNms)]
fn matrix_nms(bboxes: &TensorMeta, scores: &TensorMeta) -> Found {
    multiclass_nms3(bboxes, scores, None)
}
