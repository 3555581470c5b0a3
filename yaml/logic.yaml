# Comparisons, logic and bitwise operations. Two inputs are broadcast as in binary.yaml.

- op: equal
  doc: Whether `x == y`. Unless `exact`, floats within 1e-8 of each other are equal.
  args: (Tensor x, Tensor y, int axis = -1, bool exact = false)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: {attrs: [bool force_cpu = false]}
  traits: pure, commutative
  infer_meta: {func: CompareInferMeta, param: [x, y, axis]}
  omittable: exact
  kernel:
    - {func: equal_raw, param: [x, y, axis], backend: x, when: {exact: false}}
    - {func: equal_exact, param: [x, y, axis]}
  version: &compare_version
    - checkpoint: The result stays on the device by default.
      action: [{modify_attr: force_cpu}]

- op: not_equal
  doc: Whether `x != y`. Unless `exact`, floats within 1e-8 of each other are equal.
  args: (Tensor x, Tensor y, int axis = -1, bool exact = false)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: {attrs: [bool force_cpu = false]}
  traits: pure, commutative
  infer_meta: {func: CompareInferMeta, param: [x, y, axis]}
  omittable: exact
  kernel:
    - {func: not_equal_raw, param: [x, y, axis], backend: x, when: {exact: false}}
    - {func: not_equal_exact, param: [x, y, axis]}
  version: *compare_version

- op: less_than
  doc: Whether `x < y`.
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: {attrs: [bool force_cpu = false]}
  traits: pure
  infer_meta: {func: CompareInferMeta, param: [x, y, axis]}
  kernel: {func: less_than_raw, backend: x}
  version: *compare_version

- op: less_equal
  doc: Whether `x <= y`.
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: {attrs: [bool force_cpu = false]}
  traits: pure
  infer_meta: {func: CompareInferMeta, param: [x, y, axis]}
  kernel: {func: less_equal_raw, backend: x}
  version: *compare_version

- op: greater_than
  doc: Whether `x > y`.
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: {attrs: [bool force_cpu = false]}
  traits: pure
  infer_meta: {func: CompareInferMeta, param: [x, y, axis]}
  kernel: {func: greater_than_raw, backend: x}
  version: *compare_version

- op: greater_equal
  doc: Whether `x >= y`.
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra: {attrs: [bool force_cpu = false]}
  traits: pure
  infer_meta: {func: CompareInferMeta, param: [x, y, axis]}
  kernel: {func: greater_equal_raw, backend: x}
  version: *compare_version

- op: equal_all
  doc: Whether `x` and `y` have the same shape and elements, compared as by `equal`.
  args: (Tensor x, Tensor y, bool exact = false)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: FlagInferMeta, param: []}
  omittable: exact
  kernel:
    - {func: equal_all, param: [x, y], when: {exact: false}}
    - {func: equal_all_exact, param: [x, y]}

- op: isclose
  doc: Whether `abs(x - y) <= atol + rtol * abs(y)`.
  args: (Tensor x, Tensor y, Scalar rtol = "1e-5", Scalar atol = "1e-8", bool equal_nan = false)
  output: Tensor(out)
  inputs: {x: Input, y: Other}
  outputs: {out: Out}
  scalar:
    rtol: {data_type: std::string, tensor_name: Rtol}
    atol: {data_type: std::string, tensor_name: Atol}
  traits: pure
  infer_meta: {func: LogicalInferMeta, param: [x, y]}
  kernel: {func: isclose, data_type: x}

- op: isnan (isnan_v2)
  doc: Whether each element is NaN.
  args: (Tensor x)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: PredicateInferMeta, param: [x]}
  kernel:
    func: isnan {dense -> dense}, isnan_sr {selected_rows -> selected_rows}

- op: isinf (isinf_v2)
  doc: Whether each element is infinite.
  args: (Tensor x)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: PredicateInferMeta, param: [x]}
  kernel:
    func: isinf {dense -> dense}, isinf_sr {selected_rows -> selected_rows}

- op: isfinite (isfinite_v2)
  doc: Whether each element is neither NaN nor infinite.
  args: (Tensor x)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: PredicateInferMeta, param: [x]}
  kernel:
    func: isfinite {dense -> dense}, isfinite_sr {selected_rows -> selected_rows}

- op: is_empty
  doc: Whether `x` has no elements.
  args: (Tensor x)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: FlagInferMeta, param: []}
  kernel: {func: is_empty}

- op: logical_and
  doc: Whether both of `x` and `y` are true.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure, commutative
  infer_meta: {func: LogicalInferMeta, param: [x, y]}
  kernel: {func: logical_and, data_type: x, backend: x}

- op: logical_or
  doc: Whether either of `x` and `y` is true.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure, commutative
  infer_meta: {func: LogicalInferMeta, param: [x, y]}
  kernel: {func: logical_or, data_type: x, backend: x}

- op: logical_xor
  doc: Whether exactly one of `x` and `y` is true.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure, commutative
  infer_meta: {func: LogicalInferMeta, param: [x, y]}
  kernel: {func: logical_xor, data_type: x, backend: x}

- op: logical_not
  doc: Whether `x` is false.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: PredicateInferMeta, param: [x]}
  kernel: {func: logical_not, data_type: x, backend: x}

- op: bitwise_and
  doc: The bits that are set in both of `x` and `y`.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure, commutative
  infer_meta: {func: BroadcastInferMeta, param: [x, y]}
  kernel: {func: bitwise_and, backend: x}

- op: bitwise_or
  doc: The bits that are set in either of `x` and `y`.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure, commutative
  infer_meta: {func: BroadcastInferMeta, param: [x, y]}
  kernel: {func: bitwise_or, backend: x}

- op: bitwise_xor
  doc: The bits that are set in exactly one of `x` and `y`.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure, commutative
  infer_meta: {func: BroadcastInferMeta, param: [x, y]}
  kernel: {func: bitwise_xor, backend: x}

- op: bitwise_not
  doc: Flips every bit.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: bitwise_not, backend: x}

- op: where
  doc: "`x` where `condition` is true, else `y`."
  args: (Tensor condition, Tensor x, Tensor y)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {condition: Condition, x: X, y: Y}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: WhereInferMeta, param: [condition, x, y]}
  kernel: {func: where, data_type: x}
