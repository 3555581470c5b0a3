# What frames a program: its inputs and outputs, control flow and tensor arrays. A runtime runs most
# of these itself, so they have no kernel.

- op: feed
  doc: Takes input number `col` of the program.
  args: (Tensor x, int col)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  manual_signature: true
  kernel:
    - {func: feed_dense_tensor}
    - {func: feed_sparse_coo_tensor}
    - {func: feed_strings}

- op: fetch
  doc: Hands `x` back as output number `col` of the program.
  args: (Tensor x, int col)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  infer_meta: {func: UnchangedInferMeta, param: [x]}

- op: while
  doc: Runs `sub_block` for as long as `condition`, which the block updates, is true.
  args: (Tensor[] x, Tensor[] condition, Block sub_block)
  output: Tensor[](out), Tensor(step_scopes)
  optional: x, out
  inputs: {x: X, condition: Condition}
  outputs: {out: Out, step_scopes: StepScopes}
  extra: {attrs: [bool is_test = false, 'str[] skip_eager_deletion_vars = {}']}

- op: conditional_block
  doc: Runs `sub_block` if `cond` is true or, without `is_scalar_condition`, if no input is empty.
  args: (Tensor[] cond, Tensor[] input, Block sub_block, bool is_scalar_condition = false)
  output: Tensor[](out), Tensor(scope)
  optional: input, out
  inputs: {cond: Cond, input: Input}
  outputs: {out: Out, scope: Scope}
  extra: {attrs: ['str[] skip_eager_deletion_vars = {}']}

- op: select_input
  doc: Gives the tensor of `x` whose position is `mask`.
  args: (Tensor[] x, Tensor mask)
  output: Tensor(out)
  inputs: {x: X, mask: Mask}
  outputs: {out: Out}
  infer_meta: {func: SelectInputInferMeta, param: [x]}

- op: select_output
  doc: Copies `x` to the output whose position is `mask`.
  args: (Tensor x, Tensor mask)
  output: Tensor[](out)
  inputs: {x: X, mask: Mask}
  outputs: {out: Out}

- op: array_write (write_to_array)
  doc: Stores `x` at position `i` of a tensor array, which grows as needed.
  args: (Tensor x, Tensor i)
  output: Tensor(out)
  inputs: {x: X, i: I}
  outputs: {out: Out}
  infer_meta: {func: UnchangedInferMeta, param: [x]}

- op: array_read (read_from_array)
  doc: Gives the tensor at position `i` of the tensor array `x`.
  args: (Tensor x, Tensor i, Tensor written)
  output: Tensor(out)
  optional: written
  inputs: {x: X, i: I, written: X_W}
  outputs: {out: Out}
  infer_meta: {func: UnchangedInferMeta, param: [x]}

- op: array_length (lod_array_length)
  doc: Counts the tensors of a tensor array.
  args: (Tensor x)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  infer_meta: {func: ArrayLengthInferMeta, param: []}

- op: array_to_tensor (tensor_array_to_tensor)
  doc: Joins or stacks the tensors of an array along `axis`; `out_index` holds the size of each.
  args: (Tensor x, int axis = 0, bool use_stack = false)
  output: Tensor(out), Tensor(out_index)
  inputs: {x: X}
  outputs: {out: Out, out_index: OutIndex}
  infer_meta: {func: ArrayToTensorInferMeta, param: [x, use_stack]}

- op: assert
  doc: Stops the program unless `cond` is true, and shows `data` if it does.
  args: (Tensor cond, Tensor[] data, int64_t summarize = -1)
  optional: data
  inputs: {cond: Cond, data: Data}

- op: assign
  doc: Copies `x`.
  args: (Tensor x)
  output: Tensor(out)
  optional: x
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: AssignInferMeta, param: [x]}
  kernel:
    func: assign_raw {dense -> dense}, assign_sr {selected_rows -> selected_rows},
      assign_array {tensor_array -> tensor_array}

- op: share_data
  doc: Gives `x` another name, without a copy.
  args: (Tensor x)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: share_data}

- op: increment
  doc: Adds `value` to a tensor of one element, such as a loop counter.
  args: (Tensor x, float value = 1.0)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {value: step}
  traits: pure, elementwise
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: increment}
