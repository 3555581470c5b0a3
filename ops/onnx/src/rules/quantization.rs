//! Quantisation.

use super::{prelude::*, unary::round_half_away};
use crate::constant::is_float;

/// The integers that a tensor is quantised to, and the number that the highest stands for.
struct Levels {
    lowest: i64,
    highest: i64,
    /// A scalar, or one for each slice along `axis`.
    scale: Val,
    axis: Option<i64>,
}

impl Levels {
    fn new(x: &Val, scale: &Val, range: [Option<i32>; 2], axis: i32, bits: i32) -> Result<Self> {
        let [lowest, highest] = shape::levels(bits, range[0], range[1])?;
        let axis = (axis >= 0).then(|| x.axis(axis)).transpose()?;
        Ok(Self {
            lowest,
            highest,
            scale: scale.reshape(if axis.is_some() { &[-1] } else { &[] }),
            axis,
        })
    }

    /// The step and the zero point for ONNX's own ops, which runtimes fuse into integer kernels.
    fn for_onnx(&self) -> Option<(Val, Val)> {
        let g = self.scale.context();
        let fits =
            (self.lowest, self.highest) == (-128, 127) && self.scale.dtype() == DataType::F32;
        let steps = self
            .scale
            .scalars()
            .filter(|_| fits && (self.axis.is_none() || g.opset() >= 13))?;
        let steps: Vec<_> = steps.iter().map(|scale| scale.to_f64() / 127.0).collect();
        let shape: &[i64] = if self.axis.is_some() { &[-1] } else { &[] };
        let zeros = g.vector(DataType::I8, &vec![0; steps.len()]).reshape(shape);
        let usable = steps.iter().all(|&step| step > 0.0);
        usable.then(|| (g.vector(DataType::F32, &steps).reshape(shape), zeros))
    }

    fn scale_for(&self, x: &Val) -> Val {
        self.axis.map_or(self.scale.clone(), |axis| {
            self.scale.aligned(axis, x.rank())
        })
    }

    fn quantize(&self, g: &mut Context, x: &Val, round_type: i32) -> Val {
        if let Some((step, zero)) = self.for_onnx().filter(|_| round_type == 0) {
            let call = build::quantize_linear(x, &step).zero_point(&zero);
            let whole = self
                .axis
                .into_iter()
                .fold(call, |call, axis| call.axis(axis))
                .build(g);
            let widened = whole.cast(x.dtype());
            g.state_mut().quantized.insert(widened.id, whole.id);
            return widened;
        }
        // Paddle nudges a scale of zero.
        let scale = self.scale_for(x);
        let scale = scale.greater(1e-30).select(&scale, &scale + 1e-6);
        let scaled = x * (scale.reciprocal() * self.highest);
        match round_type {
            0 => build::round(&scaled)
                .build(g)
                .clip(self.lowest, self.highest),
            _ => round_half_away(&scaled.clip(self.lowest.max(-self.highest), self.highest)),
        }
    }

    fn dequantize(&self, g: &mut Context, x: &Val, _round_type: i32) -> Val {
        let whole = g.state().quantized.get(&x.id).copied();
        let whole = whole.map_or(x.clone(), |id| Val::new(g, id));
        if let Some((step, zero)) = self.for_onnx().filter(|_| whole.dtype() == DataType::I8) {
            let call = build::dequantize_linear(&whole, &step).zero_point(&zero);
            return self
                .axis
                .into_iter()
                .fold(call, |call, axis| call.axis(axis))
                .build(g);
        }
        let x = if is_float(x.dtype()) {
            x.clone()
        } else {
            x.cast(self.scale.dtype())
        };
        &x * self.scale_for(&x) / self.highest
    }
}

macro_rules! quantizers {
    ($($op:ident => $name:ident,)*) => {$(
        #[lowering(ops::$op, target = Onnx)]
        #[allow(clippy::too_many_arguments)]
        fn $name(
            g: &mut Context,
            x: &Val,
            scale: &Val,
            _zero_point: &Val,
            _in_accum: Option<&Val>,
            _in_state: Option<&Val>,
            qmin: Option<i32>,
            qmax: Option<i32>,
            quant_axis: i32,
            bit_length: i32,
            round_type: i32,
            _is_test: bool,
            only_observer: bool,
        ) -> Result<Val> {
            if only_observer {
                return Ok(x.clone());
            }
            let levels = Levels::new(x, scale, [qmin, qmax], quant_axis, bit_length)?;
            Ok(levels.$name(g, x, round_type))
        }
    )*};
}

quantizers! {
    QuantizeLinear => quantize,
    DequantizeLinear => dequantize,
}
