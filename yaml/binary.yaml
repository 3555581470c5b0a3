# Arithmetic on two tensors, which are broadcast to one shape. `axis` is the dimension of the tensor
# of higher rank at which the other one starts; -1 aligns their ends.

- op: add (elementwise_add)
  doc: "`x + y`."
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: &binary_extra
    attrs: [bool use_mkldnn = false, bool use_quantizer = false, str mkldnn_data_type = "float32",
      float Scale_out = 1.0, float Scale_x = 1.0, float Scale_y = 1.0]
  only: &unscaled {Scale_out: 1.0, Scale_x: 1.0, Scale_y: 1.0}
  traits: pure, commutative
  infer_meta: {func: ElementwiseInferMeta, param: [x, y, axis]}
  kernel:
    - {func: add, param: [x, y], when: {axis: -1}}
    - {func: add_raw}
  version: &binary_version
    - checkpoint: The second operand can be quantized.
      action: [{add_attr: Scale_y, default: 1.0}]
  backward:
    backward_op: add_grad (elementwise_add_grad)
    args: (Tensor x, Tensor y, Tensor out_grad, int axis = -1)
    output: Tensor(x_grad), Tensor(y_grad)
    infer_meta: {func: PairInferMeta, param: [x, y]}
    kernel: {func: add_grad}

- op: subtract (elementwise_sub)
  doc: "`x - y`."
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: *binary_extra
  only: *unscaled
  traits: pure
  infer_meta: {func: ElementwiseInferMeta, param: [x, y, axis]}
  kernel:
    - {func: subtract, param: [x, y], when: {axis: -1}}
    - {func: subtract_raw}
  version: *binary_version

- op: multiply (elementwise_mul)
  doc: "`x * y`."
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: *binary_extra
  only: *unscaled
  traits: pure, commutative
  infer_meta: {func: ElementwiseInferMeta, param: [x, y, axis]}
  manual_signature: true
  kernel:
    - {func: multiply, param: [x, y]}
    - {func: multiply_raw}
    - {func: multiply_sr, param: [x, y]}
    - {func: multiply_raw_sr}
  version: *binary_version
  backward:
    backward_op: multiply_grad (elementwise_mul_grad)
    args: (Tensor x, Tensor y, Tensor out_grad, int axis = -1)
    output: Tensor(x_grad), Tensor(y_grad)
    infer_meta: {func: PairInferMeta, param: [x, y]}
    kernel: {func: multiply_grad}

- op: divide (elementwise_div)
  doc: "`x / y`."
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: *binary_extra
  only: *unscaled
  traits: pure
  infer_meta: {func: ElementwiseInferMeta, param: [x, y, axis]}
  kernel:
    - {func: divide, param: [x, y], when: {axis: -1}}
    - {func: divide_raw}
  version: *binary_version

- op: floor_divide (elementwise_floordiv)
  doc: "`x / y`, rounded to a whole number."
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: *binary_extra
  only: *unscaled
  traits: pure
  infer_meta: {func: ElementwiseInferMeta, param: [x, y, axis]}
  kernel:
    - {func: floor_divide, param: [x, y], when: {axis: -1}}
    - {func: floor_divide_raw}
  version: *binary_version

- op: remainder (elementwise_mod)
  doc: The remainder of `x / y`, with the sign of `y`.
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: *binary_extra
  only: *unscaled
  traits: pure
  infer_meta: {func: ElementwiseInferMeta, param: [x, y, axis]}
  kernel:
    - {func: remainder, param: [x, y], when: {axis: -1}}
    - {func: remainder_raw}
  version: *binary_version

- op: elementwise_pow
  doc: "`x` to the power of `y`."
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: *binary_extra
  only: *unscaled
  traits: pure
  infer_meta: {func: ElementwiseInferMeta, param: [x, y, axis]}
  kernel:
    - {func: elementwise_pow, param: [x, y], when: {axis: -1}}
    - {func: elementwise_pow_raw}
  version: *binary_version

- op: maximum (elementwise_max)
  doc: The larger of `x` and `y`. Where either is NaN it is NaN with `propagate_nan`; without, it is
    `y`, or `x` if that has the lower rank.
  args: (Tensor x, Tensor y, int axis = -1, bool propagate_nan = false)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: *binary_extra
  only: *unscaled
  traits: pure
  infer_meta: {func: ElementwiseInferMeta, param: [x, y, axis]}
  omittable: propagate_nan
  kernel:
    - {func: maximum, param: [x, y], when: {axis: -1, propagate_nan: false}}
    - {func: maximum_raw, param: [x, y, axis], when: {propagate_nan: false}}
    - {func: maximum_nan, param: [x, y, axis]}
  version: *binary_version

- op: minimum (elementwise_min)
  doc: The smaller of `x` and `y`. Where either is NaN it is NaN with `propagate_nan`; without, it
    is `y`, or `x` if that has the lower rank.
  args: (Tensor x, Tensor y, int axis = -1, bool propagate_nan = false)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra:
    attrs: [bool use_mkldnn = false, bool use_quantizer = false, str mkldnn_data_type = "float32",
      float Scale_out = 1.0, float Scale_x = 1.0, float Scale_y = 1.0, str x_data_format = "",
      str y_data_format = ""]
  only: *unscaled
  traits: pure
  infer_meta: {func: ElementwiseInferMeta, param: [x, y, axis]}
  omittable: propagate_nan
  kernel:
    - {func: minimum, param: [x, y], when: {axis: -1, propagate_nan: false}}
    - {func: minimum_raw, param: [x, y, axis], when: {propagate_nan: false}}
    - {func: minimum_nan, param: [x, y, axis]}
  version: *binary_version

- op: fmax (elementwise_fmax)
  doc: The larger of `x` and `y`, where a number wins over NaN.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: *binary_extra
  only: *unscaled
  traits: pure
  infer_meta: {func: BroadcastInferMeta, param: [x, y]}
  kernel: {func: fmax}

- op: fmin (elementwise_fmin)
  doc: The smaller of `x` and `y`, where a number wins over NaN.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: *binary_extra
  only: *unscaled
  traits: pure
  infer_meta: {func: BroadcastInferMeta, param: [x, y]}
  kernel: {func: fmin}

- op: atan2
  doc: The angle whose tangent is `x / y`, in the quadrant that their signs give.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inputs: {x: X1, y: X2}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: Atan2InferMeta, param: [x, y]}
  kernel: {func: atan2}

- op: lerp
  doc: "`x + weight * (y - x)`."
  args: (Tensor x, Tensor y, Tensor weight)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y, weight: Weight}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: LerpInferMeta, param: [x, y, weight]}
  kernel: {func: lerp}
