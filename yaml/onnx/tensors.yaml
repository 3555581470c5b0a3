# Ops that shape, join and index tensors.

- op: shape (Shape)
  doc: The dimensions of `x`.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: ShapeInferMeta, param: [x]}

- op: size (Size)
  doc: The number of elements.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: SizeInferMeta, param: [x]}

- op: range (Range)
  doc: The numbers from `start` up to but without `limit`, `delta` apart.
  args: (Tensor start, Tensor limit, Tensor delta)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: RangeInferMeta, param: [start, limit, delta]}

- op: reshape (Reshape)
  doc: The same elements in another shape, where 0 keeps a dimension and -1 takes what is left.
  args: (Tensor x, Tensor shape, bool allowzero = false)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: ReshapeInferMeta, param: [x, shape, allowzero]}
  version:
    - opset: 14
      checkpoint: With `allowzero`, 0 is a size.
      action: [{add_attr: allowzero}]

- op: flatten (Flatten)
  doc: A matrix whose rows are the axes before `axis`.
  args: (Tensor x, int64_t axis = 1)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: FlattenInferMeta, param: [x, axis]}

- op: squeeze (Squeeze)
  doc: Removes axes of size one.
  args: (Tensor x, Tensor axes, int64_t[] axes_attr)
  output: Tensor(out)
  optional: axes, axes_attr
  attrs: {axes_attr: axes}
  traits: pure
  infer_meta: {func: SqueezeInferMeta, param: [x, axes, axes_attr]}
  version:
    - opset: 13
      checkpoint: "`axes` is an input, no longer an attribute."
      action: [{add_input: axes}, {delete_attr: axes}]

- op: unsqueeze (Unsqueeze)
  doc: Adds axes of size one, at these positions of the result.
  args: (Tensor x, Tensor axes, int64_t[] axes_attr)
  output: Tensor(out)
  optional: axes, axes_attr
  attrs: {axes_attr: axes}
  traits: pure
  infer_meta: {func: UnsqueezeInferMeta, param: [x, axes, axes_attr]}
  version:
    - opset: 13
      checkpoint: "`axes` is an input, no longer an attribute."
      action: [{add_input: axes}, {delete_attr: axes}]

- op: transpose (Transpose)
  doc: Puts the axes in the order `perm`.
  args: (Tensor x, int64_t[] perm)
  output: Tensor(out)
  optional: perm
  traits: pure
  infer_meta: {func: TransposeInferMeta, param: [x, perm]}

- op: expand (Expand)
  doc: Broadcasts `x` against a shape.
  args: (Tensor x, Tensor shape)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: ExpandInferMeta, param: [x, shape]}

- op: tile (Tile)
  doc: Repeats `x` along each axis.
  args: (Tensor x, Tensor repeats)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: TileInferMeta, param: [x, repeats]}

- op: concat (Concat)
  doc: Joins tensors along `axis`.
  args: (Tensor[] x, int64_t axis)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: ConcatInferMeta, param: [x, axis]}

- op: split (Split)
  doc: Cuts `x` along `axis`, into equal parts or the sizes given.
  args: (Tensor x, Tensor split, int64_t[] split_attr, int64_t num_outputs, int64_t axis = 0)
  output: Tensor[](out)
  optional: split, split_attr, num_outputs
  attrs: {split_attr: split}
  traits: pure
  version:
    - opset: 13
      checkpoint: "`split` is an input, no longer an attribute."
      action: [{add_input: split}, {delete_attr: split}]
    - opset: 18
      checkpoint: "`num_outputs` is new."
      action: [{add_attr: num_outputs}]

- op: pad (Pad)
  doc: Adds a border. `pads` has the start of each axis, then the ends.
  args: (Tensor x, Tensor pads, Tensor constant_value, str mode = "constant")
  output: Tensor(out)
  optional: constant_value
  choices:
    mode: {name: PadMode, values: [constant, reflect, edge]}
  traits: pure
  infer_meta: {func: PadInferMeta, param: [x, pads]}

- op: slice (Slice)
  doc: Takes a range of each of the axes.
  args: (Tensor x, Tensor starts, Tensor ends, Tensor axes, Tensor steps)
  output: Tensor(out)
  optional: axes, steps
  traits: pure
  infer_meta: {func: SliceInferMeta, param: [x, starts, ends, axes, steps]}

- op: gather (Gather)
  doc: Picks slices along `axis`.
  args: (Tensor x, Tensor indices, int64_t axis = 0)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: GatherInferMeta, param: [x, indices, axis]}

- op: gather_elements (GatherElements)
  doc: Picks an element along `axis` for each index.
  args: (Tensor x, Tensor indices, int64_t axis = 0)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: GatherElementsInferMeta, param: [x, indices]}

- op: gather_nd (GatherND)
  doc: Picks the slices whose coordinates are the last axis of `indices`.
  args: (Tensor x, Tensor indices)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: GatherNdInferMeta, param: [x, indices]}

- op: scatter_elements (ScatterElements)
  doc: A copy of `x` with elements along `axis` replaced or added to.
  args: (Tensor x, Tensor indices, Tensor updates, int64_t axis = 0, str reduction = "none")
  output: Tensor(out)
  choices:
    reduction: {name: Reduction, values: [none, add, mul]}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  version:
    - opset: 16
      checkpoint: "`reduction` is new."
      action: [{add_attr: reduction}]

- op: scatter_nd (ScatterND)
  doc: A copy of `x` with slices replaced or added to.
  args: (Tensor x, Tensor indices, Tensor updates, str reduction = "none")
  output: Tensor(out)
  choices:
    reduction: {name: Reduction, values: [none, add, mul]}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  version:
    - opset: 16
      checkpoint: "`reduction` is new."
      action: [{add_attr: reduction}]

- op: depth_to_space (DepthToSpace)
  doc: Moves channels into square blocks of pixels.
  args: (Tensor x, int64_t blocksize, str mode = "DCR")
  output: Tensor(out)
  choices:
    mode: {name: DepthOrder, values: [DCR, CRD]}
  traits: pure
  infer_meta: {func: DepthToSpaceInferMeta, param: [x, blocksize]}
