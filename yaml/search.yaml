# Ops that find, rank or sort elements.

- op: argmax (arg_max)
  doc: The index of the first largest element along `axis` or, with `flatten`, of all.
  args: (Tensor x, Scalar axis, bool keepdims = false, bool flatten = false,
    DataType dtype = DataType::INT64)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    axis: {data_type: int64_t, support_tensor: true}
  traits: pure
  infer_meta: {func: ArgMinMaxInferMeta, param: [x, axis, keepdims, flatten, dtype]}
  kernel: {func: argmax, data_type: x}
  version:
    - checkpoint: The input can be flattened first.
      action: [{add_attr: flatten, default: false}, {modify_attr: dtype}]

- op: argmin (arg_min)
  doc: The index of the first smallest element along `axis` or, with `flatten`, of all.
  args: (Tensor x, Scalar axis, bool keepdims = false, bool flatten = false,
    DataType dtype = DataType::INT64)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    axis: {data_type: int64_t, support_tensor: true}
  traits: pure
  infer_meta: {func: ArgMinMaxInferMeta, param: [x, axis, keepdims, flatten, dtype]}
  kernel: {func: argmin, data_type: x}
  version:
    - checkpoint: The input can be flattened first.
      action: [{add_attr: flatten, default: false}, {modify_attr: dtype}]

- op: argsort
  doc: Sorts along `axis`, keeping equal elements in order, and gives where each came from.
  args: (Tensor x, int axis = -1, bool descending = false)
  output: Tensor(out), Tensor(indices)
  inputs: {x: X}
  outputs: {out: Out, indices: Indices}
  extra: {attrs: [bool stable = false]}
  traits: pure
  infer_meta: {func: ArgsortInferMeta, param: [x]}
  kernel: {func: argsort}
  version:
    - checkpoint: Equal elements can be asked to keep their order.
      action: [{add_attr: stable, default: false}]

- op: topk (top_k_v2)
  doc: The `k` largest or smallest elements along `axis`, and their positions.
  args: (Tensor x, Scalar k = 1, int axis = -1, bool largest = true, bool sorted = true)
  output: Tensor(out), Tensor(indices)
  inputs: {x: X}
  outputs: {out: Out, indices: Indices}
  scalar:
    k: {data_type: int, tensor_name: K}
  harmless: sorted
  traits: pure
  infer_meta: {func: TopkInferMeta, param: [x, k, axis]}
  kernel: {func: topk, data_type: x}

- op: topk_v1 (top_k)
  doc: The `k` largest elements along the last dimension, and their positions.
  args: (Tensor x, Scalar k = 1)
  output: Tensor(out), Tensor(indices)
  inputs: {x: X}
  outputs: {out: Out, indices: Indices}
  scalar:
    k: {data_type: int, tensor_name: K}
  traits: pure
  infer_meta: {func: TopkV1InferMeta, param: [x, k]}
  kernel: {func: topk_v1, data_type: x}

- op: nonzero (where_index)
  doc: The coordinates of the elements that are not zero, one row each.
  args: (Tensor condition)
  output: Tensor(out)
  inputs: {condition: Condition}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: NonzeroInferMeta, param: [condition]}
  kernel: {func: nonzero, data_type: condition}

- op: unique
  doc: The distinct elements, or slices along `axis`; where each first occurs, which one each
    input is, and how often each occurs.
  args: (Tensor x, bool return_index = false, bool return_inverse = false,
    bool return_counts = false, int[] axis = {}, DataType dtype = DataType::INT64,
    bool is_sorted = false)
  output: Tensor(out), Tensor(indices), Tensor(inverse), Tensor(counts)
  optional: indices, counts
  inputs: {x: X}
  outputs: {out: Out, indices: Indices, inverse: Index, counts: Counts}
  harmless: return_index, return_inverse, return_counts
  traits: pure
  infer_meta: {func: UniqueInferMeta, param: [x, axis, dtype]}
  kernel:
    - func: unique
      param: [x, return_index, return_inverse, return_counts, axis, dtype]
      data_type: x
      when: {is_sorted: true}
    - {func: unique_raw}
  version:
    - checkpoint: It can sort, count and work along an axis.
      action:
        - {add_output: Indices}
        - {add_output: Counts}
        - {add_attr: return_index}
        - {add_attr: return_inverse}
        - {add_attr: return_counts}
        - {add_attr: axis}
        - {add_attr: is_sorted}

- op: searchsorted
  doc: The positions at which `values` would be inserted to keep the sequence sorted.
  args: (Tensor sorted_sequence, Tensor values, bool out_int32 = false, bool right = false)
  output: Tensor(out)
  inputs: {sorted_sequence: SortedSequence, values: Values}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: SearchsortedInferMeta, param: [values, out_int32]}
  kernel: {func: searchsorted, data_type: sorted_sequence}
