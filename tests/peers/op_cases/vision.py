"""Resizing, sampling and detection."""

from typing import Any

from .case import B, Cases, Dyn, Tensor, each, given, op, positive, real, weight

H, W = Dyn(5), Dyn(7)


def resizing() -> Cases:
    x = real(B, 2, H, W)
    for method in ("nearest", "bilinear", "bicubic"):
        variants: list[dict[str, Any]] = [
            {"out_h": 8, "out_w": 4, "align_corners": True},
            {"out_h": 9, "out_w": 11, "align_mode": 0},
            {"out_h": 3, "out_w": 10, "align_mode": 1},
            {"out_h": 2, "out_w": 2 if method == "bicubic" else 1, "align_mode": 0},
            {"scale": [2.0, 3.0], "align_mode": 0},
            {"scale": [1.5, 0.7], "align_mode": 0},
            {"scale": [1.5, 1.7], "align_corners": True},
            {"OutSize": given([6, 9])},
            {"SizeTensor": each(10, 3)},
            {"Scale": given([2], "float32")},
            {"out_h": 4, "out_w": 6, "data_layout": "NHWC", "X": real(B, 3, 5, 2)},
        ]
        for attrs in variants:
            usual = {"X": x, "interp_method": method, "align_corners": False}
            yield op(f"{method}_interp_v2", **(usual | attrs))
    last = {"X": real(2, 8, 3, 2), "data_layout": "NHWC", "interp_method": "bicubic"}
    yield op("bicubic_interp_v2", out_h=5, out_w=6, **last)
    for size in (46, 82, 94):
        how = {"interp_method": "nearest", "align_corners": False}
        yield op(
            "nearest_interp_v2", X=real(B, 1, 2, 14), out_h=size, out_w=size, **how
        )
    yield op("shuffle_channel", X=real(B, 6, 2, 2), group=3)
    for method in ("nearest", "bilinear"):
        yield op(f"{method}_interp", X=x, interp_method=method, out_h=8, out_w=9)
        yield op(
            f"{method}_interp",
            X=x,
            interp_method=method,
            scale=1.5,
            align_corners=False,
        )
    for corners in (True, False):
        how = {"align_corners": corners, "align_mode": 0}
        yield op(
            "linear_interp_v2", X=real(B, 2, W), interp_method="linear", out_w=12, **how
        )
        cube, sizes = real(B, 2, 3, 4, 5), {"out_d": 4, "out_h": 3, "out_w": 8}
        yield op(
            "trilinear_interp_v2", X=cube, interp_method="trilinear", **(sizes | how)
        )
    for layout in ("NCHW", "NHWC"):
        yield op(
            "pixel_shuffle", X=real(B, 8, 3, 8), upscale_factor=2, data_format=layout
        )
        square = real(B, 4, 6, 4)
        yield op("pixel_unshuffle", X=square, downscale_factor=2, data_format=layout)
        yield op("channel_shuffle", X=square, groups=2, data_format=layout)
        clips = real(Dyn(6), 8, 2, 8)
        yield op(
            "temporal_shift", X=clips, seg_num=3, shift_ratio=0.2, data_format=layout
        )


def sampling() -> Cases:
    for mode, edge, corners in (
        ("bilinear", "zeros", True),
        ("bilinear", "reflection", False),
        ("nearest", "border", False),
    ):
        x, grid = real(B, 2, H, W), real(B, 3, 4, 2, low=-1.3, high=1.3)
        yield op(
            "grid_sampler",
            X=x,
            Grid=grid,
            mode=mode,
            padding_mode=edge,
            align_corners=corners,
        )
    for corners in (True, False):
        yield op(
            "affine_grid",
            Theta=real(B, 2, 3),
            output_shape=[2, 1, 3, 4],
            align_corners=corners,
        )
    boxes = given([[1, 1, 9, 7], [0, 2, 5, 9], [3, 3, 3.5, 12]], "float32")
    for aligned, ratio in ((False, -1), (True, 2)):
        how = {"aligned": aligned, "sampling_ratio": ratio, "spatial_scale": 0.5}
        size = {"pooled_height": 2, "pooled_width": 3}
        yield op(
            "roi_align",
            X=real(B, 2, H, W),
            ROIs=boxes,
            RoisNum=given([2, 1]),
            **(how | size),
        )
    yield op(
        "deformable_conv",
        Input=real(B, 4, 5, 7),
        Offset=real(B, 24, 3, 5),
        Mask=positive(B, 12, 3, 5),
        Filter=weight(6, 2, 3, 2),
        strides=[2, 1],
        paddings=[1, 0],
        dilations=[1, 2],
        groups=2,
        deformable_groups=2,
        im2col_step=1,
    )


def corners(batch: int, count: int, size: float) -> Tensor:
    boxes = real(batch, count, 4, low=0.1 * size, high=0.5 * size)
    boxes.values[..., 2:] += boxes.values[..., :2]
    return boxes


def detection() -> Cases:
    sizes = given([[64, 96], [50, 40]])
    anchors = {"anchors": [10, 13, 16, 30], "class_num": 3, "downsample_ratio": 8}
    yield op("yolo_box", X=real(B, 16, 3, 3), ImgSize=sizes, conf_thresh=0.4, **anchors)
    how: dict[str, Any] = {
        "clip_bbox": False,
        "scale_x_y": 1.2,
        "iou_aware": True,
        "iou_aware_factor": 0.3,
    }
    yield op(
        "yolo_box", X=real(B, 18, Dyn(3), Dyn(4)), ImgSize=sizes, **(anchors | how)
    )
    for batch, background, normalized, keep, top in (
        (1, -1, True, 8, 100),
        (1, 0, False, 100, 6),
        (B, 1, True, 5, -1),
    ):
        yield op(
            "multiclass_nms3",
            "Out Index NmsRoisNum",
            BBoxes=corners(batch, 12, 1 if normalized else 20),
            Scores=real(batch, 3, 12, low=0, high=1),
            score_threshold=0.3,
            nms_top_k=top,
            keep_top_k=keep,
            nms_threshold=0.4,
            normalized=normalized,
            background_label=background,
        )
    found = {"BBoxes": corners(B, 12, 1), "Scores": real(B, 3, 12, low=0, high=1)}
    limits = {"score_threshold": 0.3, "nms_top_k": 6, "keep_top_k": 7}
    yield op("multiclass_nms3", **(found | limits | {"score_threshold": 2.0}))
    yield op("multiclass_nms", nms_threshold=0.5, **(found | limits))
    yield op("matrix_nms", post_threshold=0.2, **(found | limits))
    found["BBoxes"], limits["keep_top_k"] = corners(B, 12, 20), -1
    how = {
        "use_gaussian": True,
        "gaussian_sigma": 1.5,
        "normalized": False,
        "background_label": -1,
    }
    yield op("matrix_nms", **(found | limits | how))
    yield op(
        "nms", Boxes=given(corners(1, 12, 9).values[0], "float32"), iou_threshold=0.4
    )
    for first in (True, False):
        yield op(
            "prior_box",
            Input=real(B, 1, Dyn(3), 4),
            Image=real(B, 3, 24, Dyn(40)),
            min_sizes=[4.0, 9.0],
            max_sizes=[8.0, 30.0],
            aspect_ratios=[2.0, 1.0, 3.0],
            variances=[0.1, 0.1, 0.2, 0.2],
            flip=first,
            clip=first,
            step_w=7.0 * first,
            step_h=6.0,
            offset=0.3,
            min_max_aspect_ratios_order=first,
        )
    priors = given(corners(1, 5, 9).values[0], "float32")
    decode = {"PriorBox": priors, "code_type": "decode_center_size"}
    yield op("box_coder", TargetBox=real(B, 5, 4), PriorBoxVar=positive(5, 4), **decode)
    how = {"axis": 1, "box_normalized": False, "variance": [0.1, 0.1, 0.2, 0.2]}
    yield op("box_coder", TargetBox=real(5, 3, 4), **(decode | how))


def cases() -> Cases:
    for table in (resizing, sampling, detection):
        yield from table()
