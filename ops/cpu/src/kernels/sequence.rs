//! Recurrent networks, and decoding a sequence of tags.

use ops::RnnMode;

use super::{binary::add, join::joined, prelude::*};
use crate::{
    buffer::Buffer,
    math::{
        matmul::{gemm, matmul, matrix, matrix_mut},
        simd::{self, vectorised},
    },
};

/// The length of each of `batch` sequences of at most `steps`.
fn lengths(name: &str, lengths: &DynTensor, batch: usize, steps: usize) -> Result<Shape> {
    shape::expect(name, lengths.shape(), &[batch])?;
    let lengths = shape::sizes(name, lengths.integers(name)?.data())?;
    ensure!(
        lengths.iter().all(|&len| len <= steps),
        "`{name}` is {lengths:?}, but there are only {steps} steps"
    );
    Ok(lengths)
}

/// One direction of one layer.
struct Cell<'a, T: Float> {
    mode: RnnMode,
    size: usize,
    /// Those of the input, and those of the hidden state.
    weights: [&'a Tensor<T>; 2],
    biases: [&'a Tensor<T>; 2],
    is_reversed: bool,
}

impl<T: Float> Cell<'_, T> {
    /// Gives the hidden state of every step, and leaves the last ones in `hidden` and `memory`.
    fn run(
        &self,
        x: &Tensor<T>,
        lengths: Option<&[usize]>,
        hidden: &mut [T],
        memory: &mut [T],
    ) -> Result<Tensor<T>> {
        let ([steps, batch, inputs], size) = (shape::fixed("x", x.shape())?, self.size);
        let width = size
            * match self.mode {
                RnnMode::Lstm => 4,
                RnnMode::Gru => 3,
                RnnMode::RnnTanh | RnnMode::RnnRelu => 1,
            };
        for (side, depth) in [inputs, size].into_iter().enumerate() {
            shape::expect("weight_list", self.weights[side].shape(), &[width, depth])?;
            shape::expect("weight_list", self.biases[side].shape(), &[width])?;
        }
        let fed = add(
            InPlace(matmul(x, self.weights[0], [false, true])?),
            self.biases[0],
        )?;
        // Every step multiplies by these, and is faster with them transposed.
        let recurrent = self.weights[1].permuted(&[1, 0])?;
        Tensor::full(&[steps, batch, size], T::zero())?.update(|out| {
            let mut gates = Buffer::scratch(batch * width)?;
            for step in (0..steps).map(|nth| {
                if self.is_reversed {
                    steps - 1 - nth
                } else {
                    nth
                }
            }) {
                let weights = matrix(recurrent.data(), size, width);
                gemm(
                    matrix(hidden, batch, size),
                    weights,
                    matrix_mut(&mut gates, batch, width),
                );
                for row in
                    (0..batch).filter(|&row| lengths.is_none_or(|lengths| step < lengths[row]))
                {
                    let (own, at) = (row * size..(row + 1) * size, step * batch + row);
                    let (gates, hidden) =
                        (&mut gates[row * width..][..width], &mut hidden[own.clone()]);
                    self.step(
                        &fed.data()[at * width..][..width],
                        gates,
                        hidden,
                        &mut memory[own],
                    );
                    out[at * size..][..size].copy_from_slice(hidden);
                }
            }
            Ok(())
        })
    }

    /// Advances one sequence, given what its input and its hidden state add to the gates.
    fn step(&self, fed: &[T], gates: &mut [T], hidden: &mut [T], memory: &mut [T]) {
        let size = self.size;
        vectorised!(T, {
            simd::combine(gates, self.biases[1].data(), T::plus);
            match self.mode {
                RnnMode::Lstm => {
                    simd::combine(gates, fed, T::plus);
                    let [input, forget, fresh, output] =
                        [0, 1, 2, 3].map(|nth| &gates[nth * size..][..size]);
                    for (at, (hidden, memory)) in (0..size).zip(hidden.iter_mut().zip(memory)) {
                        *memory = forget[at].sigmoid() * *memory
                            + input[at].sigmoid() * fresh[at].fast_tanh();
                        *hidden = output[at].sigmoid() * memory.fast_tanh();
                    }
                }
                RnnMode::Gru => {
                    simd::combine(gates, &fed[..2 * size], T::plus);
                    let [reset, update, fresh] = [0, 1, 2].map(|nth| &gates[nth * size..][..size]);
                    for (at, (hidden, &fed)) in
                        (0..size).zip(hidden.iter_mut().zip(&fed[2 * size..]))
                    {
                        let fresh = (fed + reset[at].sigmoid() * fresh[at]).fast_tanh();
                        *hidden = fresh + update[at].sigmoid() * (*hidden - fresh);
                    }
                }
                RnnMode::RnnTanh | RnnMode::RnnRelu => {
                    let is_tanh = self.mode == RnnMode::RnnTanh;
                    hidden.copy_from_slice(gates);
                    simd::combine(hidden, fed, |x, y| {
                        if is_tanh {
                            (x + y).fast_tanh()
                        } else {
                            (x + y).at_least(T::zero())
                        }
                    });
                }
            }
        });
    }
}

/// Each step's output, the state of the dropout, and the last hidden state and memory.
type Unrolled<T> = (Tensor<T>, Option<Tensor<u8>>, Vec<Tensor<T>>);

#[kernel(ops::Rnn, backend = Cpu, dtypes(f32, f64))]
fn rnn<T: Float>(
    x: &Tensor<T>,
    pre_state: &[&Tensor<T>],
    weight_list: &[&Tensor<T>],
    sequence_length: Option<&DynTensor>,
    dropout_prob: f32,
    is_bidirec: bool,
    _input_size: i32,
    hidden_size: i32,
    num_layers: i32,
    mode: RnnMode,
    _seed: i32,
    is_test: bool,
) -> Result<Unrolled<T>> {
    let [steps, batch, _] = shape::fixed("x", x.shape())?;
    let (size, layers) = (
        shape::positive("hidden_size", hidden_size)?,
        shape::positive("num_layers", num_layers)?,
    );
    ensure!(
        is_test || dropout_prob == 0.0 || layers == 1,
        "dropout between layers is for training, and `is_test` is false"
    );
    let (directions, states) = (
        1 + usize::from(is_bidirec),
        1 + usize::from(mode == RnnMode::Lstm),
    );
    let cells = layers * directions;
    ensure!(
        weight_list.len() == 4 * cells,
        "`weight_list` must have {} tensors, not {}",
        4 * cells,
        weight_list.len()
    );
    ensure!(
        pre_state.len() == states,
        "`pre_state` must have {states} tensors, not {}",
        pre_state.len()
    );
    let state_shape = [cells, batch, size];
    pre_state
        .iter()
        .try_for_each(|state| shape::expect("pre_state", state.shape(), &state_shape))?;
    let lengths = sequence_length
        .map(|given| lengths("sequence_length", given, batch, steps))
        .transpose()?;

    // Only an LSTM reads its memory.
    let [mut hidden, mut memory] = [0, states - 1].map(|nth| pre_state[nth].data().to_vec());
    let (weights, biases) = weight_list.as_chunks::<2>().0.split_at(cells);
    let mut out = x.clone();
    for layer in 0..layers {
        let run = |direction: usize| {
            let nth = layer * directions + direction;
            let cell = Cell {
                mode,
                size,
                weights: weights[nth],
                biases: biases[nth],
                is_reversed: direction == 1,
            };
            let own = nth * batch * size..(nth + 1) * batch * size;
            cell.run(
                &out,
                lengths.as_deref(),
                &mut hidden[own.clone()],
                &mut memory[own],
            )
        };
        let halves = (0..directions).map(run).collect::<Result<Vec<_>>>()?;
        out = joined(&halves.iter().collect::<Vec<_>>(), 2)?;
    }
    let state = [hidden, memory]
        .into_iter()
        .take(states)
        .map(|state| Tensor::new(&state_shape, state));
    Ok((out, None, state.collect::<Result<_>>()?))
}

/// The best score of each sequence, and the tags that reach it.
#[kernel(ops::ViterbiDecode, backend = Cpu, dtypes(f32, f64))]
fn viterbi_decode<T: Float>(
    potentials: &Tensor<T>,
    transition_params: &Tensor<T>,
    lengths: &DynTensor,
    include_bos_eos_tag: bool,
) -> Result<(Tensor<T>, Tensor<i64>)> {
    let [batch, steps, tags] = shape::fixed("potentials", potentials.shape())?;
    shape::expect(
        "transition_params",
        transition_params.shape(),
        &[tags, tags],
    )?;
    ensure!(
        steps > 0 && tags > usize::from(include_bos_eos_tag),
        "{steps} steps of {tags} tags are too few to decode"
    );
    let lengths = self::lengths("lengths", lengths, batch, steps)?;
    let longest = lengths.iter().copied().max().unwrap_or(0);
    let from = |tag: usize| &transition_params.data()[tag * tags..][..tags];

    let (mut scores, mut paths) = (Vec::new(), vec![0; batch * longest]);
    for (row, (emitted, &len)) in potentials
        .data()
        .chunks_exact(steps * tags)
        .zip(&lengths)
        .enumerate()
    {
        let (mut best, mut before) = (emitted[..tags].to_vec(), vec![0u32; len * tags]);
        // The last tag starts a sequence, and the one before it ends it.
        if include_bos_eos_tag {
            simd::combine(&mut best, from(tags - 1), T::plus);
        }
        for (emitted, before) in emitted
            .chunks_exact(tags)
            .zip(before.chunks_exact_mut(tags))
            .skip(1)
        {
            let mut next = vec![T::LEAST; tags];
            vectorised!(
                T,
                for (tag, &score) in best.iter().enumerate() {
                    for ((next, before), &step) in
                        next.iter_mut().zip(before.iter_mut()).zip(from(tag))
                    {
                        (*next, *before) = if score + step > *next {
                            (score + step, tag as u32)
                        } else {
                            (*next, *before)
                        };
                    }
                }
            );
            simd::combine(&mut next, emitted, T::plus);
            best = next;
        }
        if include_bos_eos_tag && len > 0 {
            simd::combine(&mut best, from(tags - 2), T::plus);
        }
        let mut tag = (0..tags).fold(0, |top, tag| if best[tag] > best[top] { tag } else { top });
        scores.push(best[tag]);
        for step in (0..len).rev() {
            paths[row * longest + step] = tag as i64;
            tag = before[step * tags + tag] as usize;
        }
    }
    Ok((
        Tensor::list(scores)?,
        Tensor::new(&[batch, longest], paths)?,
    ))
}
