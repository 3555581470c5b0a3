# Ops that join, split or pad tensors.

- op: concat
  doc: Joins tensors along an existing dimension.
  args: (Tensor[] x, Scalar axis = 0)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    axis: {data_type: int, tensor_name: AxisTensor}
  extra:
    attrs: [bool use_mkldnn = false, bool use_quantizer = false, str mkldnn_data_type = "float32"]
  traits: pure
  infer_meta: {func: ConcatInferMeta, param: [x, axis]}
  kernel: {func: concat, data_type: x}

- op: partial_concat
  doc: Joins `length` columns of each of several matrices, from column `start_index`.
  args: (Tensor[] x, int start_index = 0, int length = -1)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: PartialConcatInferMeta, param: [x, start_index, length]}
  kernel: {func: partial_concat}

- op: stack
  doc: Joins tensors of one shape along a new dimension.
  args: (Tensor[] x, int axis = 0)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Y}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: StackInferMeta, param: [x, axis]}
  kernel: {func: stack}

- op: split
  doc: Cuts `x` along `axis` into `num` equal parts or, if `num` is 0, into `sections`, where -1
    takes the rest.
  args: (Tensor x, IntArray sections = {}, Scalar axis = 0, int num = 0)
  output: Tensor[](out)
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    axis: {data_type: int, tensor_name: AxisTensor}
  int_array:
    sections: {data_type: int, tensors_name: SectionsTensorList}
  extra: {attrs: [bool use_mkldnn = false, str mkldnn_data_type = "float32"]}
  traits: pure
  infer_meta: {func: SplitInferMeta, param: [x, sections, axis, num]}
  manual_signature: true
  kernel:
    - {func: split, param: [x, sections, axis]}
    - {func: split_with_num, param: [x, num, axis]}

- op: unstack
  doc: The `num` slices of `x` along `axis`, each without that dimension.
  args: (Tensor x, int axis = 0, int num = 0)
  output: Tensor[](out)
  inputs: {x: X}
  outputs: {out: Y}
  harmless: num
  traits: pure
  infer_meta: {func: UnstackInferMeta, param: [x, axis, num]}
  kernel: {func: unstack}

- op: unbind
  doc: The slices of `x` along `axis`, each without that dimension.
  args: (Tensor x, int axis = 0)
  output: Tensor[](out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: UnbindInferMeta, param: [x, axis]}
  kernel: {func: unbind}

- op: pad
  doc: Pads with `pad_value`; `paddings` holds the amounts before and after each dimension in turn.
  args: (Tensor x, int[] paddings, Scalar pad_value = 0.0)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    pad_value: {data_type: float, support_tensor: true}
  traits: pure
  infer_meta: {func: PadInferMeta, param: [x, paddings]}
  kernel: {func: pad}

- op: pad2d
  doc: "Pads images by `paddings`: top, bottom, left, right."
  args: (Tensor x, IntArray paddings, str mode = "constant", double pad_value = 0.0,
    str data_format = "NCHW")
  output: Tensor(out)
  choices:
    mode: &pad_mode {name: PadMode, values: [constant, reflect, replicate, circular, edge]}
    data_format: &data_format
      name: DataFormat
      values: [NCHW, NHWC, NCDHW, NDHWC, NCL, NLC, NCW, NWC, NC, AnyLayout]
  inputs: {x: X}
  outputs: {out: Out}
  stored_as: {pad_value: float}
  int_array:
    paddings: {data_type: int, tensor_name: Paddings}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: Pad2dInferMeta, param: [x, paddings, mode, data_format]}
  kernel: {func: pad2d}

- op: pad3d
  doc: "Pads volumes by `paddings`: left, right, top, bottom, front, back."
  args: (Tensor x, IntArray paddings, str mode = "constant", double pad_value = 0.0,
    str data_format = "NCDHW")
  output: Tensor(out)
  choices:
    mode: *pad_mode
    data_format: *data_format
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {pad_value: value}
  stored_as: {pad_value: float}
  int_array:
    paddings: {data_type: int, tensor_name: Paddings}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: Pad3dInferMeta, param: [x, paddings, mode, data_format]}
  kernel: {func: pad3d}
