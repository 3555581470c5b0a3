"""Export networks with the installed Paddle, each with an input and Paddle's outputs.

    export_models.py OUT [NAME...]

Paddle 2 writes a `.pdmodel` and Paddle 3 an `inference.json`. Each network gets a folder in OUT with
the program, its weights, `x.npy` and `expected_0.npy`, `expected_1.npy`...
"""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import paddle
from paddle import nn
from paddle.vision import models

Tensor = Any


def branches(x: Tensor) -> Tensor:
    if x.mean() > 0:
        y = x * 2
        if x.max() > 100:
            y = y + 1
    else:
        y = paddle.tanh(x)
    return y


def both_branches(x: Tensor) -> Tensor:
    return branches(x.abs()), branches(-x.abs()), branches(x.abs() * 1000)


def nested_loops(x: Tensor) -> Tensor:
    # With nested `for` loops, Paddle 3.3 at times crashes, or saves another variable.
    total = paddle.zeros_like(x)
    i, j = paddle.zeros([], "int32"), paddle.zeros([], "int32")
    while i < paddle.shape(x)[0].astype("int32"):
        j = j * 0
        while j < i:
            total = total * 0.5 + x
            j = j + 1
        if i % 2 == 0:
            total = total - x[i]
        i = i + 1
    return total


def loop_with_break(x: Tensor) -> Tensor:
    count = paddle.zeros([1], "int32")
    y = x.abs() + 1
    while count < 50:
        y = y * 1.5
        count = count + 1
        if y.sum() > 500:
            break
    return y, count


def loop_never_entered(x: Tensor) -> Tensor:
    while x.sum() > 1000:
        x = x - 1
    return x + 1


def early_return(x: Tensor) -> Tensor:
    if x.sum() > 100:
        return x, x.sum()
    elif x.sum() < -100:
        return -x, x.max()
    return x * x, x.min()


def loop_with_continue(x: Tensor) -> Tensor:
    total = paddle.zeros([4])
    for i in range(paddle.shape(x)[0]):
        if x[i, 0] < 0:
            continue
        total += x[i]
    return total


def assignment_in_loop(x: Tensor) -> Tensor:
    y = paddle.zeros_like(x)
    for i in range(paddle.shape(x)[0]):
        y[i] = x[i] * 2
    return y


def list_in_branch(x: Tensor) -> Tensor:
    rows = []
    for i in range(paddle.shape(x)[0]):
        if i != 1:
            rows.append(x[i])
    return paddle.stack(rows)


def growing_tensor(x: Tensor) -> Tensor:
    y = x * 1
    for _ in range(paddle.shape(x)[0]):
        y = paddle.concat([y, x], axis=0)
    return y


def list_in_loop(x: Tensor) -> Tensor:
    rows = []
    for i in range(paddle.shape(x)[0]):
        rows.append(x[i] * 2)
    return paddle.stack(rows, axis=1), paddle.concat(rows), rows[1], rows[-1]


def list_pop(x: Tensor) -> Tensor:
    rows = []
    for i in range(paddle.shape(x)[0]):
        rows.append(x[i] + 1)
    last = rows.pop()
    return paddle.concat(rows), last


def assignment(x: Tensor) -> Tensor:
    y = x * 1
    y[0] = 5.0
    y[1:, ::2] = x[:-1, 1::2]
    return y


def dynamic_shapes(x: Tensor) -> Tensor:
    rows = paddle.shape(x)[0]
    filled = paddle.full([rows, 2], 1.5)
    left, right = paddle.split(x, [1, -1], axis=1)
    steps = paddle.arange(rows).astype("float32").reshape([rows, 1])
    tiled = paddle.tile(left, [1, 2]) + filled + steps
    return tiled, right.reshape([3, rows]), left.expand([rows, 3])


def constants(x: Tensor) -> Tensor:
    table = paddle.to_tensor([0.5, -1.25, 3.0, 1e-3])
    picks = paddle.to_tensor([2, 0], dtype="int64")
    masked = paddle.where(x > 0, x, paddle.full_like(x, float("-inf")))
    return x * table, paddle.gather(x, picks, axis=1), paddle.exp(masked)


def reductions(x: Tensor) -> Tensor:
    best, where = paddle.topk(x, 2)
    sums = x.sum(axis=1), x.mean(), x.max(axis=0, keepdim=True), x.cumsum(axis=1)
    return best, where, x.argmax(axis=-1), x.clip(-0.2, 0.3), x**2, *sums


class Function(nn.Layer):  # type: ignore[misc]
    def __init__(self, function: Callable[[Tensor], Tensor]) -> None:
        super().__init__()
        self.function = function

    def forward(self, x: Tensor) -> Tensor:
        return self.function(x)


class Recurrent(nn.Layer):  # type: ignore[misc]
    def __init__(self, layer: Any) -> None:
        super().__init__()
        self.layer = layer

    def forward(self, x: Tensor) -> Tensor:
        return self.layer(x)[0]


def transformer() -> Any:
    return nn.TransformerEncoder(
        nn.TransformerEncoderLayer(16, 4, 32, activation="gelu"), 2
    )


FUNCTIONS = [
    both_branches,
    nested_loops,
    loop_with_break,
    loop_never_entered,
    early_return,
    loop_with_continue,
    assignment_in_loop,
    list_in_branch,
    growing_tensor,
    list_in_loop,
    list_pop,
    assignment,
    dynamic_shapes,
    constants,
    reductions,
]
IMAGE = [2, 3, 64, 64]
# How to make each network, and the shape of its input.
NETWORKS: dict[str, tuple[Callable[[], Any], list[int]]] = {
    **{
        function.__name__: (partial(Function, function), [3, 4])
        for function in FUNCTIONS
    },
    "transformer": (transformer, [2, 5, 16]),
    "lstm": (lambda: Recurrent(nn.LSTM(4, 6, 2, "bidirect")), [2, 5, 4]),
    "gru_cell": (lambda: Recurrent(nn.RNN(nn.GRUCell(4, 6))), [2, 5, 4]),
    "lenet": (models.LeNet, [2, 1, 28, 28]),
    "resnet18": (models.resnet18, IMAGE),
    "mobilenet_v3_small": (models.mobilenet_v3_small, IMAGE),
    "shufflenet_v2": (models.shufflenet_v2_x0_25, IMAGE),
    "squeezenet": (models.squeezenet1_1, IMAGE),
}


def export(name: str, folder: Path) -> None:
    make, shape = NETWORKS[name]
    paddle.seed(0)
    network = make()
    network.eval()
    x = np.random.default_rng(0).uniform(-1, 1, shape).astype(np.float32)
    outputs = network(paddle.to_tensor(x))
    spec = paddle.static.InputSpec([None, *shape[1:]], "float32", "x")
    static = paddle.jit.to_static(network, input_spec=[spec], full_graph=True)
    paddle.jit.save(static, str(folder / "inference"))
    np.save(folder / "x.npy", x)
    for index, output in enumerate(
        outputs if isinstance(outputs, tuple) else [outputs]
    ):
        np.save(folder / f"expected_{index}.npy", output.numpy())


def main() -> None:
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for name in sys.argv[2:] or NETWORKS:
        export(name, Path(sys.argv[1], name))


if __name__ == "__main__":
    main()
