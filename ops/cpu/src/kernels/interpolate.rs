//! Resizing images.

use ops::{DataFormat, InterpMethod};

use super::prelude::*;
use crate::shape::{NewSizes, Sampling, Scales, Target};
use crate::{buffer, math::resample::resample};

/// A scale for each of `rank` dimensions.
fn numbers(scales: Scales<'_, DynTensor>, rank: usize) -> Result<Shape<f64>> {
    let given = match scales {
        Scales::Fixed(scales) => return Ok(scales),
        Scales::Tensor(scales) => scales.cast_to::<f64>()?,
    };
    let given = given.data();
    let fits = (given.len() == 1 || given.len() >= rank) && given.iter().all(|&scale| scale > 0.0);
    ensure!(
        fits,
        "the scale must have 1 or {rank} positive values, but is {given:?}"
    );
    Ok(given.iter().copied().cycle().take(rank).collect())
}

fn new_sizes(target: &Target<'_, DynTensor>, image: &[usize]) -> Result<Shape> {
    match target.new_sizes(image.len())? {
        NewSizes::Fixed(sizes) => Ok(sizes),
        NewSizes::Scaled(scales) => {
            let scales = numbers(scales, image.len())?;
            Ok(image
                .iter()
                .zip(scales)
                .map(|(&size, scale)| target.scaled(size, scale))
                .collect())
        }
        NewSizes::Tensors(tensors) => tensors.iter().try_fold(Shape::new(), |mut all, sizes| {
            all.extend(shape::sizes("size", sizes.cast_to::<i64>()?.data())?);
            Ok(all)
        }),
    }
}

fn resize(
    x: &DynTensor,
    target: &Target<'_, DynTensor>,
    format: DataFormat,
    sampling: Sampling,
) -> Result<DynTensor> {
    sampling.expect_dtype(x.dtype())?;
    let axes = shape::image_axes(x.shape(), x.rank().clamp(3, 5) - 2, format)?;
    let image = &x.shape()[axes.clone()];
    let sizes = new_sizes(target, image)?;
    shape::expect_resizable(image, &sizes)?;
    shape::count(&[&x.shape()[..axes.start], &sizes, &x.shape()[axes.end..]].concat())?;
    if image == &sizes[..] {
        return Ok(x.clone());
    }
    let spacing = sampling.spacing(target, image.len())?;
    let spacing = spacing
        .map(|scales| numbers(scales, image.len()))
        .transpose()?;
    // The last dimension cannot be done with vectors, so it goes while the image is smallest.
    let mut order: Shape = (0..image.len()).collect();
    if shape::product(&sizes) > shape::product(image) {
        order.reverse();
    }
    order.into_iter().try_fold(x.clone(), |x, nth| {
        let (axis, len) = (axes.start + nth, sizes[nth]);
        let step = spacing.as_ref().map(|scales| scales[nth].recip() as f32);
        let samples = sampling.along(image[nth] as f32, len as f32, step);
        let nearest = |at: usize| (samples.nearest(at as f32) as usize).min(image[nth] - 1);
        let (linear, cubic) = (|at| samples.linear(at), |at| samples.cubic(at));
        Ok(match (sampling.method, &x) {
            (InterpMethod::Nearest, _) => x.take(axis, &buffer::collect((0..len).map(nearest))?)?,
            (InterpMethod::Bicubic, DynTensor::F32(x)) => resample(x, axis, len, cubic)?.into(),
            (InterpMethod::Bicubic, _) => resample::<f64, 4>(x.typed()?, axis, len, cubic)?.into(),
            (_, DynTensor::F32(x)) => resample(x, axis, len, linear)?.into(),
            _ => resample::<f64, 2>(x.typed()?, axis, len, linear)?.into(),
        })
    })
}

/// Declares a kernel from what it adds to the usual parameters, and what those mean.
macro_rules! interpolation {
    (
        $op:ident, $name:ident($scale:ident: $scale_type:ty $(, $flag:ident)*) =
            $scales:expr, $double_scale:expr, $centre_single:expr, $scale_spaces:expr
    ) => {
        #[kernel(ops::$op, backend = Cpu)]
        fn $name(
            x: &DynTensor, out_size: Option<&DynTensor>, size_tensor: Option<&[&DynTensor]>,
            scale_tensor: Option<&DynTensor>, data_format: DataFormat, out_d: i32, out_h: i32,
            out_w: i32, $scale: $scale_type, interp_method: InterpMethod, align_corners: bool,
            align_mode: i32, $($flag: bool),*
        ) -> Result<DynTensor> {
            let target = Target {
                size_tensor, out_size, scale_tensor,
                scale: $scales,
                sizes: [out_d, out_h, out_w],
                double_scale: $double_scale,
            };
            let sampling = Sampling {
                method: interp_method,
                align_corners, align_mode,
                centre_single: $centre_single,
                scale_spaces: $scale_spaces,
            };
            resize(x, &target, data_format, sampling)
        }
    };
    ($($op:ident: $plain:ident, $raw:ident;)*) => {$(
        interpolation!($op, $plain(scale: &[f64]) = scale, false, false, true);
        interpolation!(
            $op, $raw(scale: &[f64], double_scale, centre_single) =
                scale, double_scale, centre_single, true
        );
    )*};
}
interpolation! {
    NearestInterp: nearest_interp, nearest_interp_raw;
    LinearInterp: linear_interp, linear_interp_raw;
    BilinearInterp: bilinear_interp, bilinear_interp_raw;
    TrilinearInterp: trilinear_interp, trilinear_interp_raw;
    BicubicInterp: bicubic_interp, bicubic_interp_raw;
}
interpolation!(LegacyNearestInterp, legacy_nearest(scale: f32) = &[scale.into()], false, false, false);
interpolation!(LegacyBilinearInterp, legacy_linear(scale: f32) = &[scale.into()], false, false, false);
