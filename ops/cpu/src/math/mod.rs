//! The arithmetic and data movement that kernels share.

pub(crate) mod approx;
pub(crate) mod conv;
pub(crate) mod map;
pub(crate) mod matmul;
pub(crate) mod pool;
pub(crate) mod reduce;
pub(crate) mod resample;
pub(crate) mod simd;
pub(crate) mod softmax;
pub(crate) mod strided;
pub(crate) mod unrolled;
pub(crate) mod window;
