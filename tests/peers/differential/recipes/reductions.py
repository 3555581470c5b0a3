"""Reductions, searches and products."""

from typing import Any

import numpy as np
import paddle
from paddle.nn import functional as F

from ..draw import (
    EVERY,
    FLOATS,
    INDICES,
    NOT_FINITE,
    NUMBERS,
    RELEASE,
    Draw,
    avoid,
    recipe,
    recipes,
)

INFINITE = (np.inf, -np.inf)


def some_axes(d: Draw, shape: list[int]) -> Any:
    return d.pick(None, d.axis(shape), d.axes(shape), d.axes(shape, 0))


@recipes("sum mean prod max min amax amin all any logsumexp nansum count_nonzero")
def reduction(d: Draw, function: Any, name: str) -> Any:
    shape, dtype = d.shape(), d.pick(*EVERY)
    x, axes = (
        d.tensor(shape, dtype, d.pick((), INFINITE, NOT_FINITE)),
        some_axes(d, shape),
    )
    if isinstance(axes, list) and axes and d.chance(0.15):
        axes = d.feed(np.array(axes, "int64"), None)
    more = (
        {"dtype": d.pick(*NUMBERS)} if name in ("sum", "prod") and d.chance(0.2) else {}
    )
    avoid(
        "a result of another dtype than Paddle declares",
        0 in shape
        and RELEASE >= (3, 0)
        and (more or "sum" in name and RELEASE == (3, 0)),
    )
    d.leaves_open(
        "the order of a sum in float16",
        "sum" in name and dtype == "float16" and RELEASE <= (3, 0),
    )
    if "int" in more.get("dtype", ""):
        d.leaves_open(
            "a float that no integer holds", not np.isfinite(d.feeds["x0"]).all()
        )
    d.leaves_open(
        "a float that no integer holds",
        name == "mean" and "float" not in dtype and 0 in shape,
    )
    is_extreme = name in ("max", "min", "amax", "amin")
    avoid("a result that is never written", is_extreme and 0 in shape)
    d.leaves_open(
        "NaN in a maximum",
        is_extreme and RELEASE < (3, 0) and np.isnan(d.feeds["x0"]).any(),
    )
    d.cancels(0 if name == "prod" else 1)
    return function(x, axis=axes, keepdim=d.chance(), **more)


@recipes("var std")
def spread(d: Draw, function: Any, name: str) -> Any:
    shape = d.shape(1)
    d.cancels()
    return function(
        d.tensor(shape, d.pick(*FLOATS)), some_axes(d, shape), d.chance(), d.chance()
    )


@recipe
def norm(d: Draw) -> Any:
    shape, order = d.shape(), d.pick(0, 1, 2, 2, 3, 0.5, -1, np.inf, -np.inf)
    x = d.tensor(shape, d.pick(*FLOATS), (0.0,))
    d.leaves_open(
        "an extreme of nothing",
        0 in shape and RELEASE < (3, 3) and not 0 <= order < np.inf,
    )
    return paddle.linalg.norm(
        x, order, d.pick(None, d.axis(shape), d.axis(shape)), d.chance()
    )


@recipe
def dist(d: Draw) -> Any:
    shape, dtype = d.shape(), d.pick(*FLOATS)
    x, y = d.tensor(shape, dtype), d.tensor(d.narrower(shape), dtype)
    return paddle.dist(x, y, d.pick(0, 1, 2, 3, 0.5, np.inf, -np.inf))


@recipe
def cumsum(d: Draw) -> Any:
    shape = d.shape()
    d.cancels()
    axis = None if d.chance(0.3) else d.number(d.axis(shape))
    return paddle.cumsum(d.tensor(shape, d.pick(*EVERY), INFINITE), axis)


@recipe
def cumprod(d: Draw) -> Any:
    shape = d.shape()
    return paddle.cumprod(d.tensor(shape, d.pick(*NUMBERS)), d.axis(shape))


@recipes("softmax log_softmax")
def softmax(d: Draw, function: Any, name: str) -> Any:
    shape = d.shape()
    d.cancels(0.01)
    x = d.tensor(shape, d.pick(*FLOATS), d.pick((100.0, -100.0), (-np.inf,), (-1e9,)))
    return function(x, d.axis(shape))


@recipes("argmax argmin")
def arg_extreme(d: Draw, function: Any, name: str) -> Any:
    shape = d.shape()
    axis = None if d.chance(0.3) else d.number(d.axis(shape), "int64", 0.1)
    avoid(
        "a result that is never written",
        shape and 0 in shape and (not isinstance(axis, int) or not shape[axis]),
    )
    return function(
        d.tensor(shape, d.pick(*EVERY), NOT_FINITE), axis, d.chance(), d.pick(*INDICES)
    )


@recipes("sort argsort")
def sorting(d: Draw, function: Any, name: str) -> Any:
    shape, dtype = d.shape(), d.pick(*NUMBERS)
    stable = RELEASE >= (3, 0) and d.chance()
    if name == "sort" or stable:
        values = d.values(shape, dtype, d.pick(INFINITE, NOT_FINITE))
    else:
        values = d.distinct(shape, dtype)
    return function(d.feed(values), d.axis(shape), d.chance(), *[True] * stable)


@recipe
def topk(d: Draw) -> Any:
    shape, dtype, tied = d.shape(), d.pick(*NUMBERS), d.chance()
    axis = d.axis(shape)
    x = d.feed(d.values(shape, dtype, NOT_FINITE) if tied else d.distinct(shape, dtype))
    avoid("an index into nothing", shape and not shape[axis])
    count = d.number(d.between(1, max(shape[axis] if shape else 1, 1)))
    return list(paddle.topk(x, count, axis, d.chance()))[: 1 if tied else 2]


@recipe
def nonzero(d: Draw) -> Any:
    return paddle.nonzero(d.tensor(d.shape(), d.pick(*EVERY), (0.0, 0.0, np.nan)))


@recipe
def unique(d: Draw) -> Any:
    shape, dtype = d.shape(0, 4), d.pick(*NUMBERS)
    values = np.asarray(d.numbers.integers(-1, d.pick(1, 4), shape)).astype(dtype)
    axis = d.pick(None, d.axis(shape))
    avoid("a negative index or axis in Paddle 2", RELEASE < (3, 0) and (axis or 0) < 0)
    avoid("`unique` along axis -4, whose size then differs from run to run", axis == -4)
    return paddle.unique(
        d.feed(values), d.chance(), d.chance(), d.chance(), axis, d.pick(*INDICES)
    )


@recipes("searchsorted bucketize")
def search(d: Draw, function: Any, name: str) -> Any:
    shape, dtype = d.shape(1, 1 if name == "bucketize" else 3), d.pick(*NUMBERS)
    bounds = d.feed(np.sort(d.values(shape, dtype)), None)
    wanted = d.shape() if len(shape) == 1 else [*shape[:-1], d.between(1, 4)]
    values = d.tensor(wanted, d.pick(dtype, dtype, *NUMBERS), NOT_FINITE, None)
    operands = (values, bounds) if name == "bucketize" else (bounds, values)
    return function(*operands, d.chance(), d.chance())


def sizes(d: Draw, count: int) -> list[int]:
    return d.shape(count, count)


@recipe
def matmul(d: Draw) -> Any:
    rows, depth, columns = sizes(d, 3)
    batch, dtype, flips = (
        d.shape(0, 2),
        d.pick(*NUMBERS),
        [d.chance(0.4), d.chance(0.4)],
    )

    avoid(
        "a result that is never written",
        RELEASE == (3, 0) and 0 in (rows, depth, columns, *batch),
    )

    def side(matrix: list[int], flip: bool) -> Any:
        shape = [*d.narrower(batch), *matrix[:: -1 if flip else 1]]
        return d.tensor([depth] if d.chance(0.25) else shape, dtype)

    d.cancels()
    return paddle.matmul(
        side([rows, depth], flips[0]), side([depth, columns], flips[1]), *flips
    )


@recipes("bmm mv dot outer inner kron")
def product(d: Draw, function: Any, name: str) -> Any:
    batch, rows, depth, columns = sizes(d, 4)
    lead = d.pick([], [batch])
    shapes = {
        "bmm": [[batch, rows, depth], [batch, depth, columns]],
        "mv": [[rows, depth], [depth]],
        "dot": [[*lead, depth]] * 2,
    }.get(name, [[rows, depth], [*lead, depth]])
    dtype = d.pick(*NUMBERS)
    avoid("a result that is never written", name in ("bmm", "dot", "mv") and depth == 0)
    d.cancels()
    return function(*(d.tensor(shape, dtype) for shape in shapes))


@recipes("addmm baddbmm")
def product_and_sum(d: Draw, function: Any, name: str) -> Any:
    rows, depth, columns = sizes(d, 3)
    lead, dtype = sizes(d, name == "baddbmm"), d.pick(*FLOATS)
    addend = d.tensor(d.narrower([*lead, rows, columns]), dtype, NOT_FINITE)
    x, y = (
        d.tensor([*lead, rows, depth], dtype),
        d.tensor([*lead, depth, columns], dtype),
    )
    d.cancels()
    return function(addend, x, y, d.pick(1.0, 0.0, -0.5), d.pick(1.0, 0.0, 2.0))


@recipe
def linear(d: Draw) -> Any:
    shape, width, dtype = d.shape(1), d.between(1, 5), d.pick(*FLOATS)
    bias = d.weight([width], dtype) if d.chance() else None
    d.cancels()
    return F.linear(
        d.tensor(shape, dtype, fixed=[-1]), d.weight([shape[-1], width], dtype), bias
    )


@recipe
def einsum(d: Draw) -> Any:
    equations = """ij,jk->ik ij,jk ij->ji ij-> ii->i ii i,i i,j bij,bjk->bik ...ij,...jk->...ik
        bhqd,bhkd->bhqk ij,ij->i i...,i...->... ij,jk,kl->il ijk->kj ij,kj->k iij,j->i Ab,bC"""
    equation, dtype = d.pick(*equations.split()), d.pick(*FLOATS)
    size = {letter: d.between(1, 4) for letter in sorted(set(equation))}
    terms = equation.replace("...", ".").split("->")[0].split(",")
    d.cancels()
    return paddle.einsum(
        equation, *(d.tensor([size[c] for c in term], dtype) for term in terms)
    )
