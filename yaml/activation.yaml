# Activation functions. Each keeps the shape and dtype of its input.

- op: relu
  doc: "`max(x, 0)`."
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: relu}
  backward:
    backward_op: relu_grad
    args: (Tensor out, Tensor out_grad)
    output: Tensor(x_grad)
    inplace: (out_grad -> x_grad)
    infer_meta: {func: UnchangedInferMeta, param: [out]}
    kernel: {func: relu_grad}

- op: relu6
  doc: "`x` held between 0 and `threshold`."
  args: (Tensor x, float threshold = 6.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel:
    - {func: relu6, param: [x], when: {threshold: 6.0}}
    - {func: relu6_raw}

- op: leaky_relu
  doc: "`x` where it is positive, else `negative_slope * x`."
  args: (Tensor x, double negative_slope = 0.02)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {negative_slope: alpha}
  stored_as: {negative_slope: float}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: leaky_relu}
  version:
    - checkpoint: A slope outside 0 to 1 no longer changes which side is scaled.
      action: [{fix_bug: formula}]

- op: prelu
  doc: "`x` where it is positive, else `alpha * x`, with one slope in all, per channel or per
    element."
  args: (Tensor x, Tensor alpha, str data_format = "NCHW", str mode = "all")
  output: Tensor(out)
  inplace: (x -> out)
  choices:
    data_format:
      name: DataFormat
      values: [NCHW, NHWC, NCDHW, NDHWC, NCL, NLC, NCW, NWC, NC, AnyLayout]
    mode: {name: PreluMode, values: [all, channel, element]}
  inputs: {x: X, alpha: Alpha}
  outputs: {out: Out}
  extra:
    attrs: [bool use_mkldnn = false, bool is_test = false, str mkldnn_data_type = "float32"]
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: prelu, data_type: x}

- op: thresholded_relu
  doc: "`x` where it exceeds `threshold`, else `value`."
  args: (Tensor x, float threshold = 1.0, float value = 0.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel:
    - {func: thresholded_relu, param: [x, threshold], when: {value: 0.0}}
    - {func: thresholded_relu_raw}
  version:
    - checkpoint: The value below the threshold can be chosen.
      action: [{add_attr: value, default: 0.0}]

- op: elu
  doc: "`x` where it is positive, else `alpha * (exp(x) - 1)`."
  args: (Tensor x, float alpha = 1.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: elu}

- op: celu
  doc: "`x` where it is positive, else `alpha * (exp(x / alpha) - 1)`."
  args: (Tensor x, float alpha = 1.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: celu}

- op: selu
  doc: "`scale` times the `elu` of `x`."
  args: (Tensor x, float scale = 1.050701, float alpha = 1.6732632)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: selu}

- op: gelu
  doc: "`x` times the normal distribution function of `x`, or its `tanh` approximation."
  args: (Tensor x, bool approximate = false)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, str mkldnn_data_type = "float32"]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: gelu}

- op: sigmoid
  doc: "`1 / (1 + exp(-x))`."
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: sigmoid}
  backward:
    backward_op: sigmoid_grad
    args: (Tensor out, Tensor out_grad)
    output: Tensor(x_grad)
    inplace: (out_grad -> x_grad)
    infer_meta: {func: UnchangedInferMeta, param: [out]}
    kernel: {func: sigmoid_grad}

- op: logsigmoid
  doc: The logarithm of the `sigmoid` of `x`.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: logsigmoid}

- op: hardsigmoid (hard_sigmoid)
  doc: "`slope * x + offset`, held between 0 and 1."
  args: (Tensor x, float slope = 0.2, float offset = 0.5)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: hardsigmoid}

- op: silu
  doc: "`x * sigmoid(x)`."
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: silu}

- op: swish
  doc: "`x * sigmoid(beta * x)`."
  args: (Tensor x, float beta = 1.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel:
    - {func: swish, param: [x], when: {beta: 1.0}}
    - {func: swish_raw}

- op: hardswish (hard_swish)
  doc: "`x * min(max(x + offset, 0), threshold) / scale`."
  args: (Tensor x, float threshold = 6.0, float scale = 6.0, float offset = 3.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel:
    - {func: hardswish, param: [x], when: {threshold: 6.0, scale: 6.0, offset: 3.0}}
    - {func: hardswish_raw}

- op: mish
  doc: "`x * tanh(softplus(x))`, where `softplus(x)` is `x` above `lambda`."
  args: (Tensor x, float lambda = 20.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {lambda: threshold}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: mish}
  version:
    - checkpoint: oneDNN can run it.
      action: [{add_attr: use_mkldnn, default: false}]

- op: tanh
  doc: The hyperbolic tangent.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure
  infer_meta: {func: FloatInferMeta, param: [x]}
  kernel: {func: tanh}
  backward:
    backward_op: tanh_grad
    args: (Tensor out, Tensor out_grad)
    output: Tensor(x_grad)
    inplace: (out_grad -> x_grad)
    infer_meta: {func: UnchangedInferMeta, param: [out]}
    kernel: {func: tanh_grad}

- op: stanh
  doc: "`scale_b * tanh(scale_a * x)`."
  args: (Tensor x, float scale_a = 0.67, float scale_b = 1.7159)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: stanh}

- op: hardtanh (brelu)
  doc: "`x` held between `t_min` and `t_max`."
  args: (Tensor x, float t_min = 0.0, float t_max = 24.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: hardtanh}

- op: tanh_shrink
  doc: "`x - tanh(x)`."
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: tanh_shrink}

- op: hardshrink (hard_shrink)
  doc: "`x` where its magnitude exceeds `threshold` or, if `inclusive`, reaches it; else 0."
  args: (Tensor x, float threshold = 0.5, bool inclusive = false)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  omittable: inclusive
  kernel:
    - {func: hard_shrink, param: [x, threshold], when: {inclusive: false}}
    - {func: hard_shrink_raw}
  version:
    - checkpoint: A negative threshold no longer doubles the values near 0.
      action: [{fix_bug: formula}]

- op: softshrink
  doc: "`x` moved towards 0 by `threshold`, and no further than 0."
  args: (Tensor x, float threshold = 0.5)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {threshold: lambda}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: softshrink}

- op: softplus
  doc: "`log(1 + exp(beta * x)) / beta`, or `x` where `beta * x` exceeds `threshold`."
  args: (Tensor x, double beta = 1.0, double threshold = 20.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  stored_as: {beta: float, threshold: float}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: softplus}
  version:
    - checkpoint: The steepness and the linear range can be set.
      action: [{add_attr: beta, default: 1.0}, {add_attr: threshold, default: 20.0}]

- op: softsign
  doc: "`x / (1 + abs(x))`."
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: softsign}

- op: softmax
  doc: "`exp(x)`, divided by its sum along `axis`."
  args: (Tensor x, int axis = -1)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra:
    attrs: [bool use_mkldnn = false, bool use_cudnn = true, str data_format = "AnyLayout",
      bool is_test = false, str mkldnn_data_type = "float32"]
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: softmax}
  backward:
    backward_op: softmax_grad
    args: (Tensor out, Tensor out_grad, int axis = -1)
    output: Tensor(x_grad)
    infer_meta: {func: UnchangedInferMeta, param: [out]}
    kernel: {func: softmax_grad}

- op: log_softmax
  doc: The logarithm of the `softmax` of `x` along `axis`.
  args: (Tensor x, int axis = -1)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: log_softmax, data_type: x}
