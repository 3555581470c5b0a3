//! Pooling.

use super::{
    convolution::{expect_borders, per_axis, window},
    prelude::*,
};
use crate::Window;
use ops::{PaddingAlgorithm, PoolingType};

/// A pool whose windows are all of one size.
struct Regular {
    kernel: Vec<i64>,
    window: Window,
    ceil: bool,
}

impl Regular {
    fn new(x: &Val, mut kernel: Vec<i64>, window: Window, ceil: bool) -> Result<Self> {
        let count = kernel.len();
        for (axis, size) in kernel.iter_mut().enumerate().filter(|_| !window.same) {
            let Some(input) = x.dim(axis as i64 + 2) else {
                continue;
            };
            let (before, stride) = (window.pads[axis], window.strides[axis]);
            let padded = before + input + window.pads[count + axis];
            // Paddle cuts off a window that is larger than the image; ONNX has no result for it.
            *size = padded.min(*size).max(1);
            let last_start = (padded - *size + if ceil { stride - 1 } else { 0 }) / stride * stride;
            if last_start >= before + input {
                refuse!("its last window along axis {} holds no element", axis + 2);
            }
        }
        Ok(Self {
            kernel,
            window,
            ceil,
        })
    }

    /// The pool that gives these sizes, if they divide the image's.
    fn dividing(x: &Val, sizes: &[i64]) -> Option<Self> {
        let step = |(axis, size)| {
            x.dim(axis)
                .filter(|all| all % size == 0)
                .map(|all| all / size)
        };
        let kernel: Vec<_> = (2..).zip(sizes).map(step).collect::<Option<_>>()?;
        let window = Window {
            strides: kernel.clone(),
            pads: vec![0; 2 * kernel.len()],
            ..Window::default()
        };
        Some(Self {
            kernel,
            window,
            ceil: false,
        })
    }

    fn max(&self, x: &Val) -> build::MaxPool<Val> {
        let call = build::max_pool(x, &self.kernel).strides(&self.window.strides);
        match self.window.same {
            true => call.auto_pad(onnx::AutoPad::SameUpper),
            false => call.pads(&self.window.pads).ceil_mode(self.ceil),
        }
    }

    fn average(&self, x: &Val, exclusive: bool) -> Result<Val> {
        let (g, window) = (&mut x.context(), &self.window);
        let call = |x| build::average_pool(x, &self.kernel).strides(&window.strides);
        if window.same && exclusive {
            return Ok(call(x).auto_pad(onnx::AutoPad::SameUpper).build(g));
        }
        expect_borders(x, window)?;
        let (before, after) = window.pads.split_at(self.kernel.len());
        if exclusive || window.pads.iter().all(|&pad| pad == 0) {
            return Ok(call(x).pads(&window.pads).ceil_mode(self.ceil).build(g));
        }
        if before == after && !self.ceil {
            return Ok(call(x).pads(&window.pads).count_include_pad(true).build(g));
        }
        if self.ceil
            && before
                .iter()
                .zip(after)
                .any(|(before, after)| after < before)
        {
            refuse!("it counts uneven paddings, and has `ceil_mode`");
        }
        // Paddle counts as much of the border after the image as there is before it.
        let (counted, uncounted): (Vec<_>, Vec<_>) = (before.iter().zip(after))
            .map(|(&before, &after)| (after.min(before), (after - before).max(0)))
            .unzip();
        let padded = x.pad(&g.ints(&[&[0, 0], before, &[0, 0], &counted].concat()), 0);
        let pads = [vec![0; before.len()], uncounted].concat();
        Ok(call(&padded).pads(&pads).ceil_mode(self.ceil).build(g))
    }
}

/// Pools to these sizes with windows that may differ and overlap, one axis after the other.
fn adaptive_pool(x: &Val, sizes: &[i64], kind: PoolingType) -> Result<Val> {
    let g = &mut x.context();
    let sizes = per_axis("kernel_size", sizes, (x.rank() - 2).max(0) as usize)?;
    match (
        kind,
        sizes.iter().all(|&size| size == 1),
        Regular::dividing(x, &sizes),
    ) {
        (PoolingType::Avg, true, _) => return Ok(build::global_average_pool(x).build(g)),
        (PoolingType::Max, true, _) => return Ok(build::global_max_pool(x).build(g)),
        (PoolingType::Avg, _, Some(pool)) => return pool.average(x, true),
        (PoolingType::Max, _, Some(pool)) => return Ok(pool.max(x).build(g).0),
        (_, false, None) => {}
    }
    Ok((2..).zip(sizes).fold(x.clone(), |x, (axis, size)| {
        let (whole, cells) = (x.size_of(axis), g.int(size).iota().unsqueeze(&[1]));
        let start = &cells * &whole / size;
        let end = ((cells + 1) * &whole + (size - 1)) / size;
        let places = &start + (whole / size + 2).iota();
        // A short window repeats its last element.
        let windows = x.gather(axis, &places.minimum(&end - 1));
        match kind {
            PoolingType::Max => windows.reduce_max(&[axis + 1], false),
            PoolingType::Avg => {
                let inside = places.less(&end).cast(x.dtype()) / (end - start).cast(x.dtype());
                (windows * inside.aligned(axis, x.rank() + 1)).reduce_sum(&[axis + 1], false)
            }
        }
    }))
}

/// What `pool2d` does for an adaptive maximum. It does not adapt: `sizes` are those of the result
/// and of the windows, and a window past the image gives the lowest float.
fn unadapted_max(x: &Val, sizes: &[i64], strides: &[i32]) -> Result<Val> {
    let (g, zeros) = (&mut x.context(), vec![0; sizes.len()]);
    let strides = per_axis("strides", &widen(strides), sizes.len())?;
    let reach: Vec<_> = sizes
        .iter()
        .zip(&strides)
        .map(|(size, stride)| size * stride)
        .collect();
    let padded = x.pad(
        &g.ints(&[&[0, 0], &zeros[..], &[0, 0], &reach].concat()),
        f32::MIN,
    );
    let (all, _) = build::max_pool(&padded, sizes).strides(&strides).build(g);
    let axes: Vec<_> = (2..x.rank()).collect();
    Ok(all.slice_by(&axes, &g.ints(&zeros), &g.ints(sizes), None))
}

#[lowering(ops::Pool2d, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn pool(
    g: &mut Context,
    x: &Val,
    kernel_size: &IntArray,
    pooling_type: PoolingType,
    strides: &[i32],
    paddings: &[i32],
    ceil_mode: bool,
    exclusive: bool,
    data_format: DataFormat,
    global_pooling: bool,
    adaptive: bool,
    padding_algorithm: PaddingAlgorithm,
) -> Result<Val> {
    let (x, count) = (data_format.enter(x), (x.rank() - 2).max(0) as usize);
    let y = if global_pooling {
        adaptive_pool(&x, &vec![1; count], pooling_type)?
    } else if adaptive && pooling_type == PoolingType::Max {
        unadapted_max(&x, &per_axis("kernel_size", kernel_size, count)?, strides)?
    } else if adaptive {
        adaptive_pool(&x, kernel_size, pooling_type)?
    } else {
        let kernel = per_axis("kernel_size", kernel_size, count)?;
        let window = window(
            &x,
            &kernel,
            [strides, paddings, &vec![1; count]],
            padding_algorithm,
        )?;
        let pool = Regular::new(&x, kernel, window, ceil_mode)?;
        match pooling_type {
            PoolingType::Max => pool.max(&x).build(g).0,
            PoolingType::Avg => pool.average(&x, exclusive)?,
        }
    };
    Ok(data_format.leave(&y))
}

#[lowering(ops::Pool3d, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn pool3d(
    g: &mut Context,
    x: &Val,
    kernel_size: &[i32],
    pooling_type: PoolingType,
    strides: &[i32],
    paddings: &[i32],
    ceil_mode: bool,
    exclusive: bool,
    data_format: DataFormat,
    global_pooling: bool,
    adaptive: bool,
    padding_algorithm: PaddingAlgorithm,
) -> Result<Val> {
    pool(
        g,
        x,
        &widen(kernel_size).into(),
        pooling_type,
        strides,
        paddings,
        ceil_mode,
        exclusive,
        data_format,
        global_pooling,
        adaptive,
        padding_algorithm,
    )
}

#[lowering(ops::MaxPool2dWithIndex, ops::MaxPool3dWithIndex, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn max_pool_with_index(
    g: &mut Context,
    x: &Val,
    kernel_size: &[i32],
    strides: &[i32],
    paddings: &[i32],
    global_pooling: bool,
    adaptive: bool,
    ceil_mode: bool,
) -> Result<(Val, Val)> {
    let ones = vec![1; (x.rank() - 2).max(0) as usize];
    let sizes = if global_pooling { &ones } else { kernel_size };
    let sizes = per_axis("kernel_size", &widen(sizes), ones.len())?;
    let pool = if global_pooling || adaptive {
        let Some(pool) = Regular::dividing(x, &sizes) else {
            let mask = g.unavailable("the pool's size must be known to divide the image's");
            return Ok((adaptive_pool(x, &sizes, PoolingType::Max)?, mask));
        };
        pool
    } else {
        let window = window(
            x,
            &sizes,
            [strides, paddings, &ones],
            PaddingAlgorithm::Explicit,
        )?;
        Regular::new(x, sizes, window, ceil_mode)?
    };
    let (y, places) = pool.max(x).with_indices().build(g);
    // ONNX counts through the whole tensor, and Paddle through each channel.
    let area = x.shape().slice(0, 2, i64::MAX).reduce_prod(&[0], false);
    let places = places.expect("the indices were asked for");
    Ok((y, places.remainder(area).cast(DataType::I32)))
}
