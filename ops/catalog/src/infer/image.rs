//! Ops that resize, resample or rearrange images.

use super::*;
use crate::shape::{NewSizes, Scales, Target};

#[infer_meta(ops::NearestInterp)]
fn interpolate(
    x: &TensorMeta,
    out_size: Option<&TensorMeta>,
    size_tensor: Option<&[&TensorMeta]>,
    scale_tensor: Option<&TensorMeta>,
    data_format: ops::DataFormat,
    out_d: i32,
    out_h: i32,
    out_w: i32,
    scale: &[f64],
    double_scale: bool,
) -> Result<TensorMeta> {
    let target = Target {
        size_tensor,
        out_size,
        scale_tensor,
        scale,
        sizes: [out_d, out_h, out_w],
        double_scale,
    };
    let axes = shape::image_axes(&x.shape, x.shape.len().clamp(3, 5) - 2, data_format)?;
    let (image, mut out) = (&x.shape[axes.clone()], x.clone());
    let new: Dims = match target.new_sizes(image.len())? {
        NewSizes::Fixed(sizes) => sizes.into_iter().map(Some).collect(),
        NewSizes::Scaled(Scales::Fixed(scales)) => image
            .iter()
            .zip(scales)
            .map(|(&size, scale)| target.scaled(size, scale))
            .collect(),
        _ => unknown(image.len()),
    };
    shape::expect_resizable(image, &new)?;
    out.shape[axes].copy_from_slice(&new);
    Ok(out)
}

#[infer_meta(ops::LegacyNearestInterp)]
fn legacy_interpolate(
    x: &TensorMeta,
    out_size: Option<&TensorMeta>,
    size_tensor: Option<&[&TensorMeta]>,
    scale_tensor: Option<&TensorMeta>,
    data_format: ops::DataFormat,
    out_d: i32,
    out_h: i32,
    out_w: i32,
    scale: f32,
) -> Result<TensorMeta> {
    interpolate(
        x,
        out_size,
        size_tensor,
        scale_tensor,
        data_format,
        out_d,
        out_h,
        out_w,
        &[scale.into()],
        false,
    )
}

#[infer_meta(ops::GridSample)]
fn grid_sample(x: &TensorMeta, grid: &TensorMeta) -> Result<TensorMeta> {
    Ok(meta(
        same_dtype(x, grid)?,
        shape::grid_sample(&x.shape, &grid.shape)?,
    ))
}

#[infer_meta(ops::AffineGrid)]
fn affine_grid(input: &TensorMeta, output_shape: List<'_>) -> Result<TensorMeta> {
    let sizes = match (&output_shape, input.shape.get(1)) {
        (OrTensor::Tensor(_), Some(&Some(rank @ ..=3))) => unknown(rank + 2),
        _ => sizes("output_shape", &output_shape)?,
    };
    Ok(meta(input.dtype, shape::affine_grid(&input.shape, &sizes)?))
}

#[infer_meta(ops::PixelShuffle)]
fn pixel_shuffle(
    x: &TensorMeta,
    upscale_factor: i32,
    data_format: ops::DataFormat,
) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        shape::pixel_shuffle(&x.shape, upscale_factor, data_format)?,
    ))
}

#[infer_meta(ops::PixelUnshuffle)]
fn pixel_unshuffle(
    x: &TensorMeta,
    downscale_factor: i32,
    data_format: ops::DataFormat,
) -> Result<TensorMeta> {
    Ok(meta(
        x.dtype,
        shape::pixel_unshuffle(&x.shape, downscale_factor, data_format)?,
    ))
}
