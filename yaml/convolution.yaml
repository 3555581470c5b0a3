# Convolutions and pooling. `paddings` holds one amount for each spatial dimension, or two (before
# and after); `padding_algorithm` overrides it unless it is EXPLICIT.

- op: conv2d
  doc: Convolves images with `filter`, of shape output channels, input channels per group, height,
    width.
  args: (Tensor input, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0},
    str padding_algorithm = "EXPLICIT", int[] dilations = {1, 1}, int groups = 1,
    str data_format = "NCHW")
  output: Tensor(out)
  choices:
    padding_algorithm: &padding_algorithm {name: PaddingAlgorithm, values: [EXPLICIT, SAME, VALID]}
    data_format: &data_format
      name: DataFormat
      values: [NCHW, NHWC, NCDHW, NDHWC, NCL, NLC, NCW, NWC, NC, AnyLayout]
  inputs: {input: Input, filter: Filter}
  outputs: {out: Output}
  extra:
    attrs: [bool use_mkldnn = false, bool use_addto = false, bool use_cudnn = true,
      bool exhaustive_search = false, bool force_fp32_output = false, str fuse_activation = "",
      bool fuse_relu = false, bool fuse_residual_connection = false, bool is_test = false,
      int workspace_size_MB = 512]
  only: {fuse_activation: "", fuse_relu: false, fuse_residual_connection: false}
  traits: pure
  infer_meta: {func: ConvInferMeta, param: [input, filter, strides, paddings, padding_algorithm,
    dilations, groups, data_format]}
  kernel: {func: conv2d}
  version: &conv_version
    - checkpoint: The gradient can be accumulated in place.
      action: [{add_attr: use_addto, default: false}]

- op: depthwise_conv2d
  doc: A `conv2d` with a group for each input channel.
  args: (Tensor input, Tensor filter, int[] strides = {1, 1}, int[] paddings = {0, 0},
    str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1},
    str data_format = "NCHW")
  output: Tensor(out)
  choices:
    padding_algorithm: *padding_algorithm
    data_format: *data_format
  inputs: {input: Input, filter: Filter}
  outputs: {out: Output}
  extra:
    attrs: [bool use_mkldnn = false, bool use_addto = false, bool use_cudnn = false,
      bool use_quantizer = false, bool exhaustive_search = false, bool force_fp32_output = false,
      str fuse_activation = "", float fuse_alpha = 0.0, float fuse_beta = 0.0,
      bool fuse_relu = false, bool fuse_relu_before_depthwise_conv = false,
      bool fuse_residual_connection = false, bool is_test = false, str mkldnn_data_type = "float32",
      float Scale_in = 1.0, float Scale_in_eltwise = 1.0, float Scale_out = 1.0,
      'float[] Scale_weights = {1.0}', int workspace_size_MB = 512]
  only: {fuse_activation: "", fuse_relu: false, fuse_residual_connection: false,
    fuse_relu_before_depthwise_conv: false}
  traits: pure
  infer_meta: {func: ConvInferMeta, param: [input, filter, strides, paddings, padding_algorithm,
    dilations, groups, data_format]}
  kernel: {func: depthwise_conv2d}
  version: *conv_version

- op: conv3d
  doc: Convolves volumes with `filter`.
  args: (Tensor input, Tensor filter, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0},
    str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1, 1},
    str data_format = "NCDHW")
  output: Tensor(out)
  choices:
    padding_algorithm: *padding_algorithm
    data_format: *data_format
  inputs: {input: Input, filter: Filter}
  outputs: {out: Output}
  extra:
    attrs: [bool use_mkldnn = false, bool use_addto = false, bool use_cudnn = true,
      bool exhaustive_search = false, bool force_fp32_output = false, str fuse_activation = "",
      float fuse_alpha = 0.0, float fuse_beta = 0.0, bool fuse_relu = false,
      bool fuse_residual_connection = false, bool is_test = false, str mkldnn_data_type = "float32",
      int workspace_size_MB = 512]
  only: {fuse_activation: "", fuse_relu: false, fuse_residual_connection: false}
  traits: pure
  infer_meta: {func: ConvInferMeta, param: [input, filter, strides, paddings, padding_algorithm,
    dilations, groups, data_format]}
  kernel: {func: conv3d}
  version: *conv_version

- op: conv2d_transpose
  doc: The transpose of `conv2d`, which enlarges images. `filter` has the input channels first.
  args: &transpose_args (Tensor x, Tensor filter, Tensor bias, int[] strides = {1, 1},
    int[] paddings = {0, 0}, int[] output_padding = {}, IntArray output_size = {},
    str padding_algorithm = "EXPLICIT", int groups = 1, int[] dilations = {1, 1},
    str data_format = "NCHW")
  output: Tensor(out)
  optional: bias
  choices:
    padding_algorithm: *padding_algorithm
    data_format: *data_format
  inputs: {x: Input, filter: Filter, bias: Bias}
  outputs: {out: Output}
  int_array:
    output_size: {data_type: int, support_tensor: true}
  extra:
    attrs: [bool use_mkldnn = false, bool use_cudnn = true, bool force_fp32_output = false,
      str fuse_activation = "", float fuse_alpha = 0.0, float fuse_beta = 0.0,
      bool fuse_relu = false, bool is_test = false, str mkldnn_data_type = "float32",
      int workspace_size_MB = 512]
    inputs: [bias]
  only: {bias: null, fuse_activation: "", fuse_relu: false}
  traits: pure
  infer_meta: {func: ConvTransposeInferMeta, param: [x, filter, strides, paddings, output_padding,
    output_size, padding_algorithm, groups, dilations, data_format]}
  kernel:
    func: conv2d_transpose
    param: [x, filter, strides, paddings, output_padding, output_size, padding_algorithm, groups,
      dilations, data_format]
    data_type: x
  version:
    - checkpoint: One side of the output can be extended.
      action: [{add_attr: output_padding}]
    - checkpoint: oneDNN can run it in reduced precision.
      action:
        - {add_attr: force_fp32_output, default: false}
        - {add_attr: mkldnn_data_type, default: '"float32"'}

- op: depthwise_conv2d_transpose
  doc: A `conv2d_transpose` with a group for each input channel.
  args: *transpose_args
  output: Tensor(out)
  optional: bias
  choices:
    padding_algorithm: *padding_algorithm
    data_format: *data_format
  inputs: {x: Input, filter: Filter, bias: Bias}
  outputs: {out: Output}
  int_array:
    output_size: {data_type: int, support_tensor: true}
  extra:
    attrs: [bool use_mkldnn = false, bool use_cudnn = false, bool force_fp32_output = false,
      str fuse_activation = "", float fuse_alpha = 0.0, float fuse_beta = 0.0,
      bool fuse_relu = false, bool is_test = false, str mkldnn_data_type = "float32",
      int workspace_size_MB = 512]
    inputs: [bias]
  only: {bias: null, fuse_activation: "", fuse_relu: false}
  traits: pure
  infer_meta: {func: ConvTransposeInferMeta, param: [x, filter, strides, paddings, output_padding,
    output_size, padding_algorithm, groups, dilations, data_format]}
  kernel:
    func: depthwise_conv2d_transpose
    param: [x, filter, strides, paddings, output_padding, output_size, padding_algorithm, groups,
      dilations, data_format]
    data_type: x
  version: &padded_version
    - checkpoint: One side of the output can be extended.
      action: [{add_attr: output_padding}]

- op: conv3d_transpose
  doc: The transpose of `conv3d`, which enlarges volumes.
  args: (Tensor x, Tensor filter, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0},
    int[] output_padding = {}, int[] output_size = {}, str padding_algorithm = "EXPLICIT",
    int groups = 1, int[] dilations = {1, 1, 1}, str data_format = "NCHW")
  output: Tensor(out)
  choices:
    padding_algorithm: *padding_algorithm
    data_format: *data_format
  inputs: {x: Input, filter: Filter}
  outputs: {out: Output}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = true, int workspace_size_MB = 512]}
  traits: pure
  infer_meta: {func: Conv3dTransposeInferMeta, param: [x, filter, strides, paddings, output_padding,
    output_size, padding_algorithm, groups, dilations, data_format]}
  kernel: {func: conv3d_transpose, data_type: x}
  version: *padded_version

- op: deformable_conv
  doc: A `conv2d` whose samples are moved by `offset` and weighted by `mask`.
  args: (Tensor x, Tensor offset, Tensor filter, Tensor mask, int[] strides = {1, 1},
    int[] paddings = {0, 0}, int[] dilations = {1, 1}, int deformable_groups = 1, int groups = 1,
    int im2col_step = 64)
  output: Tensor(out)
  optional: mask
  inputs: {x: Input, offset: Offset, filter: Filter, mask: Mask}
  outputs: {out: Output}
  harmless: im2col_step
  traits: pure
  infer_meta: {func: DeformableConvInferMeta, param: [x, offset, filter, mask, strides, paddings,
    dilations, deformable_groups, groups]}
  kernel: {func: deformable_conv, data_type: x}

- op: unfold
  doc: Lays out each window that a convolution would see as a column.
  args: (Tensor x, int[] kernel_sizes, int[] strides, int[] paddings, int[] dilations)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Y}
  traits: pure
  infer_meta: {func: UnfoldInferMeta, param: [x, kernel_sizes, strides, paddings, dilations]}
  kernel: {func: unfold}

- op: pool2d
  doc: The maximum or mean of each window of an image. With `adaptive`, `kernel_size` is the size
    of the output; with `exclusive`, padding does not count towards a mean.
  args: (Tensor x, IntArray kernel_size, str pooling_type, int[] strides = {1, 1},
    int[] paddings = {0, 0}, bool ceil_mode = false, bool exclusive = true,
    str data_format = "NCHW", bool global_pooling = false, bool adaptive = false,
    str padding_algorithm = "EXPLICIT")
  output: Tensor(out)
  choices:
    data_format: *data_format
    pooling_type: &pooling_type {name: PoolingType, values: [max, avg]}
    padding_algorithm: *padding_algorithm
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {kernel_size: ksize}
  int_array:
    kernel_size: {data_type: int, support_tensor: true}
  extra:
    attrs: [bool use_mkldnn = false, bool use_cudnn = false, bool use_quantizer = false,
      bool is_test = false, str mkldnn_data_type = "float32"]
  traits: pure
  infer_meta: {func: Pool2dInferMeta, param: [x, kernel_size, pooling_type, strides, paddings,
    ceil_mode, exclusive, data_format, global_pooling, adaptive, padding_algorithm]}
  kernel:
    func: pool2d
    param: [x, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, pooling_type,
      global_pooling, adaptive, padding_algorithm]

- op: pool3d
  doc: As `pool2d`, for volumes.
  args: (Tensor x, int[] kernel_size, str pooling_type, int[] strides = {1, 1, 1},
    int[] paddings = {0, 0, 0}, bool ceil_mode = false, bool exclusive = true,
    str data_format = "NCDHW", bool global_pooling = false, bool adaptive = false,
    str padding_algorithm = "EXPLICIT")
  output: Tensor(out)
  choices:
    data_format: *data_format
    pooling_type: *pooling_type
    padding_algorithm: *padding_algorithm
  inputs: {x: X}
  outputs: {out: Out}
  attrs: {kernel_size: ksize}
  extra: {attrs: [bool use_mkldnn = false, bool use_cudnn = false]}
  traits: pure
  infer_meta: {func: Pool3dInferMeta, param: [x, kernel_size, pooling_type, strides, paddings,
    ceil_mode, exclusive, data_format, global_pooling, adaptive, padding_algorithm]}
  kernel:
    func: pool3d
    param: [x, kernel_size, strides, paddings, ceil_mode, exclusive, data_format, pooling_type,
      global_pooling, adaptive, padding_algorithm]

- op: max_pool2d_with_index
  doc: The maximum of each window of an image, and its flat position within the channel.
  args: (Tensor x, int[] kernel_size, int[] strides = {1, 1}, int[] paddings = {0, 0},
    bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)
  output: Tensor(out), Tensor(mask)
  inputs: {x: X}
  outputs: {out: Out, mask: Mask}
  attrs: {kernel_size: ksize}
  traits: pure
  infer_meta: {func: MaxPoolWithIndexInferMeta, param: [x, kernel_size, strides, paddings,
    global_pooling, adaptive, ceil_mode]}
  kernel:
    - func: max_pool2d_with_index
      param: [x, kernel_size, strides, paddings, global_pooling, adaptive]
      when: {ceil_mode: false}
    - {func: max_pool2d_with_index_raw}
  version:
    - checkpoint: The output size can be rounded up.
      action: [{add_attr: ceil_mode, default: false}]

- op: max_pool3d_with_index
  doc: The maximum of each window of a volume, and its flat position within the channel.
  args: (Tensor x, int[] kernel_size, int[] strides = {1, 1, 1}, int[] paddings = {0, 0, 0},
    bool global_pooling = false, bool adaptive = false, bool ceil_mode = false)
  output: Tensor(out), Tensor(mask)
  inputs: {x: X}
  outputs: {out: Out, mask: Mask}
  attrs: {kernel_size: ksize}
  traits: pure
  infer_meta: {func: MaxPoolWithIndexInferMeta, param: [x, kernel_size, strides, paddings,
    global_pooling, adaptive, ceil_mode]}
  kernel:
    - func: max_pool3d_with_index
      param: [x, kernel_size, strides, paddings, global_pooling, adaptive]
      when: {ceil_mode: false}
    - {func: max_pool3d_with_index_raw}
  version:
    - checkpoint: The output size can be rounded up.
      action: [{add_attr: ceil_mode, default: false}]
