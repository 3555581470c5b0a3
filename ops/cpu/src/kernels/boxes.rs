//! Making and decoding the boxes of object detectors.

use ops::BoxCode;

use super::{nms::Corners, prelude::*};

/// A box as its centre and its size, each along x and y.
#[derive(Clone, Copy)]
pub(super) struct Centred {
    centre: [f32; 2],
    pub(super) size: [f32; 2],
}

impl Centred {
    /// With `edge` one, coordinates are pixels and both ends are included.
    pub(super) fn new(corners: Corners, edge: f32) -> Self {
        let size = [0, 1].map(|axis| corners[axis + 2] - corners[axis] + edge);
        Self {
            centre: [0, 1].map(|axis| corners[axis] + size[axis] / 2.0),
            size,
        }
    }

    pub(super) fn corners(self, edge: f32) -> Corners {
        let Self {
            centre: [x, y],
            size: [width, height],
        } = self;
        [
            x - width / 2.0,
            y - height / 2.0,
            x + width / 2.0 - edge,
            y + height / 2.0 - edge,
        ]
    }

    /// Moves by a share of the size, and grows by an exponent.
    pub(super) fn shifted(self, delta: [f32; 4]) -> Self {
        Self {
            centre: [0, 1].map(|axis| self.centre[axis] + delta[axis] * self.size[axis]),
            size: [0, 1].map(|axis| self.size[axis] * delta[axis + 2].exp()),
        }
    }
}

pub(super) fn times(a: [f32; 4], b: [f32; 4]) -> [f32; 4] {
    std::array::from_fn(|at| a[at] * b[at])
}

/// The rows of the argument `name`, whose last dimension must be 4.
pub(super) fn rows<'a>(name: &str, boxes: &'a Tensor<f32>) -> Result<&'a [Corners]> {
    ensure!(
        boxes.shape().ends_with(&[4]),
        "the shape of `{name}` must end in 4, but is {:?}",
        boxes.shape()
    );
    Ok(boxes.data().as_chunks().0)
}

/// A tensor of `shape` and then 4, with a row from each call of `row`.
pub(super) fn from_rows(
    shape: &[usize],
    mut row: impl FnMut(usize) -> Corners,
) -> Result<Tensor<f32>> {
    Tensor::build(&[shape, &[4]].concat(), |out| {
        out.as_chunks_mut()
            .0
            .iter_mut()
            .enumerate()
            .for_each(|(nth, out)| *out = row(nth));
        Ok(())
    })
}

#[kernel(ops::YoloBox, backend = Cpu)]
fn yolo_box(
    x: &Tensor<f32>,
    img_size: &DynTensor,
    anchors: &[i32],
    class_num: i32,
    conf_thresh: f32,
    downsample_ratio: i32,
    clip_bbox: bool,
    scale_x_y: f32,
    iou_aware: bool,
    iou_aware_factor: f32,
) -> Result<(Tensor<f32>, Tensor<f32>)> {
    let ([batch, channels, height, width], anchors) =
        (shape::fixed("x", x.shape())?, anchors.as_chunks::<2>().0);
    let (classes, area) = (shape::positive("class_num", class_num)?, height * width);
    // With `iou_aware`, a plane for each anchor comes first.
    let skipped = if iou_aware { anchors.len() } else { 0 };
    shape::expect(
        "x",
        x.shape(),
        &[
            batch,
            skipped + anchors.len() * (5 + classes),
            height,
            width,
        ],
    )?;
    shape::expect("img_size", img_size.shape(), &[batch, 2])?;
    let (image_sizes, count) = (img_size.cast_to::<f32>()?, anchors.len() * area);

    let plane =
        |nth: usize, plane: usize| x.data()[(nth / count * channels + plane) * area + nth % area];
    let entry =
        |nth: usize, entry: usize| plane(nth, skipped + nth % count / area * (5 + classes) + entry);
    let confidence = |nth: usize| {
        let mut confidence = entry(nth, 4).sigmoid();
        if iou_aware {
            let quality = plane(nth, nth % count / area).sigmoid();
            confidence = confidence.powf(1.0 - iou_aware_factor) * quality.powf(iou_aware_factor);
        }
        (confidence >= conf_thresh).then_some(confidence)
    };
    let decode = |nth: usize| {
        let (cell, grid) = (
            [nth % width, nth % area / width],
            [width, height].map(|size| size as f32),
        );
        let image = [1, 0].map(|axis| image_sizes.data()[nth / count * 2 + axis]);
        let within = |axis: usize| entry(nth, axis).sigmoid() * scale_x_y - 0.5 * (scale_x_y - 1.0);
        let size =
            |axis: usize| entry(nth, axis + 2).exp() * anchors[nth % count / area][axis] as f32;
        let [left, top, right, bottom] = Centred {
            centre: [0, 1]
                .map(|axis| (cell[axis] as f32 + within(axis)) * image[axis] / grid[axis]),
            size: [0, 1]
                .map(|axis| size(axis) * image[axis] / (grid[axis] * downsample_ratio as f32)),
        }
        .corners(0.0);
        match clip_bbox {
            true => [
                left.max(0.0),
                top.max(0.0),
                right.min(image[0] - 1.0),
                bottom.min(image[1] - 1.0),
            ],
            false => [left, top, right, bottom],
        }
    };
    let boxes = from_rows(&[batch, count], |nth| {
        confidence(nth).map_or([0.0; 4], |_| decode(nth))
    })?;
    let scores = Tensor::build(&[batch, count, classes], |out| {
        for (nth, scores) in out.chunks_exact_mut(classes).enumerate() {
            match confidence(nth) {
                Some(confidence) => scores
                    .iter_mut()
                    .zip(5..)
                    .for_each(|(score, at)| *score = confidence * entry(nth, at).sigmoid()),
                None => scores.fill(0.0),
            }
        }
        Ok(())
    })?;
    Ok((boxes, scores))
}

#[kernel(ops::PriorBox, backend = Cpu, dtypes(f32))]
fn prior_box(
    input: &DynTensor,
    image: &DynTensor,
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
) -> Result<(Tensor<f32>, Tensor<f32>)> {
    let ([_, _, height, width], [_, _, image_height, image_width]) = (
        shape::fixed("input", input.shape())?,
        shape::fixed("image", image.shape())?,
    );
    let variances: [f32; 4] = variances
        .try_into()
        .map_err(|_| error!("`variances` must have 4 values, but is {variances:?}"))?;
    let sizes = shape::prior_sizes(
        min_sizes,
        max_sizes,
        aspect_ratios,
        flip,
        min_max_aspect_ratios_order,
    )?;
    let image = [image_width as f32, image_height as f32];
    let steps = if step_w == 0.0 || step_h == 0.0 {
        [image[0] / width as f32, image[1] / height as f32]
    } else {
        [step_w, step_h]
    };
    let shape = [height, width, sizes.len()];
    let boxes = from_rows(&shape, |nth| {
        let cell = [nth / sizes.len() % width, nth / sizes.len() / width];
        let centre = [0, 1].map(|axis| (cell[axis] as f32 + offset) * steps[axis]);
        let corners = Centred {
            centre,
            size: sizes[nth % sizes.len()],
        }
        .corners(0.0);
        std::array::from_fn(|at| corners[at] / image[at % 2])
            .map(|at| if clip { at.clamp(0.0, 1.0) } else { at })
    })?;
    Ok((boxes, from_rows(&shape, |_| variances)?))
}

#[kernel(ops::BoxCoder, backend = Cpu)]
fn box_coder(
    prior_box: &Tensor<f32>,
    prior_box_var: Option<&Tensor<f32>>,
    target_box: &Tensor<f32>,
    code_type: BoxCode,
    box_normalized: bool,
    axis: i32,
    variance: &[f32],
) -> Result<Tensor<f32>> {
    let (priors, targets, edge) = (
        rows("prior_box", prior_box)?,
        rows("target_box", target_box)?,
        f32::from(!box_normalized),
    );
    if let Some(variances) = prior_box_var {
        shape::expect("prior_box_var", variances.shape(), prior_box.shape())?;
    }
    ensure!(
        matches!(variance.len(), 0 | 4),
        "`variance` must have 4 values or none, but is {variance:?}"
    );
    let variance = |nth: usize| {
        prior_box_var.map_or(variance.try_into().unwrap_or([1.0; 4]), |all| {
            all.data().as_chunks().0[nth]
        })
    };
    if code_type == BoxCode::EncodeCenterSize {
        return from_rows(&[targets.len(), priors.len()], |nth| {
            let (prior, target) = (
                Centred::new(priors[nth % priors.len()], edge),
                Centred::new(targets[nth / priors.len()], edge),
            );
            // Paddle leaves the edge out of the target's centre, but not out of the prior's.
            let [x, y] = [0, 1].map(|axis| {
                (target.centre[axis] - edge / 2.0 - prior.centre[axis]) / prior.size[axis]
            });
            let [width, height] =
                [0, 1].map(|axis| (target.size[axis] / prior.size[axis]).abs().ln());
            times(
                [x, y, width, height],
                variance(nth % priors.len()).map(f32::recip),
            )
        });
    }
    let [height, width, _] = shape::fixed("target_box", target_box.shape())?;
    shape::expect(
        "prior_box",
        prior_box.shape(),
        &[if axis == 0 { width } else { height }, 4],
    )?;
    from_rows(&[height, width], |nth| {
        let prior = if axis == 0 { nth % width } else { nth / width };
        Centred::new(priors[prior], edge)
            .shifted(times(targets[nth], variance(prior)))
            .corners(edge)
    })
}
