"""The random choices that one program is made of."""

import random
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import known
import numpy as np
import paddle

T = TypeVar("T")
RELEASE = tuple(int(part) for part in paddle.__version__.split(".")[:2])

FLOATS = ("float32",) * 4 + ("float64",)
INDICES = ("int32", "int64")
NUMBERS = FLOATS + INDICES * 2
INTEGERS = (*INDICES, "int8", "uint8", "int16")
EVERY = (*NUMBERS, "bool", "bool", "int8", "uint8", "int16", "float16")

ODD_FLOATS = (0.0, -0.0, 1.0, -1.0, 1e-9, -1e-9, 30.0, -30.0, 100.0, -100.0)
NOT_FINITE = (np.nan, np.inf, -np.inf)


class Draw:
    """Draws attributes, and tensors that become inputs of the current program."""

    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.dynamic = self.pick(0.0, 0.5, 1.0)
        self.feeds: dict[str, Any] = {}
        self.variables: dict[str, Any] = {}
        self.facts: dict[str, Any] = {}

    def pick(self, *options: T) -> T:
        return self.random.choice(options)

    def build(self, *options: Callable[[], Any]) -> Any:
        """Calls one of these."""
        return self.random.choice(options)()

    def chance(self, share: float = 0.5) -> bool:
        return self.random.random() < share

    def between(self, least: int, most: int) -> int:
        return self.random.randint(least, most)

    def several(self, count: int, least: int, most: int) -> list[int]:
        return [self.between(least, most) for _ in range(count)]

    def shape(self, least: int = 0, most: int = 4, empty: float = 0.06) -> list[int]:
        """Of a rank from `least` to `most`."""
        sizes = [self.pick(1, 2, 3, 3, 4, 5) for _ in range(self.between(least, most))]
        if sizes and self.chance(empty):
            sizes[self.random.randrange(len(sizes))] = 0
        return sizes

    def narrower(self, shape: Sequence[int]) -> list[int]:
        """A shape that broadcasts to `shape`."""
        tail = shape[self.pick(0, 0, self.between(0, len(shape))) :]
        return [1 if self.chance(0.25) else size for size in tail]

    def axis(self, shape: Sequence[int]) -> int:
        return self.between(-max(len(shape), 1), max(len(shape), 1) - 1)

    def axes(self, shape: Sequence[int], least: int = 1) -> list[int]:
        rank = len(shape)
        chosen = self.random.sample(range(rank), self.between(min(least, rank), rank))
        return [axis - rank * self.chance(0.3) for axis in chosen]

    def values(
        self, shape: Sequence[int], dtype: str, odd: Sequence[float] = ()
    ) -> Any:
        """Ordinary numbers, or halves and so ties; and now and then some of `odd`."""
        if dtype == "bool":
            return np.asarray(self.numbers.random(shape) < 0.5)
        if not dtype.startswith("float"):
            least = 0 if dtype == "uint8" else -9
            return np.asarray(self.numbers.integers(least, 10, shape)).astype(dtype)
        values = np.asarray(self.numbers.normal(0, 2, shape))
        if self.chance(0.3):
            values = np.round(values * 2) / 2
        if odd and self.chance(0.4):
            mixed = self.numbers.random(shape) < 0.4
            values = np.where(mixed, self.numbers.choice(odd, shape), values)
        return np.asarray(values).astype(dtype)

    def distinct(self, shape: Sequence[int], dtype: str) -> Any:
        """Values with no ties."""
        count = int(np.prod(shape))
        values = self.numbers.permutation(count).reshape(shape) - count // 2
        return np.asarray(values / 4 if "float" in dtype else values).astype(dtype)

    def feed(self, values: Any, fixed: Sequence[int] | None = ()) -> Any:
        """An input. The sizes of the axes `fixed` are declared; with `None`, all are."""
        kept = (
            range(values.ndim) if fixed is None else [at % values.ndim for at in fixed]
        )
        declared = [
            size if axis in kept or not self.chance(self.dynamic) else -1
            for axis, size in enumerate(values.shape)
        ]
        name = f"x{len(self.feeds)}"
        self.feeds[name] = values
        self.variables[name] = paddle.static.data(name, declared, str(values.dtype))
        return self.variables[name]

    def tensor(
        self,
        shape: Sequence[int],
        dtype: str = "float32",
        odd: Sequence[float] = (),
        fixed: Sequence[int] | None = (),
    ) -> Any:
        return self.feed(self.values(shape, dtype, odd), fixed)

    def stored(self, values: Any) -> Any:
        """A constant, as a converter sees a weight; or else an input of a declared shape."""
        plain = (
            values.dtype in ("float32", "int32", "int64")
            and values.size
            and values.ndim
        )
        return (
            paddle.assign(values)
            if plain and self.chance(0.7)
            else self.feed(values, None)
        )

    def weight(self, shape: Sequence[int], dtype: str = "float32") -> Any:
        return self.stored(self.values(shape, dtype))

    def indices(self, shape: Sequence[int], size: int, negative: float = 0) -> Any:
        avoid("an index into nothing", size == 0 and 0 not in shape)
        least = -size if self.chance(negative) else 0
        drawn = self.numbers.integers(least, max(size, least + 1), shape)
        return np.asarray(drawn).astype(self.pick(*INDICES))

    def number(self, value: float, dtype: str = "int32", share: float = 0.2) -> Any:
        """The value, or an input that holds it."""
        if not self.chance(share):
            return value
        return self.feed(np.full(self.pick((), (1,)), value, dtype), None)

    def listed(self, values: Sequence[int], dtype: str = "int32") -> Any:
        """The list, an input that holds it, or a list with inputs in it."""
        if not values or self.chance(0.65):
            return list(values)
        if self.chance():
            return self.feed(np.array(values, dtype), None)
        return [self.number(value, dtype, 0.5) for value in values]

    def cancels(self, magnitude: float = 1) -> None:
        """Says that results may be all rounding error, of terms of this magnitude."""
        self.facts["magnitude"] = magnitude

    def leaves_open(self, reason: str, applies: Any = True) -> None:
        """Names an entry of `known.OPEN`: Paddle does not define these values."""
        if applies:
            self.facts["open"] = reason


def saved_op(
    name: str, inputs: dict[str, Any], dtypes: dict[str, str], attrs: dict[str, Any]
) -> list[Any]:
    """Adds an op that has no function, as Paddle's toolkits do. `dtypes` are its outputs'."""
    block = paddle.static.default_main_program().current_block()
    outputs = {slot: block.create_var(dtype=dtype) for slot, dtype in dtypes.items()}
    block.append_op(type=name, inputs=inputs, outputs=outputs, attrs=attrs)
    return list(outputs.values())


class Undefined(Exception):
    """Paddle would run the program, but read or leave memory that holds nothing of it."""


def avoid(reason: str, applies: Any = True) -> None:
    """Gives up a program for an entry of `known.UNDEFINED`."""
    assert reason in known.UNDEFINED, reason
    if applies:
        raise Undefined(reason)


Recipe = Callable[[Draw], Any]
RECIPES: dict[str, Recipe] = {}


def recipe(build: Recipe) -> Recipe:
    """Registers a function that builds a program and gives its results."""
    RECIPES[build.__name__.rstrip("_")] = build
    return build


def recipes(names: str) -> Callable[[Callable[[Draw, Any, str], Any]], None]:
    """Registers one function for each of several functions of Paddle, which it is given."""

    def register(build: Callable[[Draw, Any, str], Any]) -> None:
        for name in names.split():
            homes = (paddle, paddle.nn.functional, paddle.vision.ops)
            found = [getattr(home, name) for home in homes if hasattr(home, name)]

            def bound(d: Draw, found: list[Any] = found, name: str = name) -> Any:
                return build(d, found[0] if found else None, name)

            RECIPES[name] = bound

    return register
