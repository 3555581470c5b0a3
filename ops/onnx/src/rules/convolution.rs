//! Convolutions.

use super::prelude::*;
use crate::Window;
use ops::PaddingAlgorithm;

/// The border at the start of each of `count` axes, then at the ends. Paddle has a size for both
/// sides of each axis, or a pair.
pub(super) fn borders(paddings: &[i32], count: usize) -> Result<Vec<i64>> {
    let paddings = widen(paddings);
    if paddings.len() == count {
        return Ok(paddings.repeat(2));
    }
    if paddings.len() != 2 * count {
        refuse!("{} paddings do not fit {count} axes", paddings.len());
    }
    let side = |first| paddings.iter().skip(first).step_by(2);
    Ok(side(0).chain(side(1)).copied().collect())
}

/// A positive number for each of `count` axes.
pub(super) fn per_axis(name: &str, list: &[i64], count: usize) -> Result<Vec<i64>> {
    if !list
        .iter()
        .all(|&size| (1..=i32::MAX.into()).contains(&size))
        || list.len() != count
    {
        refuse!("`{name}` is {list:?}, and must be {count} positive numbers");
    }
    Ok(list.to_vec())
}

/// How a window of size `kernel` moves over `x`, whose channels come first.
pub(super) fn window(
    x: &Val,
    kernel: &[i64],
    [strides, paddings, dilations]: [&[i32]; 3],
    algorithm: PaddingAlgorithm,
) -> Result<Window> {
    let count = kernel.len();
    x.expect_rank(count as i64 + 2)?;
    let mut window = Window {
        strides: per_axis("strides", &widen(strides), count)?,
        dilations: per_axis("dilations", &widen(dilations), count)?,
        pads: vec![0; 2 * count],
        same: false,
    };
    match algorithm {
        PaddingAlgorithm::Explicit => window.pads = borders(paddings, count)?,
        PaddingAlgorithm::Valid => {}
        PaddingAlgorithm::Same => {
            // Paddle drops the dilations here.
            window.dilations.fill(1);
            for (axis, (&size, &stride)) in kernel.iter().zip(&window.strides).enumerate() {
                let last_step = x.dim(axis as i64 + 2).map(|size| (size - 1) % stride + 1);
                match last_step.or((stride == 1).then_some(1)) {
                    Some(last_step) => {
                        let total = (size - last_step).max(0);
                        (window.pads[axis], window.pads[count + axis]) =
                            (total / 2, total - total / 2);
                    }
                    None => window.same = true,
                }
            }
        }
    }
    Ok(window)
}

/// An error, unless the borders of a window are known.
pub(super) fn expect_borders(x: &Val, window: &Window) -> Result<()> {
    (2..x.rank())
        .filter(|_| window.same)
        .try_for_each(|axis| x.fixed_dim(axis).map(drop))
}

fn kernel_of(filter: &Val) -> Result<Vec<i64>> {
    (2..filter.rank())
        .map(|axis| filter.fixed_dim(axis))
        .collect()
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
    let window = window(
        &x,
        &kernel_of(filter)?,
        [strides, paddings, dilations],
        padding_algorithm,
    )?;
    Ok(data_format.leave(&x.conv(filter, None, &window, groups.max(1).into())))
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
    bias: Option<&Val>,
    strides: &[i32],
    paddings: &[i32],
    output_padding: &[i32],
    output_size: &IntArray,
    padding_algorithm: PaddingAlgorithm,
    groups: i32,
    dilations: &[i32],
    data_format: DataFormat,
) -> Result<Val> {
    let (x, kernel) = (data_format.enter(x), kernel_of(filter)?);
    let window = window(
        &x,
        &kernel,
        [strides, paddings, dilations],
        padding_algorithm,
    )?;
    expect_borders(&x, &window)?;
    let call = build::conv_transpose(&x, filter)
        .b(bias)
        .kernel_shape(&kernel);
    let call = call.strides(&window.strides).dilations(&window.dilations);
    let call = call.pads(&window.pads).group(groups.max(1).into());
    let y = match (&output_size[..], output_padding) {
        ([], []) => call.build(g),
        ([], _) => call.output_padding(&widen(output_padding)).build(g),
        _ => {
            // The size only chooses among the paddings that the stride allows: take the largest.
            let most: Vec<_> = window.strides.iter().map(|stride| stride - 1).collect();
            let axes: Vec<_> = (2..x.rank()).collect();
            let sizes = g.ints(&per_axis("output_size", output_size, axes.len())?);
            let largest = call.output_padding(&most).build(g);
            largest.slice_by(&axes, &g.ints(&vec![0; axes.len()]), &sizes, None)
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

/// Where each element of a window lies along one axis: a row per element, a column per step.
fn sweep(size: &Val, steps: Option<Val>, kernel: i64, stride: i64, dilation: i64) -> Val {
    let reach = (kernel - 1) * dilation + 1;
    let steps = steps.unwrap_or_else(|| (size - reach) / stride + 1);
    (size.like(kernel).iota() * dilation).unsqueeze(&[1]) + steps.iota() * stride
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
    let kernel = per_axis("kernel_sizes", &widen(kernel_sizes), 2)?;
    let window = window(
        x,
        &kernel,
        [strides, &[], dilations],
        PaddingAlgorithm::Valid,
    )?;
    let [top, left, bottom, right] = widen(paddings)[..] else {
        refuse!("`paddings` is {paddings:?}, and must be 4 numbers");
    };
    let x = x.pad(&g.ints(&[0, 0, top, left, 0, 0, bottom, right]), 0);
    let [rows, columns] = [0, 1].map(|at| {
        let size = x.size_of(at as i64 + 2);
        sweep(
            &size,
            None,
            kernel[at],
            window.strides[at],
            window.dilations[at],
        )
    });
    let patches = x
        .gather(3, &columns)
        .gather(2, &rows)
        .transpose(&[0, 1, 2, 4, 3, 5]);
    let length = x.size_of(1) * (kernel[0] * kernel[1]);
    Ok(patches.reshape_to(&g.stack(&[g.int(0), length, g.int(-1)], 0)))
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
    let kernel = per_axis("the filter's size", &kernel_of(filter)?, 2)?;
    let window = window(
        x,
        &kernel,
        [strides, paddings, dilations],
        PaddingAlgorithm::Explicit,
    )?;
    let shape = |sizes: &[&Val]| x.context().join(sizes);
    let (rest, outputs) = (g.int(-1), [2, 3].map(|axis| offset.size_of(axis)));
    let ([height, width], [tall, wide]) = (&outputs, [g.int(kernel[0]), g.int(kernel[1])]);

    // Each deformable group of each sample is an image of its own, with a point per tap and pixel.
    let offsets = offset.reshape_to(&shape(&[&rest, &tall, &wide, &g.int(2), height, width]));
    let [rows, columns] = [0, 1].map(|at| {
        let (size, steps) = (x.size_of(at as i64 + 2), Some(outputs[at].clone()));
        let regular = sweep(
            &size,
            steps,
            kernel[at],
            window.strides[at],
            window.dilations[at],
        );
        let regular = (regular - window.pads[at]).unsqueeze([&[1, 3], &[0, 2]][at]);
        let moved = regular.cast(x.dtype()) + offsets.at(3, at as i64);
        moved.affine(2, 1) / size.cast(x.dtype()) - 1
    });
    let pixels = height * width;
    let taps = shape(&[&rest, &(tall * wide), &pixels]);
    let grid = g.stack(&[columns.reshape_to(&taps), rows.reshape_to(&taps)], 3);
    let channels = x.size_of(1) / deformable_groups.max(1);
    let images = x.reshape_to(&shape(&[&rest, &channels, &x.size_of(2), &x.size_of(3)]));
    let (mode, edge) = (ops::SampleMode::Bilinear, ops::SamplePadding::Zeros);
    let mut samples = super::image::grid_sample(g, &images, &grid, mode, edge, false)?;
    if let Some(mask) = mask {
        samples = samples * mask.reshape_to(&taps).unsqueeze(&[1]);
    }
    let samples = samples.reshape_to(&shape(&[&x.size_of(0), &rest, height, width]));
    let filter = filter.reshape(&[0, -1, 1, 1]);
    Ok(samples.conv(&filter, None, &Window::default(), groups.max(1).into()))
}
