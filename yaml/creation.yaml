# Ops that make a tensor from attributes, or from the shape of another.

- op: full (fill_constant)
  doc: A tensor filled with `value`. A `str_value` that is not empty spells the same number with
    all its digits.
  args: (IntArray shape = {}, Scalar value = 0.0, DataType dtype = DataType::FLOAT32,
    str str_value = "")
  output: Tensor(out)
  outputs: {out: Out}
  scalar:
    value: {data_type: float, tensor_name: ValueTensor}
  int_array:
    shape: {data_type: int64_t, tensor_name: ShapeTensor, tensors_name: ShapeTensorList}
  extra: {attrs: [bool use_mkldnn = false, bool force_cpu = false, int place_type = -1]}
  traits: pure
  infer_meta: {func: CreateInferMeta, param: [shape, dtype]}
  manual_signature: true
  kernel:
    - {func: full, param: [shape, value, dtype], data_type: dtype}
    - {func: full_sr, param: [shape, value, dtype]}
  version:
    - checkpoint: The value can be a tensor.
      action: [{add_input: ValueTensor}]
    - checkpoint: The device can be chosen.
      action: [{add_attr: place_type, default: -1}]

- op: full_like (fill_any_like)
  doc: A tensor of the shape of `x`, filled with `value`.
  args: (Tensor x, Scalar value = 0.0, DataType dtype = DataType::UNDEFINED)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    value: {data_type: float, support_tensor: true}
  traits: pure
  infer_meta: {func: CreateLikeInferMeta, param: [x, dtype]}
  kernel: {func: full_like, data_type: dtype > x}

- op: fill_zeros_like
  doc: Zeros, with the shape and dtype of `x`.
  args: (Tensor x)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: fill_zeros_like}

- op: full_batch_size_like (fill_constant_batch_size_like)
  doc: As `full`, with dimension `output_dim_idx` as large as dimension `input_dim_idx` of `input`.
  args: (Tensor input, int[] shape, Scalar value = 0.0, DataType dtype = DataType::FLOAT32,
    int input_dim_idx = 0, int output_dim_idx = 0, str str_value = "")
  output: Tensor(out)
  inputs: {input: Input}
  outputs: {out: Out}
  scalar:
    value: {data_type: float}
  extra: {attrs: [bool force_cpu = false]}
  traits: pure
  infer_meta: {func: BatchSizeLikeInferMeta, param: [input, shape, dtype, input_dim_idx,
    output_dim_idx]}
  manual_signature: true
  kernel:
    func: full_batch_size_like
    param: [input, shape, value, dtype, input_dim_idx, output_dim_idx]
    data_type: dtype

- op: full_int_array
  doc: A vector of the integers in `value`.
  args: (int64_t[] value, DataType dtype = DataType::FLOAT32)
  output: Tensor(out)
  extra: {attrs: [int place = 1]}
  traits: pure
  infer_meta: {func: FullIntArrayInferMeta, param: [value, dtype]}
  kernel: {func: full_int_array, data_type: dtype}

- op: assign_value
  doc: A tensor with the elements in `values` or, if that is empty, in the list for its dtype.
  args: (int[] shape, DataType dtype, Scalar[] values = {}, int[] bool_values = {},
    float[] fp32_values = {}, double[] fp64_values = {}, int[] int32_values = {},
    int64_t[] int64_values = {})
  output: Tensor(out)
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: AssignValueInferMeta, param: [shape, dtype]}
  manual_signature: true
  kernel: {func: assign_value, param: [shape, dtype, values], data_type: dtype}
  version:
    - checkpoint: One list holds the values of every dtype.
      action: [{add_attr: values}]

- op: empty
  doc: A tensor whose elements are unspecified.
  args: (IntArray shape = {}, DataType dtype = DataType::FLOAT32)
  output: Tensor(out)
  outputs: {out: Out}
  int_array:
    shape: {data_type: int64_t, tensor_name: ShapeTensor, tensors_name: ShapeTensorList}
  traits: pure
  infer_meta: {func: CreateInferMeta, param: [shape, dtype]}
  kernel: {func: empty, data_type: dtype}

- op: eye
  doc: A matrix with ones on its diagonal; square if `num_columns` is -1.
  args: (Scalar num_rows, Scalar num_columns = -1, DataType dtype = DataType::FLOAT32)
  output: Tensor(out)
  outputs: {out: Out}
  scalar:
    num_rows: {data_type: int64_t, support_tensor: true}
    num_columns: {data_type: int64_t, support_tensor: true}
  traits: pure
  infer_meta: {func: EyeInferMeta, param: [num_rows, num_columns, dtype]}
  kernel: {func: eye, data_type: dtype}

- op: arange (range)
  doc: The numbers from `start` up to but not including `end`, `step` apart, in `dtype` if that is
    given.
  args: (Tensor start, Tensor end, Tensor step, DataType dtype = DataType::UNDEFINED)
  output: Tensor(out)
  inputs: {start: Start, end: End, step: Step}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: ArangeInferMeta, param: [start, dtype]}
  kernel:
    - func: arange_tensor
      param: [start, end, step]
      data_type: dtype > start
      when: {dtype: "DataType::UNDEFINED"}
    - {func: arange}

- op: linspace
  doc: "`number` evenly spaced values from `start` to `stop`."
  args: (Tensor start, Tensor stop, Tensor number, DataType dtype)
  output: Tensor(out)
  inputs: {start: Start, stop: Stop, number: Num}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: LinspaceInferMeta, param: [dtype]}
  kernel: {func: linspace, data_type: dtype}
  version:
    - checkpoint: The dtype can be chosen.
      action: [{add_attr: dtype, default: "DataType::FLOAT32"}]

- op: gaussian (gaussian_random)
  doc: Random numbers from a normal distribution.
  args: (IntArray shape = {}, float mean = 0.0, float std = 1.0, int seed = 0,
    DataType dtype = DataType::FLOAT32)
  output: Tensor(out)
  outputs: {out: Out}
  int_array:
    shape: {data_type: int64_t, tensor_name: ShapeTensor, tensors_name: ShapeTensorList}
  extra: {attrs: [bool use_mkldnn = false]}
  infer_meta: {func: CreateInferMeta, param: [shape, dtype]}
  manual_signature: true
  kernel: {func: gaussian, data_type: dtype}
  version:
    - checkpoint: The shape can come from tensors.
      action: [{add_input: ShapeTensor}, {add_input: ShapeTensorList}, {modify_attr: shape}]

- op: uniform (uniform_random)
  doc: Random numbers between `min` and `max`; `diag_num` of them, `diag_step + 1` apart, are
    `diag_val`.
  args: (IntArray shape = {}, DataType dtype = DataType::FLOAT32, Scalar min = -1.0,
    Scalar max = 1.0, int seed = 0, int diag_num = 0, int diag_step = 0, float diag_val = 1.0)
  output: Tensor(out)
  outputs: {out: Out}
  scalar:
    min: {data_type: float, support_tensor: true}
    max: {data_type: float, support_tensor: true}
  int_array:
    shape: {data_type: int64_t, tensor_name: ShapeTensor, tensors_name: ShapeTensorList}
  infer_meta: {func: CreateInferMeta, param: [shape, dtype]}
  manual_signature: true
  kernel:
    - {func: uniform, param: [shape, dtype, min, max, seed], data_type: dtype}
    - {func: uniform_raw}
    - {func: uniform_sr, param: [shape, dtype, min, max, seed]}
    - {func: uniform_raw_sr}

- op: one_hot (one_hot_v2)
  doc: Turns each index into a vector of `num_classes` zeros with a one at that index.
  args: (Tensor x, Scalar num_classes = -1, DataType dtype = DataType::FLOAT32,
    bool allow_out_of_range = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {num_classes: depth}
  scalar:
    num_classes: {data_type: int, tensor_name: depth_tensor}
  traits: pure
  infer_meta: {func: OneHotInferMeta, param: [x, num_classes, dtype]}
  kernel: {func: one_hot_raw, data_type: x}

- op: sequence_mask
  doc: Turns each length into that many ones, padded with zeros to `max_len` if that is given, else
    to `maxlen`; a negative one stands for the longest.
  args: (Tensor x, Tensor max_len, DataType out_dtype, int maxlen = -1)
  output: Tensor(out)
  optional: max_len
  inputs: {x: X, max_len: MaxLenTensor}
  outputs: {out: Y}
  traits: pure
  infer_meta: {func: SequenceMaskInferMeta, param: [x, max_len, out_dtype, maxlen]}
  kernel: {func: sequence_mask, param: [x, max_len, maxlen, out_dtype], data_type: x}

- op: meshgrid
  doc: Broadcasts each of several vectors along its own dimension of a grid.
  args: (Tensor[] inputs)
  output: Tensor[](out)
  inputs: {inputs: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: MeshgridInferMeta, param: [inputs]}
  kernel: {func: meshgrid, data_type: inputs}

- op: diag (diag_v2)
  doc: The matrix with the vector `x` on a diagonal, or that diagonal of the matrix `x`.
  args: (Tensor x, int offset = 0, float padding_value = 0.0)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: DiagInferMeta, param: [x, offset]}
  kernel: {func: diag}

- op: tril_triu
  doc: Keeps the lower or upper triangle of each matrix, bounded by `diagonal`, and zeroes the rest.
  args: (Tensor x, int diagonal = 0, bool lower = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: tril_triu}
