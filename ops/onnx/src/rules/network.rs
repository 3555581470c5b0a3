//! Recurrent layers, dropout, losses and quantisation.

use super::{prelude::*, unary::round_half_away};
use crate::constant::is_float;
use ops::{DropoutMode, RnnMode};

#[lowering(ops::Rnn, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn rnn(
    g: &mut Context,
    x: &Val,
    pre_state: &[&Val],
    weight_list: &[&Val],
    sequence_length: Option<&Val>,
    dropout_prob: f32,
    is_bidirec: bool,
    _input_size: i32,
    hidden_size: i32,
    num_layers: i32,
    mode: RnnMode,
    _seed: i32,
    is_test: bool,
) -> Result<(Val, Option<Val>, Vec<Val>)> {
    let (ways, layers) = (1 + usize::from(is_bidirec), num_layers.max(1) as usize);
    let state_count = 1 + usize::from(mode == RnnMode::Lstm);
    if weight_list.len() != 4 * ways * layers || pre_state.len() != state_count {
        refuse!(
            "{} weights and {} states do not fit it",
            weight_list.len(),
            pre_state.len()
        );
    }
    if !is_test && dropout_prob > 0.0 && layers > 1 {
        refuse!("it was saved for training, and drops elements at random");
    }
    // Where Paddle has each of ONNX's gates.
    let gates: &[i64] = match mode {
        RnnMode::Lstm => &[0, 3, 1, 2],
        RnnMode::Gru => &[1, 0, 2],
        RnnMode::RnnTanh | RnnMode::RnnRelu => &[0],
    };
    let hidden = i64::from(hidden_size);
    let direction = if is_bidirec {
        onnx::Direction::Bidirectional
    } else {
        onnx::Direction::Forward
    };
    let lengths = sequence_length.map(|lengths| lengths.cast(DataType::I32));
    let (matrices, biases) = weight_list.split_at(2 * ways * layers);
    let (mut y, mut last_states) = (x.clone(), vec![Vec::new(); state_count]);
    for layer in 0..layers {
        let cells = layer * ways..(layer + 1) * ways;
        // A cell has one matrix and bias for the input, then one for the state.
        let stacked = |list: &[&Val], part: usize| {
            let gate = |cell: usize, at: i64| {
                list[2 * cell + part].slice(0, at * hidden, (at + 1) * hidden)
            };
            let cell = |cell| {
                g.concat(
                    &gates.iter().map(|&at| gate(cell, at)).collect::<Vec<_>>(),
                    0,
                )
            };
            g.stack(&cells.clone().map(cell).collect::<Vec<_>>(), 0)
        };
        let (w, r) = (stacked(matrices, 0), stacked(matrices, 1));
        let b = g.concat(&[stacked(biases, 0), stacked(biases, 1)], 1);
        let state = |index: usize| pre_state[index].slice(0, cells.start as i64, cells.end as i64);
        macro_rules! layer {
            ($call:ident) => {
                build::$call(&y, &w, &r)
                    .b(&b)
                    .lengths(lengths.as_ref())
                    .initial_h(&state(0))
                    .hidden_size(hidden)
                    .direction(direction)
            };
        }
        let (all, last_h) = match mode {
            RnnMode::Lstm => {
                let (all, last_h, last_c) = layer!(lstm).initial_c(&state(1)).build(g);
                last_states[1].push(last_c);
                (all, last_h)
            }
            RnnMode::Gru => layer!(gru).linear_before_reset(true).build(g),
            RnnMode::RnnTanh => layer!(rnn).build(g),
            RnnMode::RnnRelu => layer!(rnn).activations(&vec!["Relu"; ways]).build(g),
        };
        last_states[0].push(last_h);
        y = all
            .transpose(&[0, 2, 1, 3])
            .reshape(&[0, 0, hidden * ways as i64]);
    }
    Ok((
        y,
        None,
        last_states.iter().map(|parts| g.concat(parts, 0)).collect(),
    ))
}

#[lowering(ops::Dropout, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn dropout(
    g: &mut Context,
    x: &Val,
    _seed_tensor: Option<&Val>,
    p: Number<'_>,
    is_test: bool,
    mode: DropoutMode,
    _seed: i32,
    _fix_seed: bool,
) -> Result<Val> {
    let p = g.number(x.dtype(), &p);
    Ok(match mode {
        _ if p.is(0.0) => x.clone(),
        _ if !is_test => refuse!("it was saved for training, and drops elements at random"),
        DropoutMode::UpscaleInTrain => x.clone(),
        DropoutMode::DowngradeInInfer => x * (x.like(1) - p),
    })
}

#[lowering(ops::CrossEntropyWithSoftmax, target = Onnx)]
fn cross_entropy_with_softmax(
    input: &Val,
    label: &Val,
    soft_label: bool,
    use_softmax: bool,
    _numeric_stable_mode: bool,
    ignore_index: i32,
    axis: i32,
) -> Result<(Val, Val)> {
    let axis = input.axis(axis)?;
    let (chances, logs) = match use_softmax {
        true => (input.softmax(axis), input.log_softmax(axis)),
        false => (input.clone(), input.log()),
    };
    if soft_label {
        return Ok((chances, -&(logs * label).reduce_sum(&[axis], true)));
    }
    let label = label.cast(DataType::I64);
    let ignored = label.equal(ignore_index);
    let picked = logs.gather_elements(axis, &ignored.select(&label.like(0), &label));
    Ok((chances, ignored.select(&input.like(0), -&picked)))
}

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
        if !(2..=16).contains(&bits) {
            refuse!("`bit_length` is {bits}");
        }
        if matches!(range[1], Some(448 | 57344)) {
            refuse!("it quantises to 8-bit floats");
        }
        let highest = range[1].map_or((1 << (bits - 1)) - 1, i64::from);
        let axis = (axis >= 0).then(|| x.axis(axis)).transpose()?;
        Ok(Self {
            lowest: range[0].map_or(-highest - 1, i64::from),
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
            _ => round_half_away(&scaled.clip(-self.highest, self.highest)),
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
            is_test: bool,
            only_observer: bool,
        ) -> Result<Val> {
            if only_observer {
                return Ok(x.clone());
            }
            if !is_test {
                refuse!("it was saved for training, and still learns its scale");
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
