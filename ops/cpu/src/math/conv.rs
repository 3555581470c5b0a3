//! Convolution of channels-first images of one to three dimensions.

use ndarray::s;

use super::{
    matmul::{gemm, matrix, matrix_mut},
    simd::{self, SUM_LANES, vectorised},
    unrolled::Unrolled,
    window::{Slide, slides},
};
use crate::{
    Tensor,
    buffer::Buffer,
    element::Float,
    error::Result,
    shape::{self, Convolution},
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
    conv: &Convolution<usize>,
) -> Result<Tensor<T>> {
    let ([batch, _], [outputs, depth]) = (leading(x), leading(filter));
    let (groups, image, shape) = (conv.groups, &x.shape()[2..], &conv.out[..]);
    let slides = slides(&conv.sweeps, image, image, &shape[2..]);
    if x.data().is_empty() {
        return Tensor::full(shape, T::zero());
    }
    Tensor::build(shape, |out| {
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

/// `x` is `[batch, channels, ..]` and `filter` is `[channels, outputs / groups, ..]`.
pub(crate) fn conv_transpose<T: Float>(
    x: &Tensor<T>,
    filter: &Tensor<T>,
    conv: &Convolution<usize>,
) -> Result<Tensor<T>> {
    let ([_, channels], [_, outputs]) = (leading(x), leading(filter));
    let (groups, image, shape) = (conv.groups, &x.shape()[2..], &conv.out[..]);
    // Those of the convolution that this one undoes.
    let slides = slides(&conv.sweeps, image, &shape[2..], image);
    let out = Tensor::full(shape, T::zero())?;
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
