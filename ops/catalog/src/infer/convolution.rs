//! Convolutions and pools.

use super::*;
use crate::shape::{Convolution, Enlarged, Pooling, Window};

#[infer_meta(ops::Conv2d)]
fn conv(
    input: &TensorMeta,
    filter: &TensorMeta,
    strides: &[i32],
    paddings: &[i32],
    padding_algorithm: ops::PaddingAlgorithm,
    dilations: &[i32],
    groups: i32,
    data_format: ops::DataFormat,
) -> Result<TensorMeta> {
    let window = Window::new(strides, paddings, padding_algorithm, dilations);
    let rule = |x: &[_]| Ok(Convolution::new(x, &filter.shape, &window, groups)?.out);
    Ok(meta(
        same_dtype(input, filter)?,
        shape::channels_first(&input.shape, data_format, rule)?,
    ))
}

#[infer_meta(ops::Conv2dTranspose)]
fn conv_transpose(
    x: &TensorMeta,
    filter: &TensorMeta,
    strides: &[i32],
    paddings: &[i32],
    output_padding: &[i32],
    output_size: List<'_>,
    padding_algorithm: ops::PaddingAlgorithm,
    groups: i32,
    dilations: &[i32],
    data_format: ops::DataFormat,
) -> Result<TensorMeta> {
    let window = Window::new(strides, paddings, padding_algorithm, dilations);
    let rule = |x: &[_]| {
        let (x, size): (_, &[i64]) = match output_size {
            OrTensor::Value(size) => (Dims::from(x), size),
            _ => (
                x[..2].iter().copied().chain(unknown(x.len() - 2)).collect(),
                &[],
            ),
        };
        let enlarged = Enlarged {
            padding: output_padding,
            size,
        };
        Ok(Convolution::transposed(&x, &filter.shape, &window, groups, enlarged)?.out)
    };
    Ok(meta(
        same_dtype(x, filter)?,
        shape::channels_first(&x.shape, data_format, rule)?,
    ))
}

#[infer_meta(ops::Conv3dTranspose)]
fn conv3d_transpose(
    x: &TensorMeta,
    filter: &TensorMeta,
    strides: &[i32],
    paddings: &[i32],
    output_padding: &[i32],
    output_size: &[i32],
    padding_algorithm: ops::PaddingAlgorithm,
    groups: i32,
    dilations: &[i32],
    data_format: ops::DataFormat,
) -> Result<TensorMeta> {
    let size = widened(output_size).to_vec().into();
    let size = OrTensor::Value(&size);
    conv_transpose(
        x,
        filter,
        strides,
        paddings,
        output_padding,
        size,
        padding_algorithm,
        groups,
        dilations,
        data_format,
    )
}

#[infer_meta(ops::DeformableConv)]
fn deformable_conv(
    x: &TensorMeta,
    offset: &TensorMeta,
    filter: &TensorMeta,
    mask: Option<&TensorMeta>,
    strides: &[i32],
    paddings: &[i32],
    dilations: &[i32],
    deformable_groups: i32,
    groups: i32,
) -> Result<TensorMeta> {
    let window = Window::explicit(strides, paddings, dilations);
    let conv = Convolution::new(&x.shape, &filter.shape, &window, groups)?;
    if filter.shape.iter().all(Option::is_some) {
        conv.expect_deformed(
            &x.shape,
            &offset.shape,
            mask.map(|mask| &mask.shape[..]),
            deformable_groups,
        )?;
    }
    Ok(meta(same_dtype(x, filter)?, conv.out))
}

#[infer_meta(ops::Unfold)]
fn unfold(
    x: &TensorMeta,
    kernel_sizes: &[i32],
    strides: &[i32],
    paddings: &[i32],
    dilations: &[i32],
) -> Result<TensorMeta> {
    let window = Window::explicit(strides, paddings, dilations);
    Ok(sized(
        x.dtype,
        &shape::unfold(&x.shape, kernel_sizes, &window)?.1,
    ))
}

fn pooled(x: &[Option<usize>], pooling: &Pooling<'_>) -> Result<Dims> {
    let mut out = Dims::from(x);
    let image = out.get_mut(2..).unwrap_or_default();
    for (bins, size) in pooling.bins(image)?.iter().zip(image) {
        *size = bins.output(*size)?;
    }
    Ok(out)
}

#[infer_meta(ops::Pool2d)]
fn pool2d(
    x: &TensorMeta,
    kernel_size: List<'_>,
    pooling_type: ops::PoolingType,
    strides: &[i32],
    paddings: &[i32],
    ceil_mode: bool,
    exclusive: bool,
    data_format: ops::DataFormat,
    global_pooling: bool,
    adaptive: bool,
    padding_algorithm: ops::PaddingAlgorithm,
) -> Result<TensorMeta> {
    let rule = |x: &[_]| {
        let kernel_size: &[i64] = match kernel_size {
            OrTensor::Value(sizes) => sizes,
            _ if global_pooling => &[],
            _ => return Ok(x[..2].iter().copied().chain(unknown(x.len() - 2)).collect()),
        };
        let pooling_type = Some(pooling_type);
        pooled(
            x,
            &Pooling {
                kernel_size,
                strides,
                paddings,
                padding_algorithm,
                ceil_mode,
                exclusive,
                global_pooling,
                adaptive,
                pooling_type,
            },
        )
    };
    Ok(meta(
        x.dtype,
        shape::channels_first(&x.shape, data_format, rule)?,
    ))
}

#[infer_meta(ops::Pool3d)]
fn pool3d(
    x: &TensorMeta,
    kernel_size: &[i32],
    pooling_type: ops::PoolingType,
    strides: &[i32],
    paddings: &[i32],
    ceil_mode: bool,
    exclusive: bool,
    data_format: ops::DataFormat,
    global_pooling: bool,
    adaptive: bool,
    padding_algorithm: ops::PaddingAlgorithm,
) -> Result<TensorMeta> {
    let sizes = widened(kernel_size).to_vec().into();
    let sizes = OrTensor::Value(&sizes);
    pool2d(
        x,
        sizes,
        pooling_type,
        strides,
        paddings,
        ceil_mode,
        exclusive,
        data_format,
        global_pooling,
        adaptive,
        padding_algorithm,
    )
}

#[infer_meta(ops::MaxPool2dWithIndex)]
fn max_pool_with_index(
    x: &TensorMeta,
    kernel_size: &[i32],
    strides: &[i32],
    paddings: &[i32],
    global_pooling: bool,
    adaptive: bool,
    ceil_mode: bool,
) -> Result<(TensorMeta, TensorMeta)> {
    let sizes = widened(kernel_size);
    let out = pooled(
        &x.shape,
        &Pooling::with_index(
            &sizes,
            strides,
            paddings,
            global_pooling,
            adaptive,
            ceil_mode,
        ),
    )?;
    Ok((sized(x.dtype, &out), meta(DataType::I32, out)))
}
