"""Slices, gathers, scatters and searches."""

from .case import INT32, B, Cases, Dyn, bools, each, given, ints, op, real, weight

END = 2**31 - 1


def slices() -> Cases:
    x = real(B, 5, 6)
    yield op("slice", Input=x, axes=[1, 2], starts=[-3, 1], ends=[END, -1])
    yield op(
        "slice",
        Input=x,
        axes=[0, 2],
        starts=[1, -1],
        ends=[2, END],
        decrease_axis=[0, 2],
    )
    yield op("slice", Input=real(4), axes=[0], starts=[2], ends=[3], decrease_axis=[0])
    yield op(
        "slice",
        Input=real(B, Dyn(5)),
        axes=[1],
        starts=[-2],
        ends=[-1],
        decrease_axis=[1],
    )
    unknown = {
        "starts": [-1, -1],
        "ends": [-1, -1],
        "infer_flags": [-1, -1],
        "axes": [1, 2],
    }
    for slots in (
        {"StartsTensor": given([1, -4]), "EndsTensor": given([3, 99])},
        {"StartsTensorList": each(0, 2), "EndsTensorList": each(-1, 4)},
    ):
        yield op("slice", Input=x, **(unknown | slots))
    name, one = "strided_slice", {"Input": x, "infer_flags": [1]}
    yield op(
        name,
        Input=x,
        axes=[1, 2],
        starts=[0, 5],
        ends=[5, 0],
        strides=[2, -2],
        infer_flags=[1, 1],
    )
    yield op(name, axes=[2], starts=[-1], ends=[-END], strides=[-1], **one)
    yield op(name, axes=[2], starts=[4], ends=[-1], strides=[-1], **one)
    yield op(
        name, axes=[1], starts=[2], ends=[3], strides=[1], decrease_axis=[1], **one
    )
    bounds = {"StartsTensor": given([4, 0]), "EndsTensor": given([0, 6])}
    yield op(
        name,
        Input=x,
        StridesTensor=given([-1, 3]),
        strides=[1, 1],
        **(unknown | bounds),
    )

    name = "set_value"
    yield op(
        name,
        Input=x,
        axes=[1],
        starts=[1],
        ends=[4],
        steps=[2],
        values=[7.0],
        shape=[1],
    )
    yield op(
        name, Input=x, ValueTensor=real(2), axes=[2], starts=[-1], ends=[1], steps=[-2]
    )
    both = {"axes": [0, 2], "starts": [0, 1], "ends": [1, 4], "steps": [1, 1]}
    yield op(name, Input=x, ValueTensor=real(5, 1), decrease_axes=[0], **both)
    yield op(name, Input=x, values=[1.0, 2.0, 3.0], shape=[3], **both)
    one = {"axes": [1], "steps": [1], "decrease_axes": [1]}
    yield op(name, Input=x, ValueTensor=real(B, 6), starts=[-1], ends=[END], **one)
    yield op(
        name,
        Input=x,
        ValueTensor=real(B, 1, 6),
        starts=[2],
        ends=[3],
        none_axes=[1],
        **one,
    )
    lists = {"StartsTensorList": each(3), "EndsTensorList": each(4)}
    yield op(name, Input=x, ValueTensor=real(B, 6), **(one | lists))


def gathers() -> Cases:
    x = real(B, 5, 3)
    yield op("gather", X=x, Index=ints(4, high=2))
    yield op("gather", X=x, Index=ints(4, high=5, dtype="int32"), axis=1)
    yield op("gather", X=x, Index=ints(3, 1, high=2))
    yield op("gather", X=x, Index=ints(high=5), axis=1)
    yield op("gather_nd", X=x, Index=ints(Dyn(4), 2, high=2))
    yield op("gather_nd", X=x, Index=ints(3, high=2, dtype="int32"))
    yield op("index_select", X=x, Index=ints(4, high=5), dim=-2)
    yield op("index_sample", X=real(B, 5), Index=ints(B, 3, high=5, dtype="int32"))
    yield op("take_along_axis", Input=x, Index=ints(B, 2, 3, high=5), Axis=1)
    yield op("lookup_table_v2", W=weight(6, 4), Ids=ints(B, 9, high=6))
    yield op("lookup_table_v2", W=weight(3, 4), Ids=ints(B, 9, high=3), padding_idx=1)
    yield op("lookup_table", W=weight(3, 4), Ids=ints(B, 9, 1, high=3), padding_idx=0)
    yield op("masked_select", X=x, Mask=bools(B, 5, 3))
    for how in ("assign", "add", "mul"):
        where, what = given([[[4, 0, 2]], [[1, 1, 3]]], "int64"), real(2, 1, 3)
        yield op(
            "put_along_axis",
            Input=real(2, 5, 3),
            Index=where,
            Value=what,
            Axis=1,
            Reduce=how,
        )
    pairs = [given([0, 1, 1], "int64"), given([4, -1, 0], "int64")]
    yield op("index_put", x=x, indices=pairs, value=real(3), accumulate=True)
    yield op("index_put", x=x, indices=[bools(B, 5)], value=real(1), accumulate=False)
    yield op("index_add", X=x, Index=given([4, 0]), AddValue=real(B, 2, 3), axis=-2)
    for offset in (-1, 2):
        yield op("diagonal", Input=x, offset=offset, axis1=-1, axis2=1)
        yield op("diag_v2", X=real(Dyn(3)), offset=offset, padding_value=0.5)
    yield op("diag_v2", X=real(B, 4), offset=1)
    for longest in (-1, 7):
        yield op("sequence_mask", X=ints(B, 3, high=6), maxlen=longest, out_dtype=INT32)
    for overwrite in (True, False):
        rows = given([3, 0] if overwrite else [3, 3], "int64")
        yield op(
            "scatter",
            X=real(Dyn(5), 3),
            Ids=rows,
            Updates=real(2, 3),
            overwrite=overwrite,
        )
    yield op("scatter", X=real(Dyn(5), 3), Ids=given([[1], [4]]), Updates=real(2, 3))
    places = given([[0, 1], [1, 4], [0, 1]], "int64")
    yield op("scatter_nd_add", X=x, Index=places, Updates=real(3, 3))


def searches() -> Cases:
    x = real(B, 5, 6)
    yield op("top_k", X=x, k=2)
    yield op("top_k", X=x, K=given([3]))
    yield op("top_k_v2", X=x, k=3, axis=-2, largest=False)
    yield op("top_k_v2", X=x, K=given([2]))
    yield op("argsort", X=x, axis=-2, descending=True)
    yield op("argsort", X=real(B, Dyn(7)))
    yield op("where_index", Condition=bools(B, 3, 4))
    yield op("where_index", Condition=ints(Dyn(9), high=2, dtype="float32"))
    edges = given([1, 3, 3, 7], "int64")
    yield op(
        "searchsorted", SortedSequence=edges, Values=ints(B, 9, high=9), right=True
    )
    wanted = {"return_index": True, "return_inverse": True, "return_counts": True}
    slots = "Out Indices Index Counts"
    yield op(
        "unique", slots, X=ints(B, 9, high=5), is_sorted=True, dtype=INT32, **wanted
    )
    yield op(
        "unique", slots, X=ints(Dyn(9), 2, high=2), is_sorted=True, axis=[0], **wanted
    )
    yield op("unique", "Out Index", X=ints(Dyn(9), high=5), return_inverse=True)


def cases() -> Cases:
    for table in (slices, gathers, searches):
        yield from table()
