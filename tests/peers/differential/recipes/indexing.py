"""Slices, and reading and writing by index."""

from typing import Any

import numpy as np
import paddle
from paddle.nn import functional as F

from ..draw import EVERY, FLOATS, NUMBERS, RELEASE, Draw, avoid, recipe, recipes


def bound(d: Draw) -> int:
    return d.pick(d.between(-7, 7), d.between(-3, 3), -1, 0, 2**31 - 1, -(2**31) + 1)


def avoid_beyond(size: int, start: int | None, end: int | None, step: int) -> None:
    limit = size if step < 0 else size + 1
    beyond = (
        min(
            2**31 if start is None and step < 0 else start or 0,
            2**31 if end is None and step > 0 else end or 0,
        )
        >= limit
    )
    avoid(
        "a strided range that lies past the end, in Paddle 2",
        RELEASE < (3, 0) and (beyond or not size and step < 0),
    )


@recipes("slice strided_slice")
def ranges(d: Draw, function: Any, name: str) -> Any:
    shape = d.shape(1)
    x, axes = d.tensor(shape, d.pick(*EVERY)), d.axes(shape)[:2]
    lists = [[bound(d) for _ in axes] for _ in range(2)]
    if name == "strided_slice":
        lists.append([d.pick(1, 2, 3, -1, -1, -2) for _ in axes])
        for axis, *bounds in zip(axes, *lists):
            avoid_beyond(shape[axis], *bounds)
    return function(x, axes, *map(d.listed, lists))


def basic_index(d: Draw, shape: list[int]) -> tuple[Any, Any]:
    """An index for Paddle, some of whose numbers are tensors; and the same for NumPy."""
    plain: list[Any] = []
    for size in shape[: d.between(1, len(shape))]:
        ends = [d.pick(None, d.between(-7, 7), d.between(-3, 3)) for _ in range(2)]
        part = slice(ends[0], ends[1], d.pick(None, None, 2, -1, -1, -2))
        avoid_beyond(size, part.start, part.stop, part.step or 1)
        plain += [None] * d.chance(0.1)
        plain.append(d.between(-size, size - 1) if size and d.chance(0.3) else part)

    def held(value: Any) -> Any:
        if isinstance(value, slice):
            return slice(held(value.start), held(value.stop), value.step)
        if value is None or d.chance(0.85):
            return value
        return d.feed(np.array(value, "int64"))

    return tuple(map(held, plain)), tuple(plain)


@recipe
def get_item(d: Draw) -> Any:
    shape = d.shape(1)
    result = d.tensor(shape, d.pick(*EVERY))[basic_index(d, shape)[0]]
    ops = paddle.static.default_main_program().global_block().ops
    avoid(
        "a tensor index of -1 beside a stride, for which Paddle 3 takes the first element",
        RELEASE >= (3, 0)
        and any(getattr(op, "type", None) == "strided_slice" for op in ops)
        and any(fed.shape == () and fed == -1 for fed in d.feeds.values()),
    )
    return result


@recipe
def set_item(d: Draw) -> Any:
    shape, dtype = d.shape(1), d.pick(*NUMBERS, "bool")
    x, (index, plain) = d.tensor(shape, dtype), basic_index(d, shape)
    part = np.empty(shape)[plain].shape
    value = d.pick(1, 0, 2.5) if d.chance() else d.tensor(d.narrower(part), dtype)
    return paddle.static.setitem(paddle.assign(x), index, value)


@recipe
def get_by_tensor(d: Draw) -> Any:
    shape = d.shape(1, 3, 0)
    x, count = d.tensor(shape, d.pick(*NUMBERS)), d.between(1, len(shape))
    if d.chance(0.3):
        return x[d.tensor(shape[:count], "bool")]
    picks = d.shape(1, 2, 0)
    index = [
        d.feed(d.indices(picks, size, 0.3).astype("int64")) for size in shape[:count]
    ]
    return x[
        tuple(
            slice(None) if nth + 1 < count and d.chance(0.3) else at
            for nth, at in enumerate(index)
        )
    ]


@recipes("gather index_select")
def gathering(d: Draw, function: Any, name: str) -> Any:
    shape = d.shape(1)
    axis, picks = d.axis(shape), d.pick(d.shape(1, 1), d.shape(1, 1), [], [3, 1])
    x = d.tensor(shape, d.pick(*EVERY))
    avoid(
        "a negative index or axis in Paddle 2",
        RELEASE < (3, 0) and name == "gather" and axis < 0,
    )
    avoid(
        "a result that is never written", name == "gather" and axis < 0 and 0 in picks
    )
    index = d.feed(d.indices(picks, shape[axis], 0.2), [1] * (len(picks) == 2))
    return function(x, index, d.number(axis, "int32", 0.1 * (name == "gather")))


def coordinates(d: Draw, shape: list[int], outer: list[int]) -> Any:
    columns = [
        d.indices(outer, size, 0.2) for size in shape[: d.between(0, len(shape))]
    ]
    return np.stack(columns, -1) if columns else np.zeros([*outer, 0], "int64")


@recipe
def gather_nd(d: Draw) -> Any:
    shape = d.shape(1)
    x, index = d.tensor(shape, d.pick(*EVERY)), coordinates(d, shape, d.shape(0, 2))
    avoid("a result that is never written", RELEASE <= (3, 0) and not index.size)
    return paddle.gather_nd(x, d.feed(index, [-1]))


@recipe
def scatter_nd_add(d: Draw) -> Any:
    shape, dtype = d.shape(1), d.pick(*NUMBERS)
    index = coordinates(d, shape, d.shape(0, 2))
    updates = d.tensor([*index.shape[:-1], *shape[index.shape[-1] :]], dtype)
    return paddle.scatter_nd_add(d.tensor(shape, dtype), d.feed(index, [-1]), updates)


@recipe
def scatter(d: Draw) -> Any:
    shape, dtype, overwrite = d.shape(1, 3), d.pick(*NUMBERS), d.chance()
    index = d.indices(d.pick([], [0], [1], [2], [3]), shape[0], 0.1)
    competing = len(np.unique(index % max(shape[0], 1))) < index.size
    d.leaves_open("competing writes", overwrite and competing)
    rows = [size + d.pick(0, 0, 0, 1) for size in index.shape]
    return paddle.scatter(
        d.tensor(shape, dtype),
        d.feed(index),
        d.tensor([*rows, *shape[1:]], dtype),
        overwrite,
    )


@recipe
def index_sample(d: Draw) -> Any:
    rows, columns, picks = d.shape(3, 3)
    x = d.tensor([rows, columns], d.pick(*NUMBERS))
    return paddle.index_sample(x, d.feed(d.indices([rows, picks], columns)))


@recipe
def index_add(d: Draw) -> Any:
    shape, dtype = d.shape(1), d.pick(*NUMBERS)
    axis, added = d.axis(shape), list(shape)
    added[axis] = d.between(0, 4)
    index = d.feed(d.indices([added[axis]], shape[axis], 0.1))
    return paddle.index_add(d.tensor(shape, dtype), index, axis, d.tensor(added, dtype))


def along(d: Draw) -> tuple[list[int], int, Any]:
    shape = d.shape(1, 3)
    axis = d.axis(shape)
    picks = [d.pick(size, size, 1, max(size - 1, 1)) for size in shape]
    picks[axis] = d.between(1, 3)
    avoid("an index into nothing", 0 in shape and 0 not in picks)
    return shape, axis, d.indices(picks, shape[axis], 0.15 * (RELEASE >= (3, 0)))


@recipe
def take_along_axis(d: Draw) -> Any:
    shape, axis, index = along(d)
    x = d.tensor(shape, d.pick(*EVERY), fixed=d.pick((), None))
    return paddle.take_along_axis(x, d.feed(index, None), axis, d.chance())


@recipe
def put_along_axis(d: Draw) -> Any:
    (shape, axis, index), dtype = along(d), d.pick(*NUMBERS)
    reduce = d.pick("assign", "assign", "add", "mul", "mean", "amax", "amin")
    ordered = np.sort(index % max(shape[axis], 1), axis)
    d.leaves_open(
        "competing writes",
        reduce == "assign" and (np.diff(ordered, axis=axis) == 0).any(),
    )
    larger = [size + d.pick(0, 0, 1) for size in index.shape]
    values = (
        d.pick(2, -1)
        if d.chance(0.2)
        else d.tensor(d.pick(index.shape, larger), dtype, fixed=None)
    )
    x = d.tensor(shape, dtype, fixed=d.pick((), None))
    d.cancels()
    return paddle.put_along_axis(
        x, d.feed(index, None), values, axis, reduce, d.chance(0.7), d.chance()
    )


@recipe
def index_put(d: Draw) -> Any:
    shape, dtype, accumulate = d.shape(1, 3, 0), d.pick(*NUMBERS, "bool"), d.chance()
    count, picks = d.between(1, len(shape)), d.between(1, 3)
    if d.chance(0.3):
        index = [d.values(shape[:count], "bool")]
        picks = int(index[0].sum())
    else:
        index = [
            d.indices([picks], size, 0.2).astype("int64") for size in shape[:count]
        ]
        places = set(zip(*(at % size for at, size in zip(index, shape))))
        d.leaves_open("competing writes", len(places) < picks and not accumulate)
    value = d.tensor(d.pick([picks, *shape[count:]], [1], []), dtype)
    return paddle.index_put(
        d.tensor(shape, dtype), tuple(map(d.feed, index)), value, accumulate
    )


@recipe
def masked_select(d: Draw) -> Any:
    shape = d.shape()
    return paddle.masked_select(
        d.tensor(shape, d.pick(*EVERY)), d.tensor(d.narrower(shape), "bool")
    )


@recipe
def diagonal(d: Draw) -> Any:
    shape = d.shape(2)
    return paddle.diagonal(
        d.tensor(shape, d.pick(*EVERY)), d.between(-5, 5), *d.axes(shape, 2)[:2]
    )


@recipe
def embedding(d: Draw) -> Any:
    rows, width = d.shape(2, 2, 0)
    ids, table = (
        d.feed(d.indices(d.shape(0, 3), rows)),
        d.weight([rows, width], d.pick(*FLOATS)),
    )
    return F.embedding(ids, table, d.pick(None, 0, -1, rows - 1))
