//! Resizing images.

use ops::{DataFormat, InterpMethod};

use super::{layout::image_axes, prelude::*};
use crate::math::resample::{Scaling, resample};

/// The ways in which an op may give the size of its result, the strongest first.
struct Target<'a> {
    size_tensor: Option<&'a [&'a DynTensor]>,
    out_size: Option<&'a DynTensor>,
    scale_tensor: Option<&'a DynTensor>,
    scale: &'a [f64],
    /// Depth, height and width.
    sizes: [i32; 3],
    /// Whether a scale also spaces the samples. In the first version of the ops it does not.
    scale_spaces: bool,
}

impl Target<'_> {
    /// A scale for each dimension, or none.
    fn scales(&self, dimensions: usize) -> Result<Vec<f64>> {
        let given = match (self.size_tensor, self.scale_tensor) {
            (Some(_), _) => Vec::new(),
            (None, Some(scales)) => scales.cast_to()?.data().to_vec(),
            (None, None) => self.scale.to_vec(),
        };
        match given[..] {
            _ if !given.iter().all(|&scale| scale > 0.0) => Ok(Vec::new()),
            [all] => Ok(vec![all; dimensions]),
            _ if given.is_empty() || given.len() >= dimensions => Ok(given),
            _ => Err(error!(
                "the scale must have 1 or {dimensions} values, but is {given:?}"
            )),
        }
    }

    fn sizes(&self, image: &[usize], scales: &[f64]) -> Result<Shape> {
        // Paddle 2 holds a scale as an `f32` and Paddle 3 as an `f64`; each multiplies in its own.
        let scaled = |(&size, &scale): (&usize, &f64)| match scale as f32 {
            single if f64::from(single) == scale => (size as f32 * single) as i64,
            _ => (size as f64 * scale) as i64,
        };
        let sizes: Shape<i64> = match (self.size_tensor, self.out_size) {
            (Some(sizes), _) => sizes
                .iter()
                .map(|size| Ok(size.item("size_tensor")?.to_i64()))
                .collect::<Result<_>>()?,
            (None, Some(sizes)) => sizes.integers("out_size")?.data().into(),
            _ if !scales.is_empty() => image.iter().zip(scales).map(scaled).collect(),
            _ => widened(&self.sizes[3 - image.len()..]),
        };
        let fits =
            sizes.len() == image.len() && sizes.iter().all(|&size| size > 0) && !image.contains(&0);
        ensure!(fits, "an image of {image:?} cannot be resized to {sizes:?}");
        shape::sizes("size", &sizes)
    }
}

fn resize<T: Float>(
    x: &Tensor<T>,
    target: &Target<'_>,
    format: DataFormat,
    method: InterpMethod,
    align_corners: bool,
    align_mode: i32,
) -> Result<Tensor<T>> {
    let dimensions = x.rank().clamp(3, 5) - 2;
    let axes = image_axes(x.shape(), dimensions, format)?;
    let (image, scales) = (&x.shape()[axes.clone()], target.scales(dimensions)?);
    let sizes = target.sizes(image, &scales)?;
    shape::count(&[&x.shape()[..axes.start], &sizes, &x.shape()[axes.end..]].concat())?;
    let mut out = x.clone();
    if image == &sizes[..] {
        return Ok(out);
    }
    // The last dimension cannot be done with vectors, so it goes while the image is smallest.
    let mut order: Shape = (0..dimensions).collect();
    if shape::product(&sizes) > shape::product(image) {
        order.reverse();
    }
    for nth in order {
        let (axis, input, output) = (axes.start + nth, image[nth], sizes[nth]);
        let ratio = match scales.get(nth).filter(|_| target.scale_spaces) {
            _ if output == 1 => 0.0,
            _ if align_corners => (input - 1) as f32 / (output - 1) as f32,
            Some(scale) => scale.recip() as f32,
            None => input as f32 / output as f32,
        };
        let scaling = Scaling {
            input,
            output,
            ratio,
            align_corners,
        };
        out = match method {
            InterpMethod::Nearest => out.take(axis, &scaling.nearest()?),
            InterpMethod::Bicubic => resample(&out, axis, &scaling.cubic()?),
            _ => resample(
                &out,
                axis,
                &scaling.linear(align_mode == 0 && !align_corners)?,
            ),
        }?;
    }
    Ok(out)
}

#[kernel(
    ops::NearestInterp, ops::LinearInterp, ops::BilinearInterp, ops::TrilinearInterp,
    ops::BicubicInterp,
    backend = Cpu, dtypes(f32, f64)
)]
fn interpolate<T: Float>(
    x: &Tensor<T>,
    out_size: Option<&DynTensor>,
    size_tensor: Option<&[&DynTensor]>,
    scale_tensor: Option<&DynTensor>,
    data_format: DataFormat,
    out_d: i32,
    out_h: i32,
    out_w: i32,
    scale: &[f64],
    interp_method: InterpMethod,
    align_corners: bool,
    align_mode: i32,
) -> Result<Tensor<T>> {
    let target = Target {
        size_tensor,
        out_size,
        scale_tensor,
        scale,
        sizes: [out_d, out_h, out_w],
        scale_spaces: true,
    };
    resize(
        x,
        &target,
        data_format,
        interp_method,
        align_corners,
        align_mode,
    )
}

/// Masks and label maps are resized as integers.
#[kernel(ops::NearestInterp, ops::BilinearInterp, backend = Cpu, dtypes(u8, i32, i64))]
fn interpolate_integers<T: Number>(
    x: &Tensor<T>,
    out_size: Option<&DynTensor>,
    size_tensor: Option<&[&DynTensor]>,
    scale_tensor: Option<&DynTensor>,
    data_format: DataFormat,
    out_d: i32,
    out_h: i32,
    out_w: i32,
    scale: &[f64],
    interp_method: InterpMethod,
    align_corners: bool,
    align_mode: i32,
) -> Result<Tensor<T>> {
    let target = Target {
        size_tensor,
        out_size,
        scale_tensor,
        scale,
        sizes: [out_d, out_h, out_w],
        scale_spaces: true,
    };
    resize(
        &x.convert(T::to_double)?,
        &target,
        data_format,
        interp_method,
        align_corners,
        align_mode,
    )?
    .convert(T::of)
}

#[kernel(ops::LegacyNearestInterp, ops::LegacyBilinearInterp, backend = Cpu, dtypes(f32, f64))]
fn legacy_interpolate<T: Float>(
    x: &Tensor<T>,
    out_size: Option<&DynTensor>,
    size_tensor: Option<&[&DynTensor]>,
    scale_tensor: Option<&DynTensor>,
    data_format: DataFormat,
    out_d: i32,
    out_h: i32,
    out_w: i32,
    scale: f32,
    interp_method: InterpMethod,
    align_corners: bool,
    align_mode: i32,
) -> Result<Tensor<T>> {
    let target = Target {
        size_tensor,
        out_size,
        scale_tensor,
        scale: &[scale.into()],
        sizes: [out_d, out_h, out_w],
        scale_spaces: false,
    };
    resize(
        x,
        &target,
        data_format,
        interp_method,
        align_corners,
        align_mode,
    )
}
