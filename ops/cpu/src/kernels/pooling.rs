//! Pooling.

use ops::{DataFormat, PaddingAlgorithm, PoolingType};

use super::{layout::channels_first, prelude::*};
use crate::{math::pool, shape::Pooling};

macro_rules! pools {
    ($($op:ident: $name:ident($sizes:ty), $dimensions:literal;)*) => {$(
        #[kernel(ops::$op, backend = Cpu, dtypes(f32, f64))]
        fn $name<T: Float>(
            x: &Tensor<T>, kernel_size: &$sizes, strides: &[i32], paddings: &[i32], ceil_mode: bool,
            exclusive: bool, data_format: DataFormat, pooling_type: PoolingType,
            global_pooling: bool, adaptive: bool, padding_algorithm: PaddingAlgorithm,
        ) -> Result<Tensor<T>> {
            let pooling = Pooling {
                kernel_size: &widened(kernel_size),
                pooling_type: Some(pooling_type),
                strides, paddings, padding_algorithm, ceil_mode, exclusive, global_pooling, adaptive,
            };
            let mean = pooling_type == PoolingType::Avg;
            channels_first(x, $dimensions, data_format, |x| pool::pool(x, &pooling, mean))
        }
    )*};
}
pools! {
    Pool2d: pool2d(IntArray), 2;
    Pool3d: pool3d([i32]), 3;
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
            shape::image_axes(x.shape(), $dimensions, DataFormat::Nchw)?;
            let sizes = &widened(kernel_size);
            let pooling =
                Pooling::with_index(sizes, strides, paddings, global_pooling, adaptive, ceil_mode);
            pool::max_pool_with_index(x, &pooling)
        }
    )*};
}

with_index! {
    MaxPool2dWithIndex: max_pool2d_with_index, max_pool2d_with_index_raw, 2;
    MaxPool3dWithIndex: max_pool3d_with_index, max_pool3d_with_index_raw, 3;
}
