"""Convolutions, pools, normalisation, recurrence and losses."""

from typing import Any

import numpy as np
import paddle
from paddle.nn import functional as F

from ..draw import FLOATS, RELEASE, Draw, avoid, recipe, recipes, saved_op


def layout(d: Draw, count: int) -> str:
    axes = ("L", "HW", "DHW")[count - 1]
    return f"N{axes}C" if d.chance(0.3) else f"NC{axes}"


def image(d: Draw, form: str, channels: int, sizes: list[int], dtype: str) -> Any:
    batch = 0 if d.chance(0.02) else d.between(1, 2)
    if form.endswith("C"):
        return d.tensor([batch, *sizes, channels], dtype, fixed=[-1])
    return d.tensor([batch, channels, *sizes], dtype, fixed=[1])


def padding(d: Draw, count: int) -> Any:
    most = d.pick(1, 1, 3)
    return d.pick(
        0,
        d.several(count, 0, most),
        d.several(count, 0, most),
        d.several(2 * count, 0, most),
        d.pick("SAME", "SAME", "VALID"),
    )


@recipes("conv1d conv2d conv3d conv1d_transpose conv2d_transpose conv3d_transpose")
def convolution(d: Draw, function: Any, name: str) -> Any:
    count, dtype, groups = (
        int(name[4]),
        d.pick(*FLOATS, "float32", "float32"),
        d.pick(1, 1, 2, 3),
    )
    form, (depth, outputs) = layout(d, count), d.several(2, 1, 3)
    sizes, kernel, strides = (d.several(count, 1, most) for most in (9, 3, 3))
    more = {"padding": padding(d, count), "dilation": d.several(count, 1, d.pick(1, 2))}
    channels = [outputs * groups, depth]
    if "transpose" in name:
        channels = [depth * groups, outputs]
        extra = [d.between(0, stride - 1) for stride in strides]
        if d.chance(0.3):
            more["output_padding"] = extra
        elif d.chance(0.3):
            more = {
                "output_size": [
                    (n - 1) * s + k + e
                    for n, s, k, e in zip(sizes, strides, kernel, extra)
                ]
            }
    x, weight = (
        image(d, form, depth * groups, sizes, dtype),
        d.weight([*channels, *kernel], dtype),
    )
    bias = d.weight([outputs * groups], dtype) if d.chance() else None
    d.cancels()
    return function(x, weight, bias, strides, groups=groups, data_format=form, **more)


@recipes("max_pool1d max_pool2d max_pool3d avg_pool1d avg_pool2d avg_pool3d")
def pooling(d: Draw, function: Any, name: str) -> Any:
    count = int(name[-2])
    form = "NCL" if count == 1 else layout(d, count)
    x = image(
        d, form, d.between(1, 3), d.several(count, 1, 9), d.pick(*FLOATS, "float32")
    )
    more: dict[str, Any] = {"ceil_mode": d.chance(0.4)} | (
        {"data_format": form} if count > 1 else {}
    )
    more |= (
        {"return_mask": d.chance(0.25)} if "max" in name else {"exclusive": d.chance()}
    )
    d.cancels()
    return function(
        x, d.several(count, 1, 4), d.several(count, 1, 3), padding(d, count), **more
    )


@recipes("""adaptive_avg_pool1d adaptive_avg_pool2d adaptive_avg_pool3d adaptive_max_pool1d
    adaptive_max_pool2d adaptive_max_pool3d""")
def adaptive_pooling(d: Draw, function: Any, name: str) -> Any:
    count = int(name[-2])
    form, more = "NC", dict[str, Any]()
    if "max" in name:
        more["return_mask"] = d.chance(0.3)
    elif count > 1:
        form = more["data_format"] = layout(d, count)
    x = image(
        d, form + " " * (form == "NC"), 2, d.several(count, 1, 8), d.pick(*FLOATS)
    )
    sizes = d.several(count, 1, d.pick(1, 2, 5))
    d.cancels()
    return function(x, sizes if count > 1 else sizes[0], **more)


@recipe
def unfold(d: Draw) -> Any:
    x = image(d, "NCHW", d.between(1, 3), d.several(2, 1, 8), d.pick(*FLOATS))
    return F.unfold(
        x,
        d.several(2, 1, 3),
        d.several(2, 1, 3),
        d.several(d.pick(2, 4), 0, 2),
        d.several(2, 1, 2),
    )


@recipes("batch_norm instance_norm group_norm local_response_norm")
def normalisation(d: Draw, function: Any, name: str) -> Any:
    count, dtype, groups = d.between(1, 3), d.pick(*FLOATS), d.between(1, 3)
    form, channels = layout(d, count), groups * d.between(1, 2)
    if name == "instance_norm":
        form = "NCHW"
    x = image(d, form, channels, d.several(count, 1, 5), dtype)
    scale, bias = (
        d.weight([channels], dtype) if d.chance(0.8) else None for _ in range(2)
    )
    epsilon = d.pick(1e-5, 1e-3, 0.5)
    d.cancels(10)
    if name == "batch_norm":
        avoid(
            "a batch norm with no scale, in Paddle 2",
            RELEASE < (3, 0) and scale is None,
        )
        mean, variance = (
            d.feed(np.abs(d.values([channels], dtype)), None) for _ in range(2)
        )
        return function(
            x,
            mean,
            variance,
            scale,
            bias,
            d.chance(0.2),
            0.9,
            epsilon,
            form,
            d.pick(None, None, True, False),
        )
    if name == "instance_norm":
        return function(x, weight=scale, bias=bias, eps=epsilon)
    if name == "group_norm":
        normal = d.pick(paddle.nn.initializer.Normal(), False)
        return paddle.nn.GroupNorm(
            groups,
            channels,
            epsilon,
            weight_attr=normal,
            bias_attr=normal,
            data_format=form,
        )(x)
    return function(x, d.between(1, 5), 0.1, 0.75, 1.0, form)


@recipe
def layer_norm(d: Draw) -> Any:
    shape, dtype = d.shape(1), d.pick(*FLOATS)
    first = d.between(0, len(shape) - 1)
    x = d.tensor(shape, dtype, fixed=range(first, len(shape)))
    scale, bias = (
        d.weight([int(np.prod(shape[first:]))], dtype) if d.chance(0.8) else None
        for _ in range(2)
    )
    d.cancels(3)
    return F.layer_norm(x, shape[first:], scale, bias, d.pick(1e-5, 1e-3, 0.5))


@recipe
def normalize(d: Draw) -> Any:
    shape = d.shape(1)
    return F.normalize(
        d.tensor(shape, d.pick(*FLOATS), (0.0,)), d.pick(1, 2, 3), d.axis(shape)
    )


@recipe
def dropout(d: Draw) -> Any:
    x, mode = (
        d.tensor(d.shape(), d.pick(*FLOATS)),
        d.pick("upscale_in_train", "downscale_in_infer"),
    )
    return F.dropout(x, d.pick(0.0, 0.3, 1.0), training=False, mode=mode)


@recipe
def cross_entropy(d: Draw) -> Any:
    shape, dtype, soft = d.shape(2, 3, 0), d.pick(*FLOATS), d.chance(0.3)
    axis, picks = d.pick(-1, -1, 1), list(shape)
    picks[axis] = 1
    label = np.abs(d.values(shape, dtype)) if soft else d.indices(picks, shape[axis])
    x = d.tensor(shape, dtype, (100.0, -100.0), [axis])
    d.cancels()
    return F.softmax_with_cross_entropy(
        x, d.feed(label, [axis]), soft, d.pick(-100, 0), True, d.chance(), axis
    )


@recipe
def recurrent(d: Draw) -> Any:
    batch, steps, width, hidden = d.several(4, 1, 4)
    kind, layers, ways = (
        d.pick("LSTM", "GRU", "SimpleRNN"),
        d.between(1, 2),
        d.between(1, 2),
    )
    more = {"activation": d.pick("tanh", "relu")} if kind == "SimpleRNN" else {}
    direction = "bidirect" if ways == 2 else "forward"
    layer = getattr(paddle.nn, kind)(
        width, hidden, layers, direction, time_major=True, **more
    )
    layer.eval()
    states = [
        d.tensor([layers * ways, batch, hidden], fixed=[0, 2])
        for _ in range(1 + (kind == "LSTM"))
    ]
    lengths = (
        d.feed(d.indices([batch], steps + 1).astype("int32")) if d.chance() else None
    )
    d.cancels()
    out, last = layer(
        d.tensor([steps, batch, width], fixed=[2]),
        states if kind == "LSTM" else states[0],
        lengths,
    )
    return [out, *(last if kind == "LSTM" else [last])]


@recipe
def viterbi_decode(d: Draw) -> Any:
    batch, steps, tags = d.between(1, 3), d.between(1, 5), d.between(3, 5)
    scores, moves = (
        d.feed(d.numbers.normal(size=shape).astype("float32"))
        for shape in ([batch, steps, tags], [tags, tags])
    )
    lengths = d.feed(d.indices([batch], steps).astype("int64") + 1)
    return paddle.text.viterbi_decode(scores, moves, lengths, d.chance())


@recipe
def quantisation(d: Draw) -> Any:
    shape, bits = d.shape(1, 3, 0), d.pick(8, 8, 4, 16)
    axis = d.pick(-1, 0, min(1, len(shape) - 1))
    scales = np.abs(d.values([shape[axis] if axis >= 0 else 1], "float32")) + 0.37
    x = d.feed(d.numbers.normal(size=shape).astype("float32"), None)
    inputs = {"Scale": d.stored(scales), "ZeroPoint": paddle.assign(scales * 0)}
    attrs = {"quant_axis": axis, "bit_length": bits, "round_type": d.between(0, 1)}
    for name in ("quantize_linear", "dequantize_linear")[: d.between(1, 2)]:
        (x,) = saved_op(name, {"X": x} | inputs, {"Y": "float32"}, attrs)
    return x
