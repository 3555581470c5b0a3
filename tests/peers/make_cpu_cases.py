"""Saves more single-op cases, as `make_op_cases.py` does: seeded sweeps over the attributes of the
common ops, and the ops that only the CPU kernels have.

    make_cpu_cases.py OUT [PREFIX...]
"""

import random
from typing import Any

import numpy as np
from make_op_cases import main
from op_cases import numbered
from op_cases.case import Cases, Tensor, bools, given, ints, op, positive, real
from op_cases.vision import corners

DICE = random.Random(0)


def some(count: int, low: int, high: int) -> list[int]:
    return [DICE.randint(low, high) for _ in range(count)]


def flip() -> bool:
    return DICE.random() < 0.5


def image(channels: int, sizes: list[int], key: str = "data_format") -> Any:
    """A batch in either layout, and the attribute that names the layout."""
    letters = "DHW"[-len(sizes) :]
    if flip():
        return real(2, *sizes, channels), {key: f"N{letters}C"}
    return real(2, channels, *sizes), {key: f"NC{letters}"}


def window(rank: int) -> dict[str, Any]:
    return {
        "strides": some(rank, 1, 4),
        "paddings": some(rank * DICE.randint(1, 2), 0, 1),
        "padding_algorithm": DICE.choice(["EXPLICIT", "EXPLICIT", "SAME", "VALID"]),
    }


def windows() -> Cases:
    for rank in [2] * 40 + [3] * 8:
        groups, depth, outputs = some(3, 1, 3)
        x, layout = image(groups * depth, some(rank, 10, 14))
        how = window(rank) | layout | {"groups": groups, "dilations": some(rank, 1, 3)}
        kernel = some(rank, 1, 4)
        forward, backward = (groups * outputs, depth), (groups * depth, outputs)
        yield op(f"conv{rank}d", Input=x, Filter=real(*forward, *kernel), **how)
        # The transposed ops know only the names of the two-dimensional layouts.
        how["data_format"] = how["data_format"].replace("D", "")
        yield op(
            f"conv{rank}d_transpose", Input=x, Filter=real(*backward, *kernel), **how
        )
        how = {"ceil_mode": flip(), "exclusive": flip(), "adaptive": flip() and flip()}
        kind = DICE.choice(["max", "avg"])
        how |= window(rank) | layout | {"pooling_type": kind}
        yield op(f"pool{rank}d", X=x, ksize=some(rank, 5, 6), **how)
    # Several tiles of patches, and a window larger than its image.
    yield op("conv2d", Input=real(1, 40, 37, 45), Filter=real(7, 40, 3, 3))
    yield op(
        "pool2d", X=real(1, 2, 1, 9), ksize=[2, 2], strides=[2, 2], pooling_type="max"
    )


def resizing() -> Cases:
    for method in ["nearest", "bilinear", "bicubic"] * 15:
        x, layout = image(2, some(2, 2, 12), "data_layout")
        sizes = dict(zip(("out_h", "out_w"), some(2, 2, 20)))
        scales = {"scale": [DICE.choice([1.25, 2.0, 2.5, 3.0]) for _ in "hw"]}
        how = {"align_corners": flip(), "align_mode": DICE.randint(0, 1)} | layout
        how |= sizes if flip() else scales
        yield op(f"{method}_interp_v2", X=x, interp_method=method, **how)
    for mode in ("bilinear", "nearest"):
        for edge in ("zeros", "border", "reflection"):
            # In three dimensions, Paddle 2 loses the nearest pixel of a point just outside.
            for rank in (2,) if (mode, edge) == ("nearest", "zeros") else (2, 3):
                x, grid = real(2, 2, *some(rank, 1, 5)), real(2, *[3] * rank, rank)
                how = {"mode": mode, "padding_mode": edge, "align_corners": flip()}
                yield op("grid_sampler", X=x, Grid=grid, **how)
    for shape in ([2, 1, 3, 4], [2, 1, 2, 3, 4]):
        theta = real(2, len(shape) - 2, len(shape) - 1)
        for aligned in (True, False):
            yield op(
                "affine_grid", Theta=theta, output_shape=shape, align_corners=aligned
            )
    for layout in ("NCHW", "NHWC"):
        x = real(2, 6, 4, 6)
        yield op("pixel_unshuffle", X=x, downscale_factor=2, data_format=layout)
        yield op("channel_shuffle", X=x, groups=3, data_format=layout)
        yield op("lrn", "Out", X=x, n=3, alpha=0.1, data_format=layout)


def arithmetic() -> Cases:
    for name in ("add", "sub", "mul", "div", "max", "mod", "floordiv") * 4:
        shape = some(DICE.randint(0, 4), 2, 4)
        left = [DICE.choice([1, size]) for size in shape]
        right = [DICE.choice([1, size]) for size in shape][
            DICE.randint(0, len(shape)) :
        ]
        y = ints(*right, low=1, high=5)
        y.values = np.asarray(y.values * DICE.choice([-1, 1]))
        yield op(f"elementwise_{name}", X=ints(*left, low=-20, high=20), Y=y)
    for name in ("sum", "mean", "max", "min", "prod", "amax") * 4:
        axes = DICE.sample(range(-4, 0), DICE.randint(1, 3))
        yield op(f"reduce_{name}", X=real(*some(4, 1, 4)), dim=axes, keep_dim=flip())
    yield op("reduce_sum", X=positive(3, 50000), dim=[1])
    x, y = real(3, 4), real(3, 4)
    yield op("elementwise_fmax", X=x, Y=given([np.nan, 1, 2, -1], "float32"))
    yield op("elementwise_fmin", X=given([np.nan, 1, 2, -1], "float32"), Y=y)
    yield op("elementwise_floordiv", X=x, Y=y)
    yield op("lerp", X=x, Y=y, Weight=real(4))
    yield op("stanh", X=x)
    yield op("trunc", X=x)
    yield op("cumprod", X=x, dim=0)
    yield op("equal_all", X=x, Y=y)
    yield op("isclose", Input=x, Other=y, rtol="0.5", atol="0.5")
    yield op("is_empty", X=x)
    for equation, shapes in (
        ("bhqd,bhkd->bhqk", [(2, 3, 4, 5), (2, 3, 6, 5)]),
        ("...ij,...jk->...ik", [(2, 3, 4), (2, 4, 5)]),
        ("ii->i", [(3, 3)]),
        ("abc,cd->da", [(2, 3, 4), (4, 5)]),
    ):
        counts = {"InnerCache": len(shapes), "XShape": len(shapes)}
        operands = [real(*shape) for shape in shapes]
        yield op("einsum", "Out", Operands=operands, equation=equation, counts=counts)


def indexing() -> Cases:
    x = real(4, 5, 6)
    for _ in range(12):
        step = DICE.choice([1, 2, 3, -1, -2])
        start, end = DICE.choice([0, 1, -4]), DICE.choice([3, -2, 99])
        start, end = (start, end) if step > 0 else (end, start)
        where = {"axes": [DICE.randint(1, 2)], "starts": [start], "ends": [end]}
        yield op("strided_slice", Input=x, strides=[step], infer_flags=[1], **where)
        yield op("set_value", Input=x, ValueTensor=real(1), steps=[step], **where)
    for offset in (-1, 0, 2):
        yield op("diagonal", Input=x, offset=offset, axis1=2, axis2=0)
        yield op("diag_v2", X=real(3), offset=offset, padding_value=2.0)
        yield op("diag_v2", X=real(3, 4), offset=offset)
    for reduce in ("assign", "add", "mul", "mean", "amax", "amin"):
        for own in (True, False):
            what = {"Index": ints(4, 3, 6, high=5), "Value": real(4, 3, 6)}
            how = {"Axis": 1, "Reduce": reduce, "Include_self": own}
            yield op("put_along_axis", Input=x, **(what | how))
    rows = [given([0, 3, 0], "int64"), given([1, -1, 1], "int64")]
    for accumulate in (True, False):
        yield op(
            "index_put", x=x, indices=rows, value=real(3, 6), accumulate=accumulate
        )
    yield op("index_put", x=x, indices=[bools(4, 5)], value=real(1), accumulate=False)
    yield op("broadcast_tensors", X=[real(4, 1), real(1, 3)], counts={"Out": 2})
    edges = given([[1, 3, 3, 7], [0, 2, 4, 6]])
    for right in (True, False):
        values = ints(2, 5, high=8, dtype="int32")
        yield op("searchsorted", SortedSequence=edges, Values=values, right=right)


def flat_boxes(count: int, size: float) -> Tensor:
    return given(corners(1, count, size).values[0], "float32")


def detection() -> Cases:
    for order in (True, False):
        sizes = {"min_sizes": [4.0, 8.0], "max_sizes": [9.0, 16.0]}
        how = {"aspect_ratios": [2.0, 3.0], "variances": [0.1, 0.1, 0.2, 0.2]} | sizes
        images = {"Input": real(1, 2, 3, 4), "Image": real(1, 3, 30, 48)}
        yield op("prior_box", min_max_aspect_ratios_order=order, **(images | how))
    for normalized in (True, False):
        priors = {"PriorBox": flat_boxes(3, 20), "box_normalized": normalized}
        yield op(
            "box_coder",
            TargetBox=flat_boxes(2, 20),
            PriorBoxVar=positive(3, 4),
            **priors,
        )
        for axis, shape in enumerate([(2, 3, 4), (3, 2, 4)]):
            decode = {
                "code_type": "decode_center_size",
                "variance": [0.1, 0.1, 0.2, 0.2],
            }
            yield op(
                "box_coder", TargetBox=real(*shape), axis=axis, **(priors | decode)
            )
        scored = {"BBoxes": corners(2, 15, 20), "Scores": real(2, 3, 15, low=0, high=1)}
        limits = {"score_threshold": 0.2, "nms_top_k": 10, "keep_top_k": 12}
        common: dict[str, Any] = scored | limits | {"normalized": normalized}
        yield op("multiclass_nms", **common)
        yield op("matrix_nms", post_threshold=0.3, use_gaussian=normalized, **common)
        common |= {"BBoxes": corners(9, 3, 20), "Scores": real(9, 3, low=0, high=1)}
        yield op(
            "multiclass_nms3", "Out Index NmsRoisNum", RoisNum=given([4, 5]), **common
        )
        yield op(
            "generate_proposals_v2",
            Scores=real(2, 3, 4, 5),
            BboxDeltas=real(2, 12, 4, 5, low=-1, high=1),
            ImShape=given([[30, 40], [25, 20]], "float32"),
            Anchors=given(corners(20, 3, 40).values.reshape(4, 5, 3, 4), "float32"),
            Variances=real(4, 5, 3, 4, low=0.5, high=1),
            pre_nms_topN=40,
            post_nms_topN=15,
            nms_thresh=0.5,
            min_size=3.0,
            eta=1.0,
            pixel_offset=normalized,
        )
        yield op(
            "distribute_fpn_proposals",
            FpnRois=flat_boxes(20, 600),
            RoisNum=given([12, 8]),
            min_level=2,
            max_level=4,
            refer_level=4,
            refer_scale=224,
            pixel_offset=normalized,
            counts={"MultiFpnRois": 3, "MultiLevelRoIsNum": 3},
        )
    yield op("nms", Boxes=flat_boxes(20, 20), iou_threshold=0.3)
    for tagged in (True, False):
        scores = {"Input": real(4, 6, 5), "Transition": real(5, 5)}
        lengths = given([6, 1, 4, 2], "int64")
        yield op("viterbi_decode", Length=lengths, include_bos_eos_tag=tagged, **scores)


if __name__ == "__main__":
    tables = (windows, resizing, arithmetic, indexing, detection)
    main(numbered(case for table in tables for case in table()))
