# Reductions and running totals. A reduction covers every dimension if `axis` is empty or
# `reduce_all` is set, and with `keepdim` leaves the reduced ones with size 1.

- op: sum (reduce_sum)
  doc: The sum along `axis`, in `dtype` if that is given.
  args: (Tensor x, IntArray axis = {0}, bool keepdim = false, bool reduce_all = false,
    DataType dtype = DataType::UNDEFINED)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim, dtype: out_dtype}
  int_array:
    axis: {data_type: int, support_tensor: true}
  extra: {attrs: [bool use_mkldnn = false, int in_dtype = -1]}
  traits: pure
  infer_meta: {func: SumInferMeta, param: [x, axis, keepdim, reduce_all, dtype]}
  kernel:
    - func: sum {dense -> dense}
      param: [x, axis, dtype, keepdim]
      data_type: x
      when: {reduce_all: false}
    - func: sum_raw {dense -> dense}

- op: mean (reduce_mean)
  doc: The mean along `axis`.
  args: (Tensor x, IntArray axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array:
    axis: {data_type: int, support_tensor: true}
  extra: {attrs: [bool use_mkldnn = false, int in_dtype = -1, int out_dtype = -1]}
  traits: pure
  infer_meta: {func: ReduceInferMeta, param: [x, axis, keepdim, reduce_all]}
  kernel:
    - func: mean {dense -> dense}
      param: [x, axis, keepdim]
      when: {reduce_all: false}
    - func: mean_raw {dense -> dense}

- op: max (reduce_max)
  doc: The largest element along `axis`.
  args: (Tensor x, IntArray axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array:
    axis: {data_type: int, support_tensor: true}
  extra: {attrs: [bool use_mkldnn = false, int in_dtype = -1, int out_dtype = -1]}
  traits: pure
  infer_meta: {func: ReduceInferMeta, param: [x, axis, keepdim, reduce_all]}
  kernel:
    - func: max {dense -> dense}
      param: [x, axis, keepdim]
      when: {reduce_all: false}
    - func: max_raw {dense -> dense}

- op: min (reduce_min)
  doc: The smallest element along `axis`.
  args: (Tensor x, IntArray axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array:
    axis: {data_type: int, support_tensor: true}
  extra: {attrs: [bool use_mkldnn = false, int in_dtype = -1, int out_dtype = -1]}
  traits: pure
  infer_meta: {func: ReduceInferMeta, param: [x, axis, keepdim, reduce_all]}
  kernel:
    - func: min {dense -> dense}
      param: [x, axis, keepdim]
      when: {reduce_all: false}
    - func: min_raw {dense -> dense}

- op: prod (reduce_prod)
  doc: The product along `axis`.
  args: (Tensor x, IntArray axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array:
    axis: {data_type: int, support_tensor: true}
  extra: {attrs: [bool use_mkldnn = false, int in_dtype = -1, int out_dtype = -1]}
  traits: pure
  infer_meta: {func: ReduceInferMeta, param: [x, axis, keepdim, reduce_all]}
  kernel:
    - func: prod_infer {dense -> dense}
      param: [x, axis, keepdim]
      when: {reduce_all: false}
    - func: prod {dense -> dense}

- op: amax (reduce_amax)
  doc: The largest element along `axis`. Only its gradient sets it apart from `max`.
  args: (Tensor x, IntArray axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array:
    axis: {data_type: int64_t, tensor_name: AxisTensor, tensors_name: AxisTensorList}
  extra: {attrs: [bool use_mkldnn = false, int in_dtype = -1, int out_dtype = -1]}
  traits: pure
  infer_meta: {func: ReduceInferMeta, param: [x, axis, keepdim, reduce_all]}
  manual_signature: true
  kernel:
    - {func: amax, param: [x, axis, keepdim]}
    - {func: amax_raw}

- op: amin (reduce_amin)
  doc: The smallest element along `axis`. Only its gradient sets it apart from `min`.
  args: (Tensor x, IntArray axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array:
    axis: {data_type: int64_t, tensor_name: AxisTensor, tensors_name: AxisTensorList}
  extra: {attrs: [bool use_mkldnn = false, int in_dtype = -1, int out_dtype = -1]}
  traits: pure
  infer_meta: {func: ReduceInferMeta, param: [x, axis, keepdim, reduce_all]}
  manual_signature: true
  kernel:
    - {func: amin, param: [x, axis, keepdim]}
    - {func: amin_raw}

- op: all (reduce_all)
  doc: Whether all elements are true along `axis`.
  args: (Tensor x, IntArray axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array:
    axis: {data_type: int64_t, tensor_name: AxisTensor, tensors_name: AxisTensorList}
  extra: {attrs: [bool use_mkldnn = false, int in_dtype = -1, int out_dtype = -1]}
  traits: pure
  infer_meta: {func: TruthInferMeta, param: [x, axis, keepdim, reduce_all]}
  manual_signature: true
  kernel:
    - {func: all, param: [x, axis, keepdim]}
    - {func: all_raw}

- op: any (reduce_any)
  doc: Whether any element is true along `axis`.
  args: (Tensor x, IntArray axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {axis: dim, keepdim: keep_dim}
  int_array:
    axis: {data_type: int64_t, tensor_name: AxisTensor, tensors_name: AxisTensorList}
  extra: {attrs: [bool use_mkldnn = false, int in_dtype = -1, int out_dtype = -1]}
  traits: pure
  infer_meta: {func: TruthInferMeta, param: [x, axis, keepdim, reduce_all]}
  manual_signature: true
  kernel:
    - {func: any, param: [x, axis, keepdim]}
    - {func: any_raw}

- op: mean_all (mean)
  doc: The mean of all elements.
  args: (Tensor x)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: NumberInferMeta, param: [x]}
  kernel: {func: mean_all}

- op: logsumexp
  doc: "`log(sum(exp(x)))` along `axis`."
  args: (Tensor x, int[] axis = {0}, bool keepdim = false, bool reduce_all = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: LogsumexpInferMeta, param: [x, axis, keepdim, reduce_all]}
  kernel: {func: logsumexp}

- op: p_norm
  doc: The norm of order `porder` along `axis` or, with `asvector`, of all elements.
  args: (Tensor x, float porder = 2.0, int axis = -1, float epsilon = 1e-12, bool keepdim = false,
    bool asvector = false)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  harmless: epsilon
  traits: pure
  infer_meta: {func: PNormInferMeta, param: [x, axis, keepdim, asvector]}
  kernel: {func: p_norm}
  version:
    - checkpoint: The input can count as one vector.
      action: [{add_attr: asvector, default: false}]

- op: dist
  doc: The norm of order `p` of `x - y`.
  args: (Tensor x, Tensor y, float p = 2.0)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: NumberInferMeta, param: [x]}
  kernel: {func: dist}

- op: cumsum
  doc: The running sum along `axis`; with `exclusive`, each element is left out of its own.
  args: (Tensor x, Scalar axis = -1, bool flatten = false, bool exclusive = false,
    bool reverse = false)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  scalar:
    axis: {data_type: int, support_tensor: true}
  traits: pure
  infer_meta: {func: CumsumInferMeta, param: [x, flatten]}
  kernel: {func: cumsum, data_type: x}
  version:
    - checkpoint: The input can be flattened first.
      action: [{add_attr: flatten, default: false}]

- op: cumprod
  doc: The running product along `dim`; with `exclusive`, each element is left out of its own.
  args: (Tensor x, int dim, bool exclusive = false, bool reverse = false)
  output: Tensor(out)
  inplace: (x -> out)
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel:
    - {func: cumprod, param: [x, dim], when: {exclusive: false, reverse: false}}
    - {func: cumprod_raw}
  version:
    - checkpoint: It can run backwards, or leave each element out.
      action: [{add_attr: exclusive, default: false}, {add_attr: reverse, default: false}]

- op: add_n (sum)
  doc: The sum of several tensors of one shape.
  args: (Tensor[] inputs)
  output: Tensor(out)
  inputs: {inputs: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false, str mkldnn_data_type = "float32"]}
  traits: pure
  infer_meta: {func: AddNInferMeta, param: [inputs]}
  kernel:
    func: add_n {dense -> dense}, add_n_sr {selected_rows -> selected_rows},
      add_n_array {tensor_array -> tensor_array}

- op: partial_sum
  doc: The sum of `length` columns of several matrices, from column `start_index`.
  args: (Tensor[] x, int start_index = 0, int length = -1)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: PartialSumInferMeta, param: [x, start_index, length]}
  kernel: {func: partial_sum}
