//! Sampling images, and moving their channels and pixels.

use super::{prelude::*, search::owners};
use ops::{SampleMode, SamplePadding};

#[lowering(ops::GridSample, target = Onnx)]
pub(super) fn grid_sample(
    g: &mut Context,
    x: &Val,
    grid: &Val,
    mode: SampleMode,
    padding_mode: SamplePadding,
    align_corners: bool,
    to_even: bool,
) -> Result<Val> {
    shape::grid_sample(&x.sizes(), &grid.sizes())?;
    if mode == SampleMode::Nearest {
        return Ok(nearest_samples(
            x,
            grid,
            padding_mode,
            align_corners,
            to_even,
        ));
    }
    if x.rank() != 4 {
        g.require_opset(20, "`GridSample` of a volume");
    }
    let mode = if g.opset() < 20 { "bilinear" } else { "linear" };
    let call = build::grid_sample(x, grid, mode).align_corners(align_corners);
    let call = call.padding_mode(match padding_mode {
        SamplePadding::Zeros => onnx::GridPadding::Zeros,
        SamplePadding::Border => onnx::GridPadding::Border,
        SamplePadding::Reflection => onnx::GridPadding::Reflection,
    });
    Ok(call.build(g))
}

/// Between two pixels `GridSample` may take the other, so this finds them itself.
fn nearest_samples(
    x: &Val,
    grid: &Val,
    padding: SamplePadding,
    align_corners: bool,
    to_even: bool,
) -> Val {
    let (g, rank) = (&mut x.context(), x.rank());
    let (mut places, mut inside) = (g.int(0), g.scalar(DataType::Bool, true));
    for axis in 2..rank {
        // A grid gives the last dimension first.
        let (size, values) = (x.size_of(axis), grid.at(-1, rank - 1 - axis));
        let limit = size.cast(grid.dtype());
        let at = shape::grid_coordinate(g.term(&values), g.term(&limit), padding, align_corners);
        let pixel = shape::nearest_pixel(at, g.term(&limit), rank as usize - 2, to_even).val();
        inside = pixel.greater(-1).and(pixel.less(limit)).and(inside);
        places = places * size + pixel.cast(DataType::I64);
    }
    let mut flat = |x: &Val| build::flatten(x).build(g);
    let lead = x.shape().slice(0, 0, 2);
    let pixels = x.with_sizes(
        &x.context()
            .join(&[&lead, &x.shape().slice(0, 2, rank).reduce_prod(&[0], true)]),
    );
    let picks = flat(&inside.select(&places, 0)).unsqueeze(&[1]);
    let samples = pixels.gather_elements(2, &picks.expand(&g.join(&[&lead, &g.int(1)])));
    let samples = samples.with_sizes(&g.join(&[&lead, &places.shape().slice(0, 1, rank)]));
    inside.unsqueeze(&[1]).select(&samples, 0)
}

#[lowering(ops::AffineGrid, target = Onnx)]
fn affine_grid(
    g: &mut Context,
    input: &Val,
    output_shape: Ints<'_>,
    align_corners: bool,
) -> Result<Val> {
    let (shape, count) = (g.list(&output_shape), input.fixed_dim(1)?);
    if !(2..=3).contains(&count) {
        refuse!("{} is no list of affine maps", input.describe());
    }
    // Each output pixel's coordinates from -1 to 1, the last axis first, and then a one.
    let line = |axis: i64| {
        let size = shape.at(0, axis + 2);
        let [pixels, size] = [&size.iota(), &size].map(|it| g.term(&it.cast(input.dtype())));
        shape::grid_value(pixels, size, align_corners)
            .val()
            .aligned(axis, count)
    };
    let sizes = shape.slice(0, 2, i64::MAX);
    let parts = (0..count).rev().map(line).chain([input.like(1)]);
    let points = g.stack(
        &parts.map(|part| part.expand(&sizes)).collect::<Vec<_>>(),
        -1,
    );
    let moved = points
        .reshape(&[-1, count + 1])
        .matmul(input.move_axis(1, 2));
    Ok(moved.reshape_to(&g.join(&[&g.int(0), &sizes, &g.int(count)])))
}

#[lowering(ops::RoiAlign, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn roi_align(
    g: &mut Context,
    x: &Val,
    boxes: &Val,
    boxes_num: Option<&Val>,
    pooled_height: i32,
    pooled_width: i32,
    spatial_scale: f32,
    sampling_ratio: i32,
    aligned: bool,
) -> Result<Val> {
    let images = match boxes_num {
        Some(counts) => owners(counts),
        None if x.fixed_dim(0)? == 1 => g.int(0).expand(&boxes.size_of(0).as_list()),
        None => refuse!("without `boxes_num`, the batch must have one image"),
    };
    let mut call = build::roi_align(x, boxes, &images).spatial_scale(spatial_scale);
    if aligned {
        call = call.coordinate_transformation_mode(onnx::RoiCoordinates::HalfPixel);
    } else if g.opset() >= 16 {
        call = call.coordinate_transformation_mode(onnx::RoiCoordinates::OutputHalfPixel);
    }
    let call = call
        .output_height(pooled_height.into())
        .output_width(pooled_width.into());
    Ok(call.sampling_ratio(sampling_ratio.max(0).into()).build(g))
}

/// An image of rank 4 with its channels first, and a factor that is positive.
fn image_and_factor(x: &Val, factor: i32, format: DataFormat) -> Result<(Val, i64)> {
    x.expect_rank(4)?;
    if factor < 1 {
        refuse!("its factor is {factor}");
    }
    Ok((format.enter(x), factor.into()))
}

#[lowering(ops::PixelShuffle, target = Onnx)]
fn pixel_shuffle(
    g: &mut Context,
    x: &Val,
    upscale_factor: i32,
    data_format: DataFormat,
) -> Result<Val> {
    let (x, factor) = image_and_factor(x, upscale_factor, data_format)?;
    let call = build::depth_to_space(&x, factor).mode(onnx::DepthOrder::Crd);
    Ok(data_format.leave(&call.build(g)))
}

#[lowering(ops::PixelUnshuffle, target = Onnx)]
fn pixel_unshuffle(
    g: &mut Context,
    x: &Val,
    downscale_factor: i32,
    data_format: DataFormat,
) -> Result<Val> {
    let (x, factor) = image_and_factor(x, downscale_factor, data_format)?;
    let ([height, width], block) = ([2, 3].map(|axis| x.size_of(axis) / factor), g.int(factor));
    let blocks =
        x.with_sizes(&g.join(&[&x.shape().slice(0, 0, 2), &height, &block, &width, &block]));
    let channels = x.size_of(1) * (factor * factor);
    let shape = g.join(&[&g.int(0), &channels, &height, &width]);
    Ok(data_format.leave(&blocks.transpose(&[0, 1, 3, 5, 2, 4]).reshape_to(&shape)))
}

#[lowering(ops::ChannelShuffle, target = Onnx)]
fn channel_shuffle(x: &Val, groups: i32, data_format: DataFormat) -> Result<Val> {
    let (_, groups) = image_and_factor(x, groups, DataFormat::Nchw)?;
    let axis = data_format.channel_axis();
    let order = x
        .size_of(axis)
        .iota()
        .reshape(&[groups, -1])
        .transpose(&[1, 0]);
    Ok(x.gather(axis, &order.reshape(&[-1])))
}

#[lowering(ops::TemporalShift, target = Onnx)]
fn temporal_shift(
    g: &mut Context,
    x: &Val,
    seg_num: i32,
    shift_ratio: f32,
    data_format: DataFormat,
) -> Result<Val> {
    let (x, frames) = image_and_factor(x, seg_num, data_format)?;
    let ends = shape::shifted_channels(g.term(&x.size_of(1).cast(DataType::F32)), shift_ratio)?;
    let [first, second] = ends.map(|end| end.val().as_list());
    let cuts = [g.ints(&[0]), first, second, g.ints(&[i64::MAX])];
    let clips = x.reshape_to(&g.join(&[&g.ints(&[-1, frames]), &x.shape().slice(0, 1, 4)]));
    let clips = clips.pad(&g.ints(&[0, 1, 0, 0, 0, 0, 1, 0, 0, 0]), 0);
    // The first channels come from the frame before, the next from the one after.
    let part = |(at, first): (usize, i64)| {
        clips
            .slice(1, first, first + frames)
            .slice_by(&[2], &cuts[at], &cuts[at + 1], None)
    };
    let shifted = g.concat(&[(0, 0), (1, 2), (2, 1)].map(part), 2);
    Ok(data_format.leave(&shifted.with_sizes(&x.shape())))
}
