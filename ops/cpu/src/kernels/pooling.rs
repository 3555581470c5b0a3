//! Pooling.

use ops::{DataFormat, PaddingAlgorithm, PoolingType};

use super::{
    layout::{channels_first, image_axes},
    prelude::*,
};
use crate::math::{
    pool::{self, Bin},
    window::{Slide, Window},
};

/// The attributes that say which elements each output pools.
struct Windows<'a> {
    dimensions: usize,
    /// The size of a window; if `adaptive`, that of the output.
    kernel_size: &'a [i64],
    strides: &'a [i32],
    paddings: &'a [i32],
    padding_algorithm: PaddingAlgorithm,
    ceil_mode: bool,
    exclusive: bool,
    global_pooling: bool,
    adaptive: bool,
}

impl Windows<'_> {
    fn bins(&self, image: &[usize]) -> Result<Vec<Vec<Bin>>> {
        let Self {
            dimensions,
            kernel_size,
            strides,
            paddings,
            padding_algorithm,
            ..
        } = *self;
        if self.global_pooling {
            return image
                .iter()
                .map(|&size| pool::adaptive_bins(size, 1))
                .collect();
        }
        let kernel = shape::sizes("kernel_size", kernel_size)?;
        ensure!(
            kernel.len() == dimensions,
            "`kernel_size` must have {dimensions} values, but is {kernel:?}"
        );
        if self.adaptive {
            return image
                .iter()
                .zip(kernel)
                .map(|(&size, bins)| pool::adaptive_bins(size, bins))
                .collect();
        }
        let window = Window {
            strides,
            paddings,
            padding_algorithm,
            dilations: &[1; 3][..dimensions],
        };
        let slides = window.slides(image, &kernel, self.ceil_mode)?;
        slides
            .iter()
            .map(|slide| pool::sliding_bins(slide, self.exclusive))
            .collect()
    }

    fn pool<T: Float>(
        &self,
        x: &Tensor<T>,
        format: DataFormat,
        kind: PoolingType,
    ) -> Result<Tensor<T>> {
        channels_first(x, self.dimensions, format, |x| {
            let image = &x.shape()[2..];
            let is_adaptive_max = self.adaptive && !self.global_pooling && kind == PoolingType::Max;
            let bins = if is_adaptive_max {
                self.unadapted_bins(image)
            } else {
                self.bins(image)
            };
            pool::pool(x, &bins?, kind == PoolingType::Avg)
        })
    }

    /// Paddle's max pooling does not adapt: `kernel_size` is that of the windows and of the result.
    fn unadapted_bins(&self, image: &[usize]) -> Result<Vec<Vec<Bin>>> {
        let window = Window::explicit(self.strides, &[0; 3][..image.len()], &[1; 3][..image.len()]);
        let slides =
            window.unsized_slides(image, &shape::sizes("kernel_size", self.kernel_size)?)?;
        let bins = |&slide: &Slide| {
            pool::sliding_bins(
                &Slide {
                    output: slide.kernel,
                    ..slide
                },
                true,
            )
        };
        slides.iter().map(bins).collect()
    }
}

#[kernel(ops::Pool2d, backend = Cpu, dtypes(f32, f64))]
fn pool2d<T: Float>(
    x: &Tensor<T>,
    kernel_size: &IntArray,
    strides: &[i32],
    paddings: &[i32],
    ceil_mode: bool,
    exclusive: bool,
    data_format: DataFormat,
    pooling_type: PoolingType,
    global_pooling: bool,
    adaptive: bool,
    padding_algorithm: PaddingAlgorithm,
) -> Result<Tensor<T>> {
    let windows = Windows {
        dimensions: 2,
        kernel_size,
        strides,
        paddings,
        padding_algorithm,
        ceil_mode,
        exclusive,
        global_pooling,
        adaptive,
    };
    windows.pool(x, data_format, pooling_type)
}

#[kernel(ops::Pool3d, backend = Cpu, dtypes(f32, f64))]
fn pool3d<T: Float>(
    x: &Tensor<T>,
    kernel_size: &[i32],
    strides: &[i32],
    paddings: &[i32],
    ceil_mode: bool,
    exclusive: bool,
    data_format: DataFormat,
    pooling_type: PoolingType,
    global_pooling: bool,
    adaptive: bool,
    padding_algorithm: PaddingAlgorithm,
) -> Result<Tensor<T>> {
    let windows = Windows {
        dimensions: 3,
        kernel_size: &widened(kernel_size),
        strides,
        paddings,
        padding_algorithm,
        ceil_mode,
        exclusive,
        global_pooling,
        adaptive,
    };
    windows.pool(x, data_format, pooling_type)
}

macro_rules! with_index {
    ($($op:ident: $plain:ident, $raw:ident, $dimensions:literal;)*) => {$(
        #[kernel(ops::$op, backend = Cpu, dtypes(f32, f64))]
        fn $plain<T: Float>(
            x: &Tensor<T>, kernel_size: &[i32], strides: &[i32], paddings: &[i32],
            global_pooling: bool, adaptive: bool,
        ) -> Result<(Tensor<T>, Tensor<i32>)> {
            $raw(x, kernel_size, strides, paddings, global_pooling, adaptive, false)
        }

        #[kernel(ops::$op, backend = Cpu, dtypes(f32, f64))]
        fn $raw<T: Float>(
            x: &Tensor<T>, kernel_size: &[i32], strides: &[i32], paddings: &[i32],
            global_pooling: bool, adaptive: bool, ceil_mode: bool,
        ) -> Result<(Tensor<T>, Tensor<i32>)> {
            let image = &x.shape()[image_axes(x.shape(), $dimensions, DataFormat::Nchw)?];
            let windows = Windows {
                dimensions: $dimensions,
                kernel_size: &widened(kernel_size),
                padding_algorithm: PaddingAlgorithm::Explicit,
                exclusive: true,
                strides, paddings, ceil_mode, global_pooling, adaptive,
            };
            pool::max_pool_with_index(x, &windows.bins(image)?)
        }
    )*};
}

with_index! {
    MaxPool2dWithIndex: max_pool2d_with_index, max_pool2d_with_index_raw, 2;
    MaxPool3dWithIndex: max_pool3d_with_index, max_pool3d_with_index_raw, 3;
}
