//! Arithmetic on each element of one tensor.

use super::{activation::tanh, binary::power, elementwise, prelude::*};
use crate::math::map;

elementwise! {
Number (i32, i64, f32, f64):
Abs: abs() = |x| if x <= T::zero() { T::zero().minus(x) } else { x };

Square: square() = |x| x.times(x);
Increment: increment(value: f32) = |x| x.plus(T::of(value));
}

elementwise! {
    Number (u8, i8, i32, i64, f32, f64):
    Sign: sign() = |x| match x.partial_cmp(&T::zero()) {
        Some(order) => T::of(order as i8),
        None => x,
    };
    Ceil: ceil() = |x| rounded(x, f64::ceil);
    Floor: floor() = |x| rounded(x, f64::floor);
    Trunc: trunc() = |x| rounded(x, f64::trunc);
    Round: round() = |x| rounded(x, f64::round);
    Round: round_raw(decimals: i32, to_even: bool) = |x| {
        let unit = T::of(10f64.powi(decimals.saturating_abs()));
        let whole = |x| rounded(x, if to_even { f64::round_ties_even } else { f64::round });
        match decimals {
            _ if T::IS_INTEGER => x,
            0.. => whole(x.times(unit)).over(unit),
            _ => whole(x.over(unit)).times(unit),
        }
    };
}

#[inline(always)]
fn rounded<T: Number>(x: T, round: impl Fn(f64) -> f64) -> T {
    if T::IS_INTEGER {
        x
    } else {
        T::of(round(x.to_double()))
    }
}

elementwise! {
    Float (f32, f64):
    Reciprocal: reciprocal() = |x| x.recip();
    Sqrt: sqrt() = |x| x.sqrt();
    Rsqrt: rsqrt() = |x| x.sqrt().recip();
    Exp: exp() = |x| x.fast_exp();
    Expm1: expm1() = |x| x.exp_m1();
    Log: log() = |x| x.ln();
    Log2: log2() = |x| x.log2();
    Log10: log10() = |x| x.log10();
    Log1p: log1p() = |x| x.ln_1p();
    Sin: sin() = |x| x.sin();
    Cos: cos() = |x| x.cos();
    Tan: tan() = |x| x.tan();
    Asin: asin() = |x| x.asin();
    Acos: acos() = |x| x.acos();
    Atan: atan() = |x| x.atan();
    Sinh: sinh() = |x| x.sinh();
    Cosh: cosh() = |x| x.cosh();
    Asinh: asinh() = |x| x.asinh();
    Acosh: acosh() = |x| x.acosh();
    Atanh: atanh() = |x| x.atanh();
    Erf: erf() = |x| x.fast_erf();
}

/// Declares kernels that take integers and give `float32`.
macro_rules! of_integers {
    ($($op:ident: $name:ident = $float:ident;)*) => {$(
        #[kernel(ops::$op, backend = Cpu, dtypes(i32, i64))]
        fn $name<T: Number>(x: &Tensor<T>) -> Result<Tensor<f32>> {
            $float(InPlace(x.convert(|x| x.to_double() as f32)?))
        }
    )*};
}

of_integers! {
    Exp: exp_of_integers = exp;
    Expm1: expm1_of_integers = expm1;
    Log: log_of_integers = log;
    Log2: log2_of_integers = log2;
    Log10: log10_of_integers = log10;
    Log1p: log1p_of_integers = log1p;
    Tanh: tanh_of_integers = tanh;
}

#[kernel(ops::Scale, backend = Cpu, dtypes(u8, i8, i32, i64, f32, f64))]
fn scale<T: Number>(
    x: InPlace<Tensor<T>>,
    scale: Scalar,
    bias: f32,
    bias_after_scale: bool,
) -> Result<Tensor<T>> {
    let (scale, bias) = (T::from_scalar(scale), T::of(bias));
    match bias_after_scale {
        // Every exported model ends with this one.
        _ if scale == T::one() && bias == T::zero() => Ok(x.0),
        true => map::unary(x.0, move |x| x.times(scale).plus(bias)),
        false => map::unary(x.0, move |x| x.plus(bias).times(scale)),
    }
}

#[kernel(ops::Scale, backend = Cpu)]
fn scale_booleans(
    x: &Tensor<bool>,
    scale: Scalar,
    bias: f32,
    bias_after_scale: bool,
) -> Result<Tensor<bool>> {
    let (scale, bias) = (scale.to_bool(), bias != 0.0);
    x.convert(|x| {
        if bias_after_scale {
            x & scale | bias
        } else {
            (x | bias) & scale
        }
    })
}

#[kernel(ops::Pow, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn pow<T: Number>(x: InPlace<Tensor<T>>, y: Scalar) -> Result<Tensor<T>> {
    let y = T::from_scalar(y);
    match y.to_double() {
        2.0 => square(x),
        3.0 => map::unary(x.0, |x| x.times(x).times(x)),
        4.0..=63.0 if T::IS_INTEGER => map::unary(x.0, move |x| {
            (1..y.to_double() as u8).fold(x, |all, _| all.times(x))
        }),
        1.0 => Ok(x.0),
        _ => map::unary(x.0, move |x| power(x, y)),
    }
}

#[kernel(ops::Clip, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn clip<T: Number>(x: InPlace<Tensor<T>>, min: Scalar, max: Scalar) -> Result<Tensor<T>> {
    // An open bound is saved as a float beyond the range of an integer type.
    let [least, most] = [min, max].map(|bound| match bound.to_f64() {
        bound if bound <= T::LEAST.to_double() => T::LEAST,
        bound if bound >= T::GREATEST.to_double() => T::GREATEST,
        _ => T::from_scalar(bound),
    });
    ensure!(least <= most, "`min` is {min}, which is above `max`, {max}");
    map::unary(x.0, move |x| x.at_least(least).at_most(most))
}

#[kernel(ops::Cast, backend = Cpu)]
fn cast(x: &DynTensor, dtype: DataType) -> Result<DynTensor> {
    x.cast(dtype)
}
