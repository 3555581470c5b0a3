//! Activation functions.

use super::prelude::*;
use ops::PreluMode;
use std::f64::consts::{FRAC_1_SQRT_2, FRAC_2_PI};

#[lowering(ops::Relu6, target = Onnx)]
fn relu6(x: &Val, threshold: f32) -> Val {
    x.clip(0, threshold)
}

#[lowering(ops::LeakyRelu, target = Onnx)]
fn leaky_relu(g: &mut Context, x: &Val, negative_slope: f64) -> Val {
    build::leaky_relu(x).alpha(negative_slope as f32).build(g)
}

#[lowering(ops::Prelu, target = Onnx)]
fn prelu(g: &mut Context, x: &Val, alpha: &Val, data_format: DataFormat, mode: PreluMode) -> Val {
    let slope = match mode {
        PreluMode::All if x.rank() == 0 => alpha.reshape(&[]),
        PreluMode::All => alpha.reshape(&[1]),
        PreluMode::Channel => data_format.per_channel(alpha, x),
        PreluMode::Element => alpha.reshape_to(&x.shape().slice(0, 1, i64::MAX)),
    };
    build::prelu(x, &slope).build(g)
}

#[lowering(ops::ThresholdedRelu, target = Onnx)]
fn thresholded_relu(x: &Val, threshold: f32, value: f32) -> Val {
    x.greater(threshold).select(x, (x * 0.0).affine(1, value))
}

#[lowering(ops::Elu, target = Onnx)]
fn elu(g: &mut Context, x: &Val, alpha: f32) -> Val {
    build::elu(x).alpha(alpha).build(g)
}

#[lowering(ops::Celu, target = Onnx)]
fn celu(x: &Val, alpha: f32) -> Val {
    x.greater(0).select(x, ((x / alpha).exp() - 1) * alpha)
}

#[lowering(ops::Selu, target = Onnx)]
fn selu(g: &mut Context, x: &Val, scale: f32, alpha: f32) -> Val {
    build::selu(x).alpha(alpha).gamma(scale).build(g)
}

#[lowering(ops::Gelu, target = Onnx)]
fn gelu(g: &mut Context, x: &Val, approximate: bool) -> Val {
    let step = match (g.opset(), approximate) {
        (20.., false) => return build::gelu(x).build(g),
        (20.., true) => {
            return build::gelu(x)
                .approximate(onnx::GeluApproximation::Tanh)
                .build(g);
        }
        (_, false) => build::erf(&(x * FRAC_1_SQRT_2)).build(g),
        (_, true) => ((x + x * x * x * 0.044715) * FRAC_2_PI.sqrt()).tanh(),
    };
    x * (step + 1) * 0.5
}

#[lowering(ops::Logsigmoid, target = Onnx)]
fn logsigmoid(g: &mut Context, x: &Val) -> Val {
    // In this form no exponential overflows.
    let below = x.minimum(0);
    &below - build::softplus(&-&x.abs()).build(g) + below * 0.0
}

#[lowering(ops::Hardsigmoid, target = Onnx)]
fn hardsigmoid(g: &mut Context, x: &Val, slope: f32, offset: f32) -> Val {
    build::hard_sigmoid(x).alpha(slope).beta(offset).build(g)
}

#[lowering(ops::Swish, target = Onnx)]
fn swish(x: &Val, beta: f32) -> Val {
    x * x.affine(beta, 0).sigmoid()
}

#[lowering(ops::Hardswish, target = Onnx)]
fn hardswish(g: &mut Context, x: &Val, threshold: f32, scale: f32, offset: f32) -> Val {
    match ([threshold, scale, offset] == [6.0, 6.0, 3.0], g.opset()) {
        (true, 14..) => build::hard_swish(x).build(g),
        (true, _) => x * hardsigmoid(g, x, 1.0 / 6.0, 0.5),
        (false, _) => x * (x + offset).clip(0, threshold) / scale,
    }
}

#[lowering(ops::Softplus, target = Onnx)]
fn softplus(g: &mut Context, x: &Val, beta: f64, threshold: f64) -> Val {
    let scaled = x.affine(beta, 0);
    let smooth = build::softplus(&scaled).build(g).affine(beta.recip(), 0);
    scaled.greater(threshold).select(x, smooth)
}

#[lowering(ops::Mish, target = Onnx)]
fn mish(g: &mut Context, x: &Val, lambda: f32) -> Val {
    x * softplus(g, x, 1.0, lambda.into()).tanh()
}

#[lowering(ops::Hardshrink, target = Onnx)]
fn hardshrink(x: &Val, threshold: f32, inclusive: bool) -> Val {
    let kept = if inclusive {
        x.abs().greater_or_equal(threshold)
    } else {
        x.abs().greater(threshold)
    };
    x * kept.cast(x.dtype())
}

#[lowering(ops::Softshrink, target = Onnx)]
fn softshrink(x: &Val, threshold: f32) -> Val {
    // Paddle multiplies by masks, so what is not finite becomes NaN.
    x - x.clip(-threshold, threshold) + x * 0.0
}

/// Of a tensor with no axes the result is `alone`, whatever it holds.
fn along(x: &Val, axis: i32, apply: fn(&Val, i64) -> Val, alone: i32) -> Result<Val> {
    Ok(match x.rank() {
        0 => x.like(alone),
        _ => apply(x, x.axis(axis)?),
    })
}

#[lowering(ops::Softmax, target = Onnx)]
fn softmax(x: &Val, axis: i32) -> Result<Val> {
    along(x, axis, Val::softmax, 1)
}

#[lowering(ops::LogSoftmax, target = Onnx)]
fn log_softmax(x: &Val, axis: i32) -> Result<Val> {
    along(x, axis, raised_log_softmax, 0)
}

/// Paddle's logarithm of a softmax, in which no exponent is below the least.
pub(super) fn raised_log_softmax(x: &Val, axis: i64) -> Val {
    (x - x.reduce_max(&[axis], true))
        .maximum(shape::LEAST_EXPONENT)
        .log_softmax(axis)
}
