"""The words that the tables are written in."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

RNG = np.random.default_rng(0)
BOOL, INT32, INT64, FLOAT32, FLOAT64 = 0, 2, 3, 5, 6


class Dyn(int):
    """A dimension that the program declares as -1."""


B = Dyn(2)


@dataclass
class Tensor:
    """An input of the program, or a weight."""

    values: Any
    declared: list[int]
    stored: bool = False


@dataclass
class Case:
    """One op. An argument that holds tensors is an input slot, any other an attribute."""

    op: str
    arguments: dict[str, Any]
    fetch: list[str]
    counts: dict[str, int]
    facts: dict[str, Any]


Cases = Iterator[Case]


def op(name: str, fetch: str = "", /, **arguments: Any) -> Case:
    """`fetch` names the output slots to compare, and the argument `counts` sizes output lists.

    With `random=True` only the shape, the mean and the spread can be compared.
    """
    counts = arguments.pop("counts", {})
    is_random = arguments.pop("random", False)
    facts = {"open": "random numbers", "moments": True} if is_random else {}
    return Case(name, arguments, fetch.split(), counts, facts)


def shaped(values: Any, shape: tuple[int, ...], dtype: str) -> Tensor:
    declared = [-1 if isinstance(size, Dyn) else size for size in shape]
    return Tensor(np.asarray(values).astype(dtype), declared)


def real(
    *shape: int, low: float = -3, high: float = 3, dtype: str = "float32"
) -> Tensor:
    return shaped(RNG.uniform(low, high, shape), shape, dtype)


def positive(*shape: int) -> Tensor:
    return real(*shape, low=0.2)


def ints(*shape: int, low: int = 0, high: int, dtype: str = "int64") -> Tensor:
    return shaped(RNG.integers(low, high, shape), shape, dtype)


def bools(*shape: int) -> Tensor:
    return ints(*shape, high=2, dtype="bool")


def given(values: Any, dtype: str = "int32") -> Tensor:
    """An input with these very values, which a converter cannot know."""
    return shaped(values, np.shape(values), dtype)


def each(*values: int) -> list[Tensor]:
    """A tensor for each element of a list."""
    return [given([value]) for value in values]


def stored(tensor: Tensor) -> Tensor:
    return replace(tensor, stored=True)


def weight(*shape: int) -> Tensor:
    return stored(real(*shape, low=-1, high=1))
