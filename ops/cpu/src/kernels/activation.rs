//! Activation functions.

use ops::{DataFormat, PreluMode};

use super::{elementwise, prelude::*};
use crate::math::{self, map};

#[inline(always)]
fn between<T: Float>(x: T, least: f32, most: f32) -> T {
    x.at_least(T::of(least)).at_most(T::of(most))
}

#[inline(always)]
fn leak<T: Float>(x: T, slope: T) -> T {
    if x < T::zero() { x * slope } else { x }
}

/// `x` above zero, and `alpha * (exp(x / width) - 1)` below.
#[inline(always)]
fn saturate<T: Float>(x: T, alpha: f32, width: f32) -> T {
    let below = T::of(alpha) * ((x / T::of(width)).fast_exp() - T::one());
    if x > T::zero() { x } else { below }
}

#[inline(always)]
fn soften<T: Float>(x: T, beta: T, threshold: T) -> T {
    if x * beta > threshold {
        x
    } else {
        (x * beta).exp().ln_1p() / beta
    }
}

/// `x` if `keep`, else zero. Paddle multiplies, so what is not finite becomes NaN.
#[inline(always)]
fn masked<T: Float>(x: T, keep: bool) -> T {
    x * T::of(u8::from(keep))
}

elementwise! {
    Number (i32, i64, f32, f64):
    Relu: relu() = |x| if x < T::zero() { T::zero() } else { x };
}

elementwise! {
    Float (f32, f64):
    Relu6: relu6() = |x| between(x, 0.0, 6.0);
    Relu6: relu6_raw(threshold: f32) = |x| between(x, 0.0, threshold);
    LeakyRelu: leaky_relu(negative_slope: f64) = |x| leak(x, T::of(negative_slope));
    ThresholdedRelu: thresholded_relu(threshold: f32) =
        |x| masked(x, x > T::of(threshold));
    ThresholdedRelu: thresholded_relu_raw(threshold: f32, value: f32) =
        |x| if x > T::of(threshold) { x } else { masked(x, false) + T::of(value) };
    Elu: elu(alpha: f32) = |x| saturate(x, alpha, 1.0);
    Celu: celu(alpha: f32) = |x| saturate(x, alpha, alpha);
    Selu: selu(scale: f32, alpha: f32) = |x| T::of(scale) * saturate(x, alpha, 1.0);
    Sigmoid: sigmoid() = |x| x.sigmoid();
    Logsigmoid: logsigmoid() = |x| {
        let below = x.at_most(T::zero());
        below - (-x.abs()).exp().ln_1p() + masked(below, false)
    };
    Hardsigmoid: hardsigmoid(slope: f32, offset: f32) =
        |x| between(x * T::of(slope) + T::of(offset), 0.0, 1.0);
    Silu: silu() = |x| x * x.sigmoid();
    Swish: swish() = |x| x * x.sigmoid();
    Swish: swish_raw(beta: f32) = |x| x * (x * T::of(beta)).sigmoid();
    Hardswish: hardswish() = |x| between(x + T::of(3), 0.0, 6.0) * x * T::of(6).recip();
    Hardswish: hardswish_raw(threshold: f32, scale: f32, offset: f32) = |x| {
        between(x + T::of(offset), 0.0, threshold) * x * T::of(scale).recip()
    };
    Tanh: tanh() = |x| x.fast_tanh();
    Hardshrink: hard_shrink(threshold: f32) =
        |x| masked(x, x.abs() > T::of(threshold));
    Hardshrink: hard_shrink_raw(threshold: f32, inclusive: bool) =
        |x| masked(x, x.abs() > T::of(threshold) || inclusive && x.abs() == T::of(threshold));
    Softshrink: softshrink(threshold: f32) = |x| x - between(x, -threshold, threshold) + masked(x, false);
    Softplus: softplus(beta: f64, threshold: f64) = |x| soften(x, T::of(beta), T::of(threshold));
        Logit: logit(eps: f64) = |x| {
        let held = x.at_most(T::one() - T::of(eps)).at_least(T::of(eps));
        let x = if eps == 0.0 { x } else { held };
        (x / (T::one() - x)).ln()
    };
    Softsign: softsign() = |x| x / (T::one() + x.abs());
    Mish: mish(lambda: f32) = |x| {
        // tanh(ln(1 + e)) is n / (n + 2) with n = e (e + 2), and 1 long before n overflows.
        let e = x.at_most(T::of(20)).fast_exp();
        let n = e * (e + T::of(2));
        x * if x > T::of(lambda) { x.fast_tanh() } else { n / (n + T::of(2)) }
    };
}

#[kernel(ops::Gelu, backend = Cpu, dtypes(f32, f64))]
fn gelu<T: Float>(x: InPlace<Tensor<T>>, approximate: bool) -> Result<Tensor<T>> {
    use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_SQRT_PI};
    if approximate {
        // (1 + tanh(u)) / 2 is sigmoid(2 u).
        let gain = T::of(2.0 * FRAC_2_SQRT_PI * FRAC_1_SQRT_2);
        map::unary(
            x.0,
            #[inline(always)]
            move |x| x * (gain * (x + T::of(0.044715) * x * x * x)).sigmoid(),
        )
    } else {
        map::unary(
            x.0,
            #[inline(always)]
            |x| x * T::of(0.5) * (T::one() + (x * T::of(FRAC_1_SQRT_2)).fast_erf()),
        )
    }
}

#[kernel(ops::Prelu, backend = Cpu, dtypes(f32, f64))]
fn prelu<T: Float>(
    x: InPlace<Tensor<T>>,
    alpha: &Tensor<T>,
    data_format: DataFormat,
    mode: PreluMode,
) -> Result<Tensor<T>> {
    let x = x.0;
    let shape = match mode {
        PreluMode::All => Shape::new(),
        PreluMode::Channel => {
            let axis = shape::channel_axis(x.shape(), data_format)?;
            shape::padded(&x.shape()[axis..=axis], axis, x.rank())
        }
        PreluMode::Element => x.shape().iter().skip(1).copied().collect(),
    };
    map::binary(x, &alpha.clone().reshaped(&shape)?, -1, leak)
}

#[kernel(ops::Softmax, backend = Cpu, dtypes(f32, f64))]
fn softmax<T: Float>(x: InPlace<Tensor<T>>, axis: i32) -> Result<Tensor<T>> {
    math::softmax::softmax(x.0, axis, false)
}

#[kernel(ops::LogSoftmax, backend = Cpu, dtypes(f32, f64))]
pub(super) fn log_softmax<T: Float>(x: InPlace<Tensor<T>>, axis: i32) -> Result<Tensor<T>> {
    math::softmax::softmax(x.0, axis, true)
}
