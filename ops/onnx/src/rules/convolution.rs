//! Convolutions.

use super::prelude::*;
use crate::Window;
use ops::PaddingAlgorithm;
use shape::{Convolution, Enlarged, Sweep};

/// ONNX's form of these sweeps over `x`, whose channels come first.
pub(super) fn window(x: &Val, sweeps: &[Sweep]) -> Window {
    let padding = |(axis, sweep): (i64, &Sweep)| {
        // With a stride of one, no padding depends on the size.
        let size = x.dim(axis).or((sweep.stride == 1).then_some(1));
        sweep.fixed_padding.or(size.map(|size| sweep.padding(size)))
    };
    let paddings: Option<Vec<_>> = (2..).zip(sweeps).map(padding).collect();
    let sides = |side: usize| paddings.iter().flatten().map(move |sides| sides[side]);
    Window {
        strides: sweeps.iter().map(|sweep| sweep.stride).collect(),
        dilations: sweeps.iter().map(|sweep| sweep.dilation).collect(),
        pads: sides(0).chain(sides(1)).collect(),
        same: paddings.is_none(),
    }
}

/// The shape of a filter, whose window must be known.
fn filter_shape(filter: &Val) -> Result<Vec<Option<usize>>> {
    (2..filter.rank()).try_for_each(|axis| filter.fixed_dim(axis).map(drop))?;
    Ok(filter.sizes())
}

#[lowering(ops::Conv2d, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn conv(
    input: &Val,
    filter: &Val,
    strides: &[i32],
    paddings: &[i32],
    padding_algorithm: PaddingAlgorithm,
    dilations: &[i32],
    groups: i32,
    data_format: DataFormat,
) -> Result<Val> {
    let x = data_format.enter(input);
    let placed = shape::Window::new(strides, paddings, padding_algorithm, dilations);
    let Convolution {
        sweeps,
        groups,
        out,
    } = Convolution::new(&x.sizes(), &filter_shape(filter)?, &placed, groups)?;
    if out[2..].contains(&Some(0)) {
        refuse!(
            "the filter is larger than {}, and ONNX has no empty result for that",
            x.describe()
        );
    }
    let mut window = window(&x, &sweeps);
    for (nth, sweep) in sweeps.iter().enumerate().filter(|_| !window.same) {
        // A window that is a little too large still has a position.
        let before = window.pads[nth];
        let needed = x
            .dim(nth as i64 + 2)
            .map_or(0, |size| sweep.extent() - before - size);
        let after = &mut window.pads[sweeps.len() + nth];
        *after = needed.max(*after);
    }
    Ok(data_format.leave(&x.conv(filter, None, &window, groups as i64)))
}

#[lowering(ops::DepthwiseConv2d, ops::Conv3d, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn conv_with_groups_first(
    input: &Val,
    filter: &Val,
    strides: &[i32],
    paddings: &[i32],
    padding_algorithm: PaddingAlgorithm,
    groups: i32,
    dilations: &[i32],
    data_format: DataFormat,
) -> Result<Val> {
    conv(
        input,
        filter,
        strides,
        paddings,
        padding_algorithm,
        dilations,
        groups,
        data_format,
    )
}

#[lowering(ops::Conv2dTranspose, ops::DepthwiseConv2dTranspose, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn conv_transpose(
    g: &mut Context,
    x: &Val,
    filter: &Val,
    _bias: Option<&Val>,
    strides: &[i32],
    paddings: &[i32],
    output_padding: &[i32],
    output_size: &IntArray,
    padding_algorithm: PaddingAlgorithm,
    groups: i32,
    dilations: &[i32],
    data_format: DataFormat,
) -> Result<Val> {
    let (x, placed) = (
        data_format.enter(x),
        shape::Window::new(strides, paddings, padding_algorithm, dilations),
    );
    let enlarged = Enlarged {
        padding: output_padding,
        size: output_size,
    };
    let Convolution { sweeps, groups, .. } = Convolution::transposed(
        &x.sizes(),
        &filter_shape(filter)?,
        &placed,
        groups,
        enlarged,
    )?;
    let (window, kernel): (_, Vec<_>) = (
        window(&x, &sweeps),
        sweeps.iter().map(|sweep| sweep.kernel).collect(),
    );
    let call = build::conv_transpose(&x, filter)
        .kernel_shape(&kernel)
        .group(groups as i64);
    let call = call.strides(&window.strides).dilations(&window.dilations);
    let y = match (&output_size[..], output_padding, window.same) {
        ([], [], false) => call.pads(&window.pads).build(g),
        ([], _, false) => call
            .pads(&window.pads)
            .output_padding(&widen(output_padding))
            .build(g),
        _ => {
            // Only a run tells which part of the largest result is meant.
            let most: Vec<_> = sweeps
                .iter()
                .map(|sweep| sweep.stride.max(sweep.dilation) - 1)
                .collect();
            let largest = call.output_padding(&most).build(g);
            let range = |(nth, sweep): (usize, &Sweep)| {
                let input = g.term(&x.size_of(nth as i64 + 2));
                let added = input.constant(output_padding.get(nth).copied().unwrap_or(0));
                let size = output_size.get(nth).map_or_else(
                    || sweep.enlarged(input) + added,
                    |&size| input.constant(size),
                );
                let [before, _] = sweep.padding(input);
                (before.val(), (before + size).val())
            };
            let (starts, ends): (Vec<_>, Vec<_>) = sweeps.iter().enumerate().map(range).unzip();
            let axes: Vec<_> = (2..x.rank()).collect();
            largest.slice_by(&axes, &g.stack(&starts, 0), &g.stack(&ends, 0), None)
        }
    };
    Ok(data_format.leave(&y))
}

#[lowering(ops::Conv3dTranspose, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn conv3d_transpose(
    g: &mut Context,
    x: &Val,
    filter: &Val,
    strides: &[i32],
    paddings: &[i32],
    output_padding: &[i32],
    output_size: &[i32],
    padding_algorithm: PaddingAlgorithm,
    groups: i32,
    dilations: &[i32],
    data_format: DataFormat,
) -> Result<Val> {
    let (size, how) = (&widen(output_size).into(), padding_algorithm);
    conv_transpose(
        g,
        x,
        filter,
        None,
        strides,
        paddings,
        output_padding,
        size,
        how,
        groups,
        dilations,
        data_format,
    )
}

/// Where each element of a window lies in a padded axis: a row per element, a column per position.
fn places(sweep: &Sweep, positions: &Val) -> Val {
    (positions.like(sweep.kernel).iota() * sweep.dilation).unsqueeze(&[1])
        + positions.iota() * sweep.stride
}

#[lowering(ops::Unfold, target = Onnx)]
fn unfold(
    g: &mut Context,
    x: &Val,
    kernel_sizes: &[i32],
    strides: &[i32],
    paddings: &[i32],
    dilations: &[i32],
) -> Result<Val> {
    let (sweeps, _) = shape::unfold(
        &x.sizes(),
        kernel_sizes,
        &shape::Window::explicit(strides, paddings, dilations),
    )?;
    let counts = [0, 1].map(|at| {
        sweeps[at]
            .positions(g.term(&x.size_of(at as i64 + 2)))
            .val()
    });
    let [rows, columns] = [0, 1].map(|at| places(&sweeps[at], &counts[at]));
    // A window that is a little too large still has a position.
    let pads = window(x, &sweeps).pads;
    let [bottom, right] = [0, 1].map(|at| pads[at + 2] + sweeps[at].stride - 1);
    let padded = x.pad(&g.ints(&[0, 0, pads[0], pads[1], 0, 0, bottom, right]), 0);
    let patches = padded
        .gather(3, &columns)
        .gather(2, &rows)
        .transpose(&[0, 1, 2, 4, 3, 5]);
    let length = x.size_of(1) * (sweeps[0].kernel * sweeps[1].kernel);
    Ok(patches.with_sizes(&g.stack(&[x.size_of(0), length, &counts[0] * &counts[1]], 0)))
}

#[lowering(ops::DeformableConv, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn deformable_conv(
    g: &mut Context,
    x: &Val,
    offset: &Val,
    filter: &Val,
    mask: Option<&Val>,
    strides: &[i32],
    paddings: &[i32],
    dilations: &[i32],
    deformable_groups: i32,
    groups: i32,
    _im2col_step: i32,
) -> Result<Val> {
    let placed = shape::Window::explicit(strides, paddings, dilations);
    let conv = Convolution::new(&x.sizes(), &filter_shape(filter)?, &placed, groups)?;
    conv.expect_deformed(
        &x.sizes(),
        &offset.sizes(),
        mask.map(Val::sizes).as_deref(),
        deformable_groups,
    )?;
    let (pads, kernel) = (
        window(x, &conv.sweeps).pads,
        [0, 1].map(|at| conv.sweeps[at].kernel),
    );
    let shape = |sizes: &[&Val]| x.context().join(sizes);
    let (rest, outputs) = (g.int(-1), [2, 3].map(|axis| offset.size_of(axis)));
    let ([height, width], [tall, wide]) = (&outputs, [g.int(kernel[0]), g.int(kernel[1])]);

    // Each deformable group of each sample is an image of its own, with a point per tap and pixel.
    let offsets = offset.reshape_to(&shape(&[&rest, &tall, &wide, &g.int(2), height, width]));
    let [rows, columns] = [0, 1].map(|at| {
        let (size, regular) = (
            x.size_of(at as i64 + 2),
            places(&conv.sweeps[at], &outputs[at]),
        );
        let regular = (regular - pads[at]).unsqueeze([&[1, 3], &[0, 2]][at]);
        let moved = regular.cast(x.dtype()) + offsets.at(3, at as i64);
        moved.affine(2, 1) / size.cast(x.dtype()) - 1
    });
    let pixels = height * width;
    let taps = shape(&[&rest, &(tall * wide), &pixels]);
    let grid = g.stack(&[columns.reshape_to(&taps), rows.reshape_to(&taps)], 3);
    let channels = x.size_of(1) / deformable_groups;
    let images = x.reshape_to(&shape(&[&rest, &channels, &x.size_of(2), &x.size_of(3)]));
    let (mode, edge) = (ops::SampleMode::Bilinear, ops::SamplePadding::Zeros);
    let mut samples = super::image::grid_sample(g, &images, &grid, mode, edge, false, false)?;
    if let Some(mask) = mask {
        samples = samples * mask.reshape_to(&taps).unsqueeze(&[1]);
    }
    let samples = samples.reshape_to(&shape(&[&x.size_of(0), &rest, height, width]));
    let filter = filter.reshape(&[0, -1, 1, 1]);
    Ok(samples.conv(&filter, None, &Window::default(), groups.into()))
}
