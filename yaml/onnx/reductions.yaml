# Ops that combine the elements along axes.

- op: arg_max (ArgMax)
  doc: The index of the first largest element along `axis`.
  args: (Tensor x, int64_t axis = 0, bool keepdims = true)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: ArgExtremeInferMeta, param: [x, axis, keepdims]}

- op: arg_min (ArgMin)
  doc: The index of the first smallest element along `axis`.
  args: (Tensor x, int64_t axis = 0, bool keepdims = true)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: ArgExtremeInferMeta, param: [x, axis, keepdims]}

- op: reduce_max (ReduceMax)
  doc: The largest element along the axes, or of all.
  args: (Tensor x, Tensor axes, int64_t[] axes_attr, bool keepdims = true)
  output: Tensor(out)
  optional: axes, axes_attr
  attrs: {axes_attr: axes}
  traits: pure
  infer_meta: {func: ReduceInferMeta, param: [x, axes, axes_attr, keepdims]}
  version:
    - opset: 18
      checkpoint: "`axes` is an input, no longer an attribute."
      action: [{add_input: axes}, {delete_attr: axes}]

- op: reduce_mean (ReduceMean)
  doc: The mean along the axes, or of all elements.
  args: (Tensor x, Tensor axes, int64_t[] axes_attr, bool keepdims = true)
  output: Tensor(out)
  optional: axes, axes_attr
  attrs: {axes_attr: axes}
  traits: pure
  infer_meta: {func: ReduceInferMeta, param: [x, axes, axes_attr, keepdims]}
  version:
    - opset: 18
      checkpoint: "`axes` is an input, no longer an attribute."
      action: [{add_input: axes}, {delete_attr: axes}]

- op: reduce_min (ReduceMin)
  doc: The smallest element along the axes, or of all.
  args: (Tensor x, Tensor axes, int64_t[] axes_attr, bool keepdims = true)
  output: Tensor(out)
  optional: axes, axes_attr
  attrs: {axes_attr: axes}
  traits: pure
  infer_meta: {func: ReduceInferMeta, param: [x, axes, axes_attr, keepdims]}
  version:
    - opset: 18
      checkpoint: "`axes` is an input, no longer an attribute."
      action: [{add_input: axes}, {delete_attr: axes}]

- op: reduce_prod (ReduceProd)
  doc: The product along the axes, or of all elements.
  args: (Tensor x, Tensor axes, int64_t[] axes_attr, bool keepdims = true)
  output: Tensor(out)
  optional: axes, axes_attr
  attrs: {axes_attr: axes}
  traits: pure
  infer_meta: {func: ReduceProdInferMeta, param: [x, axes, axes_attr, keepdims]}
  version:
    - opset: 18
      checkpoint: "`axes` is an input, no longer an attribute."
      action: [{add_input: axes}, {delete_attr: axes}]

- op: reduce_sum (ReduceSum)
  doc: The sum along the axes, or of all elements.
  args: (Tensor x, Tensor axes, int64_t[] axes_attr, bool keepdims = true)
  output: Tensor(out)
  optional: axes, axes_attr
  attrs: {axes_attr: axes}
  traits: pure
  infer_meta: {func: ReduceInferMeta, param: [x, axes, axes_attr, keepdims]}
  version:
    - opset: 13
      checkpoint: "`axes` is an input, no longer an attribute."
      action: [{add_input: axes}, {delete_attr: axes}]

- op: cumsum (CumSum)
  doc: Running sums along `axis`.
  args: (Tensor x, Tensor axis, bool exclusive = false, bool reverse = false)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}

- op: softmax (Softmax)
  doc: Exponentials that sum to one along `axis`.
  args: (Tensor x, int64_t axis)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  version:
    - opset: 13
      checkpoint: "It works along `axis` alone. Before, it took all axes from `axis` on as one."
      action: [{modify_attr: axis}]

- op: log_softmax (LogSoftmax)
  doc: The logarithm of `Softmax`.
  args: (Tensor x, int64_t axis)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  version:
    - opset: 13
      checkpoint: "It works along `axis` alone. Before, it took all axes from `axis` on as one."
      action: [{modify_attr: axis}]

- op: matmul (MatMul)
  doc: The matrix product over the last two axes.
  args: (Tensor a, Tensor b)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: MatMulInferMeta, param: [a, b]}

- op: gemm (Gemm)
  doc: "`alpha * a * b + beta * c`, for two matrices that may be transposed first."
  args: (Tensor a, Tensor b, Tensor c, float alpha = 1.0, float beta = 1.0, bool trans_a = false, bool trans_b = false)
  output: Tensor(out)
  optional: c
  attrs: {trans_a: transA, trans_b: transB}
  traits: pure
  infer_meta: {func: GemmInferMeta, param: [a, b, trans_a, trans_b]}

- op: einsum (Einsum)
  doc: Sums of products, in Einstein's notation.
  args: (Tensor[] x, str equation)
  output: Tensor(out)
  traits: pure
  version:
    - opset: 12
      checkpoint: "The op is new."
      action: [{add_op: Einsum}]

- op: top_k (TopK)
  doc: The `k` largest or smallest elements along `axis`, and where they are.
  args: (Tensor x, Tensor k, int64_t axis = -1, bool largest = true, bool sorted = true)
  output: Tensor(values), Tensor(indices)
  traits: pure
  infer_meta: {func: TopKInferMeta, param: [x, k, axis]}

- op: unique (Unique)
  doc: The distinct elements or slices, where each is first, which one each element is, and how often each occurs.
  args: (Tensor x, int64_t axis, bool sorted = true)
  output: Tensor(out), Tensor(indices), Tensor(inverse_indices), Tensor(counts)
  optional: axis
  traits: pure
  infer_meta: {func: UniqueInferMeta, param: [x]}

- op: non_zero (NonZero)
  doc: The coordinates of the elements that are not zero, a column each.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: NonZeroInferMeta, param: [x]}
