//! Interpolation to another size.

use super::prelude::*;
use onnx::{Coordinates, Interpolation, Rounding};
use ops::InterpMethod;

/// What an image is resized by: a number for each spatial axis.
enum By {
    Sizes(Val),
    Scales(Val),
}

/// The slots and attributes that may give the new size.
struct Request<'a> {
    out_size: Option<&'a Val>,
    size_tensor: Option<&'a [&'a Val]>,
    scale_tensor: Option<&'a Val>,
    sizes: [i32; 3],
    scales: &'a [f64],
}

impl Request<'_> {
    /// The one that Paddle obeys, for an image with `count` spatial axes.
    fn choose(&self, x: &Val, count: usize) -> Result<By> {
        let g = x.context();
        let scales = match (self.scale_tensor, self.scales) {
            (Some(tensor), _) => Some(tensor.reshape(&[-1]).cast(DataType::F32)),
            (None, scales) if scales.len() == count && scales.iter().all(|&s| s > 0.0) => {
                let each = (2..)
                    .zip(scales)
                    .map(|(axis, &scale)| narrowed(scale, x.dim(axis)));
                Some(g.vector(DataType::F32, &each.collect::<Vec<_>>()))
            }
            _ => None,
        };
        let sizes = widen(&self.sizes[3 - count..]);
        Ok(match (self.size_tensor, self.out_size, scales) {
            (Some(sizes), ..) => By::Sizes(g.join(sizes)),
            (_, Some(sizes), _) => By::Sizes(sizes.as_list()),
            (.., Some(scales)) if scales.dim(0) == Some(count as i64) => By::Scales(scales),
            (.., Some(scale)) => By::Scales(scale.expand(&g.ints(&[count as i64]))),
            _ if sizes.iter().all(|&size| size > 0) => By::Sizes(g.ints(&sizes)),
            _ => refuse!("it has neither a size nor a scale"),
        })
    }
}

/// The nearest `f32` that leads to Paddle's size in either precision. Paddle 2 multiplies in single
/// precision and Paddle 3 in double; so do ONNX Runtime and ONNX's shape inference.
fn narrowed(scale: f64, size: Option<i64>) -> f32 {
    let (near, size) = (scale as f32, size.unwrap_or(0));
    let single = |scale: f32| (size as f32 * scale) as i64;
    let double = |scale: f64| (size as f64 * scale) as i64;
    let wanted = if f64::from(near) == scale {
        single(near)
    } else {
        double(scale)
    };
    let agrees = |&near: &f32| single(near) == wanted && double(near.into()) == wanted;
    [near, near.next_down(), near.next_up()]
        .into_iter()
        .find(agrees)
        .unwrap_or(near)
}

/// The sizes that scales lead to, in Paddle's precision.
fn scaled_sizes(x: &Val, scales: &Val) -> Val {
    let size = |axis: i64| {
        let scale = scales.scalars()?.get(axis as usize - 2)?.to_f64() as f32;
        Some((x.dim(axis)? as f32 * scale) as i64)
    };
    match (2..x.rank()).map(size).collect::<Option<Vec<_>>>() {
        Some(sizes) => x.context().ints(&sizes),
        None => (x.shape().slice(0, 2, i64::MAX).cast(DataType::F32) * scales).cast(DataType::I64),
    }
}

/// Paddle multiplies by a rounded ratio where ONNX divides, so for some sizes they disagree about
/// the nearest element. If the sizes show that, this picks Paddle's elements itself.
fn nearest_by_index(x: &Val, sizes: &Val, align_corners: bool) -> Option<Val> {
    const LONGEST_TABLE: i64 = 1 << 14;
    let (corner, mut agree, mut tables) = (i64::from(align_corners), true, Vec::new());
    for (axis, size) in (2..).zip(sizes.elements()?) {
        let size = size.filter(|size| (1..=LONGEST_TABLE).contains(size))?;
        let (from, to) = (x.dim(axis)? - corner, (size - corner).max(1));
        let place = |at: i64| match from as f32 / to as f32 * at as f32 {
            exact if align_corners => exact.round() as i64,
            exact => exact as i64,
        };
        let divided =
            |at: i64| (at as f32 / (to as f32 / from as f32) + corner as f32 / 2.0) as i64;
        agree &= (0..size).all(|at| place(at) == divided(at));
        tables.push((axis, (0..size).map(place).collect::<Vec<_>>()));
    }
    let pick = |x: Val, (axis, table): (i64, Vec<i64>)| x.gather(axis, &x.context().ints(&table));
    (!agree).then(|| tables.into_iter().fold(x.clone(), pick))
}

/// Resizes an image whose channels come first. Unless `exact_scale`, a scale only sets the size.
fn resize(
    x: &Val,
    request: &Request<'_>,
    exact_scale: bool,
    method: InterpMethod,
    align_corners: bool,
    align_mode: i32,
) -> Result<Val> {
    let g = &mut x.context();
    let count @ 1..=3 = x.rank() - 2 else {
        refuse!("{} is no image", x.describe());
    };
    let scaled = request.scale_tensor.is_some() || request.scales.iter().any(|&scale| scale > 0.0);
    let sized = request.out_size.is_some() && request.size_tensor.is_none();
    if scaled && sized && exact_scale && !align_corners {
        refuse!("it takes its size from a tensor and its step from a scale; ONNX takes only one");
    }
    let by = match request.choose(x, count as usize)? {
        By::Scales(scales) if align_corners || !exact_scale => By::Sizes(scaled_sizes(x, &scales)),
        by => by,
    };
    let (mode, centred) = match method {
        InterpMethod::Nearest => (Interpolation::Nearest, false),
        InterpMethod::Bicubic => (Interpolation::Cubic, true),
        _ => (Interpolation::Linear, align_mode == 0),
    };
    let coordinates = match (align_corners, centred) {
        (true, _) => Coordinates::AlignCorners,
        (false, true) => Coordinates::PytorchHalfPixel,
        (false, false) => Coordinates::Asymmetric,
    };
    let mut call = build::resize(x)
        .mode(mode)
        .coordinate_transformation_mode(coordinates);
    if mode == Interpolation::Nearest {
        call = call.nearest_mode(if align_corners {
            Rounding::RoundPreferCeil
        } else {
            Rounding::Floor
        });
    }
    if g.opset() < 13 {
        // These inputs could not be left out yet.
        let nothing = g.vector::<f32>(DataType::F32, &[]);
        call = call.roi(&nothing).scales(&nothing);
    }
    let sizes = match by {
        By::Scales(scales) => {
            let all = match scales.scalars() {
                Some(known) => g.vector(DataType::F32, &[vec![1.into(); 2], known].concat()),
                None => g.concat(&[g.vector(DataType::F32, &[1, 1]), scales], 0),
            };
            return Ok(call.scales(&all).build(g));
        }
        By::Sizes(sizes) => sizes,
    };
    match (mode, coordinates) {
        (Interpolation::Nearest, _) => {
            if let Some(picked) = nearest_by_index(x, &sizes, align_corners) {
                return Ok(picked);
            }
        }
        (Interpolation::Cubic, Coordinates::PytorchHalfPixel)
            if sizes
                .elements()
                .is_some_and(|sizes| sizes.contains(&Some(1))) =>
        {
            refuse!("ONNX samples another point for a bicubic result of size 1");
        }
        _ => {}
    }
    let all = g.concat(&[x.shape().slice(0, 0, 2), sizes], 0);
    Ok(call.sizes(&all).build(g))
}

fn channels_first(x: &Val, format: DataFormat, method: InterpMethod) -> Val {
    let image = format.enter(x);
    match (format.channel_axis(), method) {
        // Without a node in between, ONNX Runtime undoes the transposition and then cannot resize.
        (-1, InterpMethod::Bicubic) => image.gather(1, &image.size_of(1).iota()),
        _ => image,
    }
}

macro_rules! interpolations {
    ($($($op:ident)+ => $name:ident($scale:ident: $ty:ty) = $scales:expr, $exact:literal;)*) => {$(
        #[lowering($(ops::$op,)+ target = Onnx)]
        #[allow(clippy::too_many_arguments)]
        fn $name(
            x: &Val,
            out_size: Option<&Val>,
            size_tensor: Option<&[&Val]>,
            scale_tensor: Option<&Val>,
            data_format: DataFormat,
            out_d: i32,
            out_h: i32,
            out_w: i32,
            $scale: $ty,
            interp_method: InterpMethod,
            align_corners: bool,
            align_mode: i32,
        ) -> Result<Val> {
            let (x, sizes) = (channels_first(x, data_format, interp_method), [out_d, out_h, out_w]);
            let request = Request { out_size, size_tensor, scale_tensor, sizes, scales: $scales };
            let y = resize(&x, &request, $exact, interp_method, align_corners, align_mode)?;
            Ok(data_format.leave(&y))
        }
    )*};
}

interpolations! {
    NearestInterp LinearInterp BilinearInterp TrilinearInterp BicubicInterp
        => interpolate(scale: &[f64]) = scale, true;
    LegacyNearestInterp LegacyBilinearInterp
        => legacy_interpolate(scale: f32) = &[scale.into(); 2], false;
}
