//! Functions of each element.

use super::prelude::*;
use crate::constant::is_float;
use std::f64::consts::{LN_2, LN_10};

/// The ops that ONNX has as they are.
macro_rules! direct {
    ($($op:ident => $call:ident,)*) => {$(
        #[lowering(ops::$op, target = Onnx)]
        fn $call(g: &mut Context, x: &Val) -> Val {
            build::$call(x).build(g)
        }
    )*};
}

direct! {
    Abs => abs,
    Acos => acos,
    Acosh => acosh,
    Asin => asin,
    Asinh => asinh,
    Atan => atan,
    Atanh => atanh,
    Cos => cos,
    Cosh => cosh,
    Erf => erf,


    Reciprocal => reciprocal,

    Sigmoid => sigmoid,
    Sign => sign,
    Sin => sin,
    Sinh => sinh,
    Softsign => softsign,
    Sqrt => sqrt,
    Tan => tan,

}

/// The ops that are a formula of `x` alone.
macro_rules! formulas {
    ($($op:ident => $name:ident($x:ident) = $formula:expr,)*) => {$(
        #[lowering(ops::$op, target = Onnx)]
        fn $name($x: &Val) -> Val {
            $formula
        }
    )*};
}

formulas! {
    Square => square(x) = x * x,
    Rsqrt => rsqrt(x) = x.sqrt().reciprocal(),
    Relu => relu(x) = match is_float(x.dtype()) {
        true => build::relu(x).build(&mut x.context()),
        false => x.maximum(0),
    },
    Tanh => tanh(x) = float(x).tanh(),
    Exp => exp(x) = float(x).exp(),
    Log => log(x) = float(x).log(),
    Log2 => log2(x) = log(x) / LN_2,
    Log10 => log10(x) = log(x) / LN_10,
    // `exp(x) - 1` would lose the digits of a small `x`.
    Expm1 => expm1(x) = (float(x) * 0.5).tanh() * (exp(x) + 1),
    Silu => silu(x) = x * x.sigmoid(),
    Floor => floor(x) = rounded(x, Val::floor),
    Ceil => ceil(x) = rounded(x, |x| build::ceil(x).build(&mut x.context())),
    Trunc => trunc(x) = rounded(x, |x| x.abs().floor() * x.sign()),
    Isnan => isnan(x) = is(x, Val::is_nan),
    Isinf => isinf(x) = is(x, Val::is_inf),
    Isfinite => isfinite(x) = is(x, |x| x.is_nan().or(x.is_inf())).not(),
    LogicalNot => logical_not(x) = x.cast(DataType::Bool).not(),
}

fn float(x: &Val) -> Val {
    x.cast(shape::float_dtype(x.dtype()))
}

/// Integers are whole already, and ONNX does not round them.
fn rounded(x: &Val, round: impl Fn(&Val) -> Val) -> Val {
    if is_float(x.dtype()) {
        round(x)
    } else {
        x.clone()
    }
}

/// Applies a test that ONNX has only for `float32` and `float64`.
fn is(x: &Val, test: fn(&Val) -> Val) -> Val {
    match x.dtype() {
        DataType::F64 => test(x),
        _ => test(&x.cast(DataType::F32)),
    }
}

pub(super) fn round_half_away(x: &Val) -> Val {
    shape::rounded(x.context().term(x), false).val()
}

#[lowering(ops::Round, target = Onnx)]
fn round(x: &Val, decimals: i32, to_even: bool) -> Val {
    let whole = |x: &Val| match to_even {
        true => build::round(x).build(&mut x.context()),
        false => round_half_away(x),
    };
    let unit = 10f64.powi(decimals.saturating_abs());
    rounded(x, |x| match decimals {
        0 => whole(x),
        1.. => whole(&(x * unit)) / unit,
        _ => whole(&(x / unit)) * unit,
    })
}

#[lowering(ops::Log1p, target = Onnx)]
fn log1p(x: &Val) -> Val {
    // The quotient undoes the rounding of `1 + x`.
    let x = &float(x);
    let sum = x + 1;
    let corrected = sum.log() * (x / (&sum - 1));
    sum.equal(1).or(x.equal(f64::INFINITY)).select(x, corrected)
}

#[lowering(ops::Pow, target = Onnx)]
fn pow(g: &mut Context, x: &Val, y: Number<'_>) -> Val {
    let exponent = g.number(x.dtype(), &y);
    match exponent.scalars().as_deref() {
        _ if exponent.is(2.0) => x * x,
        // ONNX Runtime raises integers as floats, which loses digits.
        Some(&[Scalar::Int(times @ 1..=63)]) => (1..times).fold(x.clone(), |all, _| all * x),
        _ => x.pow(exponent),
    }
}

#[lowering(ops::Scale, target = Onnx)]
fn scale(g: &mut Context, x: &Val, scale: Number<'_>, bias: f32, bias_after_scale: bool) -> Val {
    let scale = g.number(x.dtype(), &scale);
    match bias_after_scale {
        true => x.affine(scale, bias),
        false => x.affine(1, bias).affine(scale, 0),
    }
}

#[lowering(ops::Increment, target = Onnx)]
fn increment(x: &Val, value: f32) -> Val {
    x + value
}

#[lowering(ops::Clip, target = Onnx)]
fn clip(g: &mut Context, x: &Val, min: Number<'_>, max: Number<'_>) -> Val {
    x.clip(g.number(x.dtype(), &min), g.number(x.dtype(), &max))
}

#[lowering(ops::Cast, target = Onnx)]
fn cast(x: &Val, dtype: DataType) -> Val {
    x.cast(dtype)
}

#[lowering(ops::Assign, target = Onnx)]
fn assign(g: &mut Context, x: Option<&Val>) -> Val {
    x.map_or_else(|| g.unavailable("nothing is assigned to it"), Val::clone)
}

#[lowering(ops::BitwiseNot, target = Onnx)]
fn bitwise_not(x: &Val) -> Val {
    match x.dtype() {
        DataType::Bool => x.not(),
        // All bits set is -1, or the largest number if there is no sign.
        _ => x.like(-1) - x,
    }
}

#[lowering(ops::Logit, target = Onnx)]
fn logit(x: &Val, eps: f64) -> Val {
    let chance = if eps == 0.0 {
        x.clone()
    } else {
        x.minimum(x.like(1) - eps).maximum(eps)
    };
    (&chance / (chance.like(1) - &chance)).log()
}
