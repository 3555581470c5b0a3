//! The rule of each Paddle op, by family.

mod activation;
mod binary;
mod convolution;
mod creation;
mod detection;
mod gather;
mod image;
mod join;
mod linalg;
mod network;
mod normalization;
mod pool;
mod quantization;
mod reduction;
mod reshape;
mod resize;
mod search;
mod slice;
mod suppression;
mod unary;

/// What every family needs.
mod prelude {
    pub(super) use super::{ChannelsFirst, Ints, Number, widen};
    pub(super) use crate::{Context, Onnx, Val, onnx, onnx::build, problem::refuse};
    pub(super) use op_catalog::{
        ops::{self, DataFormat},
        shape::{self, Arithmetic},
    };
    pub(super) use op_registry::{AnyTensor, DataType, IntArray, Result, Scalar, lowering};
}

use crate::Val;
use op_catalog::ops::DataFormat;
use op_registry::{IntArray, OrTensor, Scalar};

/// A `Scalar` argument that may be known only when the model runs.
type Number<'a> = OrTensor<'a, Scalar, Val>;
/// The same for an `IntArray`.
type Ints<'a> = OrTensor<'a, &'a IntArray, Val>;

fn widen(list: &[i32]) -> Vec<i64> {
    list.iter().map(|&number| number.into()).collect()
}

/// ONNX's layers want the channels on axis 1.
trait ChannelsFirst: Copy {
    /// The axis of the channels: 1, or -1 for the last.
    fn channel_axis(self) -> i64;

    /// An image of this format with its channels first.
    fn enter(self, x: &Val) -> Val {
        x.move_axis(self.channel_axis(), 1)
    }

    /// The reverse of `enter`.
    fn leave(self, y: &Val) -> Val {
        y.move_axis(1, self.channel_axis())
    }

    /// A value for each channel, shaped to broadcast against the image `x` of this format.
    fn per_channel(self, values: &Val, x: &Val) -> Val {
        match self.channel_axis() {
            1 => values.reshape(&[-1]).aligned(1, x.rank()),
            _ => values.reshape(&[-1]),
        }
    }
}

impl ChannelsFirst for DataFormat {
    fn channel_axis(self) -> i64 {
        if op_catalog::shape::is_channels_last(self) {
            -1
        } else {
            1
        }
    }
}
