# Ops that resize, resample or rearrange images. An interpolation takes its output size from the
# first that is given of `size_tensor`, `out_size`, `scale_tensor`, `scale` and the `out_`
# attributes. A scale is `float32` unless `double_scale`. A result of size 1 is the first pixel
# unless `centre_single`.

- op: nearest_interp (nearest_interp_v2)
  doc: Resizes by taking the nearest element.
  args: &interp_args (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor,
    str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, double[] scale = {},
    str interp_method = "bilinear", bool align_corners = true, int align_mode = 1,
    bool double_scale = false, bool centre_single = false)
  output: Tensor(out)
  optional: out_size, size_tensor, scale_tensor
  choices:
    data_format: &data_format
      name: DataFormat
      values: [NCHW, NHWC, NCDHW, NDHWC, NCL, NLC, NCW, NWC, NC, AnyLayout]
    interp_method: &interp_method {name: InterpMethod, values: [nearest, linear, bilinear, bicubic,
      trilinear]}
  inputs: &interp_inputs {x: X, out_size: OutSize, size_tensor: SizeTensor, scale_tensor: Scale}
  outputs: {out: Out}
  attrs: {data_format: data_layout}
  stored_as: {scale: 'float[]'}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: InterpolateInferMeta, param: [x, out_size, size_tensor, scale_tensor,
    data_format, out_d, out_h, out_w, scale, double_scale]}
  omittable: double_scale, centre_single
  kernel:
    - func: nearest_interp
      param: &interp_param [x, out_size, size_tensor, scale_tensor, data_format, out_d, out_h,
        out_w,
        scale, interp_method, align_corners, align_mode]
      data_type: x
      when: {double_scale: false, centre_single: false}
    - {func: nearest_interp_raw}

- op: linear_interp (linear_interp_v2)
  doc: Resizes one dimension by linear interpolation.
  args: *interp_args
  output: Tensor(out)
  optional: out_size, size_tensor, scale_tensor
  choices:
    data_format: *data_format
    interp_method: *interp_method
  inputs: *interp_inputs
  outputs: {out: Out}
  attrs: {data_format: data_layout}
  stored_as: {scale: 'float[]'}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: InterpolateInferMeta, param: [x, out_size, size_tensor, scale_tensor,
    data_format, out_d, out_h, out_w, scale, double_scale]}
  omittable: double_scale, centre_single
  kernel:
    - func: linear_interp
      param: *interp_param
      data_type: x
      when: {double_scale: false, centre_single: false}
    - {func: linear_interp_raw}

- op: bilinear_interp (bilinear_interp_v2)
  doc: Resizes two dimensions by linear interpolation.
  args: *interp_args
  output: Tensor(out)
  optional: out_size, size_tensor, scale_tensor
  choices:
    data_format: *data_format
    interp_method: *interp_method
  inputs: *interp_inputs
  outputs: {out: Out}
  attrs: {data_format: data_layout}
  stored_as: {scale: 'float[]'}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: InterpolateInferMeta, param: [x, out_size, size_tensor, scale_tensor,
    data_format, out_d, out_h, out_w, scale, double_scale]}
  omittable: double_scale, centre_single
  kernel:
    - func: bilinear_interp
      param: *interp_param
      data_type: x
      when: {double_scale: false, centre_single: false}
    - {func: bilinear_interp_raw}

- op: trilinear_interp (trilinear_interp_v2)
  doc: Resizes three dimensions by linear interpolation.
  args: *interp_args
  output: Tensor(out)
  optional: out_size, size_tensor, scale_tensor
  choices:
    data_format: *data_format
    interp_method: *interp_method
  inputs: *interp_inputs
  outputs: {out: Out}
  attrs: {data_format: data_layout}
  stored_as: {scale: 'float[]'}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: InterpolateInferMeta, param: [x, out_size, size_tensor, scale_tensor,
    data_format, out_d, out_h, out_w, scale, double_scale]}
  omittable: double_scale, centre_single
  kernel:
    - func: trilinear_interp
      param: *interp_param
      data_type: x
      when: {double_scale: false, centre_single: false}
    - {func: trilinear_interp_raw}

- op: bicubic_interp (bicubic_interp_v2)
  doc: Resizes two dimensions by cubic interpolation.
  args: *interp_args
  output: Tensor(out)
  optional: out_size, size_tensor, scale_tensor
  choices:
    data_format: *data_format
    interp_method: *interp_method
  inputs: *interp_inputs
  outputs: {out: Out}
  attrs: {data_format: data_layout}
  stored_as: {scale: 'float[]'}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: InterpolateInferMeta, param: [x, out_size, size_tensor, scale_tensor,
    data_format, out_d, out_h, out_w, scale, double_scale]}
  omittable: double_scale, centre_single
  kernel:
    - func: bicubic_interp
      param: *interp_param
      data_type: x
      when: {double_scale: false, centre_single: false}
    - {func: bicubic_interp_raw}

- op: legacy_nearest_interp (nearest_interp)
  doc: As `nearest_interp`, with one `scale` for all dimensions that only sets the output size.
  args: &legacy_args (Tensor x, Tensor out_size, Tensor[] size_tensor, Tensor scale_tensor,
    str data_format = "NCHW", int out_d = 0, int out_h = 0, int out_w = 0, float scale = 0.0,
    str interp_method = "bilinear", bool align_corners = true, int align_mode = 1)
  output: Tensor(out)
  optional: out_size, size_tensor, scale_tensor
  choices:
    data_format: *data_format
    interp_method: *interp_method
  inputs: *interp_inputs
  outputs: {out: Out}
  attrs: {data_format: data_layout}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: LegacyInterpolateInferMeta, param: [x, out_size, size_tensor, scale_tensor,
    data_format, out_d, out_h, out_w, scale]}
  kernel: {func: legacy_nearest_interp, data_type: x}

- op: legacy_bilinear_interp (bilinear_interp)
  doc: As `bilinear_interp`, with one `scale` for all dimensions that only sets the output size.
  args: *legacy_args
  output: Tensor(out)
  optional: out_size, size_tensor, scale_tensor
  choices:
    data_format: *data_format
    interp_method: *interp_method
  inputs: *interp_inputs
  outputs: {out: Out}
  attrs: {data_format: data_layout}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: LegacyInterpolateInferMeta, param: [x, out_size, size_tensor, scale_tensor,
    data_format, out_d, out_h, out_w, scale]}
  kernel: {func: legacy_bilinear_interp, data_type: x}

- op: grid_sample (grid_sampler)
  doc: Samples `x` at the points of `grid`, whose coordinates run from -1 to 1. The `nearest` of two
    pixels is the one further from zero, or with `to_even` the even one. Without that, a point of a
      volume is outside it once it is past the centre of the last pixel.
  args: (Tensor x, Tensor grid, str mode = "bilinear", str padding_mode = "zeros",
    bool align_corners = true, bool to_even = false)
  output: Tensor(out)
  choices:
    mode: {name: SampleMode, values: [bilinear, nearest]}
    padding_mode: {name: SamplePadding, values: [zeros, border, reflection]}
  inputs: {x: X, grid: Grid}
  outputs: {out: Output}
  extra: {attrs: [bool use_cudnn = true]}
  traits: pure
  infer_meta: {func: GridSampleInferMeta, param: [x, grid]}
  omittable: to_even
  kernel:
    - func: grid_sample
      param: [x, grid, mode, padding_mode, align_corners]
      data_type: x
      when: {to_even: false}
    - {func: grid_sample_raw}
  version:
    - checkpoint: The nearest element can be taken.
      action: [{add_attr: mode, default: '"bilinear"'}]

- op: affine_grid
  doc: The grid for `grid_sample` that applies the affine matrices in `input`.
  args: (Tensor input, IntArray output_shape = {}, bool align_corners = true)
  output: Tensor(out)
  inputs: {input: Theta}
  outputs: {out: Output}
  int_array:
    output_shape: {data_type: int, tensor_name: OutputShape}
  extra: {attrs: [bool use_cudnn = true]}
  traits: pure
  infer_meta: {func: AffineGridInferMeta, param: [input, output_shape]}
  kernel: {func: affine_grid, data_type: input}
  version:
    - checkpoint: "-1 and 1 can be the edges of the corner pixels."
      action: [{add_attr: align_corners, default: true}]

- op: pixel_shuffle
  doc: Moves channels into square blocks of pixels, which enlarges the image.
  args: (Tensor x, int upscale_factor = 1, str data_format = "NCHW")
  output: Tensor(out)
  choices:
    data_format: *data_format
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: PixelShuffleInferMeta, param: [x, upscale_factor, data_format]}
  kernel: {func: pixel_shuffle}
  version:
    - checkpoint: The channels can come last.
      action: [{add_attr: data_format, default: '"NCHW"'}]

- op: pixel_unshuffle
  doc: Moves square blocks of pixels into channels, which shrinks the image.
  args: (Tensor x, int downscale_factor = 1, str data_format = "NCHW")
  output: Tensor(out)
  choices:
    data_format: *data_format
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: PixelUnshuffleInferMeta, param: [x, downscale_factor, data_format]}
  kernel: {func: pixel_unshuffle}

- op: channel_shuffle
  doc: Interleaves the channels of `groups` groups.
  args: (Tensor x, int groups, str data_format = "NCHW")
  output: Tensor(out)
  choices:
    data_format: *data_format
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: channel_shuffle}

- op: shuffle_channel
  doc: As `channel_shuffle`, with the channels first.
  args: (Tensor x, int group = 1)
  output: Tensor(out)
  inputs: {x: X}
  outputs: {out: Out}
  extra: {attrs: [bool use_mkldnn = false]}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: shuffle_channel}

- op: temporal_shift
  doc: In clips of `seg_num` frames, moves a share of the channels one frame forward and another
    share one back.
  args: (Tensor x, int seg_num, float shift_ratio = 0.25, str data_format = "NCHW")
  output: Tensor(out)
  choices:
    data_format: *data_format
  inputs: {x: X}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  kernel: {func: temporal_shift, data_type: x}
