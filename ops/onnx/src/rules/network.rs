//! Recurrent layers, dropout and losses.

use super::{activation::raised_log_softmax, prelude::*};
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
    // A sequence of no steps keeps its state, where ONNX gives zeros.
    let is_empty = lengths.map(|lengths| lengths.equal(0).unsqueeze(&[1]));
    let last = |(parts, first): (&Vec<Val>, &&Val)| match &is_empty {
        Some(is_empty) => is_empty.select(first, g.concat(parts, 0)),
        None => g.concat(parts, 0),
    };
    Ok((
        y,
        None,
        last_states.iter().zip(pre_state).map(last).collect(),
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
        true => (input.softmax(axis), raised_log_softmax(input, axis)),
        false => (input.clone(), input.log().maximum(-1e20)),
    };
    if soft_label {
        return Ok((chances, -&(logs * label).reduce_sum(&[axis], true)));
    }
    let label = label.cast(DataType::I64);
    let ignored = label.equal(ignore_index);
    let picked = logs.gather_elements(axis, &ignored.select(&label.like(0), &label));
    Ok((chances, ignored.select(&input.like(0), -&picked)))
}
