"""Functions of each element, or of each pair."""

from typing import Any

import numpy as np
import paddle
from paddle.nn import functional as F

from ..draw import (
    EVERY,
    FLOATS,
    INTEGERS,
    NOT_FINITE,
    NUMBERS,
    ODD_FLOATS,
    RELEASE,
    Draw,
    avoid,
    recipe,
    recipes,
)

ODD = ODD_FLOATS + NOT_FINITE


def any_tensor(d: Draw, dtypes: tuple[str, ...] = EVERY) -> Any:
    dtype = d.pick(*FLOATS) if d.chance() else d.pick(*dtypes)
    return d.tensor(d.shape(), dtype, d.pick(ODD_FLOATS, ODD))


@recipes("""abs sign ceil floor trunc reciprocal square sqrt rsqrt exp expm1 log log2 log10
    log1p sin cos tan asin acos atan sinh cosh asinh acosh atanh erf tanh neg isnan isinf
    isfinite logical_not is_empty relu relu6 sigmoid silu swish hardswish mish softsign
    log_sigmoid tanhshrink frac deg2rad""")
def unary(d: Draw, function: Any, name: str) -> Any:
    if name in ("tanhshrink", "log_sigmoid", "mish", "silu", "swish", "sigmoid"):
        d.cancels(0.01)
    x, values = any_tensor(d), d.feeds["x0"]
    d.leaves_open("NaN in a maximum", name == "relu" and np.isnan(values).any())
    d.leaves_open("the root of infinity", name == "sqrt" and np.isposinf(values).any())
    return function(x)


@recipes("leaky_relu elu celu hardshrink softshrink thresholded_relu")
def with_one_number(d: Draw, function: Any, name: str) -> Any:
    d.cancels(0.01)
    x, number = any_tensor(d, FLOATS), d.pick(0.5, 1.0, 0.1, 2.5, 0.0, -0.5)
    is_product = name == "leaky_relu" and number == 0
    d.leaves_open("NaN in a maximum", is_product and np.isinf(d.feeds["x0"]).any())
    return function(x, number)


@recipes("hardsigmoid hardtanh softplus selu stanh")
def with_two_numbers(d: Draw, function: Any, name: str) -> Any:
    d.cancels(0.01)
    first, second = d.pick(-1.5, 0.2, 1.0, 2.0), d.pick(0.5, 1.0, 3.0, 20.0)
    return function(any_tensor(d, FLOATS), first, second)


@recipe
def gelu(d: Draw) -> Any:
    d.cancels(0.01)
    return F.gelu(any_tensor(d, FLOATS), d.chance())


@recipe
def prelu(d: Draw) -> Any:
    shape, last, dtype = d.shape(2), d.chance(), d.pick(*FLOATS)
    slopes = d.weight([d.pick(1, shape[-1 if last else 1])], dtype)
    x = d.tensor(shape, dtype, ODD, fixed=[-1 if last else 1])
    return F.prelu(x, slopes, "NHWC" if last else "NCHW")


@recipe
def logit(d: Draw) -> Any:
    d.cancels(0.01)
    values = d.values(d.shape(), d.pick(*FLOATS), ODD)
    return paddle.logit(
        d.feed(np.asarray(values / d.pick(1, 4)).astype(values.dtype)),
        d.pick(None, 1e-6, 0.1, 0.6),
    )


@recipe
def round_(d: Draw) -> Any:
    x = any_tensor(d, NUMBERS)
    return paddle.round(x, *([d.pick(0, 0, 1, 2, -1)] if RELEASE >= (3, 0) else []))


@recipe
def scale(d: Draw) -> Any:
    factor = d.number(d.pick(1.0, 0.0, -1.0, 0.5, 2.5, 3.0), "float32")
    d.cancels(0.01)
    return paddle.scale(any_tensor(d), factor, d.pick(0.0, 1.0, -1.5, 0.3), d.chance())


@recipe
def power_of_number(d: Draw) -> Any:
    x, exponent = any_tensor(d, NUMBERS), d.pick(0, 1, 2, 3, 5, -1, -2, 0.5, -0.5, 2.5)
    values = d.feeds["x0"]
    if values.dtype.kind == "i":
        avoid("an integer to a negative power, which hangs", exponent <= -1)
    is_signed = np.isneginf(values) | (values == 0) & np.signbit(values) & (
        exponent < 0
    )
    d.leaves_open(
        "an odd power of minus zero or infinity",
        exponent in (3, 5, -1) and is_signed.any(),
    )
    return paddle.pow(x, exponent)


@recipe
def clip(d: Draw) -> Any:
    x = any_tensor(d, NUMBERS)
    dtype = str(d.feeds["x0"].dtype)
    least, most = (
        None if d.chance(0.25) else d.number(d.pick(*bounds), dtype)
        for bounds in ((-2, -0.5, 0, 1), (1, 2.5, 6))
    )
    return paddle.clip(x, least, most)


@recipe
def cast(d: Draw) -> Any:
    source, target = d.pick(*EVERY), d.pick(*EVERY)
    values = d.values(d.shape(), source, ODD_FLOATS if "int" in target else ODD)
    if target == "uint8" and "float" in source:
        values = np.asarray(np.abs(values))
    return paddle.cast(d.feed(values), target)


@recipe
def increment(d: Draw) -> Any:
    x = d.tensor(d.pick([], [1]), d.pick(*NUMBERS), fixed=None)
    return paddle.increment(x * 1, d.pick(1.0, -2.0, 0.5))


def pair(d: Draw, dtype: str, odd: tuple[float, ...] = ODD) -> list[Any]:
    shape = d.shape()
    shapes = [shape, d.narrower(shape)]
    d.random.shuffle(shapes)
    return [d.values(shape, dtype, odd) for shape in shapes]


@recipes("""add subtract multiply maximum minimum fmax fmin atan2 equal not_equal less_than
    less_equal greater_than greater_equal logical_and logical_or logical_xor""")
def binary(d: Draw, function: Any, name: str) -> Any:
    x, y = pair(d, d.pick(*EVERY))
    avoid(
        "`atan2` broadcasts only declared sizes",
        name == "atan2"
        and x.shape != y.shape
        and (d.dynamic or not paddle.base.framework.in_pir_mode()),
    )
    return function(d.feed(x), d.feed(y))


@recipes("divide floor_divide remainder")
def division(d: Draw, function: Any, name: str) -> Any:
    x, y = pair(d, d.pick(*EVERY), d.pick(ODD, (0.1, 0.2, 0.3, 1.0, 0.7)))
    if y.dtype.kind != "f":
        y[y == 0] = 3
    return function(d.feed(x), d.feed(y))


@recipe
def power(d: Draw) -> Any:
    x, y = pair(d, d.pick(*NUMBERS))
    if y.dtype.kind == "i":
        x[x == 0] = 1
    return paddle.pow(d.feed(x), d.feed(y))


@recipe
def large_integers(d: Draw) -> Any:
    """Beyond what a float holds exactly."""
    dtype, shape = d.pick("int32", "int64"), d.shape(1, 2, 0)
    top = 2 ** d.pick(25, 29) if dtype == "int32" else 2 ** d.pick(31, 33, 55)
    x, y = (d.feed((d.values(shape, dtype) + top) * d.pick(1, -1)) for _ in range(2))
    small = d.feed(np.abs(d.values(shape, dtype)) + 1)
    return d.build(
        lambda: [x + y, x - y, x == y, x < y],
        lambda: [
            paddle.maximum(x, y),
            paddle.minimum(x, y),
            paddle.sign(x),
            paddle.abs(x),
        ],
        lambda: [x // small, x % small],
        lambda: [paddle.mean(x[..., :2], -1), paddle.prod(x[..., :1] + small, -1)],
        lambda: [paddle.sum(x), paddle.cumsum(x.astype("int64"))],
        lambda: [paddle.max(x), paddle.min(x, -1)],
        lambda: [paddle.sort(x), paddle.argmax(x)],
        lambda: [x + 1, x * 2, -x],
        lambda: paddle.clip(x, 0),
    )


@recipe
def nearly_equal(d: Draw) -> Any:
    dtype, shape = d.pick(*FLOATS), d.shape()
    x, y = (np.asarray(d.values(shape, dtype) * 1e-8, dtype) for _ in range(2))
    return d.pick(paddle.equal, paddle.not_equal, paddle.equal_all, paddle.less_equal)(
        d.feed(x), d.feed(y)
    )


@recipe
def mixed_dtypes(d: Draw) -> Any:
    shape = d.shape()
    x, y = (d.tensor(shape, d.pick(*NUMBERS, "bool")) for _ in range(2))
    y = d.pick(y, y, 2, 0.5, -1.5)
    return d.build(
        lambda: x + y,
        lambda: y - x,
        lambda: x * y,
        lambda: x / d.pick(2, 0.5, -3),
        lambda: x // d.pick(2, -3),
        lambda: x % d.pick(2, -3),
        lambda: x < y,
        lambda: x == y,
        lambda: paddle.where(x > 0, x, y),
    )


@recipes("bitwise_and bitwise_or bitwise_xor bitwise_not")
def bits(d: Draw, function: Any, name: str) -> Any:
    operands = pair(d, d.pick(*INTEGERS, "bool"))
    return function(*map(d.feed, operands[: 1 if name == "bitwise_not" else 2]))


@recipes("equal_all isclose")
def likeness(d: Draw, function: Any, name: str) -> Any:
    x = d.values(d.shape(), d.pick(*NUMBERS), ODD)
    y = np.asarray(x * d.pick(1, 1, 1.000001, 1.05)).astype(x.dtype)
    more = (
        [d.pick(1e-5, 0.1), d.pick(1e-8, 0.3), d.chance()] if name == "isclose" else []
    )
    return function(d.feed(x), d.feed(y), *more)


@recipe
def lerp(d: Draw) -> Any:
    d.cancels()
    x, y = pair(d, d.pick(*FLOATS), ODD_FLOATS)
    weight = (
        d.pick(0.3, 1.0, 0.0, -2.0)
        if d.chance()
        else d.tensor(d.narrower(x.shape), str(x.dtype))
    )
    return paddle.lerp(d.feed(x), d.feed(y), weight)


@recipe
def where(d: Draw) -> Any:
    x, y = pair(d, d.pick(*EVERY))
    return paddle.where(d.tensor(d.narrower(x.shape), "bool"), d.feed(x), d.feed(y))


@recipe
def masked_fill(d: Draw) -> Any:
    shape = d.shape()
    x, mask = d.tensor(shape, d.pick(*EVERY), ODD), d.tensor(d.narrower(shape), "bool")
    return paddle.masked_fill(x, mask, d.pick(0, 2, -1.5))


@recipe
def add_n(d: Draw) -> Any:
    shape, dtype = d.shape(), d.pick(*NUMBERS)
    avoid("a result that is never written", RELEASE < (3, 0) and 0 in shape)
    return paddle.add_n([d.tensor(shape, dtype) for _ in range(d.between(1, 4))])
