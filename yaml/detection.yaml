# Ops that make, decode and filter bounding boxes.

- op: yolo_box
  doc: Decodes the output of a YOLO head into boxes and class scores.
  args: (Tensor x, Tensor img_size, int[] anchors = {}, int class_num = 1, float conf_thresh = 0.01,
    int downsample_ratio = 32, bool clip_bbox = true, float scale_x_y = 1.0, bool iou_aware = false,
    float iou_aware_factor = 0.5)
  output: Tensor(boxes), Tensor(scores)
  inputs: {x: X, img_size: ImgSize}
  outputs: {boxes: Boxes, scores: Scores}
  traits: pure
  infer_meta: {func: YoloBoxInferMeta, param: [x, anchors, class_num]}
  kernel: {func: yolo_box, data_type: x}
  version:
    - checkpoint: The confidence can weigh in a predicted overlap.
      action: [{add_attr: iou_aware, default: false}, {add_attr: iou_aware_factor, default: 0.5}]

- op: prior_box
  doc: The default boxes of an SSD detector at each position of a feature map.
  args: (Tensor input, Tensor image, float[] min_sizes, float[] max_sizes = {},
    float[] aspect_ratios = {}, float[] variances = {}, bool flip = true, bool clip = true,
    float step_w = 0.0, float step_h = 0.0, float offset = 0.5,
    bool min_max_aspect_ratios_order = false)
  output: Tensor(out), Tensor(var)
  inputs: {input: Input, image: Image}
  outputs: {out: Boxes, var: Variances}
  extra:
    attrs: [bool use_mkldnn = false, bool use_quantizer = false, str mkldnn_data_type = "float32"]
  traits: pure
  infer_meta: {func: PriorBoxInferMeta, param: [input, min_sizes, max_sizes, aspect_ratios, flip]}
  kernel: {func: prior_box, data_type: input}

- op: box_coder
  doc: Encodes boxes as offsets from prior boxes, or decodes them.
  args: (Tensor prior_box, Tensor prior_box_var, Tensor target_box,
    str code_type = "encode_center_size", bool box_normalized = true, int axis = 0,
    float[] variance = {})
  output: Tensor(out)
  optional: prior_box_var
  choices:
    code_type: {name: BoxCode, values: [encode_center_size, decode_center_size]}
  inputs: {prior_box: PriorBox, prior_box_var: PriorBoxVar, target_box: TargetBox}
  outputs: {out: OutputBox}
  traits: pure
  infer_meta: {func: BoxCoderInferMeta, param: [prior_box, target_box, code_type]}
  kernel: {func: box_coder}

- op: generate_proposals (generate_proposals_v2)
  doc: Moves the best anchors by `bbox_deltas` and drops those that are small or overlap.
  args: (Tensor scores, Tensor bbox_deltas, Tensor im_shape, Tensor anchors, Tensor variances,
    int pre_nms_top_n, int post_nms_top_n, float nms_thresh, float min_size, float eta,
    bool pixel_offset = true)
  output: Tensor(rpn_rois), Tensor(rpn_roi_probs), Tensor(rpn_rois_num)
  optional: rpn_rois_num
  inputs: {scores: Scores, bbox_deltas: BboxDeltas, im_shape: ImShape, anchors: Anchors,
    variances: Variances}
  outputs: {rpn_rois: RpnRois, rpn_roi_probs: RpnRoiProbs, rpn_rois_num: RpnRoisNum}
  attrs: {pre_nms_top_n: pre_nms_topN, post_nms_top_n: post_nms_topN}
  traits: pure
  infer_meta: {func: ProposalsInferMeta, param: [scores]}
  kernel: {func: generate_proposals, data_type: anchors}
  version:
    - checkpoint: A box need not include its last pixel.
      action: [{add_attr: pixel_offset, default: true}]

- op: distribute_fpn_proposals
  doc: Assigns each box to the level of a feature pyramid that fits its size.
  args: (Tensor fpn_rois, Tensor rois_num, int min_level, int max_level, int refer_level,
    int refer_scale, bool pixel_offset = true)
  output: Tensor[](multi_fpn_rois), Tensor[](multi_level_rois_num), Tensor(restore_index)
  optional: rois_num, multi_level_rois_num
  inputs: {fpn_rois: FpnRois, rois_num: RoisNum}
  outputs: {multi_fpn_rois: MultiFpnRois, multi_level_rois_num: MultiLevelRoIsNum,
    restore_index: RestoreIndex}
  traits: pure
  infer_meta: {func: LevelsInferMeta, param: [fpn_rois, rois_num, min_level, max_level]}
  kernel: {func: distribute_fpn_proposals, data_type: fpn_rois}
  version:
    - checkpoint: The boxes of each image are counted in a tensor.
      action: [{add_input: RoisNum}, {add_output: MultiLevelRoIsNum}]
    - checkpoint: A box need not include its last pixel.
      action: [{add_attr: pixel_offset, default: true}]

- op: roi_align
  doc: Pools each box to a fixed size, as the mean of bilinear samples.
  args: (Tensor x, Tensor boxes, Tensor boxes_num, int pooled_height = 1, int pooled_width = 1,
    float spatial_scale = 1.0, int sampling_ratio = -1, bool aligned = false)
  output: Tensor(out)
  optional: boxes_num
  inputs: {x: X, boxes: ROIs, boxes_num: RoisNum}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: RoiAlignInferMeta, param: [x, boxes, pooled_height, pooled_width]}
  kernel: {func: roi_align, data_type: x}
  version:
    - checkpoint: The offsets of the boxes are no longer an input.
      action: [{delete_input: RpnRoisLod}]
    - checkpoint: The boxes of each image are counted in a tensor.
      action: [{add_input: RoisNum}]
    - checkpoint: Boxes can be moved by half a pixel.
      action: [{add_attr: aligned, default: false}]

- op: nms
  doc: The indices of the boxes, best first, that overlap no earlier kept box by more than
    `threshold`.
  args: (Tensor x, float threshold = 1.0)
  output: Tensor(out)
  inputs: {x: Boxes}
  outputs: {out: KeepBoxesIdxs}
  attrs: {threshold: iou_threshold}
  traits: pure
  infer_meta: {func: NmsInferMeta, param: []}
  kernel: {func: nms, data_type: x}

- op: multiclass_nms3
  doc: Drops overlapping boxes class by class. A row of `out` is a class, a score and four
    coordinates.
  args: (Tensor bboxes, Tensor scores, Tensor rois_num, float score_threshold, int nms_top_k,
    int keep_top_k, float nms_threshold = 0.3, bool normalized = true, float nms_eta = 1.0,
    int background_label = 0)
  output: Tensor(out), Tensor(index), Tensor(nms_rois_num)
  optional: rois_num, nms_rois_num
  inputs: {bboxes: BBoxes, scores: Scores, rois_num: RoisNum}
  outputs: {out: Out, index: Index, nms_rois_num: NmsRoisNum}
  traits: pure
  infer_meta: {func: MulticlassNms3InferMeta, param: [bboxes, scores, rois_num]}
  kernel: {func: multiclass_nms3, data_type: scores}

- op: multiclass_nms
  doc: As `multiclass_nms3`, with the boxes as its only result.
  args: (Tensor bboxes, Tensor scores, float score_threshold, int nms_top_k, int keep_top_k,
    float nms_threshold = 0.3, bool normalized = true, float nms_eta = 1.0,
    int background_label = 0)
  output: Tensor(out)
  inputs: {bboxes: BBoxes, scores: Scores}
  outputs: {out: Out}
  traits: pure
  infer_meta: {func: MulticlassNmsInferMeta, param: [bboxes]}
  kernel: {func: multiclass_nms, data_type: scores}

- op: matrix_nms
  doc: Lowers the score of each box by its overlap with better ones, and keeps the best.
  args: (Tensor bboxes, Tensor scores, float score_threshold, int nms_top_k, int keep_top_k,
    float post_threshold = 0.0, bool use_gaussian = false, float gaussian_sigma = 2.0,
    int background_label = 0, bool normalized = true)
  output: Tensor(out), Tensor(index), Tensor(rois_num)
  optional: rois_num
  inputs: {bboxes: BBoxes, scores: Scores}
  outputs: {out: Out, index: Index, rois_num: RoisNum}
  traits: pure
  infer_meta: {func: MatrixNmsInferMeta, param: [bboxes, scores]}
  kernel: {func: matrix_nms}
  version:
    - checkpoint: The boxes of each image are counted in a tensor.
      action: [{add_output: RoisNum}]
