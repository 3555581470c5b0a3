//! Simulated quantisation: the levels are held in floats, and the zero point is always zero.

use super::prelude::*;
use crate::math::map;

/// The highest level.
fn top_level(bit_length: i32) -> Result<f32> {
    ensure!(
        (1..=16).contains(&bit_length),
        "`bit_length` must be from 1 to 16, not {bit_length}"
    );
    Ok(((1 << (bit_length - 1)) - 1) as f32)
}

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
    is_test: bool,
    only_observer: bool,
) -> Result<Tensor<f32>> {
    ensure!(
        is_test,
        "learning the scale is for training, and `is_test` is false"
    );
    let top = qmax.map_or(top_level(bit_length), |top| Ok(top as f32))?;
    let bottom = qmin.map_or(-top - 1.0, |bottom| bottom as f32);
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
    let (top, x) = (top_level(bit_length)?, x.cast_to()?);
    if only_observer {
        Ok(x)
    } else {
        with_scale(x, scale, quant_axis, move |level, scale| {
            level * scale / top
        })
    }
}
