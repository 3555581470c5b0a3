//! Interpolation to another size.

use super::prelude::*;
use crate::Term;
use onnx::{Coordinates, Interpolation, Rounding};
use ops::InterpMethod;
use shape::{NewSizes, Sampling, Scales, Target};

/// A `float64` for each of `rank` axes.
fn numbers(g: &Context, scales: Scales<'_, Val>, rank: i64) -> Result<Vec<Val>> {
    let all = match scales {
        Scales::Fixed(scales) => {
            return Ok(scales
                .iter()
                .map(|&scale| g.scalar(DataType::F64, scale))
                .collect());
        }
        Scales::Tensor(scales) => scales.reshape(&[-1]).cast(DataType::F64),
    };
    let known = all.scalars().filter(|known| !known.is_empty());
    let each = |nth: i64| match &known {
        Some(known) => g.scalar(DataType::F64, known[nth as usize % known.len()]),
        None => all.gather(0, &g.int(nth).remainder(all.size())),
    };
    Ok((0..rank).map(each).collect())
}

/// An image whose channels come first, on its way to another size.
struct Resize<'a> {
    x: &'a Val,
    sampling: Sampling,
    /// For each spatial axis, its new size.
    sizes: Vec<Val>,
    /// For each, the scale that its size comes from.
    scales: Option<Vec<Val>>,
    /// For each, the scale that spaces its samples.
    spacing: Option<Vec<Val>>,
}

impl<'a> Resize<'a> {
    fn new(x: &'a Val, target: &Target<'_, Val>, sampling: Sampling) -> Result<Self> {
        sampling.expect_dtype(x.dtype())?;
        let (g, rank) = (x.context(), (x.rank() - 2).max(0));
        let (sizes, scales) = match target.new_sizes(rank as usize)? {
            NewSizes::Fixed(sizes) => {
                (sizes.iter().map(|&size| g.int(size as i64)).collect(), None)
            }
            NewSizes::Tensors(tensors) => {
                let all = g.join(&tensors);
                ((0..rank).map(|nth| all.at(0, nth)).collect(), None)
            }
            NewSizes::Scaled(scales) => {
                let scales = numbers(&g, scales, rank)?;
                let precision = if target.double_scale {
                    DataType::F64
                } else {
                    DataType::F32
                };
                let scaled = |(axis, scale): (i64, &Val)| {
                    let [size, scale] =
                        [&x.size_of(axis), scale].map(|it| g.term(&it.cast(precision)));
                    (size * scale).val().cast(DataType::I64)
                };
                ((2..).zip(&scales).map(scaled).collect(), Some(scales))
            }
        };
        let spacing = sampling.spacing(target, rank as usize)?;
        let spacing = spacing
            .map(|scales| numbers(&g, scales, rank))
            .transpose()?;
        Ok(Self {
            x,
            sampling,
            sizes,
            scales,
            spacing,
        })
    }

    /// The factors by which `Resize` reads the same pixels as Paddle at any size, if there are such.
    ///
    /// ONNX divides by a scale where Paddle multiplies by its rounded inverse. That changes a
    /// weight very little, but which pixel is the nearest only a power of two leaves alone.
    fn exact_factors(&self) -> Option<Vec<f64>> {
        let known = |value: &Val| Some(value.scalars()?.pop()?.to_f64());
        let factor = |nth: usize| match (&self.scales, &self.spacing) {
            (Some(scales), Some(_)) => known(&scales[nth]),
            (Some(scales), None) if known(&scales[nth])?.fract() == 0.0 => known(&scales[nth]),
            (_, None) => Some(known(&self.sizes[nth])? / self.x.dim(nth as i64 + 2)? as f64),
            (None, Some(_)) => None,
        };
        let is_exact = |factor: &f64| match self.sampling.method {
            InterpMethod::Nearest => *factor == factor.log2().round().exp2(),
            // A bicubic result of size one is read elsewhere, and only a factor below two gives one.
            InterpMethod::Bicubic => factor.fract() == 0.0,
            _ => {
                (factor * 16.0).fract() == 0.0 && (*factor <= 1.0 || (1.5..=64.0).contains(factor))
            }
        };
        let each = (0..self.sizes.len()).map(|nth| factor(nth).filter(is_exact));
        each.collect::<Option<_>>()
            .filter(|_| !self.sampling.align_corners)
    }

    /// Whether `Resize` to the sizes reads the same pixels as Paddle.
    fn is_exact_by_sizes(&self) -> bool {
        let is_several = |size: &Val| {
            size.elements()
                .is_some_and(|size| size[0].is_some_and(|size| size > 1))
        };
        self.spacing.is_none()
            && match self.sampling.method {
                InterpMethod::Nearest => false,
                InterpMethod::Bicubic => {
                    self.sampling.align_corners || self.sizes.iter().all(is_several)
                }
                _ => true,
            }
    }

    /// One `Resize`, if that is exact.
    fn by_one_node(&self) -> Option<Val> {
        let (
            g,
            Sampling {
                method,
                align_corners,
                centre_single,
                ..
            },
        ) = (&mut self.x.context(), self.sampling);
        crate::dtypes::first_opset("Resize", self.x.dtype())?;
        let coordinates = match (align_corners, self.sampling.is_centred(), centre_single) {
            (true, ..) => Coordinates::AlignCorners,
            (_, true, true) => Coordinates::HalfPixel,
            (_, true, false) => Coordinates::PytorchHalfPixel,
            (_, false, _) => Coordinates::Asymmetric,
        };
        let call = build::resize(self.x).coordinate_transformation_mode(coordinates);
        let mut call = match method {
            InterpMethod::Nearest => call
                .mode(Interpolation::Nearest)
                .nearest_mode(Rounding::Floor),
            InterpMethod::Bicubic => call.mode(Interpolation::Cubic),
            _ => call.mode(Interpolation::Linear),
        };
        if g.opset() < 13 {
            // These inputs could not be left out yet.
            let nothing = g.vector::<f32>(DataType::F32, &[]);
            call = call.roi(&nothing).scales(&nothing);
        }
        if self.is_exact_by_sizes() {
            let sizes = g.concat(&[self.x.shape().slice(0, 0, 2), g.stack(&self.sizes, 0)], 0);
            return Some(call.sizes(&sizes).build(g));
        }
        let factors = [vec![1.0; 2], self.exact_factors()?].concat();
        Some(call.scales(&g.vector(DataType::F32, &factors)).build(g))
    }

    /// Picks and weighs the pixels one axis after the other, the last while the image is smallest.
    fn by_gathering(&self) -> Val {
        let g = self.x.context();
        let float = |value: &Val| g.term(&value.cast(DataType::F32));
        let distance =
            |(axis, size): (i64, &Val)| (g.term(size) - g.term(&self.x.size_of(axis))).magnitude();
        let change = (2..)
            .zip(&self.sizes)
            .map(distance)
            .reduce(|all, next| all + next);
        let change = float(&change.map_or(g.int(0), Term::val));
        (0..self.sizes.len()).rev().fold(self.x.clone(), |x, nth| {
            let (axis, one) = (nth as i64 + 2, change.constant(1));
            let step = self.spacing.as_ref().map(|scales| {
                let scale = g.term(&scales[nth]);
                change.if_below(one, one, float(&(scale.constant(1) / scale).val()))
            });
            let samples =
                self.sampling
                    .along(float(&x.size_of(axis)), float(&self.sizes[nth]), step);
            let at = float(&self.sizes[nth].iota());
            let pixels = |pixel: Term| x.gather(axis, &pixel.val().cast(DataType::I64));
            let taps = match self.sampling.method {
                InterpMethod::Nearest => return pixels(samples.nearest(at)),
                InterpMethod::Bicubic => samples.cubic(at).to_vec(),
                _ => samples.linear(at).to_vec(),
            };
            let term = |&(pixel, weight): &(Term, Term)| {
                pixels(pixel) * weight.val().cast(x.dtype()).aligned(axis, x.rank())
            };
            taps[1..]
                .iter()
                .fold(term(&taps[0]), |sum, tap| sum + term(tap))
        })
    }
}

fn resize(
    x: &Val,
    target: &Target<'_, Val>,
    format: DataFormat,
    sampling: Sampling,
) -> Result<Val> {
    let image = match (format.enter(x), format.channel_axis(), sampling.method) {
        // Without a node in between, ONNX Runtime undoes the transposition and then cannot resize.
        (image, -1, InterpMethod::Bicubic) => image.gather(1, &image.size_of(1).iota()),
        (image, ..) => image,
    };
    let resize = Resize::new(&image, target, sampling)?;
    Ok(format.leave(
        &resize
            .by_one_node()
            .unwrap_or_else(|| resize.by_gathering()),
    ))
}

macro_rules! interpolations {
    ($(
        $($op:ident)+ => $name:ident($scale:ident: $ty:ty $(, $flag:ident)*) =
            $scales:expr, $double_scale:expr, $centre_single:expr, $scale_spaces:expr;
    )*) => {$(
        #[lowering($(ops::$op,)+ target = Onnx)]
        #[allow(clippy::too_many_arguments)]
        fn $name(
            x: &Val, out_size: Option<&Val>, size_tensor: Option<&[&Val]>,
            scale_tensor: Option<&Val>, data_format: DataFormat, out_d: i32, out_h: i32,
            out_w: i32, $scale: $ty, interp_method: InterpMethod, align_corners: bool,
            align_mode: i32, $($flag: bool),*
        ) -> Result<Val> {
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
    )*};
}

interpolations! {
    NearestInterp LinearInterp BilinearInterp TrilinearInterp BicubicInterp
        => interpolate(scale: &[f64], double_scale, centre_single) =
            scale, double_scale, centre_single, true;
    LegacyNearestInterp LegacyBilinearInterp
        => legacy_interpolate(scale: f32) = &[scale.into()], false, false, false;
}
