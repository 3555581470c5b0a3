//! Simulated quantisation: the levels are held in floats, and the zero point is always zero.

use super::prelude::*;
use crate::math::map;

/// `f` of each element and its scale: that of its channel, or with a negative axis the only one.
fn with_scale(
    x: Tensor<f32>,
    scale: &Tensor<f32>,
    axis: i32,
    f: impl Fn(f32, f32) -> f32 + Copy,
) -> Result<Tensor<f32>> {
    let shape = if axis < 0 {
        Shape::new()
    } else {
        Shape::from_elem(x.shape()[shape::axis(axis, x.rank())?], 1)
    };
    map::binary(x, &scale.clone().reshaped(&shape)?, axis.max(-1), f)
}

#[kernel(ops::QuantizeLinear, backend = Cpu)]
fn quantize_linear(
    x: &Tensor<f32>,
    scale: &Tensor<f32>,
    _zero_point: &DynTensor,
    _in_accum: Option<&DynTensor>,
    _in_state: Option<&DynTensor>,
    qmin: Option<i32>,
    qmax: Option<i32>,
    quant_axis: i32,
    bit_length: i32,
    round_type: i32,
    _is_test: bool,
    only_observer: bool,
) -> Result<Tensor<f32>> {
    let [bottom, top] = shape::levels(bit_length, qmin, qmax)?.map(|level| level as f32);
    if only_observer {
        return Ok(x.clone());
    }
    with_scale(x.clone(), scale, quant_axis, move |x, scale| {
        let level = top * if scale <= 1e-30 { scale + 1e-6 } else { scale }.recip() * x;
        if round_type == 0 {
            level.round_ties_even().at_least(bottom).at_most(top)
        } else {
            level.at_least(bottom.max(-top)).at_most(top).round()
        }
    })
}

#[kernel(ops::DequantizeLinear, backend = Cpu)]
fn dequantize_linear(
    x: &DynTensor,
    scale: &Tensor<f32>,
    _zero_point: &DynTensor,
    _in_accum: Option<&DynTensor>,
    _in_state: Option<&DynTensor>,
    quant_axis: i32,
    bit_length: i32,
    _round_type: i32,
    _is_test: bool,
    only_observer: bool,
) -> Result<Tensor<f32>> {
    dequantize_linear_raw(
        x,
        scale,
        _zero_point,
        None,
        None,
        None,
        None,
        quant_axis,
        bit_length,
        0,
        true,
        only_observer,
    )
}

#[kernel(ops::DequantizeLinear, backend = Cpu)]
fn dequantize_linear_raw(
    x: &DynTensor,
    scale: &Tensor<f32>,
    _zero_point: &DynTensor,
    _in_accum: Option<&DynTensor>,
    _in_state: Option<&DynTensor>,
    qmin: Option<i32>,
    qmax: Option<i32>,
    quant_axis: i32,
    bit_length: i32,
    _round_type: i32,
    _is_test: bool,
    only_observer: bool,
) -> Result<Tensor<f32>> {
    let (top, x) = (
        shape::levels(bit_length, qmin, qmax)?[1] as f32,
        x.cast_to()?,
    );
    if only_observer {
        Ok(x)
    } else {
        with_scale(x, scale, quant_axis, move |level, scale| {
            level * scale / top
        })
    }
}
