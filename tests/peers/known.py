"""All that a check tolerates, by name. Anything else that is not right fails it."""

import re

# Values that Paddle does not define. Their shapes and dtypes are still compared.
OPEN = (
    "random numbers",
    "competing writes",
    "a float that no integer holds",
    # Eigen, which computes these, says that the result is undefined.
    "NaN in a maximum",
    # It is NaN or infinite by its place in the tensor.
    "the root of infinity",
)

# Programs that are not tried, since Paddle's result is whatever its memory holds.
UNDEFINED = (
    "an index into nothing",
    "a result that is never written",
    "a negative index or axis in Paddle 2",
    "an integer to a negative power, which hangs",
    "`atan2` broadcasts only declared sizes",
)

# The lines around the reasons of a refusal.
FRAME = r"^error: the model cannot .*:$|^pass `--opset \d+`"

# A name, the cases that may be refused, and the message.
REFUSALS: list[tuple[str, str, str]] = [
    ("an opset that is too low", "", r"needs opset"),
    ("no CPU tensors of 16 bits", "", r"no kernel .* (float16|int16)>; there is|no tensors of (float16|int16)"),
    ("ONNX Runtime lacks the op for float64", "", r"ONNX Runtime has no `\w+` of float64"),
    ("no ONNX rule", "cumprod|distribute_fpn_proposals|equal_all|nearly_equal|generate_proposals|viterbi_decode", r"no ONNX rule"),
    ("an op that is not defined", "kron|deform_conv2d", r"`(pd_op.)?(kron|deformable_conv_v1)`.*(no op of this name|no ONNX rule)"),
    ("an axis that only a run tells", "", r"`axis` comes from .* ONNX needs a constant"),
    ("integers that are interpolated", r"resize_\w+", r'only "nearest" resizes uint8'),
    ("a squeeze of whichever sizes are 1", "squeeze", r"the rank is unknown: with no axes"),
    ("an ambiguous 0 in a shape", "reshape", r"a 0 in `shape` is ambiguous"),
    ("the norm of a tensor with no axes", "norm", r"axis -?\d is out of range for 0 dimensions"),
    ("`put_along_axis` beyond sums and products", "put_along_axis", r"`reduce` .* with `include_self`"),
    ("encoding boxes", "box_coder", r"only decoding can be converted"),
    ("an adaptive threshold", "multiclass_nms", r"`nms_eta` is"),
]


def refusal(case: str, line: str) -> str | None:
    """The name of the entry that allows this line of a refusal."""
    for name, cases, message in REFUSALS:
        if re.fullmatch(rf"({cases or '.*'})(-\d+)?", case) and re.search(message, line):
            return name
    return None
