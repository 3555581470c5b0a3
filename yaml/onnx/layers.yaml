# Layers. Images have their channels first.

- op: conv (Conv)
  doc: Convolves `x` with the filters `w`.
  args: (Tensor x, Tensor w, Tensor b, int64_t[] dilations, int64_t[] kernel_shape, int64_t[] pads, int64_t[] strides, str auto_pad = "NOTSET", int64_t group = 1)
  output: Tensor(out)
  optional: b, dilations, kernel_shape, pads, strides
  choices:
    auto_pad: {name: AutoPad, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]}
  traits: pure
  infer_meta: {func: ConvInferMeta,
    param: [x, w, dilations, kernel_shape, pads, strides, auto_pad, group]}

- op: conv_transpose (ConvTranspose)
  doc: The gradient of `Conv` by its input.
  args: (Tensor x, Tensor w, Tensor b, int64_t[] dilations, int64_t[] kernel_shape, int64_t[] output_padding, int64_t[] pads, int64_t[] strides, int64_t group = 1)
  output: Tensor(out)
  optional: b, dilations, kernel_shape, output_padding, pads, strides
  traits: pure
  infer_meta: {func: ConvTransposeInferMeta,
    param: [x, w, dilations, kernel_shape, output_padding, pads, strides, group]}

- op: average_pool (AveragePool)
  doc: The mean of each window.
  args: (Tensor x, int64_t[] kernel_shape, int64_t[] pads, int64_t[] strides, str auto_pad = "NOTSET", bool ceil_mode = false, bool count_include_pad = false)
  output: Tensor(out)
  optional: pads, strides
  choices:
    auto_pad: {name: AutoPad, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]}
  traits: pure
  infer_meta: {func: AveragePoolInferMeta,
    param: [x, kernel_shape, pads, strides, auto_pad, ceil_mode]}

- op: max_pool (MaxPool)
  doc: The largest element of each window, and its position in all of `x`.
  args: (Tensor x, int64_t[] kernel_shape, int64_t[] pads, int64_t[] strides, str auto_pad = "NOTSET", bool ceil_mode = false)
  output: Tensor(out), Tensor(indices)
  optional: pads, strides, indices
  choices:
    auto_pad: {name: AutoPad, values: [NOTSET, SAME_UPPER, SAME_LOWER, VALID]}
  traits: pure
  infer_meta: {func: MaxPoolInferMeta, param: [x, kernel_shape, pads, strides, auto_pad, ceil_mode]}

- op: global_average_pool (GlobalAveragePool)
  doc: The mean of each channel.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: GlobalPoolInferMeta, param: [x]}

- op: global_max_pool (GlobalMaxPool)
  doc: The largest element of each channel.
  args: (Tensor x)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: GlobalPoolInferMeta, param: [x]}

- op: batch_normalization (BatchNormalization)
  doc: Normalises each channel by a stored mean and variance.
  args: (Tensor x, Tensor scale, Tensor bias, Tensor mean, Tensor variance, float epsilon = 1e-5)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}

- op: instance_normalization (InstanceNormalization)
  doc: Normalises each channel of each sample by its own mean and variance.
  args: (Tensor x, Tensor scale, Tensor bias, float epsilon = 1e-5)
  output: Tensor(out)
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}

- op: layer_normalization (LayerNormalization)
  doc: Normalises over the axes from `axis` on.
  args: (Tensor x, Tensor scale, Tensor bias, int64_t axis = -1, float epsilon = 1e-5)
  output: Tensor(out)
  optional: bias
  traits: pure
  infer_meta: {func: UnchangedInferMeta, param: [x]}
  version:
    - opset: 17
      checkpoint: "The op is new."
      action: [{add_op: LayerNormalization}]

- op: resize (Resize)
  doc: Interpolates `x` to the sizes given, or by the scales.
  args: (Tensor x, Tensor roi, Tensor scales, Tensor sizes, str coordinate_transformation_mode = "half_pixel", str mode = "nearest", str nearest_mode = "round_prefer_floor")
  output: Tensor(out)
  optional: roi, scales, sizes
  choices:
    coordinate_transformation_mode: {name: Coordinates, values: [half_pixel, pytorch_half_pixel, align_corners, asymmetric]}
    mode: {name: Interpolation, values: [nearest, linear, cubic]}
    nearest_mode: {name: Rounding, values: [round_prefer_floor, round_prefer_ceil, floor, ceil]}
  traits: pure
  infer_meta: {func: ResizeInferMeta, param: [x, scales, sizes]}

- op: grid_sample (GridSample)
  doc: Interpolates `x` at the points of `grid`, which run from -1 to 1.
  args: (Tensor x, Tensor grid, str mode, bool align_corners = false, str padding_mode = "zeros")
  output: Tensor(out)
  choices:
    padding_mode: {name: GridPadding, values: [zeros, border, reflection]}
  traits: pure
  infer_meta: {func: GridSampleInferMeta, param: [x, grid]}
  version:
    - opset: 16
      checkpoint: "The op is new."
      action: [{add_op: GridSample}]
    - opset: 20
      checkpoint: "The mode `bilinear` is now called `linear`."
      action: [{modify_attr: mode}]

- op: roi_align (RoiAlign)
  doc: Averages interpolated samples of each box into a grid of fixed size.
  args: (Tensor x, Tensor rois, Tensor batch_indices, str coordinate_transformation_mode = "half_pixel", int64_t output_height = 1, int64_t output_width = 1, int64_t sampling_ratio = 0, float spatial_scale = 1.0)
  output: Tensor(out)
  choices:
    coordinate_transformation_mode: {name: RoiCoordinates, values: [half_pixel, output_half_pixel]}
  traits: pure
  infer_meta: {func: RoiAlignInferMeta, param: [x, rois, output_height, output_width]}
  version:
    - opset: 16
      checkpoint: "`coordinate_transformation_mode` is new."
      action: [{add_attr: coordinate_transformation_mode}]

- op: non_max_suppression (NonMaxSuppression)
  doc: Keeps the best boxes of each class that overlap little. A row is a batch, a class and a box.
  args: (Tensor boxes, Tensor scores, Tensor limit, Tensor iou_threshold, Tensor score_threshold)
  output: Tensor(out)
  optional: limit, iou_threshold, score_threshold
  traits: pure
  infer_meta: {func: SuppressionInferMeta, param: [boxes]}

- op: rnn (RNN)
  doc: A plain recurrent layer.
  args: (Tensor x, Tensor w, Tensor r, Tensor b, Tensor lengths, Tensor initial_h, str[] activations, int64_t hidden_size, str direction = "forward")
  output: Tensor(out), Tensor(last_h)
  optional: b, lengths, initial_h, activations, hidden_size
  choices:
    direction: {name: Direction, values: [forward, reverse, bidirectional]}
  traits: pure
  infer_meta: {func: RnnInferMeta, param: [x, r]}

- op: gru (GRU)
  doc: A recurrent layer with the gates update, reset and hidden.
  args: (Tensor x, Tensor w, Tensor r, Tensor b, Tensor lengths, Tensor initial_h, int64_t hidden_size, str direction = "forward", bool linear_before_reset = false)
  output: Tensor(out), Tensor(last_h)
  optional: b, lengths, initial_h, hidden_size
  choices:
    direction: {name: Direction, values: [forward, reverse, bidirectional]}
  traits: pure
  infer_meta: {func: RnnInferMeta, param: [x, r]}

- op: lstm (LSTM)
  doc: A recurrent layer with the gates input, output, forget and cell.
  args: (Tensor x, Tensor w, Tensor r, Tensor b, Tensor lengths, Tensor initial_h, Tensor initial_c, int64_t hidden_size, str direction = "forward")
  output: Tensor(out), Tensor(last_h), Tensor(last_c)
  optional: b, lengths, initial_h, initial_c, hidden_size
  choices:
    direction: {name: Direction, values: [forward, reverse, bidirectional]}
  traits: pure
  infer_meta: {func: LstmInferMeta, param: [x, r]}
