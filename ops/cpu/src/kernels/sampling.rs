//! Reading an image between its pixels.

use ops::{SampleMode, SamplePadding};

use super::{nms::per_image, prelude::*};
use crate::{
    buffer::{self, Buffer},
    math::{
        matmul::{gemm, matmul, matrix, matrix_mut},
        window::slides,
    },
    shape::{Convolution, Window},
};

/// The pixels around a point in `N` dimensions, with their weights. Outside the image is zero.
fn corners<T: Float>(point: &[T], image: &[usize]) -> impl Iterator<Item = (usize, T)> {
    (0..1usize << image.len()).filter_map(move |corner| {
        let (mut position, mut weight) = (0, T::one());
        for (axis, (&at, &size)) in point.iter().zip(image).enumerate() {
            let pixel = at.floor() + T::of_count(corner >> axis & 1);
            position = position * size + pixel.to_usize().filter(|&pixel| pixel < size)?;
            weight *= T::one() - (at - pixel).abs();
        }
        Some((position, weight))
    })
}

/// Weighted sums of pixels, worked out once and then taken of every channel.
struct Samples<T> {
    terms: Vec<(usize, T)>,
    /// Where the terms of each sum end.
    ends: Vec<usize>,
}

impl<T: Float> Samples<T> {
    fn new() -> Self {
        Self {
            terms: Vec::new(),
            ends: Vec::new(),
        }
    }

    fn add(&mut self, point: &[T], image: &[usize], weight: T) {
        self.terms
            .extend(corners(point, image).map(|(position, share)| (position, share * weight)));
    }

    fn end_sum(&mut self) {
        self.ends.push(self.terms.len());
    }

    /// Writes the sums of each channel of `area` pixels, one channel after the other.
    fn take(&self, channels: &[T], area: usize, out: &mut [T]) {
        for (nth, out) in out.chunks_exact_mut(self.ends.len()).enumerate() {
            let (channel, mut start) = (&channels[nth * area..], 0);
            for (out, &end) in out.iter_mut().zip(&self.ends) {
                *out = self.terms[start..end]
                    .iter()
                    .fold(T::zero(), |sum, &(at, weight)| sum + channel[at] * weight);
                start = end;
            }
        }
    }
}

#[kernel(ops::GridSample, backend = Cpu, dtypes(f32, f64))]
fn grid_sample<T: Float>(
    x: &Tensor<T>,
    grid: &Tensor<T>,
    mode: SampleMode,
    padding_mode: SamplePadding,
    align_corners: bool,
) -> Result<Tensor<T>> {
    grid_sample_raw(x, grid, mode, padding_mode, align_corners, false)
}

#[kernel(ops::GridSample, backend = Cpu, dtypes(f32, f64))]
fn grid_sample_raw<T: Float>(
    x: &Tensor<T>,
    grid: &Tensor<T>,
    mode: SampleMode,
    padding_mode: SamplePadding,
    align_corners: bool,
    to_even: bool,
) -> Result<Tensor<T>> {
    let (rank, shape) = (x.rank(), shape::grid_sample(x.shape(), grid.shape())?);
    let (image, points) = (&x.shape()[2..], &grid.shape()[1..rank - 1]);
    let (channels, area, count) = (x.shape()[1], shape::product(image), shape::product(points));
    Tensor::build(&shape, |out| {
        let grids = grid.data().chunks_exact(count * image.len());
        for (nth, (out, grid)) in out
            .chunks_exact_mut(channels * count)
            .zip(grids)
            .enumerate()
        {
            let mut samples = Samples::new();
            for values in grid.chunks_exact(image.len()) {
                // A grid gives the last dimension first.
                let mut point = [T::zero(); 3];
                for ((at, &value), &size) in point.iter_mut().zip(values.iter().rev()).zip(image) {
                    *at = shape::grid_coordinate(
                        value,
                        T::of_count(size),
                        padding_mode,
                        align_corners,
                    );
                    *at = if mode == SampleMode::Nearest {
                        shape::nearest_pixel(*at, T::of_count(size), image.len(), to_even)
                    } else {
                        *at
                    };
                }
                samples.add(&point, image, T::one());
                samples.end_sum();
            }
            samples.take(&x.data()[nth * channels * area..], area, out);
        }
        Ok(())
    })
}

#[kernel(ops::AffineGrid, backend = Cpu, dtypes(f32, f64))]
fn affine_grid<T: Float>(
    input: &Tensor<T>,
    output_shape: &IntArray,
    align_corners: bool,
) -> Result<Tensor<T>> {
    let sizes = shape::sizes("output_shape", output_shape)?;
    let shape = shape::affine_grid(input.shape(), &sizes)?;
    let (image, width) = (&sizes[2..], sizes.len() - 1);
    // Each pixel's centre from -1 to 1, the last dimension first, and then a one.
    let centres = Tensor::from_fn(&[shape::count(image)?, width], |at| {
        let Some(axis) = image.len().checked_sub(at % width + 1) else {
            return T::one();
        };
        let (size, pixel) = (
            image[axis],
            at / width / shape::product(&image[axis + 1..]) % image[axis],
        );
        shape::grid_value(T::of_count(pixel), T::of_count(size), align_corners)
    })?;
    matmul(&centres, input, [false, true])?.reshaped(&shape)
}

/// The most points at which one box is sampled.
const MOST_POINTS: usize = 1 << 22;

#[kernel(ops::RoiAlign, backend = Cpu, dtypes(f32, f64))]
fn roi_align<T: Float>(
    x: &Tensor<T>,
    boxes: &Tensor<T>,
    boxes_num: Option<&DynTensor>,
    pooled_height: i32,
    pooled_width: i32,
    spatial_scale: f32,
    sampling_ratio: i32,
    aligned: bool,
) -> Result<Tensor<T>> {
    let ([batch, channels, height, width], [count, _]) = (
        shape::fixed("x", x.shape())?,
        shape::fixed("boxes", boxes.shape())?,
    );
    shape::expect("boxes", boxes.shape(), &[count, 4])?;
    let owners = per_image(boxes_num, count)?;
    ensure!(
        owners.len() == batch,
        "`boxes_num` must have a number for each of {batch} images"
    );
    let bins = [
        shape::positive("pooled_height", pooled_height)?,
        shape::positive("pooled_width", pooled_width)?,
    ];
    let (image, area) = ([height, width], height * width);
    Tensor::build(&[count, channels, bins[0], bins[1]], |out| {
        let images = owners
            .iter()
            .enumerate()
            .flat_map(|(nth, range)| std::iter::repeat_n(nth, range.len()));
        let results = out.chunks_exact_mut(channels * bins[0] * bins[1]);
        for ((out, corners), nth) in results.zip(boxes.data().as_chunks::<4>().0).zip(images) {
            let [left, top, right, bottom] = corners
                .map(|at| at * T::of(spatial_scale) - T::of(if aligned { 0.5 } else { 0.0 }));
            let lens = [bottom - top, right - left]
                .map(|len| if aligned { len } else { len.at_least(T::one()) });
            let steps = [0, 1].map(|axis| lens[axis] / T::of_count(bins[axis]));
            let points = steps.map(|step| {
                if sampling_ratio > 0 {
                    sampling_ratio as usize
                } else {
                    step.to_double().ceil() as usize
                }
            });
            let total = shape::count([bins, points].as_flattened())
                .ok()
                .filter(|&total| total <= MOST_POINTS);
            total.ok_or_else(|| {
                error!("the box {corners:?} would be sampled at more than {MOST_POINTS} points")
            })?;
            // The coordinates along one axis, of which those well outside the image are skipped.
            let along = |axis: usize, bin: usize| {
                let (start, size) = ([top, left][axis], T::of_count(image[axis]));
                let at = move |point| {
                    start
                        + steps[axis]
                            * (T::of_count(bin)
                                + (T::of_count(point) + T::of(0.5)) / T::of_count(points[axis]))
                };
                let near = (0..points[axis])
                    .map(at)
                    .filter(move |&at| at >= -T::one() && at <= size);
                near.map(move |at| at.at_least(T::zero()).at_most(size - T::one()))
            };
            let (mut samples, share) = (Samples::new(), T::of_count(points[0] * points[1]).recip());
            for bin in 0..bins[0] * bins[1] {
                for y in along(0, bin / bins[1]) {
                    along(1, bin % bins[1]).for_each(|x| samples.add(&[y, x], &image, share));
                }
                samples.end_sum();
            }
            samples.take(&x.data()[nth * channels * area..], area, out);
        }
        Ok(())
    })
}

#[kernel(ops::DeformableConv, backend = Cpu, dtypes(f32, f64))]
fn deformable_conv<T: Float>(
    x: &Tensor<T>,
    offset: &Tensor<T>,
    filter: &Tensor<T>,
    mask: Option<&Tensor<T>>,
    strides: &[i32],
    paddings: &[i32],
    dilations: &[i32],
    deformable_groups: i32,
    groups: i32,
    _im2col_step: i32,
) -> Result<Tensor<T>> {
    let [batch, channels, height, width] = shape::fixed("x", x.shape())?;
    let [outputs, depth, kernel_height, kernel_width] = shape::fixed("filter", filter.shape())?;
    let conv = Convolution::new(
        x.shape(),
        filter.shape(),
        &Window::explicit(strides, paddings, dilations),
        groups,
    )?;
    conv.expect_deformed(
        x.shape(),
        offset.shape(),
        mask.map(Tensor::shape),
        deformable_groups,
    )?;
    let (fields, groups, [.., rows, columns]) = (
        deformable_groups as usize,
        conv.groups,
        shape::fixed::<4, _>("x", &conv.out)?,
    );
    let (image, taps) = (&x.shape()[2..], kernel_height * kernel_width);
    let slides = slides(&conv.sweeps, image, image, &[rows, columns]);
    let (area, positions) = (height * width, rows * columns);
    Tensor::build(&[batch, outputs, rows, columns], |out| {
        let mut patches = Buffer::scratch(shape::count(&[channels, taps, positions])?)?;
        for (nth, out) in out.chunks_exact_mut(outputs * positions).enumerate() {
            for (field, patches) in patches
                .chunks_exact_mut(channels / fields * taps * positions)
                .enumerate()
            {
                let (mut samples, field) = (Samples::new(), nth * fields + field);
                samples.ends = buffer::reserve(taps * positions)?;
                for (tap, at) in (0..taps).flat_map(|tap| (0..positions).map(move |at| (tap, at))) {
                    let plane = field * taps + tap;
                    let place = [
                        (at / columns, tap / kernel_width),
                        (at % columns, tap % kernel_width),
                    ];
                    let point = [0, 1].map(|axis| {
                        let (slide, (output, tap)) = (slides[axis], place[axis]);
                        let regular = T::of_count(output * slide.stride + tap * slide.dilation)
                            - T::of_count(slide.padding[0]);
                        regular + offset.data()[(2 * plane + axis) * positions + at]
                    });
                    samples.add(
                        &point,
                        &[height, width],
                        mask.map_or(T::one(), |mask| mask.data()[plane * positions + at]),
                    );
                    samples.end_sum();
                }
                samples.take(
                    &x.data()[field * (channels / fields) * area..],
                    area,
                    patches,
                );
            }
            let (outputs, depth) = (outputs / groups, depth * taps);
            for (group, out) in out.chunks_exact_mut(outputs * positions).enumerate() {
                let weights = matrix(&filter.data()[group * outputs * depth..], outputs, depth);
                gemm(
                    weights,
                    matrix(&patches[group * depth * positions..], depth, positions),
                    matrix_mut(out, outputs, positions),
                );
            }
        }
        Ok(())
    })
}
