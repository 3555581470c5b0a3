"""Ops that make, reshape, join and pad tensors."""

from typing import Any

import numpy as np
import paddle
from paddle.nn import functional as F

from ..draw import EVERY, FLOATS, INDICES, NUMBERS, Draw, recipe, recipes


def shaped(d: Draw, least: int = 0, most: int = 4) -> tuple[list[int], Any]:
    shape = d.shape(least, most)
    return shape, d.tensor(shape, d.pick(*EVERY))


@recipes("shape numel assign zeros_like ones_like t atleast_2d")
def whole(d: Draw, function: Any, name: str) -> Any:
    return function(shaped(d, 0, 2 if name == "t" else 4)[1])


@recipe
def full(d: Draw) -> Any:
    dtype, value = d.pick(*EVERY), d.pick(0, 1, 7, 2.5, 0.1, 100)
    if dtype in ("int64", "float64") and d.chance():
        value = d.pick(2**40 + 1, -(2**31) - 1, 16777217)
    if d.chance():
        return paddle.full_like(shaped(d)[1], value, dtype)
    return paddle.full(d.listed(d.shape()), d.number(value, dtype), dtype)


@recipe
def constant(d: Draw) -> Any:
    return paddle.assign(d.values(d.shape(), d.pick(*NUMBERS, "bool"), (np.inf, 0.1)))


@recipe
def eye(d: Draw) -> Any:
    columns = None if d.chance(0.3) else d.number(d.between(0, 4))
    return paddle.eye(d.number(d.between(0, 4)), columns, d.pick(*NUMBERS))


@recipe
def arange(d: Draw) -> Any:
    dtype, sign = d.pick(*NUMBERS, None), d.pick(1, 1, -1)
    unit = d.pick(1, 1, 0.1, 0.3, 0.5)
    start, step = d.between(-3, 9) * unit, d.between(1, 3) * unit * sign
    end = start + d.between(-1, 12) * unit * sign
    held = d.pick("float32", "float64") if unit != 1 else d.pick(*NUMBERS)
    return paddle.arange(
        *(d.number(round(value, 3), held) for value in (start, end, step)), dtype
    )


@recipe
def linspace(d: Draw) -> Any:
    dtype = d.pick(*NUMBERS)
    ends = [d.number(d.pick(0, 1, -3, 10, 2.5, -0.7), dtype) for _ in range(2)]
    return paddle.linspace(ends[0], ends[1], d.number(d.between(1, 12)), dtype)


@recipes("rand randn")
def noise(d: Draw, function: Any, name: str) -> Any:
    d.leaves_open("random numbers")
    return function(d.listed(d.shape()), d.pick(*FLOATS))


@recipe
def one_hot(d: Draw) -> Any:
    classes = d.between(1, 5)
    return F.one_hot(d.feed(d.indices(d.shape(0, 3), classes)), d.number(classes))


@recipe
def sequence_mask(d: Draw) -> Any:
    longest = None if d.chance() else d.number(d.between(1, 6))
    return F.sequence_mask(
        d.feed(d.indices(d.shape(0, 2), 6)), longest, d.pick(*NUMBERS, "bool")
    )


@recipe
def meshgrid(d: Draw) -> Any:
    dtype = d.pick(*NUMBERS)
    return paddle.meshgrid(
        *(d.tensor(d.shape(0, 1), dtype) for _ in range(d.between(1, 3)))
    )


@recipe
def diag(d: Draw) -> Any:
    x = d.tensor(d.shape(0, 2), d.pick(*NUMBERS))
    return paddle.diag(x, d.between(-4, 4), d.pick(0, 0, 2, 1.5))


@recipes("tril triu")
def triangle(d: Draw, function: Any, name: str) -> Any:
    return function(shaped(d, 2)[1], d.between(-5, 5))


@recipe
def reshape(d: Draw) -> Any:
    shape, x = shaped(d)
    target = [*shape, *[1] * d.between(0, 1)]
    if d.chance():
        d.random.shuffle(target)
    if len(target) > 1 and d.chance():
        target[:2] = [target[0] * target[1]]
    target = [
        0 if size == kept and d.chance(0.3) else size
        for size, kept in zip(target, [*shape, 0])
    ]
    if target and d.chance():
        target[d.axis(target)] = -1
    return paddle.reshape(x, d.listed(target))


@recipe
def flatten(d: Draw) -> Any:
    shape, x = shaped(d)
    ends = sorted(
        (d.axis(shape), d.axis(shape)), key=lambda at: at % max(len(shape), 1)
    )
    return paddle.flatten(x, *ends)


@recipe
def squeeze(d: Draw) -> Any:
    shape = [d.pick(1, size) for size in d.shape()]
    x = d.tensor(shape, d.pick(*EVERY))
    return paddle.squeeze(x, None if d.chance(0.2) else d.listed(d.axes(shape)))


@recipe
def unsqueeze(d: Draw) -> Any:
    shape, x = shaped(d, 0, 3)
    axes = [
        d.between(-len(shape) - 1 - nth, len(shape) + nth)
        for nth in range(d.between(1, 2))
    ]
    return paddle.unsqueeze(x, d.listed(axes))


@recipe
def transpose(d: Draw) -> Any:
    shape, x = shaped(d)
    return paddle.transpose(x, d.axes(shape, len(shape)))


@recipes("expand broadcast_to expand_as broadcast_tensors")
def expansion(d: Draw, function: Any, name: str) -> Any:
    shape, dtype = d.shape(), d.pick(*EVERY)
    narrow = d.narrower(shape)
    x = d.tensor(narrow, dtype)
    if name == "expand_as":
        return function(x, d.tensor(shape, dtype))
    if name == "broadcast_tensors":
        return function([x, d.tensor(d.narrower(shape), dtype), d.tensor(shape, dtype)])
    added = len(shape) - len(narrow)
    return function(
        x,
        d.listed(
            [
                -1 if at >= added and d.chance(0.3) else size
                for at, size in enumerate(shape)
            ]
        ),
    )


@recipe
def tile(d: Draw) -> Any:
    return paddle.tile(
        shaped(d, 0, 3)[1], d.listed(d.several(d.between(0, 4), d.pick(1, 1, 0), 3))
    )


@recipe
def repeat_interleave(d: Draw) -> Any:
    shape, x = shaped(d, 1)
    axis = d.axis(shape)
    if d.chance():
        return paddle.repeat_interleave(x, d.between(1, 3), d.pick(axis, None))
    return paddle.repeat_interleave(x, d.feed(d.indices([shape[axis]], 3)), axis)


@recipe
def flip(d: Draw) -> Any:
    shape, x = shaped(d)
    return paddle.flip(x, d.axes(shape, 0))


@recipe
def roll(d: Draw) -> Any:
    shape, x = shaped(d)
    axes = [d.axis(shape) for _ in range(d.between(0, 2))]
    shifts: Any = d.several(max(len(axes), 1), -7, 7)
    if d.chance(0.2):
        shifts = d.feed(np.array(shifts, "int64"), None)
    return paddle.roll(x, shifts, axes or None)


@recipes("concat stack")
def joining(d: Draw, function: Any, name: str) -> Any:
    shape, dtype = d.shape(name == "concat", 3), d.pick(*EVERY)
    if name == "stack":
        return function(
            [d.tensor(shape, dtype) for _ in range(d.between(1, 3))],
            d.axis([*shape, 1]),
        )
    axis, parts = d.axis(shape), []
    for _ in range(d.between(1, 3)):
        shape[axis] = d.between(0, 3)
        parts.append(d.tensor(shape, dtype))
    return function(parts, d.number(axis, "int32", 0.1))


@recipes("split chunk")
def splitting(d: Draw, function: Any, name: str) -> Any:
    shape = d.shape(1)
    axis, sections = d.axis(shape), d.several(d.between(1, 3), d.pick(1, 1, 0), 3)
    if name == "chunk":
        shape[axis] *= len(sections)
        return function(d.tensor(shape, d.pick(*EVERY)), len(sections), axis)
    shape[axis] = sum(sections)
    given = [d.number(size, "int32", 0.15) for size in sections]
    if d.chance():
        given[d.axis(sections)] = -1
    return function(
        d.tensor(shape, d.pick(*EVERY)),
        given,
        d.pick(axis, d.number(axis % len(shape))),
    )


@recipes("unbind unstack")
def unstacking(d: Draw, function: Any, name: str) -> Any:
    shape = d.shape(1)
    axis = d.axis(shape)
    return function(d.tensor(shape, d.pick(*EVERY), fixed=[axis]), axis)


@recipe
def pad(d: Draw) -> Any:
    shape = d.shape(1)
    x = d.tensor(shape, d.pick(*EVERY))
    return F.pad(
        x, d.several(2 * len(shape), d.pick(0, 0, -1), 2), value=d.pick(0.0, 1.5, -2.0)
    )


@recipe
def pad_image(d: Draw) -> Any:
    shape, last = d.shape(3, 5), d.chance()
    mode, axes = (
        d.pick("constant", "reflect", "replicate", "circular"),
        ("L", "HW", "DHW")[len(shape) - 3],
    )
    sizes: Any = d.several(2 * len(axes), d.pick(0, 0, 0, -1), d.pick(1, 2, 5))
    if d.chance(0.2):
        sizes = d.feed(np.array(sizes, d.pick(*INDICES)), None)
    x = d.tensor(shape, d.pick(*NUMBERS))
    return F.pad(x, sizes, mode, d.pick(0.0, 1.5), f"N{axes}C" if last else f"NC{axes}")
