# Ops that read or write ranges of a tensor.

- op: slice
  doc: The part from `starts` to `ends` along `axes`, without the dimensions in `decrease_axis`.
  args: (Tensor input, int[] axes, IntArray starts = {}, IntArray ends = {}, int[] infer_flags = {},
    int[] decrease_axis = {})
  output: Tensor(out)
  inputs: {input: Input}
  outputs: {out: Out}
  int_array:
    starts: {data_type: int, tensor_name: StartsTensor, tensors_name: StartsTensorList}
    ends: {data_type: int, tensor_name: EndsTensor, tensors_name: EndsTensorList}
  extra: {attrs: [bool use_mkldnn = false, str mkldnn_data_type = "float32"]}
  harmless: infer_flags
  traits: pure
  infer_meta: {func: SliceInferMeta, param: [input, axes, starts, ends, decrease_axis]}
  manual_signature: true
  kernel:
    - {func: slice}
    - {func: slice_array, param: [input, starts, ends]}
    - {func: slice_array_dense, param: [input, starts]}

- op: strided_slice
  doc: As `slice`, in steps of `strides`, which may be negative. Unless `python_bounds`, going
    backward a start before the first element is that element, and only an end of -1 reaches through
    it.
  args: (Tensor x, int[] axes, IntArray starts = {}, IntArray ends = {}, IntArray strides = {},
    int[] infer_flags = {}, int[] decrease_axis = {}, bool python_bounds = false)
  output: Tensor(out)
  inputs: {x: Input}
  outputs: {out: Out}
  int_array:
    starts: {data_type: int, tensor_name: StartsTensor, tensors_name: StartsTensorList}
    ends: {data_type: int, tensor_name: EndsTensor, tensors_name: EndsTensorList}
    strides: {data_type: int, tensor_name: StridesTensor, tensors_name: StridesTensorList}
  harmless: infer_flags
  traits: pure
  infer_meta: {func: StridedSliceInferMeta, param: [x, axes, starts, ends, strides, decrease_axis,
    python_bounds]}
  omittable: python_bounds
  kernel:
    - func: strided_slice_raw {dense -> dense}, strided_slice_array {tensor_array -> tensor_array}
      param: &strided_param [x, axes, starts, ends, strides, infer_flags, decrease_axis]
      when: {python_bounds: false}
    - func: strided_slice_python {dense -> dense}
      param: *strided_param

- op: set_value
  doc: Overwrites a strided slice of `x` with `value` or, without it, with `values` in the given
    `shape`. Older programs fill one of the typed lists instead, and the oldest have no `steps`.
      Unless `python_bounds`, going backward a start before the first element is that element, and
      an end of -1 reaches through it.
  args: (Tensor x, Tensor value, int64_t[] axes, IntArray starts = {}, IntArray ends = {},
    IntArray steps = {}, int64_t[] decrease_axes = {}, int64_t[] none_axes = {},
    int64_t[] shape = {}, Scalar[] values = {}, int[] bool_values = {}, float[] fp32_values = {},
    double[] fp64_values = {}, int[] int32_values = {}, int64_t[] int64_values = {},
    float[] fp16_values = {}, bool python_bounds = false)
  output: Tensor(out)
  optional: value
  inplace: (x -> out)
  inputs: {x: Input, value: ValueTensor}
  outputs: {out: Out}
  int_array:
    starts: {data_type: int64_t, tensors_name: StartsTensorList}
    ends: {data_type: int64_t, tensors_name: EndsTensorList}
    steps: {data_type: int64_t, tensors_name: StepsTensorList}
  extra: {attrs: [int dtype = 5]}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  manual_signature: true
  omittable: python_bounds
  kernel:
    - {func: set_value, param: [x, starts, ends, steps, axes, decrease_axes, none_axes, shape,
      values], data_type: x}
    - {func: set_value_with_tensor, param: [x, value, starts, ends, steps, axes, decrease_axes,
      none_axes]}
    - {func: set_value_python, param: [x, value, starts, ends, steps, axes, decrease_axes,
        none_axes, shape, values]}
  version:
    - checkpoint: The slice can have steps, and tensors as bounds.
      action:
        - {add_input: StartsTensorList}
        - {add_input: EndsTensorList}
        - {add_input: StepsTensorList}
        - {modify_attr: starts}
        - {modify_attr: ends}
        - {add_attr: steps}
    - checkpoint: An index can drop its dimension.
      action: [{add_attr: decrease_axes}]
    - checkpoint: An index can insert a dimension.
      action: [{add_attr: none_axes}]
    - checkpoint: One list holds the values of every dtype.
      action: [{add_attr: values}]
