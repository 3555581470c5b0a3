# Matrix and vector products.

- op: matmul (matmul_v2)
  doc: The matrix product over the last two dimensions; the others are broadcast.
  args: (Tensor x, Tensor y, bool transpose_x = false, bool transpose_y = false)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  attrs: {transpose_x: trans_x, transpose_y: trans_y}
  extra: {attrs: [bool use_mkldnn = false, str mkldnn_data_type = "float32"]}
  traits: pure
  infer_meta: {func: MatmulInferMeta, param: [x, y, transpose_x, transpose_y]}
  kernel: {func: matmul}
  backward:
    backward_op: matmul_grad (matmul_v2_grad)
    args: (Tensor x, Tensor y, Tensor out_grad, bool transpose_x = false, bool transpose_y = false)
    output: Tensor(x_grad), Tensor(y_grad)
    infer_meta: {func: PairInferMeta, param: [x, y]}
    kernel: {func: matmul_grad}

- op: legacy_matmul (matmul)
  doc: The matrix product over the last two dimensions, times `alpha`.
  args: (Tensor x, Tensor y, bool transpose_x = false, bool transpose_y = false, float alpha = 1.0)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  attrs: {transpose_x: transpose_X, transpose_y: transpose_Y}
  extra:
    attrs: [bool use_mkldnn = false, bool use_quantizer = false, bool force_fp32_output = false,
      int head_number = 1, str mkldnn_data_type = "float32", float Scale_out = 1.0,
      float Scale_x = 1.0, float Scale_y = 1.0]
  only: {head_number: 1, Scale_out: 1.0, Scale_x: 1.0, Scale_y: 1.0}
  traits: pure
  infer_meta: {func: MatmulInferMeta, param: [x, y, transpose_x, transpose_y]}
  kernel: {func: legacy_matmul}
  version:
    - checkpoint: oneDNN can fuse a reshape of `y`.
      action: [{fix_bug: fused_reshape}]

- op: matmul_with_flatten (mul)
  doc: The product of two tensors, each flattened to a matrix whose rows span its first dimensions.
  args: (Tensor x, Tensor y, int x_num_col_dims = 1, int y_num_col_dims = 1)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  extra:
    attrs: [bool use_mkldnn = false, bool force_fp32_output = false, float scale_out = 1.0,
      float scale_x = 1.0, 'float[] scale_y = {1.0}']
  only: {scale_out: 1.0, scale_x: 1.0, scale_y: "{1.0}"}
  traits: pure
  infer_meta: {func: MatmulWithFlattenInferMeta, param: [x, y, x_num_col_dims, y_num_col_dims]}
  kernel: {func: matmul_with_flatten}

- op: bmm
  doc: The products of two equally long stacks of matrices.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: ProductInferMeta, param: [x, y]}
  kernel: {func: bmm}

- op: mv
  doc: The product of a matrix and a vector.
  args: (Tensor x, Tensor vec)
  output: Tensor(out)
  inputs: {x: X, vec: Vec}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: MvInferMeta, param: [x, vec]}
  kernel: {func: mv}

- op: dot
  doc: The inner product along the last dimension.
  args: (Tensor x, Tensor y)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: DotInferMeta, param: [x, y]}
  kernel: {func: dot, data_type: x}

- op: addmm
  doc: "`beta * input + alpha * matmul(x, y)`."
  args: (Tensor input, Tensor x, Tensor y, float beta = 1.0, float alpha = 1.0)
  output: Tensor(out)
  inputs: {input: Input, x: X, y: Y}
  outputs: {out: Out}
  attrs: {beta: Beta, alpha: Alpha}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: ProductInferMeta, param: [x, y]}
  kernel: {func: addmm, data_type: x}

- op: baddbmm
  doc: "`beta * input + alpha * bmm(x, y)`."
  args: (Tensor input, Tensor x, Tensor y, float beta = 1.0, float alpha = 1.0)
  output: Tensor(out)
  inputs: {input: Input, x: X, y: Y}
  outputs: {out: Out}
  attrs: {beta: Beta, alpha: Alpha}
  traits: pure
  infer_meta: {func: ProductInferMeta, param: [x, y]}
  kernel: {func: baddbmm, data_type: x}

- op: einsum
  doc: Sums of products over the dimensions that `equation` names, in Einstein notation.
  args: (Tensor[] x, str equation)
  output: Tensor(out), Tensor[](inner_cache), Tensor[](xshape)
  intermediate: inner_cache, xshape
  inputs: {x: Operands}
  outputs: {out: Out, inner_cache: InnerCache, xshape: XShape}
  extra: {outputs: [inner_cache, xshape]}
  traits: pure
  infer_meta: {func: EinsumInferMeta, param: [x, equation]}
  kernel: {func: einsum}
