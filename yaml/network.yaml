# Other layers: recurrent networks, decoding, dropout, losses and quantization.

- op: rnn
  doc: Runs recurrent layers over `x`, whose first dimension is time. `weight_list` holds all
    weights, then all biases.
  args: (Tensor x, Tensor[] pre_state, Tensor[] weight_list, Tensor sequence_length,
    float dropout_prob = 0.0, bool is_bidirec = false, int input_size = 10, int hidden_size = 100,
    int num_layers = 1, str mode = "RNN_TANH", int seed = 0, bool is_test = false)
  output: Tensor(out), Tensor(dropout_state_out), Tensor[](state), Tensor(reserve)
  optional: sequence_length, dropout_state_out
  intermediate: reserve
  choices:
    mode: {name: RnnMode, values: [LSTM, GRU, RNN_TANH, RNN_RELU]}
  inputs: {x: Input, pre_state: PreState, weight_list: WeightList, sequence_length: SequenceLength}
  outputs: {out: Out, dropout_state_out: DropoutState, state: State, reserve: Reserve}
  harmless: input_size, seed
  infer_meta: {func: RnnInferMeta, param: [x, pre_state, is_bidirec, hidden_size]}
  kernel: {func: rnn, data_type: x}

- op: viterbi_decode
  doc: The most likely sequence of tags, and its score.
  args: (Tensor potentials, Tensor transition_params, Tensor lengths,
    bool include_bos_eos_tag = true)
  output: Tensor(scores), Tensor(path)
  inputs: {potentials: Input, transition_params: Transition, lengths: Length}
  outputs: {scores: Scores, path: Path}
  traits: pure
  infer_meta: {func: ViterbiInferMeta, param: [potentials]}
  kernel: {func: viterbi_decode, data_type: potentials}

- op: dropout
  doc: Zeroes elements with probability `p`. In inference it gives `x`, times `1 - p` if `mode` is
    `downgrade_in_infer`.
  args: (Tensor x, Tensor seed_tensor, Scalar p = 0.5, bool is_test = false,
    str mode = "downgrade_in_infer", int seed = 0, bool fix_seed = false)
  output: Tensor(out), Tensor(mask)
  optional: seed_tensor
  intermediate: mask
  inplace: (x -> out)
  choices:
    mode: {name: DropoutMode, values: [downgrade_in_infer, upscale_in_train]}
  inputs: {x: X, seed_tensor: Seed}
  outputs: {out: Out, mask: Mask}
  attrs: {p: dropout_prob, mode: dropout_implementation}
  scalar:
    p: {data_type: float, support_tensor: true}
  extra:
    inputs: [seed_tensor]
    outputs: [mask]
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: dropout, data_type: x}

- op: cross_entropy_with_softmax (softmax_with_cross_entropy)
  doc: The `softmax` of `input` along `axis`, and its cross entropy with `label`.
  args: (Tensor input, Tensor label, bool soft_label = false, bool use_softmax = true,
    bool numeric_stable_mode = true, int ignore_index = -100, int axis = -1)
  output: Tensor(softmax), Tensor(loss)
  inplace: (input -> softmax)
  inputs: {input: Logits, label: Label}
  outputs: {softmax: Softmax, loss: Loss}
  harmless: numeric_stable_mode
  traits: pure
  infer_meta: {func: CrossEntropyInferMeta, param: [input, axis]}
  kernel: {func: cross_entropy_with_softmax, data_type: input}
  version:
    - checkpoint: The input can be probabilities already.
      action: [{add_attr: use_softmax, default: true}]

# These two are not `pure`, so that a target still sees which weights are quantised.
- op: quantize_linear
  doc: Maps the range from `-scale` to `scale` onto integers of `bit_length` bits, per slice along
    `quant_axis` unless that is negative. `qmin` and `qmax`, if given, bound the integers.
  args: &quantize_args (Tensor x, Tensor scale, Tensor zero_point, Tensor in_accum, Tensor in_state,
    int qmin, int qmax, int quant_axis = 0, int bit_length = 8, int round_type = 0,
    bool is_test = true, bool only_observer = false)
  output: Tensor(out), Tensor(out_state), Tensor(out_accum), Tensor(out_scale)
  optional: in_accum, in_state, qmin, qmax, out_state, out_accum, out_scale
  inputs: &quantize_inputs {x: X, scale: Scale, zero_point: ZeroPoint, in_accum: InAccum,
    in_state: InState}
  outputs: {out: Y, out_state: OutState, out_accum: OutAccum, out_scale: OutScale}
  extra: &quantize_extra
    attrs: [float moving_rate = 0.9]
    inputs: [in_accum, in_state]
    outputs: [out_state, out_accum, out_scale]
  harmless: zero_point, in_accum, in_state
  only: {is_test: true}
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: quantize_linear, data_type: x}

- op: dequantize_linear
  doc: Undoes `quantize_linear`.
  args: *quantize_args
  output: Tensor(out), Tensor(out_state), Tensor(out_accum), Tensor(out_scale)
  optional: in_accum, in_state, qmin, qmax, out_state, out_accum, out_scale
  inputs: *quantize_inputs
  outputs: {out: Y, out_state: OutState, out_accum: OutAccum, out_scale: OutScale}
  extra: *quantize_extra
  harmless: zero_point, in_accum, in_state, round_type, is_test
  infer_meta: {func: DequantizeInferMeta, param: [x, scale]}
  manual_signature: true
  kernel:
    - func: dequantize_linear
      param: [x, scale, zero_point, in_accum, in_state, quant_axis, bit_length, round_type, is_test,
        only_observer]
      data_type: x
    - {func: dequantize_linear_raw}
