//! Choosing among overlapping boxes.

use std::ops::Range;

use super::{prelude::*, search::ascending};
use crate::shape::overlap;

/// Left, top, right and bottom.
pub(super) type Corners = [f32; 4];

/// The rows of each image, from how many each has. Without the counts there is one image.
pub(super) fn per_image(counts: Option<&DynTensor>, rows: usize) -> Result<Vec<Range<usize>>> {
    let counts = match counts {
        Some(counts) => shape::sizes("rois_num", counts.integers("rois_num")?.data())?,
        None => Shape::from_elem(rows, 1),
    };
    let mut end = 0usize;
    let range = |&count: &usize| {
        let start = end;
        end = end.saturating_add(count);
        start..end
    };
    let ranges = counts.iter().map(range).collect();
    ensure!(
        end == rows,
        "the images have {counts:?} boxes, but there are {rows}"
    );
    Ok(ranges)
}

/// Greedy suppression.
pub(super) struct Suppression {
    pub(super) threshold: f32,
    /// Below one, it lowers the threshold at each box that is kept, down to a half.
    pub(super) eta: f32,
    pub(super) edge: f32,
}

impl Suppression {
    /// Keeps each item whose box overlaps none that was kept before it.
    pub(super) fn retain<T>(&self, items: &mut Vec<T>, corners: impl Fn(&T) -> Corners) {
        let (mut kept, mut threshold) = (Vec::new(), self.threshold);
        items.retain(|item| {
            let corners = corners(item);
            let is_clear = kept
                .iter()
                .all(|&other| overlap(corners, other, self.edge) <= threshold);
            if is_clear {
                kept.push(corners);
                threshold *= if self.eta < 1.0 && threshold > 0.5 {
                    self.eta
                } else {
                    1.0
                };
            }
            is_clear
        });
    }
}

#[derive(Clone, Copy)]
pub(super) struct Detection {
    pub(super) class: usize,
    pub(super) score: f32,
    pub(super) corners: Corners,
    /// The number of the box among all of the batch.
    pub(super) index: usize,
}

/// Sorts by falling score, and keeps the first `limit` unless it is negative.
pub(super) fn keep_best(found: &mut Vec<Detection>, limit: i32) {
    found.sort_by(|a, b| ascending(&b.score, &a.score));
    found.truncate(usize::try_from(limit).unwrap_or(usize::MAX));
}

/// Scored boxes: one set for all classes of an image, or a box for each row and class.
struct Candidates<'a> {
    boxes: &'a [Corners],
    scores: &'a [f32],
    classes: usize,
    images: Vec<Range<usize>>,
    share_boxes: bool,
}

impl<'a> Candidates<'a> {
    fn new(
        boxes: &'a Tensor<f32>,
        scores: &'a Tensor<f32>,
        counts: Option<&DynTensor>,
    ) -> Result<Self> {
        let (classes, images) = match *scores.shape() {
            [batch, classes, count] => {
                shape::expect("bboxes", boxes.shape(), &[batch, count, 4])?;
                (
                    classes,
                    crate::buffer::collect((0..batch).map(|nth| nth * count..(nth + 1) * count))?,
                )
            }
            [rows, classes] => {
                shape::expect("bboxes", boxes.shape(), &[rows, classes, 4])?;
                (classes, per_image(counts, rows)?)
            }
            ref other => {
                return Err(error!(
                    "`scores` must have 2 or 3 dimensions, but has the shape {other:?}"
                ));
            }
        };
        // With no boxes the tensors are empty, whatever these two sizes are.
        shape::count(&[images.len(), classes, size_of::<Detection>()])?;
        let share_boxes = scores.rank() == 3;
        Ok(Self {
            boxes: boxes.data().as_chunks().0,
            scores: scores.data(),
            classes,
            images,
            share_boxes,
        })
    }

    /// For each image, what `thin` leaves of the best `top` boxes above `least` of each class.
    fn select(
        &self,
        least: f32,
        top: i32,
        background: i32,
        thin: impl Fn(&mut Vec<Detection>),
    ) -> Vec<Vec<Detection>> {
        let of_class = |rows: &Range<usize>, class: usize| {
            let detection = |row: usize| {
                let index = if self.share_boxes {
                    row
                } else {
                    row * self.classes + class
                };
                let at = if self.share_boxes {
                    rows.start * (self.classes - 1) + class * rows.len() + row
                } else {
                    index
                };
                let score = self.scores[at];
                (score > least).then(|| Detection {
                    class,
                    score,
                    corners: self.boxes[index],
                    index,
                })
            };
            let mut found: Vec<_> = rows.clone().filter_map(detection).collect();
            keep_best(&mut found, top);
            thin(&mut found);
            found
        };
        let classes = (0..self.classes).filter(|&class| class as i64 != i64::from(background));
        self.images
            .iter()
            .map(|rows| {
                classes
                    .clone()
                    .flat_map(|class| of_class(rows, class))
                    .collect()
            })
            .collect()
    }
}

/// Rows of class, score and corners; each box's index; and how many each image has.
type Detections = (Tensor<f32>, Tensor<i32>, Option<Tensor<i32>>);

fn tabulate(images: &[Vec<Detection>]) -> Result<Detections> {
    let all = images.concat();
    let rows = all.iter().flat_map(|found| {
        [found.class as f32, found.score]
            .into_iter()
            .chain(found.corners)
    });
    Ok((
        Tensor::new(&[all.len(), 6], rows.collect())?,
        Tensor::from_fn(&[all.len(), 1], |at| all[at].index as i32)?,
        Some(Tensor::from_fn(&[images.len()], |at| {
            images[at].len() as i32
        })?),
    ))
}

#[kernel(ops::MulticlassNms3, backend = Cpu)]
fn multiclass_nms3(
    bboxes: &Tensor<f32>,
    scores: &Tensor<f32>,
    rois_num: Option<&DynTensor>,
    score_threshold: f32,
    nms_top_k: i32,
    keep_top_k: i32,
    nms_threshold: f32,
    normalized: bool,
    nms_eta: f32,
    background_label: i32,
) -> Result<Detections> {
    let candidates = Candidates::new(bboxes, scores, rois_num)?;
    let suppression = Suppression {
        threshold: nms_threshold,
        eta: nms_eta,
        edge: f32::from(!normalized),
    };
    let mut images = candidates.select(score_threshold, nms_top_k, background_label, |found| {
        suppression.retain(found, |found| found.corners)
    });
    for found in &mut images {
        keep_best(found, keep_top_k);
        found.sort_by_key(|found| {
            (
                found.class,
                if candidates.share_boxes {
                    0
                } else {
                    found.index
                },
            )
        });
    }
    tabulate(&images)
}

#[kernel(ops::MulticlassNms, backend = Cpu)]
fn multiclass_nms(
    bboxes: &Tensor<f32>,
    scores: &Tensor<f32>,
    score_threshold: f32,
    nms_top_k: i32,
    keep_top_k: i32,
    nms_threshold: f32,
    normalized: bool,
    nms_eta: f32,
    background_label: i32,
) -> Result<Tensor<f32>> {
    let (out, ..) = multiclass_nms3(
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
    if out.data().is_empty() {
        Tensor::full(&[1, 1], -1.0)
    } else {
        Ok(out)
    }
}

/// Lowers each score by how much better boxes overlap its box, in place of dropping the box.
#[kernel(ops::MatrixNms, backend = Cpu)]
fn matrix_nms(
    bboxes: &Tensor<f32>,
    scores: &Tensor<f32>,
    score_threshold: f32,
    nms_top_k: i32,
    keep_top_k: i32,
    post_threshold: f32,
    use_gaussian: bool,
    gaussian_sigma: f32,
    background_label: i32,
    normalized: bool,
) -> Result<Detections> {
    shape::fixed::<3, _>("scores", scores.shape())?;
    let decay = |overlap: f32, excuse: f32| match use_gaussian {
        true => ((excuse * excuse - overlap * overlap) * gaussian_sigma).exp(),
        false => (1.0 - overlap) / (1.0 - excuse),
    };
    let thin = |found: &mut Vec<Detection>| {
        // Each better box, with its own greatest overlap with a box better still.
        let mut better: Vec<(Corners, f32)> = Vec::new();
        found.retain_mut(|found| {
            let (mut factor, mut greatest) = (1f32, 0f32);
            for &(corners, excuse) in &better {
                let overlap = overlap(found.corners, corners, f32::from(!normalized));
                (factor, greatest) = (factor.min(decay(overlap, excuse)), greatest.max(overlap));
            }
            better.push((found.corners, greatest));
            found.score *= factor;
            found.score > post_threshold
        });
    };
    let mut images = Candidates::new(bboxes, scores, None)?.select(
        score_threshold,
        nms_top_k,
        background_label,
        thin,
    );
    images
        .iter_mut()
        .for_each(|found| keep_best(found, keep_top_k));
    tabulate(&images)
}

/// The boxes come sorted, the best first.
#[kernel(ops::Nms, backend = Cpu)]
fn nms(x: &Tensor<f32>, threshold: f32) -> Result<Tensor<i64>> {
    let [count, _] = shape::fixed("x", x.shape())?;
    shape::expect("x", x.shape(), &[count, 4])?;
    let (boxes, mut kept) = (x.data().as_chunks::<4>().0, crate::buffer::reserve(count)?);
    // Here a box with no area overlaps nothing.
    let is_solid = |corners: Corners| shape::area(corners, 0.0) > 0.0;
    for (at, &corners) in (0..).zip(boxes) {
        let hides = |&other: &i64| {
            is_solid(boxes[other as usize])
                && overlap(boxes[other as usize], corners, 0.0) > threshold
        };
        if !(is_solid(corners) && kept.iter().any(hides)) {
            kept.push(at);
        }
    }
    Tensor::list(kept)
}
