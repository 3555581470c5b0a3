# Ops that read or write the elements that indices or a mask pick.

- op: gather
  doc: The slices of `x` at `index` along `axis`.
  args: (Tensor x, Tensor index, Scalar axis = 0)
  output: Tensor(out)
  inputs: {x: X, index: Index}
  outputs: {out: Out}
  scalar:
    axis: {data_type: int, tensor_name: Axis}
  traits: pure
  infer_meta: {func: GatherInferMeta, param: [x, index, axis]}
  kernel: {func: gather, data_type: x}
  version:
    - checkpoint: The axis can be a tensor.
      action: [{add_input: Axis}]

- op: gather_nd
  doc: The elements or slices of `x` whose coordinates are the last dimension of `index`.
  args: (Tensor x, Tensor index)
  output: Tensor(out)
  inputs: {x: X, index: Index}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: GatherNdInferMeta, param: [x, index]}
  kernel: {func: gather_nd, data_type: x}

- op: index_select
  doc: The slices of `x` at the vector `index` along `axis`.
  args: (Tensor x, Tensor index, int axis = 0)
  output: Tensor(out)
  inputs: {x: X, index: Index}
  outputs: {out: Out}
  attrs: {axis: dim}
  traits: pure
  infer_meta: {func: IndexSelectInferMeta, param: [x, index, axis]}
  kernel: {func: index_select, data_type: x}

- op: index_sample
  doc: From each row of `x`, the elements that the same row of `index` names.
  args: (Tensor x, Tensor index)
  output: Tensor(out)
  inputs: {x: X, index: Index}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: IndexSampleInferMeta, param: [x, index]}
  kernel: {func: index_sample, data_type: x}

- op: index_add
  doc: Adds `add_value` where `index_select` would read.
  args: (Tensor x, Tensor index, Tensor add_value, int axis = 0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, index: Index, add_value: AddValue}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: index_add, data_type: x}

- op: take_along_axis
  doc: For each of `indices`, the element of `arr` at its place, but at that index along `axis`.
  args: (Tensor arr, Tensor indices, int axis)
  output: Tensor(out)
  inputs: {arr: Input, indices: Index}
  outputs: {out: Result}
  attrs: {axis: Axis}
  traits: pure
  infer_meta: {func: TakeAlongAxisInferMeta, param: [arr, indices, axis]}
  kernel: {func: take_along_axis, data_type: arr}

- op: put_along_axis
  doc: Writes `values` where `take_along_axis` would read, combining them by `reduce`.
  args: (Tensor arr, Tensor indices, Tensor values, int axis, str reduce = "assign",
    bool include_self = true)
  output: Tensor(out)
  inplace: (arr -> out)
  choices:
    reduce: {name: PutReduce, values: [assign, add, mul, multiply, mean, amax, amin]}
  inputs: {arr: Input, indices: Index, values: Value}
  outputs: {out: Result}
  attrs: {axis: Axis, reduce: Reduce, include_self: Include_self}
  traits: pure
  infer_meta: {func: PutAlongAxisInferMeta, param: [arr, indices, axis]}
  kernel: {func: put_along_axis, data_type: arr}

- op: masked_select
  doc: The elements of `x` where `mask` is true, as a vector.
  args: (Tensor x, Tensor mask)
  output: Tensor(out)
  inputs: {x: X, mask: Mask}
  outputs: {out: Y}
  traits: pure
  infer_meta: {func: MaskedSelectInferMeta, param: [x]}
  kernel: {func: masked_select, data_type: x}

- op: masked_fill
  doc: "`value` where `mask` is true, else `x`."
  args: (Tensor x, Tensor mask, Tensor value)
  output: Tensor(out)
  inplace: (x -> out)
  traits: pure
  infer_meta: {func: MaskedFillInferMeta, param: [x, mask, value]}
  kernel: {func: masked_fill, data_type: x}

- op: scatter
  doc: Replaces the rows of `x` at `index` by `updates`; without `overwrite`, by the sum of those
    for each row.
  args: (Tensor x, Tensor index, Tensor updates, bool overwrite = true)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X, index: Ids, updates: Updates}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: scatter, data_type: x}

- op: scatter_nd_add
  doc: Adds `updates` where `gather_nd` would read.
  args: (Tensor x, Tensor index, Tensor updates)
  output: Tensor(out)
  inputs: {x: X, index: Index, updates: Updates}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: scatter_nd_add, data_type: x}

- op: index_put
  doc: Writes or adds `value` at `indices`, a tensor for each leading dimension.
  args: (Tensor x, Tensor[] indices, Tensor value, bool accumulate = false)
  output: Tensor(out)
  inplace: (x -> out)
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: index_put, data_type: x}

- op: diagonal
  doc: A diagonal of the planes that `axis1` and `axis2` span, as the last dimension.
  args: (Tensor x, int offset = 0, int axis1 = 0, int axis2 = 1)
  output: Tensor(out)
  inputs: {x: Input}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: DiagonalInferMeta, param: [x, offset, axis1, axis2]}
  kernel: {func: diagonal}

- op: embedding (lookup_table_v2)
  doc: The rows of `weight` at the indices `x`; the index `padding_idx` gives zeros.
  args: (Tensor x, Tensor weight, int64_t padding_idx = -1)
  output: Tensor(out)
  inputs: {x: Ids, weight: W}
  outputs: {out: Out}
  extra:
    attrs: ['str[] epmap = {}', 'int64_t[] height_sections = {}', bool is_distributed = false,
      bool is_sparse = false, bool remote_prefetch = false, int slot = 0, 'str[] table_names = {}',
      int trainer_id = 0]
  traits: pure
  infer_meta: {func: EmbeddingInferMeta, param: [x, weight]}
  kernel:
    func: embedding {dense, dense -> dense}, sparse_weight_embedding {dense, selected_rows -> dense}
    data_type: weight
  version:
    - checkpoint: The indices can be 32-bit integers.
      action: [{fix_bug: index_type}]

- op: lookup_table
  doc: As `embedding`, for indices with a last dimension of size 1, which the result drops.
  args: (Tensor x, Tensor weight, int64_t padding_idx = -1)
  output: Tensor(out)
  inputs: {x: Ids, weight: W}
  outputs: {out: Out}
  extra:
    attrs: [str entry = "none", str entry_config = "", 'str[] epmap = {}',
      bool grad_inplace = false, 'int64_t[] height_sections = {}', bool is_distributed = false,
      bool is_sparse = false, bool is_test = false, bool remote_prefetch = false, int slot = 0,
      str table_class = "none", 'str[] table_names = {}', int trainer_id = 0]
  traits: pure
  infer_meta: {func: LookupTableInferMeta, param: [x, weight]}
  kernel: {func: lookup_table, data_type: weight}
  version:
    - checkpoint: A distributed table can filter its entries.
      action: [{add_attr: entry_config}]
