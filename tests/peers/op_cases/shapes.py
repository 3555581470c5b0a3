"""Ops that make tensors, or move their elements without an index."""

from .case import (
    BOOL,
    FLOAT32,
    FLOAT64,
    INT32,
    INT64,
    B,
    Cases,
    Dyn,
    bools,
    each,
    given,
    ints,
    op,
    real,
    stored,
)


def creation() -> Cases:
    yield op("fill_constant", shape=[2, 3], value=1.5)
    yield op("fill_constant", shape=[], value=1.0, dtype=BOOL)
    yield op("fill_constant", shape=[1], str_value="1099511627777", dtype=INT64)
    yield op("fill_constant", shape=[2], str_value="-inf")
    yield op("fill_constant", shape=[300, 200], value=2.0, dtype=INT32)
    yield op("fill_constant", ShapeTensor=given([2, 3]), value=2.0, dtype=FLOAT64)
    yield op(
        "fill_constant", ShapeTensorList=each(2, 3), ValueTensor=given([7], "float32")
    )
    yield op("fill_any_like", X=real(B, 3), value=2.5)
    yield op("fill_any_like", X=real(B, 3), value=3.0, dtype=INT64)
    yield op("fill_zeros_like", X=ints(B, 3, high=9))
    name = "fill_constant_batch_size_like"
    yield op(
        name,
        Input=real(3, B),
        shape=[4, 5, 1],
        input_dim_idx=1,
        output_dim_idx=2,
        value=2.0,
    )
    yield op(name, Input=real(B, 3), shape=[-1, 2], str_value="7", dtype=INT64)
    yield op("assign", X=real(B, 3))
    yield op("share_data", X=real(B, 3))
    yield op(
        "assign_value", shape=[2, 2], dtype=FLOAT32, fp32_values=[1.0, 2.5, 3.0, 4.0]
    )
    yield op("assign_value", shape=[2], dtype=INT64, int64_values=[2**40, -1])
    yield op("assign_value", shape=[3], dtype=INT32, int32_values=[1, 2, 3])
    yield op("assign_value", shape=[2], dtype=BOOL, bool_values=[1, 0])
    yield op("empty", shape=[2, 0, 3])
    yield op("empty", ShapeTensor=given([0, 3]), dtype=INT64)
    yield op("eye", num_rows=3, num_columns=5, dtype=INT32)
    yield op("eye", num_rows=4)
    for dtype, steps in (("int64", (9, -2, -3)), ("float32", (0.5, 3, 0.75))):
        start, end, step = (given([value], dtype) for value in steps)
        yield op("range", Start=start, End=end, Step=step)
    for count, to in ((5, FLOAT32), (1, FLOAT32), (4, INT64)):
        first, last = given([-1.5], "float32"), given([9], "float32")
        yield op("linspace", Start=first, Stop=last, Num=given([count]), dtype=to)
    yield op("gaussian_random", random=True, shape=[100, 100], mean=3.0, std=0.5)
    yield op(
        "gaussian_random", random=True, ShapeTensor=given([200, 50]), mean=-2.0, std=2.0
    )
    yield op("uniform_random", random=True, shape=[100, 100], min=2.0, max=5.0)
    yield op("shape", Input=real(B, 3, Dyn(4)))
    yield op("is_empty", X=real(B, 3))
    yield op("size", Input=real(B, 3, 4))
    yield op("one_hot_v2", X=ints(B, 3, high=5), depth=5)
    yield op("one_hot_v2", X=ints(B, high=4, dtype="int32"), depth_tensor=given([6]))
    yield op("meshgrid", counts={"Out": 3}, X=[real(B), real(3), real(4)])
    for lower, diagonal in ((True, -1), (False, 1), (True, 0)):
        yield op("tril_triu", X=real(B, Dyn(4), 5), lower=lower, diagonal=diagonal)
    yield op("tril_triu", X=bools(4, 4), lower=False)


def reshaping() -> Cases:
    x = real(B, 3, 4)
    yield op("reshape2", X=x, shape=[0, -1, 2])
    yield op("reshape2", X=x, Shape=given([4, -1]))
    yield op("reshape2", X=x, ShapeTensor=each(0, 6, 2), shape=[-1, -1, -1])
    yield op("reshape", X=x, shape=[0, -1])
    yield op("transpose", X=x, axis=[1, 2, 0])
    yield op("reshape2", X=real(1, 1), shape=[])
    yield op("flatten2", X=real(B, 3, 4, 5), axis=2)
    yield op("flatten2", X=x, axis=0)
    for start, stop in ((1, -1), (-3, 2), (0, 1), (0, 3), (2, 2)):
        y = real(B, 3, Dyn(4), Dyn(5))
        yield op("flatten_contiguous_range", X=y, start_axis=start, stop_axis=stop)
    yield op("flatten_contiguous_range", X=real(), start_axis=0, stop_axis=-1)
    yield op("squeeze2", X=real(B, 1, 3, 1), axes=[-1, 1])
    yield op("squeeze2", X=real(2, 1, 3, 1), axes=[])
    yield op("squeeze2", X=real(B, 1, 3), axes=[1, 2])
    yield op("squeeze2", X=real(B, Dyn(1), 3), axes=[1])
    for axes in ([-1], [0, 0], [3, 1], [1, -2]):
        yield op("unsqueeze2", X=x, axes=axes)
    yield op("unsqueeze2", X=x, AxesTensor=stored(given([1])))
    yield op("transpose2", X=x, axis=[2, 0, 1])
    yield op("transpose2", X=x, axis=[-1, 0, -2])
    yield op("expand_v2", X=real(B, 1, 4), shape=[3, -1, 5, -1])
    yield op("expand_v2", X=real(3, 1), Shape=given([2, -1, 4]))
    yield op(
        "expand_v2", X=bools(1, 3), expand_shapes_tensor=each(4, 3), shape=[-1, -1]
    )
    yield op("expand_as_v2", X=real(3, 1), target_shape=[2, 3, 4])
    yield op("expand_as_v2", X=real(3, 1), Y=x, target_shape=[-1, 3, 4])
    yield op("expand", X=x, expand_times=[2, 1, 3])
    yield op("expand", X=x, ExpandTimes=given([1, 2, 1]))
    yield op("tile", X=x, repeat_times=[2, 3])
    yield op("tile", X=real(B, 3), RepeatTimes=given([2, 1, 2]))
    yield op("tile", X=x, repeat_times_tensor=each(1, 2, 2), repeat_times=[-1, -1, -1])
    yield op("broadcast_tensors", counts={"Out": 2}, X=[real(B, 1, 4), real(3, 1)])
    yield op("flip", X=x, axis=[0, -1])
    yield op("roll", X=x, shifts=[1, -6], axis=[0, -1])
    yield op("roll", X=x, shifts=[5])
    yield op("roll", X=x, ShiftsTensor=given([-1], "int64"), axis=[1])
    yield op("repeat_interleave", X=x, Repeats=3, dim=1)
    yield op("repeat_interleave", X=x, Repeats=2, dim=0)
    yield op("repeat_interleave", X=x, RepeatsTensor=given([2, 0, 3]), dim=1)


def joining() -> Cases:
    pair = [real(B, 3, 4), real(B, 3, 4)]
    yield op("concat", X=[real(B, 3, 4), real(B, 1, 4)], axis=-2)
    yield op("concat", X=pair, AxisTensor=stored(given([2])))
    yield op("stack", X=pair, axis=-2)
    yield op("stack", X=pair, axis=3)
    three = {"Out": 3}
    yield op("split", counts=three, X=real(B, 6, 2), num=3, axis=1)
    yield op("split", counts=three, X=real(B, Dyn(6)), num=3, axis=1)
    yield op("split", counts=three, X=real(B, 7), sections=[2, -1, 1], axis=1)
    yield op("split", counts=three, X=real(B, Dyn(7)), sections=[2, -1, 1], axis=1)
    sizes = each(1, 4, 2)
    yield op(
        "split",
        counts=three,
        X=real(B, 7),
        SectionsTensorList=sizes,
        sections=[-1] * 3,
        axis=1,
    )
    yield op("unbind", counts=three, X=real(B, 3, 4), axis=-2)
    yield op("unstack", counts={"Y": 4}, X=real(B, 3, 4), axis=-1, num=4)
    for name in ("partial_concat", "partial_sum"):
        yield op(name, X=[real(B, 6), real(B, 6)], start_index=1, length=3)
        yield op(name, X=[real(B, 6), real(B, 6)], start_index=2)
    yield op("partial_concat", X=[real(B, 6), real(B, 6)], start_index=-2, length=2)


def padding() -> Cases:
    yield op("pad", X=real(B, 3, 4), paddings=[0, 1, 2, 0, 1, 3], pad_value=1.5)
    for mode in ("constant", "reflect", "replicate", "circular"):
        for layout in ("NCDHW", "NDHWC"):
            x, sizes = real(B, 3, 4, 5, 4), [1, 2, 0, 1, 2, 1]
            yield op(
                "pad3d", X=x, paddings=sizes, mode=mode, value=0.5, data_format=layout
            )
    yield op(
        "pad3d",
        X=real(B, 2, 3, 4, 5),
        Paddings=given([1, 0, 2, 1, 0, 1]),
        paddings=[0] * 6,
    )


def cases() -> Cases:
    for table in (creation, reshaping, joining, padding):
        yield from table()
