//! The region proposals of two-stage detectors.

use super::{
    boxes::{Centred, from_rows, rows, times},
    nms::{Corners, Detection, Suppression, keep_best, per_image},
    prelude::*,
};

/// Boxes, their scores, and how many each image has.
type Proposals = (Tensor<f32>, Tensor<f32>, Option<Tensor<i32>>);

#[kernel(ops::GenerateProposals, backend = Cpu)]
fn generate_proposals(
    scores: &Tensor<f32>,
    bbox_deltas: &Tensor<f32>,
    im_shape: &Tensor<f32>,
    anchors: &Tensor<f32>,
    variances: &Tensor<f32>,
    pre_nms_top_n: i32,
    post_nms_top_n: i32,
    nms_thresh: f32,
    min_size: f32,
    eta: f32,
    pixel_offset: bool,
) -> Result<Proposals> {
    let [batch, kinds, height, width] = shape::fixed("scores", scores.shape())?;
    shape::expect(
        "bbox_deltas",
        bbox_deltas.shape(),
        &[batch, 4 * kinds, height, width],
    )?;
    shape::expect("im_shape", im_shape.shape(), &[batch, 2])?;
    let (anchors, variances, count) = (
        rows("anchors", anchors)?,
        rows("variances", variances)?,
        kinds * height * width,
    );
    ensure!(
        anchors.len() == count && variances.len() == count,
        "there must be an anchor and a variance for each of {count} scores"
    );
    let (scores, deltas, edge) = (
        scores.moved(1, 3)?,
        bbox_deltas.moved(1, 3)?,
        f32::from(pixel_offset),
    );
    let limit = |count: i32| if count > 0 { count } else { -1 };

    let propose = |(nth, &[height, width]): (usize, &[f32; 2])| {
        let candidate = |index| Detection {
            class: 0,
            score: scores.data()[nth * count + index],
            corners: anchors[index],
            index,
        };
        let mut found: Vec<_> = (0..count).map(candidate).collect();
        keep_best(&mut found, limit(pre_nms_top_n));
        found.retain_mut(|found| {
            let mut delta = times(
                deltas.data().as_chunks().0[nth * count + found.index],
                variances[found.index],
            );
            delta[2..]
                .iter_mut()
                .for_each(|growth| *growth = growth.min((1000f32 / 16.0).ln()));
            let corners = Centred::new(found.corners, edge)
                .shifted(delta)
                .corners(edge);
            found.corners =
                std::array::from_fn(|at| corners[at].min([width, height][at % 2] - edge).max(0.0));
            Centred::new(found.corners, edge)
                .size
                .iter()
                .all(|&size| size >= min_size.max(1.0))
        });
        if found.is_empty() {
            // Paddle gives each image at least one box.
            found.push(Detection {
                class: 0,
                score: 0.0,
                corners: [0.0; 4],
                index: 0,
            });
        } else if nms_thresh > 0.0 {
            Suppression {
                threshold: nms_thresh,
                eta,
                edge,
            }
            .retain(&mut found, |found| found.corners);
            keep_best(&mut found, limit(post_nms_top_n));
        }
        found
    };
    let images: Vec<_> = im_shape
        .data()
        .as_chunks()
        .0
        .iter()
        .enumerate()
        .map(propose)
        .collect();
    let all = images.concat();
    Ok((
        from_rows(&[all.len()], |nth| all[nth].corners)?,
        Tensor::from_fn(&[all.len(), 1], |nth| all[nth].score)?,
        Some(Tensor::from_fn(&[batch], |nth| images[nth].len() as i32)?),
    ))
}

/// The boxes of each level, how many of them each image has, and where each box went.
type Levels = (Vec<Tensor<f32>>, Vec<Tensor<i32>>, Tensor<i32>);

#[kernel(ops::DistributeFpnProposals, backend = Cpu)]
fn distribute_fpn_proposals(
    fpn_rois: &Tensor<f32>,
    rois_num: Option<&DynTensor>,
    min_level: i32,
    max_level: i32,
    refer_level: i32,
    refer_scale: i32,
    pixel_offset: bool,
) -> Result<Levels> {
    let pyramid = shape::pyramid_levels(min_level, max_level)?;
    let boxes = rows("fpn_rois", fpn_rois)?;
    let images = per_image(rois_num, boxes.len())?;
    let level = |&corners: &Corners| {
        let octaves = (shape::area(corners, f32::from(pixel_offset)).sqrt() / refer_scale as f32
            + 1e-6)
            .log2();
        ((octaves + refer_level as f32).floor() as i32).clamp(min_level, max_level)
    };
    let levels: Vec<_> = boxes.iter().map(level).collect();
    let (mut by_level, mut counts, mut places, mut placed) =
        (Vec::new(), Vec::new(), vec![0; boxes.len()], 0..);
    for level in pyramid {
        let chosen: Vec<_> = (0..boxes.len())
            .filter(|&nth| levels[nth] == level)
            .collect();
        chosen
            .iter()
            .zip(&mut placed)
            .for_each(|(&nth, place)| places[nth] = place);
        by_level.push(from_rows(&[chosen.len()], |nth| boxes[chosen[nth]])?);
        let count = |nth: usize| {
            levels[images[nth].clone()]
                .iter()
                .filter(|&&own| own == level)
                .count() as i32
        };
        counts.push(Tensor::from_fn(&[images.len()], count)?);
    }
    Ok((by_level, counts, Tensor::new(&[boxes.len(), 1], places)?))
}
