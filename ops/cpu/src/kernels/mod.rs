//! The kernels, by family. They are reached through the registry.
//!
//! Where an op has a plain and a `_raw` kernel, the plain one calls the other with the defaults.

// A kernel takes every argument that its op declares.
#![allow(clippy::too_many_arguments)]

mod activation;
mod binary;
mod boxes;
mod convolution;
mod creation;
mod einsum;
mod gather;
mod gradient;
mod interpolate;
mod join;
mod layout;
mod linalg;
mod logic;
mod loss;
mod nms;
mod normalization;
mod pad;
mod pooling;
mod proposals;
mod quantize;
mod random;
mod rearrange;
mod reduction;
mod reshape;
mod sampling;
mod scatter;
mod search;
mod sequence;
mod slice;
mod unary;

/// What nearly every kernel needs.
mod prelude {
    pub(super) use op_catalog::ops;
    pub(super) use op_registry::{DataType, InPlace, IntArray, Scalar, kernel};

    pub(super) use crate::{
        Cpu, DynTensor, Element, Tensor,
        element::{Float, Number},
        error::{Result, ensure, error},
        shape::{self, Around, Shape, widened},
    };
}

/// Declares kernels that map each element, in place: `Op: name(attributes) = |x| value;`.
macro_rules! elementwise {
    ($bound:ident $dtypes:tt:
        $($op:ident: $name:ident($($attr:ident: $type:ty),*) = |$x:ident| $value:expr;)*
    ) => {$(
        #[kernel(ops::$op, backend = Cpu, dtypes $dtypes)]
        pub(super) fn $name<T: $bound>(x: InPlace<Tensor<T>>, $($attr: $type),*) -> Result<Tensor<T>> {
            crate::math::map::unary(x.0, #[inline(always)] move |$x: T| $value)
        }
    )*};
}
use elementwise;
