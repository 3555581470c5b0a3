//! Choosing among boxes that overlap.

use super::{gather::gather_nd, prelude::*};

/// The score of a box that is out.
const NEVER: f32 = f32::NEG_INFINITY;

/// The scores as `float32`, with those of the background class out.
fn foreground(bboxes: &Val, scores: &Val, background_label: i32) -> Result<Val> {
    if scores.rank() != 3 || bboxes.dim(2).is_some_and(|size| size != 4) {
        refuse!("only boxes [N, M, 4] with scores [N, classes, M] can be converted");
    }
    let scores = scores.cast(DataType::F32);
    if background_label < 0 {
        return Ok(scores);
    }
    let background = scores
        .size_of(1)
        .iota()
        .equal(background_label)
        .unsqueeze(&[1]);
    Ok(background.select(&scores.like(NEVER), &scores))
}

/// The `count` largest scores along the last axis, or all if it is negative, and where they are.
fn leading(scores: &Val, count: i32) -> (Val, Val) {
    let all = scores.size_of(-1);
    scores.top_k(&if count < 0 { all } else { all.minimum(count) }, -1, true)
}

/// Paddle's outputs for rows of an image, a class and a box: the detections, the index of each
/// box among those of all images, and the count for each image.
fn detections(bboxes: &Val, rows: &Val, scores: &Val) -> (Val, Val, Option<Val>) {
    let (g, dtype) = (&mut rows.context(), bboxes.dtype());
    let [image, class, place] = [0, 1, 2].map(|column| rows.slice(1, column, column + 1));
    let corners = gather_nd(g, bboxes, &rows.gather(1, &g.ints(&[0, 2])));
    let found = g.concat(
        &[
            class.cast(dtype),
            scores.cast(dtype).unsqueeze(&[1]),
            corners,
        ],
        1,
    );
    let index = (&image * bboxes.size_of(1) + place).cast(DataType::I32);
    let counts = image.equal(bboxes.size_of(0).iota()).cast(DataType::I32);
    (found, index, Some(counts.reduce_sum(&[0], false)))
}

/// Leaves the `count` largest scores along the last axis, and makes the others minus infinity.
fn best(scores: &Val, count: i32) -> Val {
    let (largest, places) = leading(scores, count);
    let nothing = scores.like(NEVER).expand(&scores.shape());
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
    if nms_eta < 1.0 {
        refuse!("`nms_eta` is {nms_eta}, and ONNX's threshold cannot adapt");
    }
    let (sorted, places) = leading(&foreground(bboxes, scores, background_label)?, nms_top_k);
    let (is_candidate, boxes) = (sorted.greater(score_threshold), bboxes.cast(DataType::F32));
    let edge = f32::from(!normalized);
    let by_one_node = || {
        let g = &mut boxes.context();
        let nothing = sorted.like(NEVER).expand(&scores.shape());
        let candidates = nothing.scatter_elements(-1, &places, &sorted);
        let boxes = &boxes + g.vector(DataType::F32, &[0.0, 0.0, edge, edge]);
        let [overlap, least] =
            [nms_threshold, score_threshold].map(|x| g.vector(DataType::F32, &[x]));
        let call =
            build::non_max_suppression(&boxes, &candidates).limit(&scores.size_of(2).as_list());
        call.iou_threshold(&overlap)
            .score_threshold(&least)
            .build(g)
    };
    let one_by_one = || {
        // A row for each candidate, by image, then class, then falling score.
        let (g, ranked) = (
            &mut boxes.context(),
            is_candidate.non_zero().transpose(&[1, 0]),
        );
        let place = gather_nd(g, &places, &ranked).unsqueeze(&[1]);
        let rows = g.concat(&[ranked.slice(1, 0, 2), place], 1);
        let corners = gather_nd(g, &boxes, &rows.gather(1, &g.ints(&[0, 2])));
        let group = rows.at(1, 0) * scores.size_of(1) + rows.at(1, 1);
        rows.gather(0, &survivors(&corners, &group, edge, nms_threshold))
    };
    let is_odd = is_odd(&boxes, edge, nms_threshold)
        .unsqueeze(&[1])
        .expand(&scores.shape());
    let odd_candidates = is_odd.gather_elements(2, &places) * is_candidate.cast(DataType::F32);
    let mut rows = g.branch(
        &odd_candidates.reduce_sum(&[0, 1, 2], false).equal(0),
        by_one_node,
        one_by_one,
    );
    if keep_top_k >= 0 {
        let nothing = sorted.like(NEVER).expand(&scores.shape());
        let found = gather_nd(g, scores, &rows).cast(DataType::F32);
        let chosen = build::scatter_nd(&nothing, &rows, &found).build(g);
        let kept = best(&build::flatten(&chosen).build(g), keep_top_k).with_sizes(&scores.shape());
        rows = rows.gather(
            0,
            &gather_nd(g, &kept, &rows)
                .greater(NEVER)
                .non_zero()
                .at(0, 0),
        );
    }
    Ok(detections(bboxes, &rows, &gather_nd(g, scores, &rows)))
}

/// Above zero for each box with which `NonMaxSuppression` may differ from Paddle.
///
/// Those are the ones that are inverted or have no area. In pixels, it also sees an overlap between
/// boxes that are less than one apart, which is below `1 / (2 * side + 1)`.
fn is_odd(boxes: &Val, edge: f32, threshold: f32) -> Val {
    let least = if edge > 0.0 {
        (threshold.recip() - 1.0) / 2.0
    } else {
        0.0
    };
    let sides = boxes.slice(2, 2, 4) - boxes.slice(2, 0, 2);
    sides
        .greater(least.max(0.0))
        .not()
        .cast(DataType::F32)
        .reduce_sum(&[2], false)
}

/// The positions of the boxes that no earlier survivor of their group overlaps too much.
fn survivors(corners: &Val, group: &Val, edge: f32, threshold: f32) -> Val {
    let g = &corners.context();
    let count = corners.size_of(0);
    let (numbers, all) = (
        count.iota(),
        g.scalar(DataType::Bool, true).expand(&count.as_list()),
    );
    // The first that is left after `at`, or else their count.
    let next = |left: &Val, at: &Val| {
        let later = left.and(numbers.greater(at)).select(&numbers, &count);
        g.join(&[&later, &count]).reduce_min(&[0], false)
    };
    let initial = [all, g.int(0)];
    let types = initial.each_ref().map(Val::type_of);
    let (body, _) = g.loop_body(&types, |_, carried| {
        let (left, at) = (&carried[0], &carried[1]);
        let is_clear = overlaps(corners, &corners.gather(0, at), edge).less_or_equal(threshold);
        let is_spared = numbers
            .less_or_equal(at)
            .or(group.equal(group.gather(0, at)).not());
        let left = left.and(is_clear.or(is_spared));
        let at = next(&left, at);
        vec![at.less(&count), left, at]
    });
    g.run_loop(None, &count.greater(0), &initial, body, &types)[0]
        .non_zero()
        .at(0, 0)
}

#[lowering(ops::MulticlassNms, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn multiclass_nms(
    g: &mut Context,
    bboxes: &Val,
    scores: &Val,
    score_threshold: f32,
    nms_top_k: i32,
    keep_top_k: i32,
    nms_threshold: f32,
    normalized: bool,
    nms_eta: f32,
    background_label: i32,
) -> Result<Val> {
    let (found, ..) = multiclass_nms3(
        g,
        bboxes,
        scores,
        None,
        score_threshold,
        nms_top_k,
        keep_top_k,
        nms_threshold,
        normalized,
        nms_eta,
        background_label,
    )?;
    // This version of the op says "nothing" with a single -1.
    let elements = g.concat(&[found.reshape(&[-1]), g.vector(found.dtype(), &[-1])], 0);
    let is_nothing = found.size().equal(0);
    let shape = is_nothing.select(&g.ints(&[1, 1]), found.shape());
    Ok(elements
        .slice_by(
            &[0],
            &g.ints(&[0]),
            &found.size().maximum(1).as_list(),
            None,
        )
        .reshape_to(&shape))
}

/// The overlap of each pair of boxes, whose corners are the last axis.
fn overlaps(a: &Val, b: &Val, edge: f32) -> Val {
    let g = a.context();
    let [a, b] = [a, b].map(|boxes| [0, 1, 2, 3].map(|corner| g.term(&boxes.at(-1, corner))));
    shape::overlap(a, b, a[0].constant(edge)).val()
}

#[lowering(ops::MatrixNms, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn matrix_nms(
    g: &mut Context,
    bboxes: &Val,
    scores: &Val,
    score_threshold: f32,
    nms_top_k: i32,
    keep_top_k: i32,
    post_threshold: f32,
    use_gaussian: bool,
    gaussian_sigma: f32,
    background_label: i32,
    normalized: bool,
) -> Result<(Val, Val, Option<Val>)> {
    let (sorted, places) = leading(&foreground(bboxes, scores, background_label)?, nms_top_k);
    let first_places = (scores.size_of(0).iota() * scores.size_of(2)).unsqueeze(&[1, 2]);
    let boxes = bboxes
        .cast(DataType::F32)
        .reshape(&[-1, 4])
        .gather(0, &(&places + first_places));

    // A box loses by its overlap with each better one, the less so the more that one has lost.
    let ranks = sorted.size_of(2).iota();
    let better = ranks.less(ranks.unsqueeze(&[1]));
    let overlap = overlaps(
        &boxes.unsqueeze(&[-2]),
        &boxes.unsqueeze(&[-3]),
        f32::from(!normalized),
    );
    let worst = better
        .and(overlap.greater(0))
        .select(&overlap, 0)
        .reduce_max(&[-1], false)
        .unsqueeze(&[-2]);
    let decay = match use_gaussian {
        true => ((&worst * &worst - &overlap * &overlap) * gaussian_sigma).exp(),
        false => (overlap.like(1) - &overlap) / (worst.like(1) - worst),
    };
    let decayed = better
        .and(decay.less(1))
        .select(&decay, 1)
        .reduce_min(&[-1], false)
        * &sorted;
    let passed = sorted
        .greater(score_threshold)
        .and(decayed.greater(post_threshold));
    let (kept, chosen) = leading(
        &passed.select(&decayed, NEVER).reshape(&[0, -1]),
        keep_top_k,
    );

    let found = kept.greater(NEVER).non_zero().transpose(&[1, 0]);
    let (image, chosen) = (found.at(1, 0), gather_nd(g, &chosen, &found));
    let place = gather_nd(
        g,
        &places.reshape(&[0, -1]),
        &g.stack(&[&image, &chosen], 1),
    );
    let rows = g.stack(&[image, chosen / sorted.size_of(2), place], 1);
    Ok(detections(bboxes, &rows, &gather_nd(g, &kept, &found)))
}

#[lowering(ops::Nms, target = Onnx)]
fn nms(g: &mut Context, x: &Val, threshold: f32) -> Val {
    // The boxes come best first.
    let (count, x) = (x.size_of(0), x.cast(DataType::F32));
    // An inverted one overlaps nothing, where ONNX would turn it round.
    let low = x.slice(1, 0, 2);
    let boxes = g
        .concat(&[&low, &x.slice(1, 2, 4).maximum(&low)], 1)
        .unsqueeze(&[0]);
    let scores = (&count - count.iota())
        .cast(DataType::F32)
        .unsqueeze(&[0, 1]);
    let call = build::non_max_suppression(&boxes, &scores).limit(&count.as_list());
    call.iou_threshold(&g.vector(DataType::F32, &[threshold]))
        .build(g)
        .at(1, 2)
}
