"""All that a check tolerates, by name. Anything else that is not right fails it."""

import re

# Values that Paddle does not define. Their shapes and dtypes are still compared.
OPEN = (
    "random numbers",
    "competing writes",
    "the order of a sum in float16",
    "a float that no integer holds",
    # Eigen, which computes these, says that the result is undefined.
    "NaN in a maximum",
    "an extreme of nothing",
    # These two depend on the element's place in the tensor.
    "an odd power of minus zero or infinity",
    "the root of infinity",
    # The CPU kernel gives NaN or crashes, and the GPU kernel gives zeros.
    "a box with no samples",
)

# Programs that are not tried, since Paddle's result is whatever its memory holds, or plainly wrong.
UNDEFINED = (
    "an index into nothing",
    "a batch norm with no scale, in Paddle 2",
    "a result that is never written",
    "a result of another dtype than Paddle declares",
    "a negative index or axis in Paddle 2",
    "a strided range that lies past the end, in Paddle 2",
    "an integer to a negative power, which hangs",
    "`atan2` broadcasts only declared sizes",
    "`unique` along axis -4, whose size then differs from run to run",
    # Only in a `.pdmodel`. We take the last, as Paddle 2 and Python do.
    "a tensor index of -1 beside a stride, for which Paddle 3 takes the first element",
)

# The cases of `make_op_cases.py` whose op or form Paddle 3 cannot save.
DROPPED_BY_PADDLE3 = """
    assign_value-1 assign_value-2 assign_value-3 assign_value-4 bilinear_interp-1 bilinear_interp-2
    data_norm-1 data_norm-2 elementwise_pow-2 elementwise_sub-3 expand-1 expand-2 fill_zeros_like-1
    flatten2-1 flatten2-2 mul-2 multiclass_nms-1 nearest_interp-1 nearest_interp-2 pow-4 top_k-1
    top_k-2 transpose-1
"""
# The CPU kernel that Paddle 3.3 runs for this op quantises instead.
WRONG_IN_PADDLE3 = ("dequantize_linear",)

# The lines around the reasons of a refusal.
FRAME = r"^error: the model cannot .*:$|^pass `--opset \d+`"

# A name, the cases that may be refused, and the message.
REFUSALS: list[tuple[str, str, str]] = [
    (
        "`einsum` or a power of integers below opset 12",
        "",
        r"`(einsum|elementwise_pow|pow)`.* needs opset 12",
    ),
    (
        "a split by sizes that only a run tells, below opset 13",
        "",
        r"`split`.* needs opset 13",
    ),
    (
        "a sum over axes that only a run tells, below opset 13",
        "reduce_sum|sum",
        r"`ReduceSum` with `axes` needs opset 13",
    ),
    (
        "a squeeze of sizes that only a run tells, below opset 14",
        "",
        r"`squeeze2`.* needs opset 14",
    ),
    (
        "sampling below opset 16",
        "",
        r"`(deformable_conv|grid_sampler|roi_align)`.* needs opset 16",
    ),
    (
        "a scatter that adds, below opset 16",
        "",
        r"`(index_add|index_put|scatter|scatter_nd_add|put_along_axis)`.* needs opset 16",
    ),
    ("bitwise integers below opset 18", "", r"`bitwise_(and|or|xor)`.* needs opset 18"),
    (
        "sampling volumes or float64 below opset 20",
        "",
        r"`grid_sampler`.* of (a volume|float64) needs opset 20",
    ),
    (
        "a filter larger than the image",
        r"conv\dd|image_chain",
        r"ONNX has no empty result",
    ),
    ("copies of an edge that does not exist", "pad_image", r"cannot be padded by"),
    (
        "no CPU tensors of 16 bits",
        "",
        r"no kernel .* (float16|int16)>; there is|no tensors of (float16|int16)",
    ),
    (
        "ONNX Runtime lacks the op for float64",
        "",
        r"ONNX Runtime has no `\w+` of float64",
    ),
    (
        "no ONNX rule",
        "cumprod|distribute_fpn_proposals|equal_all|nearly_equal|generate_proposals(_v2)?|viterbi_decode|lac",
        r"no ONNX rule",
    ),
    (
        "an op that is not defined",
        "kron|deform_conv2d",
        r"`(pd_op.)?(kron|deformable_conv_v1)`.*(no op of this name|no ONNX rule)",
    ),
    (
        "an axis that only a run tells",
        "",
        r"`axis` comes from .* ONNX needs a constant",
    ),
    ("integers that are interpolated", r"resize_\w+", r'only "nearest" resizes uint8'),
    (
        "a squeeze of whichever sizes are 1",
        "squeeze",
        r"the rank is unknown: with no axes",
    ),
    ("an ambiguous 0 in a shape", "reshape", r"a 0 in `shape` is ambiguous"),
    (
        "the norm of a tensor with no axes",
        "norm",
        r"axis -?\d is out of range for 0 dimensions",
    ),
    (
        "`put_along_axis` beyond sums and products",
        "put_along_axis",
        r"`reduce` .* with `include_self`",
    ),
    ("boxes for each class", "multiclass_nms3", r"only boxes \[N, M, 4\]"),
    ("encoding boxes", "box_coder", r"only decoding can be converted"),
    ("float64 on OpenVINO", "", r"is float64, and OpenVINO computes in float32"),
    (
        "a volume on OpenVINO",
        "grid_sample",
        r"OpenVINO cannot read the model.*GridSample is only",
    ),
    ("NaN or infinity on OpenVINO", "", r"an input holds NaN"),
    (
        "large integers on OpenVINO",
        "large_integers|sum|slice|strided_slice|full|power|power_of_number|prod|cumprod",
        r"an integer reaches",
    ),
    ("an adaptive threshold", "multiclass_nms", r"`nms_eta` is"),
]


# The same, for a case that has an empty input or output.
REFUSALS_OF_EMPTY = [
    ("an empty tensor on OpenVINO", "", r"OpenVINO cannot (read|compile|give)")
]

# The same for errors of ONNX Runtime, where only the sizes in a run tell that ONNX has no result.
STOPS: list[tuple[str, str, str]] = [
    (
        "a filter larger than the image",
        r"conv\dd|image_chain",
        r"Conv node.* Invalid input shape",
    ),
    (
        "a size of 0 that only a run tells, in a new shape",
        "reshape|outer|inner|(put|take)_along_axis",
        r"Reshape node",
    ),
    (
        "an index past the end, which gives another rank",
        "get_item",
        r"Squeeze node.*Name:.squeeze2",
    ),
    ("a layer norm of nothing", "layer_norm", r"must be at least 1, got 0"),
    ("a write into an empty tensor", "set_item", r"Squeeze node.*Name:.set_value"),
    (
        "copies of an edge that does not exist",
        "pad_image",
        r"Name:.pad3d/.* division by zero",
    ),
    (
        "a transposed convolution with an empty result",
        r"conv\dd_transpose",
        r"Computed output dimension is <= 0",
    ),
]

# The cases whose rank a run may find to be other than the declared one, as it does in Paddle.
OF_ANY_RANK = r"(squeeze|get_item).*"


def refusal(entries: list[tuple[str, str, str]], case: str, line: str) -> str | None:
    """The name of the entry that allows this line of a refusal."""
    for name, cases, message in entries:
        if re.fullmatch(rf"({cases or '.*'})(-\d+)?", case) and re.search(
            message, line
        ):
            return name
    return None


# The reference models that need an op, an attribute or a form of weight that we lack.
MODELS_THAT_DO_NOT_RUN = (
    "cls_mobilevitv2_p2",
    "iropt_base_mbv3_p2",
    "nlp_llama_p3",
    "ptq_old_base_mbv3_p2",
    "ptq_qdq_base_ernie_p2",
    "pub_ppocr_v2_cls_slim",
    "pub_ppocr_v3_rec_slim",
    "qat_qdq_mbv3_p2",
    "spk_logmel_tdnn_p3",
    "unknown_attribute",
)
# The first two have an op with no rule, and the last is fed at another size than it declares.
MODELS_WITHOUT_ONNX = ("det_faster_rcnn_p2", "det_faster_rcnn_p3", "ppocr_v2_cls")
