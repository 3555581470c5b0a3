"""Convolutions, pools, normalisations, recurrent layers and quantisation."""

from typing import Any

from .case import B, Cases, Dyn, given, op, positive, real, shaped, stored, weight

H, W = Dyn(7), Dyn(8)


def convolutions() -> Cases:
    x, last = real(B, 4, H, W), real(B, 7, 8, 4)
    variants: list[dict[str, Any]] = [
        {"strides": [2, 1], "paddings": [1, 2], "dilations": [1, 2]},
        {"paddings": [0, 1, 2, 1], "groups": 2},
        {"padding_algorithm": "SAME", "strides": [2, 3], "dilations": [2, 2]},
        {"padding_algorithm": "VALID", "paddings": [3, 3]},
        {"data_format": "NHWC", "paddings": [1, 0]},
    ]
    for attrs in variants:
        source, groups = last if "data_format" in attrs else x, attrs.get("groups", 1)
        yield op("conv2d", Input=source, Filter=weight(6, 4 // groups, 3, 2), **attrs)
        if attrs.get("padding_algorithm") == "SAME":
            source = real(B, 4, 7, 8)
        yield op("conv2d_transpose", Input=source, Filter=weight(4, 3, 3, 4), **attrs)
    for name in ("depthwise_conv2d", "depthwise_conv2d_transpose"):
        yield op(
            name,
            Input=x,
            Filter=weight(4, 1, 3, 3),
            groups=4,
            strides=[2, 2],
            paddings=[1, 1],
        )
    name, kernel = "conv2d_transpose", weight(4, 2, 3, 3)
    yield op(name, Input=x, Filter=kernel, strides=[2, 3], output_padding=[1, 2])
    yield op(
        name, Input=real(B, 4, 3, 3), Filter=kernel, strides=[2, 2], output_size=[8, 7]
    )
    cube, kernel = real(B, 4, 4, 5, 4), weight(4, 4, 2, 3, 2)
    for name in ("conv3d", "conv3d_transpose"):
        yield op(
            name,
            Input=cube,
            Filter=kernel,
            strides=[1, 2, 1],
            paddings=[1, 0, 1, 1, 0, 0],
        )
        yield op(
            name,
            Input=cube,
            Filter=kernel,
            data_format="NDHWC" if name == "conv3d" else "NHWC",
        )
    window = {"kernel_sizes": [2, 3], "strides": [2, 1], "dilations": [1, 2]}
    yield op("unfold", X=real(B, 3, 7, 8), paddings=[1, 0, 2, 1], **window)


def pools() -> Cases:
    x, fixed = real(B, 3, H, W), real(B, 3, 7, 8)
    for kind in ("max", "avg"):
        variants: list[dict[str, Any]] = [
            {"X": x, "ksize": [3, 2], "strides": [2, 1], "paddings": [1, 1]},
            {"X": x, "ksize": [3, 3], "paddings": [1, 0, 2, 1], "exclusive": False},
            {"X": x, "ksize": [2, 3], "strides": [2, 2], "ceil_mode": True},
            {
                "X": fixed,
                "ksize": [2, 3],
                "strides": [2, 2],
                "ceil_mode": True,
                "exclusive": False,
            },
            {"X": x, "ksize": [3, 3], "strides": [2, 2], "padding_algorithm": "SAME"},
            {"X": x, "ksize": [2, 2], "paddings": [1, 1], "padding_algorithm": "VALID"},
            {"X": x, "ksize": [2, 2], "global_pooling": True},
            {"X": x, "ksize": [1, 1], "adaptive": True},
            {"X": fixed, "ksize": [1, 4], "adaptive": True},
            {"X": fixed, "ksize": [3, 5], "adaptive": True},
            {"X": real(B, 3, 2, W), "ksize": [3, 2], "strides": [3, 2]},
            {
                "X": real(B, 6, 8, 3),
                "ksize": [2, 2],
                "strides": [2, 2],
                "data_format": "NHWC",
            },
        ]
        for attrs in variants:
            yield op("pool2d", pooling_type=kind, **attrs)
        cube = real(B, 2, 4, 5, 6)
        yield op(
            "pool3d", X=cube, pooling_type=kind, ksize=[2, 3, 2], paddings=[1, 1, 0]
        )
        yield op("pool3d", X=cube, pooling_type=kind, ksize=[2, 2, 3], adaptive=True)
    yield op(
        "pool2d", X=x, pooling_type="max", ksize=[3, 4], strides=[4, 1], adaptive=True
    )
    yield op("pool2d", X=x, pooling_type="avg", ksize=[3, 5], adaptive=True)
    yield op(
        "max_pool2d_with_index", X=x, ksize=[3, 2], strides=[2, 2], paddings=[1, 0]
    )
    yield op("max_pool2d_with_index", X=fixed, ksize=[1, 4], adaptive=True)
    yield op(
        "max_pool3d_with_index",
        X=real(B, 2, 4, 5, 6),
        ksize=[2, 2, 3],
        strides=[2, 1, 3],
    )


def normalisations() -> Cases:
    x = real(B, 4, 3, 4)
    affine = {"Scale": weight(4), "Bias": weight(4)}
    moments = {"Mean": weight(4), "Variance": stored(real(4, low=0.01, high=0.1))}
    for source, layout in ((x, "NCHW"), (x, "NHWC"), (real(B, 4), "NCHW")):
        attrs = {"data_layout": layout, "epsilon": 0.001, "is_test": True}
        yield op("batch_norm", "Y", X=source, **(affine | moments | attrs))
    yield op(
        "layer_norm",
        X=real(B, 3, 4, low=0, high=0.1),
        begin_norm_axis=2,
        epsilon=0.001,
        **affine,
    )
    yield op("layer_norm", X=x, begin_norm_axis=2, Scale=weight(12), Bias=weight(12))
    yield op("layer_norm", X=x, begin_norm_axis=1)
    yield op("layer_norm", X=x, begin_norm_axis=3, Bias=weight(4))
    yield op("instance_norm", X=x, epsilon=0.001, **affine)
    yield op("instance_norm", X=real(B, 3, Dyn(5)))
    for layout in ("NCHW", "NHWC"):
        yield op("group_norm", X=x, groups=2, epsilon=0.1, data_layout=layout, **affine)
        yield op("lrn", "Out", X=x, n=3, k=1.5, alpha=0.1, beta=0.6, data_format=layout)
        yield op("affine_channel", X=x, data_layout=layout, **affine)
    yield op("group_norm", X=real(B, 6, H, W), groups=3)
    sums = {
        key: stored(positive(4)) for key in ("BatchSize", "BatchSum", "BatchSquareSum")
    }
    yield op("data_norm", X=real(B, 4), **sums)
    shift = {"scale_w": weight(4), "bias": weight(4), "enable_scale_and_shift": True}
    yield op("data_norm", X=real(B, 4), **(sums | shift))
    for way in ("downgrade_in_infer", "upscale_in_train"):
        yield op(
            "dropout", X=x, dropout_prob=0.3, is_test=True, dropout_implementation=way
        )


def recurrent() -> Cases:
    for mode, gates, layers, ways, lengths in (
        ("LSTM", 4, 2, 2, False),
        ("LSTM", 4, 1, 1, True),
        ("GRU", 3, 2, 2, True),
        ("GRU", 3, 1, 1, False),
        ("RNN_TANH", 1, 1, 2, False),
        ("RNN_RELU", 1, 2, 1, False),
    ):
        widths = [3 if cell < ways else 4 * ways for cell in range(layers * ways)]
        matrices = [weight(gates * 4, size) for width in widths for size in (width, 4)]
        states = [real(layers * ways, B, 4) for _ in range(2 if mode == "LSTM" else 1)]
        yield op(
            "rnn",
            "Out State",
            counts={"State": len(states)},
            Input=real(Dyn(5), B, 3),
            PreState=states,
            WeightList=matrices + [weight(gates * 4) for _ in matrices],
            SequenceLength=[shaped([5, 3], (B,), "int32")] if lengths else [],
            mode=mode,
            num_layers=layers,
            is_bidirec=ways == 2,
            input_size=3,
            hidden_size=4,
            is_test=True,
        )


def quantisation() -> Cases:
    for name, reach in (("quantize_linear", 3), ("dequantize_linear", 127)):
        for axis, count, bits in ((-1, 1, 8), (1, 3, 8), (0, 2, 4)):
            x = real(2, 3, 4, low=-reach, high=reach)
            zero = stored(given([0] * count, "float32"))
            scale = stored(positive(count))
            yield op(
                name,
                "Y",
                X=x,
                Scale=scale,
                ZeroPoint=zero,
                quant_axis=axis,
                bit_length=bits,
            )
    scale, zero = stored(given([2], "float32")), stored(given([0], "float32"))
    for attrs in ({"round_type": 1}, {"only_observer": True}):
        x = real(B, 9)
        yield op(
            "quantize_linear",
            "Y",
            X=x,
            Scale=scale,
            ZeroPoint=zero,
            quant_axis=-1,
            **attrs,
        )


def cases() -> Cases:
    for table in (convolutions, pools, normalisations, recurrent, quantisation):
        yield from table()
