# Ops that read or change the shape of a tensor, or the order of its elements. The output `xshape`
# only records the shape of the input for the gradient.

- op: shape
  doc: The dimensions of `input`, as 32-bit integers.
  args: (Tensor input)
  output: Tensor(out)
  inputs: {input: Input}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, str mkldnn_data_type = "float32"]}
  traits: pure
  infer_meta: {func: ShapeInferMeta, param: [input]}
  kernel:
    func: shape {dense -> dense}, shape_sr {selected_rows -> dense}

- op: shape64
  doc: The dimensions of `input`, as 64-bit integers.
  args: (Tensor input)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: Shape64InferMeta, param: [input]}
  kernel: {func: shape64}

- op: numel (size)
  doc: The number of elements.
  args: (Tensor x)
  output: Tensor(out)
  inputs: {x: Input}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: CountInferMeta, param: []}
  kernel: {func: numel, data_type: x}

- op: reshape (reshape2)
  doc: Gives `x` another shape, in which 0 keeps a dimension and -1 takes what is left.
  args: (Tensor x, IntArray shape = {})
  output: Tensor(out), Tensor(xshape)
  intermediate: xshape
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out, xshape: XShape}
  int_array:
    shape: {data_type: int, tensor_name: Shape, tensors_name: ShapeTensor}
  extra:
    attrs: [bool use_mkldnn = false, bool use_quantizer = false, str mkldnn_data_type = "float32"]
  traits: pure
  infer_meta: {func: ReshapeInferMeta, param: [x, shape]}
  manual_signature: true
  kernel:
    - {func: reshape}
    - {func: reshape_infer, output: [out]}

- op: legacy_reshape (reshape)
  doc: As `reshape`, with no `xshape`.
  args: (Tensor x, IntArray shape = {})
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    shape: {data_type: int, tensor_name: Shape, tensors_name: ShapeTensor}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: ReshapeInferMeta, param: [x, shape]}
  kernel: {func: legacy_reshape}

- op: flatten (flatten_contiguous_range)
  doc: Merges the dimensions from `start_axis` to `stop_axis` into one.
  args: (Tensor x, int start_axis = 1, int stop_axis = 1)
  output: Tensor(out), Tensor(xshape)
  intermediate: xshape
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out, xshape: XShape}
  extra: {outputs: [xshape]}
  traits: pure
  infer_meta: {func: FlattenInferMeta, param: [x, start_axis, stop_axis]}
  manual_signature: true
  kernel:
    - {func: flatten, data_type: x}
    - {func: flatten_infer, output: [out]}

- op: flatten2
  doc: Flattens `x` to a matrix whose rows span the dimensions before `axis`.
  args: (Tensor x, int axis = 1)
  output: Tensor(out), Tensor(xshape)
  intermediate: xshape
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out, xshape: XShape}
  extra:
    attrs: [bool use_mkldnn = false, str mkldnn_data_type = "float32"]
    outputs: [xshape]
  traits: pure
  infer_meta: {func: Flatten2InferMeta, param: [x, axis]}
  kernel: {func: flatten2}

- op: squeeze (squeeze2)
  doc: Drops the dimensions in `axis` that have size 1, or all such if `axis` is empty.
  args: (Tensor x, IntArray axis = {})
  output: Tensor(out), Tensor(xshape)
  intermediate: xshape
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out, xshape: XShape}
  attrs: {axis: axes}
  int_array:
    axis: {data_type: int, support_tensor: true}
  extra:
    attrs: [bool use_mkldnn = false, str mkldnn_data_type = "float32"]
    outputs: [xshape]
  traits: pure
  infer_meta: {func: SqueezeInferMeta, param: [x, axis]}
  kernel: {func: squeeze, data_type: x}

- op: unsqueeze (unsqueeze2)
  doc: Inserts a dimension of size 1 at each of `axis` in turn.
  args: (Tensor x, IntArray axis = {})
  output: Tensor(out), Tensor(xshape)
  intermediate: xshape
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out, xshape: XShape}
  attrs: {axis: axes}
  int_array:
    axis: {data_type: int, tensor_name: AxesTensor, tensors_name: AxesTensorList}
  extra: {outputs: [xshape]}
  traits: pure
  infer_meta: {func: UnsqueezeInferMeta, param: [x, axis]}
  kernel: {func: unsqueeze, data_type: x}

- op: transpose (transpose2)
  doc: "Reorders the dimensions: dimension `i` of the result is `perm[i]` of `x`."
  args: (Tensor x, int[] perm)
  output: Tensor(out), Tensor(xshape)
  intermediate: xshape
  inputs: {x: X}
  outputs: {out: Out, xshape: XShape}
  attrs: {perm: axis}
  extra:
    attrs: [bool use_mkldnn = false, str data_format = "AnyLayout",
      str mkldnn_data_type = "float32"]
    outputs: [xshape]
  traits: pure
  infer_meta: {func: TransposeInferMeta, param: [x, perm]}
  kernel: {func: transpose, output: [out]}

- op: legacy_transpose (transpose)
  doc: As `transpose`, with no `xshape`.
  args: (Tensor x, int[] perm)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {perm: axis}
  extra:
    attrs: [bool use_mkldnn = false, str data_format = "AnyLayout",
      str mkldnn_data_type = "float32"]
  traits: pure
  infer_meta: {func: TransposeInferMeta, param: [x, perm]}
  kernel: {func: transpose}

- op: expand (expand_v2)
  doc: Broadcasts `x` to `shape`, in which -1 keeps a dimension.
  args: (Tensor x, IntArray shape = {})
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    shape: {data_type: int, tensor_name: Shape, tensors_name: expand_shapes_tensor}
  extra: {attrs: [bool use_mkldnn = false, str mkldnn_data_type = "float32"]}
  traits: pure
  infer_meta: {func: ExpandInferMeta, param: [x, shape]}
  kernel: {func: expand, data_type: x}

- op: expand_as (expand_as_v2)
  doc: Broadcasts `x` to the shape of `y` or, without it, to `target_shape`.
  args: (Tensor x, Tensor y, int[] target_shape = {})
  output: Tensor(out)
  optional: y
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: ExpandAsInferMeta, param: [x, y, target_shape]}
  kernel: {func: expand_as, data_type: x}
  version:
    - checkpoint: The shape can come from a tensor.
      action: [{add_input: Y}]

- op: broadcast_tensors
  doc: Broadcasts several tensors to their common shape.
  args: (Tensor[] input)
  output: Tensor[](out)
  inputs: {input: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: BroadcastTensorsInferMeta, param: [input]}
  kernel: {func: broadcast_tensors, data_type: input}

- op: tile
  doc: Repeats the whole of `x` along each dimension.
  args: (Tensor x, IntArray repeat_times = {})
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    repeat_times: {data_type: int, tensor_name: RepeatTimes, tensors_name: repeat_times_tensor,
      support_tensor: true}
  traits: pure
  infer_meta: {func: TileInferMeta, param: [x, repeat_times]}
  kernel: {func: tile}

- op: legacy_expand (expand)
  doc: As `tile`, with one count for every dimension of `x`.
  args: (Tensor x, IntArray repeat_times = {})
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {repeat_times: expand_times}
  int_array:
    repeat_times: {data_type: int, tensor_name: ExpandTimes, tensors_name: expand_times_tensor}
  traits: pure
  infer_meta: {func: TileInferMeta, param: [x, repeat_times]}
  kernel: {func: legacy_expand}

- op: repeat_interleave
  doc: Repeats each slice along `axis`, `repeats` times or as often as `repeats_tensor` says for it.
  args: (Tensor x, Tensor repeats_tensor, int repeats = 0, int axis = 0)
  output: Tensor(out)
  optional: repeats_tensor
  inputs: {x: X, repeats_tensor: RepeatsTensor}
  outputs: {out: Out}
  attrs: {repeats: Repeats, axis: dim}
  traits: pure
  infer_meta: {func: RepeatInterleaveInferMeta, param: [x, repeats_tensor, repeats, axis]}
  manual_signature: true
  kernel:
    - {func: repeat_interleave, param: [x, repeats, axis], data_type: x}
    - {func: repeat_interleave_with_tensor_index, param: [x, repeats_tensor, axis]}

- op: flip
  doc: Reverses the order of the elements along each of `axis`.
  args: (Tensor x, int[] axis)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: flip}
  version:
    - checkpoint: "`dims` is called `axis`."
      action: [{add_attr: axis}, {delete_attr: dims}]

- op: roll
  doc: Shifts the elements along each of `axis`, wrapping round; with no `axis`, as if `x` were
    flat. The oldest programs store the axes in `dims`.
  args: (Tensor x, IntArray shifts = {}, int64_t[] axis = {}, int64_t[] dims = {})
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  int_array:
    shifts: {data_type: int64_t, tensor_name: ShiftsTensor}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  manual_signature: true
  kernel: {func: roll, param: [x, shifts, axis], data_type: x}
  version:
    - checkpoint: "`dims` is called `axis`."
      action: [{add_attr: axis}]
    - checkpoint: The shifts can be a tensor.
      action: [{add_input: ShiftsTensor}]
