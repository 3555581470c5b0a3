//! Activations, pooling and normalization.
//!
//! Paddle 2.6 has kernels for only the default of some attributes that earlier or later releases
//! honour. Any other value picks a raw kernel, so that it is never dropped in silence.

use crate::ops;
use op_registry::{Mapping, Result, arg_map};

#[arg_map(ops::Relu6)]
fn relu6(op: ops::Relu6<'_>) -> Result<Mapping> {
    Ok(if op.threshold()? == 6.0 {
        signature!(relu6(X) -> Out)
    } else {
        signature!(relu6_raw(X; threshold) -> Out)
    })
}

#[arg_map(ops::Swish)]
fn swish(op: ops::Swish<'_>) -> Result<Mapping> {
    Ok(if op.beta()? == 1.0 {
        signature!(swish(X) -> Out)
    } else {
        signature!(swish_raw(X; beta) -> Out)
    })
}

#[arg_map(ops::Hardswish)]
fn hardswish(op: ops::Hardswish<'_>) -> Result<Mapping> {
    let usual = op.threshold()? == 6.0 && op.scale()? == 6.0 && op.offset()? == 3.0;
    Ok(if usual {
        signature!(hardswish(X) -> Out)
    } else {
        signature!(hardswish_raw(X; threshold, scale, offset) -> Out)
    })
}

#[arg_map(ops::ThresholdedRelu)]
fn thresholded_relu(op: ops::ThresholdedRelu<'_>) -> Result<Mapping> {
    Ok(if op.value()? == 0.0 {
        signature!(thresholded_relu(X; threshold) -> Out)
    } else {
        signature!(thresholded_relu_raw(X; threshold, value) -> Out)
    })
}

macro_rules! max_pool_with_index {
    ($($op:ident: $plain:ident, $raw:ident;)*) => {$(
        #[arg_map(ops::$op)]
        fn $plain(op: ops::$op<'_>) -> Result<Mapping> {
            Ok(if op.ceil_mode()? {
                signature!($raw(X; ksize, strides, paddings, global_pooling, adaptive, ceil_mode)
                    -> Out, Mask)
            } else {
                signature!($plain(X; ksize, strides, paddings, global_pooling, adaptive)
                    -> Out, Mask)
            })
        }
    )*};
}

max_pool_with_index! {
    MaxPool2dWithIndex: max_pool2d_with_index, max_pool2d_with_index_raw;
    MaxPool3dWithIndex: max_pool3d_with_index, max_pool3d_with_index_raw;
}

#[arg_map(ops::BatchNorm)]
fn batch_norm(op: ops::BatchNorm<'_>) -> Result<Mapping> {
    let plain_inference = op.is_test()?
        && !op.use_global_stats()?
        && !op.trainable_statistics()?
        && !op.fuse_with_relu()?;
    Ok(if plain_inference {
        signature!(batch_norm_infer(X, Mean, Variance, Scale, Bias; momentum, epsilon, data_layout)
            -> Y, MeanOut, VarianceOut)
    } else {
        signature!(batch_norm(
            X, Mean, Variance, Scale, Bias;
            is_test, momentum, epsilon, data_layout, use_global_stats, trainable_statistics
        ) -> Y, MeanOut, VarianceOut, SavedMean, SavedVariance, ReserveSpace)
    })
}
