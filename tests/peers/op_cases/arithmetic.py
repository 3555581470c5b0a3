"""Elementwise ops, activations, reductions and matrix products."""

from typing import Any

from .case import (
    BOOL,
    FLOAT32,
    FLOAT64,
    INT32,
    INT64,
    B,
    Cases,
    Dyn,
    bools,
    given,
    ints,
    op,
    positive,
    real,
    stored,
    weight,
)

ANY_REAL = """abs asinh atan ceil cos cosh erf exp expm1 floor gelu hard_swish logsigmoid mish relu
    relu6 round sigmoid sign silu sin sinh softsign square swish tan tanh tanh_shrink trunc"""
ACTIVATIONS: list[tuple[str, dict[str, Any]]] = [
    ("brelu", {"t_min": -1.0, "t_max": 2.0}),
    ("celu", {"alpha": 0.7}),
    ("elu", {"alpha": 0.3}),
    ("gelu", {"approximate": True}),
    ("hard_shrink", {"threshold": 1.2}),
    ("hard_sigmoid", {"slope": 0.3, "offset": 0.4}),
    ("leaky_relu", {"alpha": 0.3}),
    ("mish", {"threshold": 0.5}),
    ("pow", {"factor": 3.0}),
    ("selu", {"scale": 1.5, "alpha": 2.0}),
    ("softplus", {}),
    ("softplus", {"beta": 2.0, "threshold": 1.5}),
    ("softshrink", {"lambda": 1.1}),
    ("stanh", {"scale_a": 0.5, "scale_b": 2.0}),
    ("thresholded_relu", {"threshold": 0.7}),
    ("thresholded_relu", {"threshold": -0.7}),
    ("scale", {"scale": 2.0, "bias": 0.5}),
    ("scale", {"scale": 2.0, "bias": 0.5, "bias_after_scale": False}),
    ("clip", {"min": -1.0, "max": 0.5}),
]


def unary() -> Cases:
    for name in ANY_REAL.split():
        yield op(name, X=real(B, 3, 4, low=-7, high=7))
    for name in ("log", "log10", "log1p", "log2", "reciprocal", "rsqrt", "sqrt"):
        yield op(name, X=positive(B, 5))
    for name in ("acos", "asin", "atanh"):
        yield op(name, X=real(B, 5, low=-0.9, high=0.9))
    yield op("logit", X=real(B, 9, low=0, high=1), eps=0.2)
    yield op("acosh", X=real(B, 5, low=1.1))
    for name, attrs in ACTIVATIONS:
        yield op(name, X=real(B, 3, 4), **attrs)
    yield op("round", X=given([-2.5, -1.5, -0.5, 0.49999997, 0.5, 1.5, 2.5], "float32"))
    yield op("logsigmoid", X=given([-200, -30, 0, 30, 200], "float32"))
    yield op("log1p", X=given([1e-9, -3e-8, 2e-7], "float32"))
    yield op("expm1", X=given([1e-9, -3e-8, 2e-7], "float32"))
    for name in ("isnan_v2", "isinf_v2", "isfinite_v2"):
        yield op(
            name, X=given([1, float("nan"), float("inf"), -float("inf")], "float32")
        )
    for dtype in ("int32", "int64"):
        x = ints(B, 6, low=-9, high=9, dtype=dtype)
        yield op("abs", X=x)
        yield op("scale", X=x, scale=3.0, bias=-2.0)
        yield op("scale", X=x, scale=2.5, bias=0.5)
        yield op("clip", X=x, min=-2.0, max=3.0)
        yield op("pow", X=x, factor=2.0)
    yield op("scale", X=real(B, 3), ScaleTensor=given([1.5], "float32"), bias=1.0)
    yield op("scale", X=real(B, 3, dtype="float64"), scale=0.25)
    yield op("pow", X=positive(B, 3), FactorTensor=given([1.5], "float32"))
    bounds = {"Min": given([-1], "float32"), "Max": given([2], "float32")}
    yield op(
        "clip", X=real(B, 9), min=0.0, max=0.0, Min=bounds["Min"], Max=bounds["Max"]
    )
    yield op("increment", X=given([4], "int64"), step=2.0)
    for to in (BOOL, INT32, INT64, FLOAT64):
        yield op("cast", X=real(B, 5), in_dtype=FLOAT32, out_dtype=to)
    for mode, alpha in (("all", (1,)), ("channel", (3,)), ("element", (1, 3, 4, 3))):
        for layout in ("NCHW", "NHWC"):
            x = real(B, 3, 4, 3)
            yield op("prelu", X=x, Alpha=weight(*alpha), mode=mode, data_format=layout)


def binary() -> Cases:
    for kind in ("add", "sub", "mul", "div", "max", "min", "pow", "mod"):
        name = f"elementwise_{kind}"
        x = positive(B, 3, 4) if kind == "pow" else real(B, 3, 4)
        yield op(name, X=x, Y=real(3, 1))
        yield op(name, X=x, Y=weight(3), axis=1)
    yield op("elementwise_sub", X=real(3), Y=real(B, 3, 4), axis=1)
    yield op("elementwise_add", X=real(B, 3), Y=real())
    for dtype in ("int32", "int64"):
        x, y = ints(B, 4, low=-20, high=20, dtype=dtype), given([3, -4, 5, -1], dtype)
        for kind in ("add", "mul", "div", "max", "min", "mod", "floordiv"):
            yield op(f"elementwise_{kind}", X=x, Y=y)
    yield op("elementwise_pow", X=ints(B, 3, high=5), Y=ints(3, high=4))
    yield op("atan2", X1=real(B, 9), X2=real(B, 9))
    rise, run = given([0, 0, 1, -1, 0], "float32"), given([1, -1, 0, 0, 0], "float32")
    yield op("atan2", X1=rise, X2=run)
    for name in [
        "equal",
        "not_equal",
        "less_than",
        "less_equal",
        "greater_than",
        "greater_equal",
    ]:
        yield op(name, X=ints(B, 3, 4, high=3), Y=ints(4, high=3))
        yield op(
            name, X=given([1, 2, float("nan")], "float32"), Y=given([2], "float32")
        )
    yield op("equal", X=bools(B, 4), Y=bools(B, 4))
    for kind in ("and", "or", "xor"):
        yield op(f"logical_{kind}", X=bools(B, 3, 4), Y=bools(4))
        yield op(f"logical_{kind}", X=ints(B, 4, high=3), Y=ints(B, 4, high=3))
        yield op(f"bitwise_{kind}", X=bools(B, 3, 4), Y=bools(4))
        yield op(f"bitwise_{kind}", X=ints(B, 4, low=-99, high=99), Y=ints(4, high=99))
    yield op("logical_not", X=bools(B, 4))
    yield op("logical_not", X=ints(B, 4, high=2, dtype="float32"))
    yield op("bitwise_not", X=bools(B, 4))
    yield op("bitwise_not", X=ints(B, 4, low=-9, high=9, dtype="int32"))
    yield op("where", Condition=bools(B, 4), X=real(B, 4), Y=real(B, 4))
    yield op("where", Condition=bools(B, 4), X=ints(B, 4, high=9), Y=ints(B, 4, high=9))
    gaps = given([1, float("nan"), 3, float("nan")], "float32")
    for name in ("elementwise_fmax", "elementwise_fmin"):
        yield op(name, X=gaps, Y=given([[2], [float("nan")]], "float32"))
    near = given([1.05, float("nan"), 4, 0], "float32")
    yield op("isclose", Input=gaps, Other=near, rtol="0.1", atol="0.01", equal_nan=True)
    yield op("lerp", X=real(B, 3), Y=real(B, 3), Weight=real(3))
    yield op("sum", X=[real(B, 3), real(B, 3), real(B, 3)])
    yield op("sum", X=[ints(B, 3, high=9), ints(B, 3, high=9)])


def reductions() -> Cases:
    for kind in ("sum", "mean", "max", "min", "prod", "all", "any"):
        x = bools(B, 3, 2) if kind in ("all", "any") else real(B, 3, 4)
        yield op(f"reduce_{kind}", X=x, dim=[-1, 0], keep_dim=True)
        yield op(f"reduce_{kind}", X=x, dim=[-2])
        yield op(f"reduce_{kind}", X=x, dim=[1], reduce_all=True)
    for name in ("reduce_amax", "reduce_amin"):
        yield op(name, X=real(B, 3, 4), dim=[-1, 0], keep_dim=True)
    yield op("reduce_sum", X=real(B, 3), dim=[], keep_dim=True)
    yield op("reduce_sum", X=bools(B, 5), dim=[1], in_dtype=BOOL, out_dtype=INT64)
    yield op("reduce_sum", X=real(B, 5), dim=[1], in_dtype=FLOAT32, out_dtype=FLOAT64)
    yield op("reduce_sum", X=ints(B, 5, high=9, dtype="int32"), dim=[1])
    for kind in ("sum", "max", "prod"):
        yield op(f"reduce_{kind}", X=ints(B, 5, low=1, high=9), dim=[1])
    yield op("reduce_sum", X=real(B, 3, 4), dim=given([-1], "int64"), keep_dim=True)
    yield op("mean", X=real(B, 3, 4))
    yield op("logsumexp", X=real(B, 3, 4), axis=[-1, 1], keepdim=True)
    yield op("logsumexp", X=real(B, 3, 4, low=90, high=99), reduce_all=True)
    for name in ("arg_max", "arg_min"):
        yield op(name, X=real(B, 3, 4), axis=-2, keepdims=True, dtype=INT32)
        yield op(name, X=real(B, 3, 4), axis=0, flatten=True)
        yield op(name, X=real(B, 3, 4), axis=0, flatten=True, keepdims=True)
        yield op(name, X=ints(B, 9, high=3), axis=1)
    yield op("cumsum", X=real(B, 3, 4), axis=-2, exclusive=True, reverse=True)
    yield op("cumsum", X=ints(B, 3, high=9), flatten=True)
    yield op("cumsum", X=real(B, 3, 4), axis=given([1]))
    for order in (0.0, 1.0, 2.0, 3.5, float("inf"), -float("inf")):
        yield op("p_norm", X=real(B, 3, 4), porder=order, axis=-2, keepdim=order > 1)
        yield op("dist", X=real(B, 3, 4), Y=real(3, 1), p=order)
    yield op("p_norm", X=real(B, 3, 4), asvector=True)
    yield op("norm", X=real(B, 3, 4), axis=-2, epsilon=0.5)
    for name in ("softmax", "log_softmax"):
        for axis in (-1, 1, -4):
            yield op(name, X=real(B, 3, 4, 5), axis=axis)
    name, both = "softmax_with_cross_entropy", "Softmax Loss"
    yield op(
        name,
        both,
        Logits=real(B, 4, 5),
        Label=ints(B, 1, 5, high=4),
        axis=1,
        ignore_index=2,
    )
    yield op(name, both, Logits=real(B, 5), Label=given([[-100], [3]], "int64"))
    yield op(name, both, Logits=real(B, 4), Label=positive(B, 4), soft_label=True)
    chances = real(B, 4, low=0.1, high=0.9)
    yield op(name, both, Logits=chances, Label=ints(B, 1, high=4), use_softmax=False)


def products() -> Cases:
    yield op("matmul_v2", X=real(B, 3, 4), Y=weight(4, 5))
    yield op("matmul_v2", X=real(B, 4, 3), Y=real(B, 5, 4), trans_x=True, trans_y=True)
    yield op("matmul_v2", X=real(B, 4), Y=weight(5, 4), trans_y=True)
    yield op("matmul_v2", X=real(4), Y=real(B, 4, 5))
    yield op("matmul_v2", X=real(B, 3, 4), Y=real(4), trans_y=True)
    yield op("matmul_v2", X=real(4), Y=real(4))
    yield op(
        "matmul", X=real(B, 4, 3), Y=weight(5, 4), transpose_X=True, transpose_Y=True
    )
    yield op("matmul", X=real(B, 4), Y=weight(4, 5), alpha=0.5)
    yield op("mul", X=real(B, 3, 4), Y=weight(12, 5))
    yield op(
        "mul",
        X=real(B, Dyn(3), 4),
        Y=weight(2, 2, 5, 2),
        x_num_col_dims=2,
        y_num_col_dims=2,
    )
    yield op("bmm", X=real(B, 3, 4), Y=real(B, 4, 2))
    yield op("mv", X=real(B, 4), Vec=stored(real(4)))
    yield op("dot", X=real(B, 4), Y=real(B, 4))
    yield op("dot", X=real(4), Y=real(4))
    yield op("addmm", Input=real(5), X=real(B, 4), Y=weight(4, 5), Alpha=0.5, Beta=2.0)
    pair, caches = [real(B, 3, 4), real(B, 4, 5)], {"InnerCache": 2, "XShape": 2}
    yield op("einsum", counts=caches, Operands=pair, equation="bij,bjk->bki")


def cases() -> Cases:
    for table in (unary, binary, reductions, products):
        yield from table()
