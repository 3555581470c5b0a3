"""Resizing, sampling and detection."""

from typing import Any

import numpy as np
import paddle
from paddle.nn import functional as F
from paddle.vision import ops

from ..draw import FLOATS, NUMBERS, Draw, avoid, recipe, recipes, saved_op
from .layers import image, layout


def resizing(d: Draw, mode: str, count: int) -> Any:
    form = layout(d, count).replace("L", "W")
    dtype = d.pick(*FLOATS, *["float32"] * 6, "uint8")
    sizes = d.several(count, 1, d.pick(4, 12, 60 if count < 3 else 8))
    x = image(d, form, d.between(1, 3), sizes, dtype)
    avoid(
        "a result that is never written", mode == "bicubic" and not d.feeds["x0"].size
    )
    more: dict[str, Any] = {
        "align_corners": mode != "nearest" and d.chance(0.3),
        "align_mode": d.between(0, 1),
    }
    if d.chance():
        more["size"] = d.listed(
            d.several(count, 1, d.pick(3, 12, 100 if count < 3 else 12))
        )
    else:
        scales = [
            d.pick(2.0, 0.5, 1.0, 3.0, 1.5, d.between(3, 30) / 10, 1 / 3) for _ in sizes
        ]
        more["scale_factor"] = d.pick(scales, scales[0])
        if d.chance(0.2):
            more["scale_factor"] = d.feed(
                np.array(more["scale_factor"], "float32").reshape(-1), None
            )
    d.cancels()
    return F.interpolate(x, mode=mode, data_format=form, **more)


@recipe
def resize_nearest(d: Draw) -> Any:
    return resizing(d, "nearest", d.pick(2, 2, 3))


@recipe
def resize_linear(d: Draw) -> Any:
    return resizing(d, *d.pick(("linear", 1), ("trilinear", 3)))


@recipe
def resize_bilinear(d: Draw) -> Any:
    return resizing(d, "bilinear", 2)


@recipe
def resize_bicubic(d: Draw) -> Any:
    return resizing(d, "bicubic", 2)


@recipe
def grid_sample(d: Draw) -> Any:
    count, dtype, batch = d.pick(2, 2, 3), d.pick(*FLOATS), d.between(1, 2)
    x = d.tensor([batch, d.between(1, 2), *d.several(count, 1, 5)], dtype)
    grid = d.values([batch, *d.several(count, 1, 4), count], dtype) / d.pick(2, 4)
    d.cancels()
    how = (
        d.pick("bilinear", "nearest"),
        d.pick("zeros", "border", "reflection"),
        d.chance(),
    )
    return F.grid_sample(x, d.feed(grid, [-1]), *how)


@recipe
def affine_grid(d: Draw) -> Any:
    count, batch = d.pick(2, 2, 3), d.between(1, 2)
    maps = d.tensor([batch, count, count + 1], d.pick(*FLOATS), fixed=[1, 2])
    sizes: Any = [batch, 2, *d.several(count, 1, 5)]
    if d.chance(0.3):
        sizes = d.feed(np.array(sizes, "int32"), None)
    d.cancels()
    return F.affine_grid(maps, sizes, d.chance())


@recipes("pixel_shuffle pixel_unshuffle channel_shuffle")
def shuffling(d: Draw, function: Any, name: str) -> Any:
    factor, form = d.between(1, 3), layout(d, 2)
    sizes = [
        size * (factor if name == "pixel_unshuffle" else 1)
        for size in d.several(2, 1, 3)
    ]
    return function(
        image(d, form, d.between(1, 2) * factor**2, sizes, d.pick(*NUMBERS)),
        factor,
        form,
    )


@recipe
def temporal_shift(d: Draw) -> Any:
    frames, form = d.between(1, 3), layout(d, 2)
    x = d.tensor([frames * d.between(1, 2), *d.several(3, 1, 10)], d.pick(*FLOATS))
    return F.temporal_shift(x, frames, d.pick(0.25, 0.1, 0.3, 0.45), data_format=form)


@recipe
def deform_conv2d(d: Draw) -> Any:
    groups, fields, batch = d.several(3, 1, 2)
    sizes, kernel, strides, pads, gaps = (
        d.several(2, *ends) for ends in ((5, 7), (1, 3), (1, 2), (0, 1), (1, 2))
    )
    out = [
        (n + 2 * p - g * (k - 1) - 1) // s + 1
        for n, k, s, p, g in zip(sizes, kernel, strides, pads, gaps)
    ]
    taps, channels = fields * kernel[0] * kernel[1], groups * fields * d.between(1, 2)
    x, offset = (
        d.tensor([batch, channels, *sizes], fixed=[1]),
        d.tensor([batch, 2 * taps, *out], fixed=[1]),
    )
    mask = d.tensor([batch, taps, *out], fixed=[1]) if d.chance(0.8) else None
    weight = d.weight([2 * groups, channels // groups, *kernel])
    d.cancels()
    return ops.deform_conv2d(
        x, offset, weight, None, strides, pads, gaps, fields, groups, mask
    )


def boxes(d: Draw, shape: list[int], extent: float) -> Any:
    """Mostly proper ones; sometimes on a grid, so equal or touching; sometimes inverted."""
    corner, size = (
        d.numbers.random([*shape, 2]) * extent * share for share in (0.6, 0.6)
    )
    if d.chance(0.25):
        size -= extent * 0.15
    both = np.concatenate([corner, corner + size], -1)
    if d.chance(0.25):
        both = np.round(both / extent * 4) * extent / 4
    return both.astype("float32")


def scores(d: Draw, shape: list[int]) -> Any:
    """From 0 to 1, with no ties."""
    return d.numbers.random(shape).astype("float32")


@recipe
def roi_align(d: Draw) -> Any:
    counts = d.several(d.between(1, 2), 0, 3)
    x = d.tensor([len(counts), 2, *d.several(2, 1, 8)])
    regions, counted = (
        d.feed(boxes(d, [sum(counts)], 12) - 1, [1]),
        d.feed(np.array(counts, "int32")),
    )
    ratio, aligned, corners = d.pick(-1, 0, 1, 2), d.chance(), d.feeds["x1"]
    d.leaves_open(
        "a box with no samples",
        aligned and ratio <= 0 and (corners[:, 2:] <= corners[:, :2]).any(),
    )
    d.cancels()
    return ops.roi_align(
        x, regions, counted, tuple(d.several(2, 1, 3)), d.pick(1.0, 0.5), ratio, aligned
    )


@recipe
def nms(d: Draw) -> Any:
    count = d.between(1, 12)
    ranked = d.feed(scores(d, [count])) if d.chance() else None
    return ops.nms(
        d.feed(boxes(d, [count], 8), [1]), d.pick(0.0, 0.13, 0.31, 0.71, 1.0), ranked
    )


def candidates(d: Draw, normalized: bool) -> tuple[Any, Any]:
    batch, classes, count = d.between(1, 2), d.between(1, 3), d.between(1, 10)
    corners = d.feed(boxes(d, [batch, count], 1 if normalized else 8), [2])
    return corners, d.feed(scores(d, [batch, classes, count]))


@recipe
def matrix_nms(d: Draw) -> Any:
    normalized = d.chance()
    limits = (
        d.pick(0.0, 0.3, 0.99),
        d.pick(0.0, 0.2),
        d.pick(-1, 3, 100),
        d.pick(-1, 4, 100),
    )
    return ops.matrix_nms(
        *candidates(d, normalized),
        *limits,
        d.chance(),
        2.0,
        d.pick(-1, 0),
        normalized,
        True,
        True,
    )


@recipe
def multiclass_nms(d: Draw) -> Any:
    normalized = d.chance()
    corners, ranked = candidates(d, normalized)
    attrs = {
        "score_threshold": d.pick(0.0, 0.3, 0.99),
        "nms_top_k": d.pick(-1, 3, 100),
        "keep_top_k": d.pick(-1, 4, 100),
        "nms_threshold": d.pick(0.0, 0.13, 0.31, 0.71),
        "normalized": normalized,
        "nms_eta": d.pick(1.0, 1.0, 1.0, 0.8),
        "background_label": d.pick(-1, 0),
    }
    if paddle.base.framework.in_pir_mode():
        return paddle._C_ops.multiclass_nms3(corners, ranked, None, *attrs.values())
    dtypes = {"Out": "float32", "Index": "int32", "NmsRoisNum": "int32"}
    return saved_op(
        "multiclass_nms3", {"BBoxes": corners, "Scores": ranked}, dtypes, attrs
    )


@recipe
def yolo_box(d: Draw) -> Any:
    batch, kinds, classes, aware = (
        d.between(1, 2),
        d.between(1, 3),
        d.between(1, 3),
        d.chance(0.3),
    )
    x = d.tensor([batch, kinds * (5 + classes + aware), *d.several(2, 1, 4)], fixed=[1])
    sizes = d.feed(d.indices([batch, 2], 100).astype("int32") + 20, [1])
    return ops.yolo_box(
        x,
        sizes,
        d.several(2 * kinds, 5, 40),
        classes,
        d.pick(0.01, 0.4),
        d.pick(8, 32),
        d.chance(),
        None,
        d.pick(1.0, 1.2),
        aware,
        0.4,
    )


@recipe
def prior_box(d: Draw) -> Any:
    features, picture = (
        d.tensor([1, 2, *d.several(2, *ends)]) for ends in ((1, 4), (8, 20))
    )
    least = [2.0, 4.0][: d.between(1, 2)]
    most = d.pick(None, [size * 2 for size in least])
    ratios, steps = (
        d.pick([1.0], [2.0], [2.0, 0.5, 3.0]),
        d.pick([0.0, 0.0], [3.0, 4.0], [0.0, 2.0]),
    )
    return ops.prior_box(
        features,
        picture,
        least,
        most,
        ratios,
        [0.1, 0.1, 0.2, 0.2],
        d.chance(),
        d.chance(),
        steps,
        0.5,
        d.chance(),
    )


@recipe
def box_coder(d: Draw) -> Any:
    rows, columns, axis, decode = (
        d.between(1, 3),
        d.between(1, 3),
        d.between(0, 1),
        d.chance(0.7),
    )
    count = rows if decode and axis else columns
    priors = d.feed(boxes(d, [count], 8) + np.array([0, 0, 3, 3], "float32"), [1])
    variance = d.pick([0.1, 0.1, 0.2, 0.2], None) or d.feed(
        scores(d, [count, 4]) + 0.1, [1]
    )
    targets = (
        d.values([rows, columns, 4], "float32")
        if decode
        else boxes(d, [rows], 8) + np.array([0, 0, 3, 3], "float32")
    )
    code = "decode_center_size" if decode else "encode_center_size"
    return ops.box_coder(
        priors, variance, d.feed(targets, [-1]), code, d.chance(), axis
    )


@recipe
def distribute_fpn_proposals(d: Draw) -> Any:
    counts = d.several(d.between(1, 2), 1, 4)
    regions, counted = (
        d.feed(boxes(d, [sum(counts)], 900), [1]),
        d.feed(np.array(counts, "int32")),
    )
    levels, order, each = ops.distribute_fpn_proposals(
        regions, 2, d.between(3, 5), 4, 224, d.chance(), counted
    )
    return [*levels, order, *each]


@recipe
def generate_proposals(d: Draw) -> Any:
    batch, kinds, height, width = d.several(4, 1, 3)
    ranked = d.feed(scores(d, [batch, kinds, height, width]))
    deltas = d.tensor([batch, 4 * kinds, height, width])
    sizes = d.feed(np.full([batch, 2], 30, "float32"))
    anchors, variances = (
        d.feed(boxes(d, [height, width, kinds], 30)),
        d.feed(scores(d, [height, width, kinds, 4]) / 4),
    )
    limits = (
        d.pick(5, 100),
        d.pick(3, 100),
        d.pick(0.31, 0.71),
        d.pick(0.1, 4.0),
        d.pick(1.0, 0.8),
    )
    return ops.generate_proposals(
        ranked, deltas, sizes, anchors, variances, *limits, d.chance(), True
    )
