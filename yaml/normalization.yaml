# Ops that normalize a tensor by its own or by stored statistics.

- op: batch_norm
  doc: Normalizes each channel by `mean` and `variance` or, in training, by those of the batch;
    then scales and shifts it.
  args: (Tensor x, Tensor mean, Tensor variance, Tensor scale, Tensor bias, Tensor momentum_tensor,
    bool is_test = false, float momentum = 0.9, float epsilon = 1e-5, str data_format = "NCHW",
    bool use_global_stats = false, bool trainable_statistics = false)
  output: Tensor(out), Tensor(mean_out), Tensor(variance_out), Tensor(saved_mean),
    Tensor(saved_variance), Tensor(reserve_space)
  optional: scale, bias, momentum_tensor, reserve_space
  intermediate: saved_mean, saved_variance
  inplace: (x -> out)
  choices:
    data_format: &data_format
      name: DataFormat
      values: [NCHW, NHWC, NCDHW, NDHWC, NCL, NLC, NCW, NWC, NC, AnyLayout]
  inputs: {x: X, mean: Mean, variance: Variance, scale: Scale, bias: Bias,
    momentum_tensor: MomentumTensor}
  outputs: {out: Y, mean_out: MeanOut, variance_out: VarianceOut, saved_mean: SavedMean,
    saved_variance: SavedVariance, reserve_space: ReserveSpace}
  attrs: {data_format: data_layout}
  extra:
    attrs: [bool use_mkldnn = false, bool fuse_with_relu = false]
    inputs: [momentum_tensor]
    outputs: [reserve_space]
  only: {fuse_with_relu: false, momentum_tensor: null}
  traits: pure
  infer_meta: {func: BatchNormInferMeta, param: [x, mean, variance]}
  kernel:
    - func: batch_norm_infer
      param: [x, mean, variance, scale, bias, momentum, epsilon, data_format]
      output: [out, mean_out, variance_out]
      data_type: x
      when: {is_test: true, use_global_stats: false, trainable_statistics: false,
        fuse_with_relu: false}
    - func: batch_norm
      param: [x, mean, variance, scale, bias, is_test, momentum, epsilon, data_format,
        use_global_stats, trainable_statistics]

- op: layer_norm
  doc: Normalizes over the dimensions from `begin_norm_axis` on, then scales and shifts each
    element.
  args: (Tensor x, Tensor scale, Tensor bias, float epsilon = 1e-5, int begin_norm_axis = 1)
  output: Tensor(out), Tensor(mean), Tensor(variance)
  optional: scale, bias
  intermediate: mean, variance
  inplace: (x -> out)
  inputs: {x: X, scale: Scale, bias: Bias}
  outputs: {out: Y, mean: Mean, variance: Variance}
  extra:
    attrs: [bool use_mkldnn = false, bool is_test = false, str mkldnn_data_type = "float32"]
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: layer_norm, data_type: x}

- op: group_norm
  doc: Normalizes each of `groups` groups of channels of each sample, then scales and shifts each
    channel.
  args: (Tensor x, Tensor scale, Tensor bias, double epsilon = 1e-5, int groups = -1,
    str data_format = "NCHW")
  output: Tensor(out), Tensor(mean), Tensor(variance)
  optional: scale, bias
  intermediate: mean, variance
  inplace: (x -> out)
  choices:
    data_format: *data_format
  inputs: {x: X, scale: Scale, bias: Bias}
  outputs: {out: Y, mean: Mean, variance: Variance}
  attrs: {data_format: data_layout}
  stored_as: {epsilon: float}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: group_norm}

- op: instance_norm
  doc: Normalizes each channel of each sample, then scales and shifts it.
  args: (Tensor x, Tensor scale, Tensor bias, float epsilon = 1e-5)
  output: Tensor(out), Tensor(saved_mean), Tensor(saved_variance)
  optional: scale, bias
  intermediate: saved_mean, saved_variance
  inplace: (x -> out)
  inputs: {x: X, scale: Scale, bias: Bias}
  outputs: {out: Y, saved_mean: SavedMean, saved_variance: SavedVariance}
  extra: {outputs: [saved_mean, saved_variance]}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: instance_norm, data_type: x}
  version:
    - checkpoint: The scale and the bias are optional.
      action: [{fix_bug: optional_inputs}]

- op: data_norm
  doc: Normalizes each column by the running count, sum and sum of squares.
  args: (Tensor scale_w, Tensor bias, Tensor x, Tensor batch_size, Tensor batch_sum,
    Tensor batch_square_sum, float epsilon = 1e-4, int slot_dim = -1,
    bool enable_scale_and_shift = false, str data_format = "NCHW")
  output: Tensor(out), Tensor(means), Tensor(scales)
  optional: scale_w, bias
  intermediate: means, scales
  choices:
    data_format: *data_format
  inputs: {x: X, batch_size: BatchSize, batch_sum: BatchSum, batch_square_sum: BatchSquareSum}
  outputs: {out: Y, means: Means, scales: Scales}
  attrs: {data_format: data_layout}
  extra:
    attrs: [bool use_mkldnn = false, float summary_decay_rate = 0.9999999, bool sync_stats = false]
  harmless: epsilon, data_format
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: data_norm, data_type: x}
  version:
    - checkpoint: The result can be scaled and shifted.
      action: [{add_input: scale_w}]

- op: norm
  doc: Divides `x` by `sqrt(sum(x * x) + epsilon)` along `axis`.
  args: (Tensor x, int axis, float epsilon = 1e-10, bool is_test = false)
  output: Tensor(out), Tensor(norm)
  intermediate: norm
  inputs: {x: X}
  outputs: {out: Out, norm: Norm}
  extra: {outputs: [norm]}
  harmless: is_test
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: norm}

- op: lrn
  doc: Divides `x` by `(k + alpha * s)` to the power of `beta`, where `s` sums the squares of `n`
    neighbouring channels.
  args: (Tensor x, int n = 5, float k = 2.0, float alpha = 1e-4, float beta = 0.75,
    str data_format = "AnyLayout")
  output: Tensor(out), Tensor(mid_out)
  choices:
    data_format: *data_format
  inputs: {x: X}
  outputs: {out: Out, mid_out: MidOut}
  extra: {attrs: [bool use_mkldnn = false, bool is_test = false]}
  traits: pure
  infer_meta: {func: LrnInferMeta, param: [x]}
  kernel: {func: lrn}

- op: affine_channel
  doc: Scales and shifts each channel.
  args: (Tensor x, Tensor scale, Tensor bias, str data_format = "AnyLayout")
  output: Tensor(out)
  inplace: (x -> out)
  choices:
    data_format: *data_format
  inputs: {x: X, scale: Scale, bias: Bias}
  outputs: {out: Out}
  attrs: {data_format: data_layout}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: affine_channel}
