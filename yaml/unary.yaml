# Mathematical functions of one tensor, element by element.

- op: abs
  doc: The magnitude.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: abs, data_type: x}

- op: sign
  doc: -1, 0 or 1, as `x` is negative, zero or positive.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: sign}

- op: ceil
  doc: Rounds up.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: ceil}

- op: floor
  doc: Rounds down.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: floor}

- op: trunc
  doc: Rounds towards zero.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: trunc}

- op: round
  doc: Rounds to the nearest number with `decimals` decimal places. A half goes away from zero, or
    with `to_even` to the even neighbour. Integers stay as they are.
  args: (Tensor x, int decimals = 0, bool to_even = false)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel:
    - {func: round, param: [x], when: {decimals: 0, to_even: false}}
    - {func: round_raw}
  version:
    - checkpoint: It can keep decimal places.
      action: [{add_attr: decimals}]

- op: reciprocal
  doc: "`1 / x`."
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: reciprocal}

- op: square
  doc: "`x * x`."
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel:
    func: square {dense -> dense}, square_sr {selected_rows -> selected_rows}

- op: sqrt
  doc: The square root.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel:
    func: sqrt {dense -> dense}, sqrt_sr {selected_rows -> selected_rows}

- op: rsqrt
  doc: "`1 / sqrt(x)`."
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: rsqrt}

- op: pow
  doc: "`x` to the power of the number `y`."
  args: (Tensor x, Scalar y = 1.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {y: factor}
  scalar:
    y: {data_type: float, tensor_name: FactorTensor}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: pow, data_type: x}

- op: exp
  doc: The exponential.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure
  infer_meta: {func: FloatInferMeta, param: [x]}
  kernel: {func: exp}

- op: expm1
  doc: "`exp(x) - 1`, accurate near 0."
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure
  infer_meta: {func: FloatInferMeta, param: [x]}
  kernel: {func: expm1}

- op: log
  doc: The natural logarithm.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure
  infer_meta: {func: FloatInferMeta, param: [x]}
  kernel: {func: log}

- op: log2
  doc: The logarithm to base 2.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure
  infer_meta: {func: FloatInferMeta, param: [x]}
  kernel: {func: log2}

- op: log10
  doc: The logarithm to base 10.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure
  infer_meta: {func: FloatInferMeta, param: [x]}
  kernel: {func: log10}

- op: log1p
  doc: "`log(1 + x)`, accurate near 0."
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure
  infer_meta: {func: FloatInferMeta, param: [x]}
  kernel: {func: log1p}

- op: logit
  doc: "`log(x / (1 - x))`, with `x` first held between `eps` and `1 - eps`."
  args: (Tensor x, double eps = 1e-6)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  stored_as: {eps: float}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: logit}

- op: sin
  doc: The sine.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: sin}

- op: cos
  doc: The cosine.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: cos}

- op: tan
  doc: The tangent.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: tan}

- op: asin
  doc: The inverse sine.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: asin}

- op: acos
  doc: The inverse cosine.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: acos}

- op: atan
  doc: The inverse tangent.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: atan}

- op: sinh
  doc: The hyperbolic sine.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: sinh}

- op: cosh
  doc: The hyperbolic cosine.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: cosh}

- op: asinh
  doc: The inverse hyperbolic sine.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: asinh}

- op: acosh
  doc: The inverse hyperbolic cosine.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: acosh}

- op: atanh
  doc: The inverse hyperbolic tangent.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: atanh}

- op: erf
  doc: The Gauss error function.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: erf}

- op: scale
  doc: "`scale * x + bias` or, without `bias_after_scale`, `scale * (x + bias)`."
  args: (Tensor x, Scalar scale = 1.0, float bias = 0.0, bool bias_after_scale = true)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    scale: {data_type: float, tensor_name: ScaleTensor}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel:
    func: scale {dense -> dense}, scale_sr {selected_rows -> selected_rows}
    data_type: x
  backward:
    backward_op: scale_grad
    args: (Tensor out_grad, Scalar scale = 1.0)
    output: Tensor(x_grad)
    invoke: scale(out_grad, scale, 0.0f, true)

- op: clip
  doc: "`x` held between `min` and `max`."
  args: (Tensor x, Scalar min, Scalar max)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    min: {data_type: float, tensor_name: Min}
    max: {data_type: float, tensor_name: Max}
  extra: {attrs: [bool use_mkldnn = false, str mkldnn_data_type = "float32"]}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: clip, data_type: x}
  version:
    - checkpoint: The bounds can be tensors.
      action: [{add_input: Min}, {add_input: Max}]

- op: cast
  doc: Converts the elements to `dtype`.
  args: (Tensor x, DataType dtype)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {dtype: out_dtype}
  extra: {attrs: [bool use_mkldnn = false, int in_dtype = -1]}
  traits: pure
  infer_meta: {func: CastInferMeta, param: [x, dtype]}
  kernel: {func: cast, data_type: x}
