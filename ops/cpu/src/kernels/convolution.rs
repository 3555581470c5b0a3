//! Convolutions, and the patches that they see.

use ops::{DataFormat, PaddingAlgorithm};

use super::{layout::channels_first, prelude::*};
use crate::{
    buffer::Buffer,
    math::{conv, unrolled::Unrolled, window::slides},
    shape::{Convolution, Enlarged, Window},
};

fn forward<T: Float>(
    dimensions: usize,
    x: &Tensor<T>,
    filter: &Tensor<T>,
    window: &Window<'_>,
    groups: i32,
    format: DataFormat,
) -> Result<Tensor<T>> {
    channels_first(x, dimensions, format, |x| {
        conv::conv(
            x,
            filter,
            &Convolution::new(x.shape(), filter.shape(), window, groups)?,
        )
    })
}

#[kernel(ops::Conv2d, backend = Cpu, dtypes(f32, f64))]
fn conv2d<T: Float>(
    input: &Tensor<T>,
    filter: &Tensor<T>,
    strides: &[i32],
    paddings: &[i32],
    padding_algorithm: PaddingAlgorithm,
    dilations: &[i32],
    groups: i32,
    data_format: DataFormat,
) -> Result<Tensor<T>> {
    let window = Window::new(strides, paddings, padding_algorithm, dilations);
    forward(2, input, filter, &window, groups, data_format)
}

#[kernel(ops::DepthwiseConv2d, backend = Cpu, dtypes(f32, f64))]
fn depthwise_conv2d<T: Float>(
    input: &Tensor<T>,
    filter: &Tensor<T>,
    strides: &[i32],
    paddings: &[i32],
    padding_algorithm: PaddingAlgorithm,
    groups: i32,
    dilations: &[i32],
    data_format: DataFormat,
) -> Result<Tensor<T>> {
    let window = Window::new(strides, paddings, padding_algorithm, dilations);
    forward(2, input, filter, &window, groups, data_format)
}

#[kernel(ops::Conv3d, backend = Cpu, dtypes(f32, f64))]
fn conv3d<T: Float>(
    input: &Tensor<T>,
    filter: &Tensor<T>,
    strides: &[i32],
    paddings: &[i32],
    padding_algorithm: PaddingAlgorithm,
    groups: i32,
    dilations: &[i32],
    data_format: DataFormat,
) -> Result<Tensor<T>> {
    let window = Window::new(strides, paddings, padding_algorithm, dilations);
    forward(3, input, filter, &window, groups, data_format)
}

fn transposed<T: Float>(
    dimensions: usize,
    x: &Tensor<T>,
    filter: &Tensor<T>,
    window: &Window<'_>,
    enlarged: &Enlarged<'_>,
    groups: i32,
    format: DataFormat,
) -> Result<Tensor<T>> {
    channels_first(x, dimensions, format, |x| {
        let conv = Convolution::transposed(x.shape(), filter.shape(), window, groups, *enlarged)?;
        conv::conv_transpose(x, filter, &conv)
    })
}

#[kernel(ops::Conv2dTranspose, ops::DepthwiseConv2dTranspose, backend = Cpu, dtypes(f32, f64))]
fn conv2d_transpose<T: Float>(
    x: &Tensor<T>,
    filter: &Tensor<T>,
    strides: &[i32],
    paddings: &[i32],
    output_padding: &[i32],
    output_size: &IntArray,
    padding_algorithm: PaddingAlgorithm,
    groups: i32,
    dilations: &[i32],
    data_format: DataFormat,
) -> Result<Tensor<T>> {
    let window = Window::new(strides, paddings, padding_algorithm, dilations);
    let enlarged = Enlarged {
        padding: output_padding,
        size: output_size,
    };
    transposed(2, x, filter, &window, &enlarged, groups, data_format)
}

#[kernel(ops::Conv3dTranspose, backend = Cpu, dtypes(f32, f64))]
fn conv3d_transpose<T: Float>(
    x: &Tensor<T>,
    filter: &Tensor<T>,
    strides: &[i32],
    paddings: &[i32],
    output_padding: &[i32],
    output_size: &[i32],
    padding_algorithm: PaddingAlgorithm,
    groups: i32,
    dilations: &[i32],
    data_format: DataFormat,
) -> Result<Tensor<T>> {
    let window = Window::new(strides, paddings, padding_algorithm, dilations);
    let enlarged = Enlarged {
        padding: output_padding,
        size: &widened(output_size),
    };
    transposed(3, x, filter, &window, &enlarged, groups, data_format)
}

#[kernel(ops::Unfold, backend = Cpu, dtypes(f32, f64))]
fn unfold<T: Float>(
    x: &Tensor<T>,
    kernel_sizes: &[i32],
    strides: &[i32],
    paddings: &[i32],
    dilations: &[i32],
) -> Result<Tensor<T>> {
    let (sweeps, out) = shape::unfold(
        x.shape(),
        kernel_sizes,
        &Window::explicit(strides, paddings, dilations),
    )?;
    let (image, taps, positions) = (
        &x.shape()[2..],
        (sweeps[0].kernel * sweeps[1].kernel) as usize,
        out[2],
    );
    let slides = slides(
        &sweeps,
        image,
        image,
        &[sweeps[0].output(image[0])?, sweeps[1].output(image[1])?],
    );
    Tensor::build(&out, |out| {
        let layout = Unrolled::new(&slides)?;
        let mut grids = Buffer::filled(layout.len, T::zero())?;
        for (nth, out) in out.chunks_exact_mut(taps * positions).enumerate() {
            layout.spread(&x.data()[nth * image[0] * image[1]..], &mut grids);
            conv::copy_patches(&layout, &grids, &layout.rows, out);
        }
        Ok(())
    })
}
