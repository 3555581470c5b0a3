"""Saves programs that call Paddle's Python API, as users' models do, with Paddle's outputs.

    make_api_cases.py OUT [NAME...]

Paddle 2 and 3 choose different ops and operands for the same call, so run it with both. The cases
are laid out as those of `make_op_cases.py`.
"""

import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import paddle
import paddle.nn.functional as F
from paddle import nn


def rows(x: Any) -> Any:
    return paddle.shape(x)[0]


def put(x: Any, index: Any, value: Any) -> Any:
    return paddle.static.setitem(x * 1, index, value)


def tokens(x: Any) -> Any:
    return x.flatten(2).transpose([0, 2, 1])


# `x` has the shape [-1, 4, 6, 8].
CALLS: dict[str, Callable[[Any], Any]] = {
    "activations": lambda x: [
        function(x * 3)
        for function in (
            F.relu6,
            F.hardswish,
            F.hardsigmoid,
            F.mish,
            F.silu,
            F.softplus,
            F.celu,
        )
    ],
    "adaptive_pools": lambda x: [
        F.adaptive_max_pool2d(x, [4, 3]),
        F.adaptive_avg_pool2d(x, 5),
    ],
    "arange": lambda x: (
        paddle.arange(1, rows(x) * 4, 2) + paddle.arange(4, dtype="int64").sum()
    ),
    "attention": lambda x: nn.MultiHeadAttention(4, 2)(tokens(x)),
    "chunks": lambda x: [
        *x.chunk(2, axis=1),
        *x.unbind(1),
        *x.split([1, -1, 2], axis=-1),
    ],
    "comparisons": lambda x: [
        (x > 0) & (x <= 0.5),
        ~(x == 0),
        (x < 0).any(1),
        (x < 2).all(),
    ],
    "conv1d": lambda x: nn.Conv1D(4, 2, 3, padding="SAME", stride=2)(x.flatten(2)),
    "conv_transpose": lambda x: nn.Conv2DTranspose(4, 2, 3, 2, 1, 1)(x),
    "cosine": lambda x: [F.cosine_similarity(x, x.flip([1])), F.normalize(x, axis=-1)],
    "creation": lambda x: [
        paddle.ones_like(x),
        paddle.zeros([rows(x), 3]),
        paddle.eye(3, 4),
    ],
    "decoder": lambda x: nn.TransformerDecoderLayer(4, 2, 8, 0.0)(
        tokens(x), tokens(x)[:, :5]
    ),
    "einsum": lambda x: paddle.einsum("nchw,nchv->nwv", x, x),
    "embedding": lambda x: nn.Embedding(8, 3, padding_idx=2)(x.argmax(-1)),
    "expand": lambda x: [
        x[:, :1].expand([-1, 3, -1, -1]),
        x[:, :1].expand_as(x),
        x.tile([2, 1]),
    ],
    "fancy_index": lambda x: [x[:, [2, 0]], x[x > 0.5], x[:, [1, 2], [0, 3]]],
    "glu": lambda x: F.glu(x, 1),
    "gru": lambda x: nn.GRU(4, 3, 2, "bidirect")(tokens(x)),
    "index": lambda x: [
        x[-1],
        x[:, None, ..., 1],
        x[:, ::-1],
        x[..., 6:1:-2],
        x[rows(x) - 1],
    ],
    "integers": lambda x: [(x * 9).astype("int32") // 4, (x * 9).astype("int64") % 4],
    "interpolate": lambda x: [
        F.interpolate(x, scale_factor=2),
        F.interpolate(x, size=paddle.shape(x)[2:] * 2, mode="bilinear"),
        F.interpolate(x, size=[rows(x) + 3, 5], mode="bilinear", align_corners=True),
        F.interpolate(x, scale_factor=1.5, mode="bicubic"),
        F.interpolate(
            x[:, :1, :5, :4].tile([20, 25]), scale_factor=0.29, mode="bilinear"
        ),
    ],
    "linspace": lambda x: paddle.linspace(0, 1, 8) * x,
    "masks": lambda x: [
        paddle.masked_fill(x, x > 0, 2.0),
        paddle.tril(x),
        paddle.triu(x, 1),
    ],
    "meshgrid": lambda x: paddle.meshgrid(x[0, 0, 0], x[0, 0, :, 0]),
    "moments": lambda x: [
        x.std(1),
        x.var(),
        paddle.logsumexp(x, -1),
        x.prod(2),
        x.amax(1),
    ],
    "norms": lambda x: [
        layer(x)
        for layer in (nn.GroupNorm(2, 4), nn.InstanceNorm2D(4), nn.LayerNorm([6, 8]))
    ],
    "one_hot": lambda x: F.one_hot(x.argmin(1), 4),
    "pads": lambda x: [
        F.pad(x, [1, 2, 0, 1], mode) for mode in ("constant", "reflect")
    ],
    "pools": lambda x: [
        F.max_pool2d(x, 3, 2, 1),
        F.avg_pool1d(x.flatten(2), 5, ceil_mode=True),
    ],
    "powers": lambda x: [x**3, 2**x, 1 / (x.abs() + 1), 1 - x, -x, x.clip(min=0)],
    "prelu": lambda x: nn.PReLU(4)(x),
    "reshapes": lambda x: [
        x.reshape([rows(x), -1, 8]),
        x.unsqueeze([0, -1]).squeeze(0),
        x.moveaxis(1, -1),
        paddle.numel(x),
    ],
    "roll": lambda x: [x.roll([1, -2], [2, 3]), x.repeat_interleave(2, 1)],
    "setitem": lambda x: [
        put(x, (slice(None), 1), 0.5),
        put(x, (..., slice(0, 4)), x[..., 4:]),
    ],
    "setitem_mask": lambda x: put(x, x > 0, 0.0),
    "sorting": lambda x: [x.sort(1), x.argsort(-1, descending=True), *x.topk(2, 2)],
    "take": lambda x: [x.take_along_axis(x.argsort(1), 1), paddle.nonzero(x > 0.9)],
    "unfold": lambda x: [F.unfold(x, 3, paddings=1), F.pixel_shuffle(x, 2)],
}
if hasattr(paddle, "baddbmm"):
    CALLS["baddbmm"] = lambda x: paddle.baddbmm(
        x[0, :, :4], x[1, :, :4, :6], x[0], 0.5, 2.0
    )


def leaves(results: Any) -> list[Any]:
    if isinstance(results, list | tuple):
        return [leaf for result in results for leaf in leaves(result)]
    return [results]


def export(call: Callable[[Any], Any], folder: Path) -> None:
    main, startup = paddle.static.Program(), paddle.static.Program()
    executor = paddle.static.Executor(paddle.CPUPlace())
    values = np.random.default_rng(0).uniform(-1, 1, [2, 4, 6, 8]).astype(np.float32)
    with paddle.static.program_guard(main, startup):
        x = paddle.static.data("x", [-1, 4, 6, 8], "float32")
        results = leaves(call(x))
        executor.run(startup)
        outputs = executor.run(main, feed={"x": values}, fetch_list=results)
        paddle.static.save_inference_model(
            str(folder / "inference"), [x], results, executor
        )
    np.save(folder / "x.npy", values)
    for index, output in enumerate(outputs):
        np.save(folder / f"expected_{index}.npy", output)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore")
    paddle.enable_static()
    paddle.seed(0)
    for name in sys.argv[2:] or CALLS:
        export(CALLS[name], Path(sys.argv[1], name))
