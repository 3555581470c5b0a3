# Ops that between them use every part of the language.

- op: scale
  doc: Multiplies `x` by `scale` and adds `bias`.
  args: (Tensor x, Scalar scale = 1.0, float bias = 0.0, float gain = 1.0, bool bias_after_scale = true)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  inplace: (x -> out)
  scalar:
    scale: {data_type: float, tensor_name: ScaleTensor}
  infer_meta: {func: Unchanged, param: [x]}
  kernel:
    func: scale {dense -> dense}, scale_sr {selected_rows -> selected_rows}
    data_type: x
  backward:
    backward_op: scale_grad
    args: (Tensor out_grad, Scalar scale)
    output: Tensor(x_grad)
    invoke: scale(out_grad, scale, 0.0)

- op: reshape (reshape2)
  args: (Tensor x, IntArray shape = {})
  output: Tensor(out), Tensor(xshape)
  intermediate: xshape
  inputs: {x: X}
  outputs: {out: Out, xshape: XShape}
  int_array:
    shape: {data_type: int, tensor_name: Shape, tensors_name: ShapeTensor}
  infer_meta: {func: Reshape}
  kernel: {func: reshape}

- op: conv
  args: (Tensor input, Tensor bias, int[] strides = {1, 1}, str padding = "EXPLICIT", int groups = 1, bool tuned = false)
  output: Tensor(out)
  optional: bias
  choices:
    padding: [EXPLICIT, SAME, VALID]
  extra:
    attrs: [bool use_cudnn = true]
  kernel: {func: conv, param: [input, bias, strides, padding, groups], layout: input}
  version:
    - checkpoint: Groups, which were always two.
      action:
        - {add_attr: groups, default: 2}
        - {delete_attr: fused}
        - {delete_input: residual}

- op: concat
  args: (Tensor[] x, int axis = 0)
  output: Tensor(out)
  kernel: {func: concat}
  drop_empty_grad: x_grad
  backward:
    backward_op: concat_grad
    args: (Tensor[] x, Tensor out_grad, int axis)
    output: Tensor[](x_grad)
    kernel: {func: concat_grad, data_type: out_grad}
    backward:
      backward_op: concat_double_grad
      forward: concat_grad (Tensor[] x, Tensor grad_out, int axis) -> Tensor[](grad_x)
      args: (Tensor[] grad_x_grad, int axis)
      output: Tensor(grad_out_grad)
      invoke: concat(grad_x_grad, axis)

- op: full (fill_constant)
  args: (IntArray shape, Scalar value = 0, DataType dtype = DataType::FLOAT32, Place place = {})
  output: Tensor(out)
  kernel: {func: full, param: [shape, value], data_type: dtype, backend: place}

- op: cast
  args: (Tensor x, DataType dtype = DataType::UNDEFINED)
  output: Tensor(out)
  kernel: {func: cast, data_type: dtype > x}

- op: add (elementwise_add)
  args: (Tensor x, Tensor y, int axis = -1)
  output: Tensor(out)
  inputs: {x: X, y: Y}
  outputs: {out: Out}
  manual_signature: true
  kernel:
    - {func: add, param: [x, y]}
    - {func: add_raw}

- op: legacy_add (add)
  args: (Tensor x)
  output: Tensor(out)
  manual_signature: true
  kernel: {func: legacy_add}

- op: clip
  args: (Tensor x, Scalar min, Scalar max = 6)
  output: Tensor(out)
  scalar:
    min: {tensor_name: Min}
    max: {support_tensor: true}
  kernel: {func: clip}

- op: attributes
  args: >
    (bool flag = false, int count = 0, int64_t size = 0, float ratio = 0, double exact = 0, str name = "",
    bool[] flags = {}, int[] counts = {}, int64_t[] sizes = {}, float[] ratios = {}, double[] exacts = {},
    str[] names = {}, Scalar[] numbers = {}, Scalar number = 0, IntArray dims = {},
    DataType dtype = DataType::INT64, int rarely)
  optional: rarely

- op: match
  doc: "Named like keywords. <b>[link](http://example.com)</b>\n\n    panic!()\n\n```\npanic!()\n```"
  args: (Tensor self, int type = 1, int view = 2, int Self_count = 3)
  output: Tensor(fn)
  kernel: {func: match}

- op: pool
  args: (Tensor x, int axis = -1, float bias = 0, str mode = "max")
  output: Tensor(out)
  kernel:
    - {func: max_pool, param: [x], when: {axis: -1, bias: 0, mode: max}}
    - {func: last_pool, param: [x, bias, mode], when: {axis: -1}}
    - {func: pool}
  version:
    - {checkpoint: The axis was the first., action: [{add_attr: axis, default: 0}]}
