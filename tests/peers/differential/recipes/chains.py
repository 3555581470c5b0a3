"""Several ops in a row, which is what an optimiser fuses, and control flow."""

from typing import Any

import numpy as np
import paddle
from paddle.nn import functional as F

from ..draw import NUMBERS, Draw, recipe


def constant(d: Draw, *shape: int) -> Any:
    return paddle.assign(d.values(shape, "float32"))


def plain_step(d: Draw, x: Any) -> Any:
    """One op that keeps the shape, and is continuous."""
    factor = d.pick(0.5, 2.0, -1.0, 1.0, 0.0)
    return d.build(
        lambda: F.relu(x),
        lambda: F.relu6(x),
        lambda: paddle.clip(x, d.pick(-1.0, 0.5, None), d.pick(1.0, 3.0, None)),
        lambda: paddle.clip(x, -3.0, -1.0),
        lambda: F.leaky_relu(x, factor),
        lambda: F.hardswish(x),
        lambda: F.gelu(x, d.chance()),
        lambda: x * F.sigmoid(x * factor),
        lambda: x * factor + d.pick(0.0, 1.0),
        lambda: x + constant(d, *[1] * d.between(1, len(x.shape))),
        lambda: x / paddle.full([], d.pick(2.0, 1.0, -0.5)),
        lambda: 1 / (x * x + 1) * x,
        lambda: x.astype("float64").astype("float32"),
        lambda: F.softmax(x, d.axis(x.shape)),
        lambda: x - x.mean(d.axis(x.shape), keepdim=True),
    )


def image_step(d: Draw, x: Any) -> Any:
    size, stride, pad = d.between(1, 2), d.between(1, 2), d.between(0, 1)
    groups = d.pick(1, 4)
    return d.build(
        lambda: plain_step(d, x),
        lambda: plain_step(d, x),
        lambda: F.pad(x, d.several(4, 0, 2), "constant", d.pick(0.0, 0.0, 1.0)),
        lambda: F.pad(x, d.several(4, 0, 1), "constant"),
        lambda: F.conv2d(
            x,
            constant(d, 4, 4 // groups, size, size),
            None,
            stride,
            pad,
            groups=groups,
        ),
        lambda: F.max_pool2d(x, size + 1, stride, pad, ceil_mode=d.chance(0.3)),
        lambda: F.avg_pool2d(x, size + 1, stride, pad, d.chance(0.3), d.chance()),
        lambda: F.batch_norm(
            x,
            constant(d, 4),
            constant(d, 4).abs() + 1,
            constant(d, 4),
            constant(d, 4),
        ),
        lambda: x * constant(d, 4, 1, 1) + constant(d, 1, 4, 1, 1),
        lambda: F.interpolate(
            x, scale_factor=d.pick(2, 1.5), mode=d.pick("nearest", "bilinear")
        ),
        lambda: x.transpose([0, 1, 3, 2]),
    )


@recipe
def image_chain(d: Draw) -> Any:
    x = d.tensor([d.between(1, 2), 4, *d.several(2, 5, 9)], fixed=[1])
    for _ in range(d.between(2, 5)):
        x = image_step(d, x)
    d.facts["finite"] = True
    d.cancels(3)
    return x


def matrix_step(d: Draw, x: Any, size: int) -> Any:
    rank = len(x.shape)
    if not rank:
        return x
    other = [size] * d.between(1, 3)
    return d.build(
        lambda: plain_step(d, x),
        lambda: x.transpose(d.random.sample(range(rank), rank)),
        lambda: x.transpose(d.random.sample(range(rank), rank)),
        lambda: paddle.matmul(x, d.weight(other), d.chance(0.3), d.chance(0.3)),
        lambda: paddle.matmul(d.tensor(other), x, d.chance(0.3), d.chance(0.3)),
        lambda: x + d.weight(d.narrower([size] * rank)),
        lambda: x * d.pick(0.5, -2.0),
        lambda: d.pick(paddle.sum, paddle.max, paddle.mean)(x, d.axis(x.shape)),
        lambda: x.flip(d.axis(x.shape)),
        lambda: paddle.stack([x[nth] for nth in range(size)], d.axis(x.shape)),
        lambda: x.reshape([-1, size]).reshape(paddle.shape(x)),
    )


@recipe
def matrix_chain(d: Draw) -> Any:
    size = d.between(1, 4)
    x = d.tensor([size] * d.between(1, 4))
    for _ in range(d.between(2, 5)):
        x = matrix_step(d, x, size)
    d.cancels(10)
    return x


@recipe
def casts(d: Draw) -> Any:
    x = d.tensor(d.shape(), d.pick(*NUMBERS))
    for _ in range(d.between(2, 3)):
        x = x.astype(d.pick(*NUMBERS, "bool", "int8"))
    return x


@recipe
def branch(d: Draw) -> Any:
    x, flag = d.tensor(d.shape(1, 3, 0)), d.tensor(d.pick([], [1]), "bool", fixed=None)
    d.cancels(3)
    return paddle.static.nn.cond(
        flag, lambda: plain_step(d, x), lambda: plain_step(d, x) * 2
    )


@recipe
def loop(d: Draw) -> Any:
    x, rounds = d.tensor(d.shape(1, 3, 0)), d.feed(np.array([d.between(0, 3)]), None)
    start = [paddle.zeros([1], "int64"), paddle.assign(x)]
    d.cancels(3)
    return paddle.static.nn.while_loop(
        lambda at, _: at < rounds, lambda at, y: [at + 1, F.tanh(y) + x], start
    )
