//! Convolution of channels-first images of one to three dimensions.

use ndarray::s;

use super::{
    matmul::{gemm, matrix, matrix_mut},
    simd::{self, SUM_LANES, vectorised},
    unrolled::Unrolled,
    window::{Slide, Window, image_shape},
};
use crate::{
    Tensor,
    buffer::Buffer,
    element::Float,
    error::{Result, ensure, error},
    shape,
};

/// Groups with so few output channels leave most of a matrix multiply's registers idle.
const MOST_DIRECT_OUTPUTS: usize = 8;
/// Patches are multiplied in tiles of about this many elements, which fit the L2 cache.
const TILE: usize = 48 << 10;
/// A narrower tile does not repay the multiply's copy of the weights.
const NARROWEST_TILE: usize = 256;

/// `x` is `[batch, channels, ..]` and `filter` is `[outputs, channels / groups, ..]`.
pub(crate) fn conv<T: Float>(
    x: &Tensor<T>,
    filter: &Tensor<T>,
    window: &Window<'_>,
    groups: usize,
) -> Result<Tensor<T>> {
    let ([batch, channels], [outputs, depth]) = (leading(x), leading(filter));
    ensure!(
        depth.checked_mul(groups) == Some(channels) && outputs % groups == 0,
        "a filter of {:?} in {groups} groups does not fit an input of {channels} channels",
        filter.shape()
    );
    let slides = window.slides(&x.shape()[2..], &filter.shape()[2..], false)?;
    let shape = image_shape(batch, outputs, slides.iter().map(|slide| slide.output));
    if x.data().is_empty() {
        return Tensor::full(&shape, T::zero());
    }
    Tensor::build(&shape, |out| {
        let parts = batch * groups;
        let images = x.data().chunks_exact(x.data().len() / parts);
        let weights = filter
            .data()
            .chunks_exact(filter.data().len() / groups)
            .cycle();
        let results = out.chunks_exact_mut(out.len() / parts);
        let parts = images
            .zip(weights)
            .zip(results)
            .map(|((x, weights), out)| Group { x, weights, out });
        let outputs = outputs / groups;
        if slides.iter().all(is_pointwise) {
            let area = shape::product(&shape[2..]);
            for Group { x, weights, out } in parts {
                gemm(
                    matrix(weights, outputs, depth),
                    matrix(x, depth, area),
                    matrix_mut(out, outputs, area),
                );
            }
            Ok(())
        } else if outputs <= MOST_DIRECT_OUTPUTS {
            direct(parts, &Unrolled::new(&slides)?, depth)
        } else {
            by_patches(parts, &Unrolled::new(&slides)?, depth, outputs)
        }
    })
}

fn leading<T: Float>(x: &Tensor<T>) -> [usize; 2] {
    [x.shape()[0], x.shape()[1]]
}

fn is_pointwise(slide: &Slide) -> bool {
    slide.kernel == 1 && slide.stride == 1 && slide.padding == [0, 0]
}

/// One group of one image.
struct Group<'a, T> {
    x: &'a [T],
    weights: &'a [T],
    out: &'a mut [T],
}

/// Sums the taps' stretches themselves, for depthwise and other narrow groups.
fn direct<'a, T: Float>(
    groups: impl Iterator<Item = Group<'a, T>>,
    layout: &Unrolled,
    channels: usize,
) -> Result<()> {
    let mut grids = Buffer::filled(
        shape::count(&[channels, layout.len])? + SUM_LANES,
        T::zero(),
    )?;
    let mut sums = Buffer::scratch(layout.stretch().next_multiple_of(SUM_LANES))?;
    let of_channel = |channel| {
        layout
            .taps
            .iter()
            .map(move |tap| channel * layout.len + tap)
    };
    let taps: Vec<_> = (0..channels).flat_map(of_channel).collect();
    for Group { x, weights, out } in groups {
        layout.spread(x, &mut grids);
        let planes = out.chunks_exact_mut(layout.rows.len() * layout.width);
        for (out, weights) in planes.zip(weights.chunks_exact(taps.len())) {
            simd::weighted_sum(&grids, taps.iter().copied(), weights, &mut sums);
            for (out, &row) in out.chunks_exact_mut(layout.width).zip(&layout.rows) {
                out.copy_from_slice(&sums[row..][..layout.width]);
            }
        }
    }
    Ok(())
}

/// Copies what each position of the window sees into a column, and multiplies.
fn by_patches<'a, T: Float>(
    groups: impl Iterator<Item = Group<'a, T>>,
    layout: &Unrolled,
    channels: usize,
    outputs: usize,
) -> Result<()> {
    let (depth, width) = (channels * layout.taps.len(), layout.width);
    let tile_rows = (TILE / depth)
        .max(NARROWEST_TILE)
        .div_ceil(width)
        .min(layout.rows.len());
    let mut grids = Buffer::filled(shape::count(&[channels, layout.len])?, T::zero())?;
    let mut patches = Buffer::scratch(shape::count(&[depth, tile_rows, width])?)?;
    for Group { x, weights, out } in groups {
        layout.spread(x, &mut grids);
        let mut out = matrix_mut(out, outputs, layout.rows.len() * width);
        for (nth, rows) in layout.rows.chunks(tile_rows).enumerate() {
            let (start, columns) = (nth * tile_rows * width, rows.len() * width);
            copy_patches(layout, &grids, rows, &mut patches);
            let tile = out.slice_mut(s![.., start..start + columns]);
            gemm(
                matrix(weights, outputs, depth),
                matrix(&patches, depth, columns),
                tile,
            );
        }
    }
    Ok(())
}

/// Writes a line for each channel and tap: what that tap sees from the given rows of the output.
pub(crate) fn copy_patches<T: Copy>(
    layout: &Unrolled,
    grids: &[T],
    rows: &[usize],
    patches: &mut [T],
) {
    let mut pieces = patches.chunks_exact_mut(layout.width);
    for grids in grids.chunks_exact(layout.len) {
        for &tap in &layout.taps {
            for (&row, piece) in rows.iter().zip(pieces.by_ref()) {
                piece.copy_from_slice(&grids[tap + row..][..layout.width]);
            }
        }
    }
}

/// How large the result of a transposed convolution is, beyond the least that it can be.
pub(crate) struct Enlarged<'a> {
    /// Added to each size, if not empty.
    pub(crate) padding: &'a [i32],
    /// The sizes themselves, if not empty.
    pub(crate) size: &'a [i64],
}

/// The slides of the convolution that a transposed one undoes.
fn reversed_slides(
    image: &[usize],
    kernel: &[usize],
    window: &Window<'_>,
    enlarged: &Enlarged<'_>,
) -> Result<shape::Shape<Slide>> {
    let mut slides = window.unsized_slides(image, kernel)?;
    for (name, len) in [
        ("output_padding", enlarged.padding.len()),
        ("output_size", enlarged.size.len()),
    ] {
        ensure!(
            len == 0 || len == image.len(),
            "`{name}` must have {} values or none, not {len}",
            image.len()
        );
    }
    for (axis, slide) in slides.iter_mut().enumerate() {
        let full = slide.input.saturating_sub(1) * slide.stride + slide.extent();
        let least = full.checked_sub(slide.padding[0] + slide.padding[1]);
        let least =
            least.ok_or_else(|| error!("the padding leaves nothing of an image of {image:?}"))?;
        let size = match (enlarged.size.get(axis), enlarged.padding.get(axis)) {
            (Some(&size), _) => shape::size("output_size", size)?,
            (None, Some(&padding)) => least + shape::size("output_padding", padding)?,
            (None, None) => least,
        };
        let allowed = least..least + slide.stride.max(slide.dilation);
        ensure!(
            allowed.contains(&size),
            "the output size {size} is not in {allowed:?}"
        );
        (slide.input, slide.output) = (size, slide.input);
    }
    Ok(slides)
}

/// `x` is `[batch, channels, ..]` and `filter` is `[channels, outputs / groups, ..]`.
pub(crate) fn conv_transpose<T: Float>(
    x: &Tensor<T>,
    filter: &Tensor<T>,
    window: &Window<'_>,
    enlarged: &Enlarged<'_>,
    groups: usize,
) -> Result<Tensor<T>> {
    let ([batch, channels], [filter_channels, outputs]) = (leading(x), leading(filter));
    ensure!(
        filter_channels == channels && channels % groups == 0,
        "a filter of {:?} in {groups} groups does not fit an input of {channels} channels",
        filter.shape()
    );
    let slides = reversed_slides(&x.shape()[2..], &filter.shape()[2..], window, enlarged)?;
    let shape = image_shape(
        batch,
        outputs * groups,
        slides.iter().map(|slide| slide.input),
    );
    let out = Tensor::full(&shape, T::zero())?;
    if x.data().is_empty() {
        return Ok(out);
    }
    out.update(|out| {
        let layout = Unrolled::new(&slides)?;
        let (depth, area, taps) = (
            channels / groups,
            shape::product(&x.shape()[2..]),
            layout.taps.len(),
        );
        let mut patches = Buffer::scratch(shape::count(&[outputs, taps, area])?)?;
        let mut grids = Buffer::scratch(layout.len)?;
        let mut planes = out.chunks_exact_mut(shape::product(&shape[2..]));
        let weights = filter.data().chunks_exact(depth * outputs * taps).cycle();
        for (x, weights) in x.data().chunks_exact(depth * area).zip(weights) {
            let weights = matrix(weights, depth, outputs * taps).reversed_axes();
            gemm(
                weights,
                matrix(x, depth, area),
                matrix_mut(&mut patches, outputs * taps, area),
            );
            for (patches, plane) in patches.chunks_exact(taps * area).zip(planes.by_ref()) {
                add_patches(&layout, patches, &mut grids);
                layout.gather(&grids, plane);
            }
        }
        Ok(())
    })
}

/// Sets one channel's `grids` to the sum of the patches that cover each element.
fn add_patches<T: Float>(layout: &Unrolled, patches: &[T], grids: &mut [T]) {
    grids.fill(T::zero());
    let mut pieces = patches.chunks_exact(layout.width);
    vectorised!(
        T,
        for &tap in &layout.taps {
            for (&row, piece) in layout.rows.iter().zip(pieces.by_ref()) {
                simd::combine(&mut grids[tap + row..], piece, T::plus);
            }
        }
    );
}
