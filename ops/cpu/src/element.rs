//! The types of a tensor's elements, and Paddle's arithmetic on them.

use std::{cell::RefCell, fmt::Debug, thread::LocalKey};

use op_registry::Scalar;

use crate::{DynTensor, Tensor, math::approx};

/// A type that a [`Tensor`] can hold: `bool`, `u8`, `i8`, `i32`, `i64`, `f32` or `f64`.
pub trait Element:
    op_registry::Element + Stored + Copy + Default + PartialOrd + Debug + Send + Sync
{
    /// Converts as a C++ cast does, except that a float out of range saturates.
    fn from_scalar(value: Scalar) -> Self;

    /// The same value, without loss.
    fn to_scalar(self) -> Scalar;
}

/// How an element type is stored. It cannot be named outside the crate, which seals [`Element`].
pub trait Stored: Sized + 'static {
    fn spares() -> &'static LocalKey<RefCell<Vec<Vec<Self>>>>;

    fn wrap(tensor: Tensor<Self>) -> DynTensor
    where
        Self: Element;

    fn peek(tensor: &DynTensor) -> Option<&Tensor<Self>>
    where
        Self: Element;
}

macro_rules! element {
    ($($type:ty, $variant:ident, $scalar:ident, $from_scalar:expr;)*) => {$(
        impl Element for $type {
            #[inline]
            fn from_scalar(value: Scalar) -> Self {
                $from_scalar(value)
            }
            #[inline]
            fn to_scalar(self) -> Scalar {
                Scalar::$scalar(self.into())
            }
        }

        impl Stored for $type {
            fn spares() -> &'static LocalKey<RefCell<Vec<Vec<Self>>>> {
                thread_local!(static SPARES: RefCell<Vec<Vec<$type>>> = RefCell::default());
                &SPARES
            }
            fn wrap(tensor: Tensor<Self>) -> DynTensor {
                DynTensor::$variant(tensor)
            }
            fn peek(tensor: &DynTensor) -> Option<&Tensor<Self>> {
                match tensor {
                    DynTensor::$variant(tensor) => Some(tensor),
                    _ => None,
                }
            }
        }
    )*};
}

element! {
    bool, Bool, Bool, |value: Scalar| value.to_f64() != 0.0;
    u8, U8, Int, |value: Scalar| value.to_i64() as u8;
    i8, I8, Int, |value: Scalar| value.to_i64() as i8;
    i32, I32, Int, |value: Scalar| value.to_i64() as i32;
    i64, I64, Int, Scalar::to_i64;
    f32, F32, Float, |value: Scalar| value.to_f64() as f32;
    f64, F64, Float, Scalar::to_f64;
}

/// An element with arithmetic that never panics: integers wrap.
pub(crate) trait Number: Element + ndarray::LinalgScalar {
    const IS_INTEGER: bool;
    /// No value is below it.
    const LEAST: Self;
    /// No value is above it.
    const GREATEST: Self;

    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
    /// Integers round toward zero. Kernels refuse an integer divisor of zero beforehand.
    fn over(self, other: Self) -> Self;
    /// The remainder of [`Self::over`], with the sign of `self`.
    fn left_over(self, other: Self) -> Self;

    #[inline]
    fn of(value: impl Into<f64>) -> Self {
        Self::from_scalar(Scalar::Float(value.into()))
    }

    #[inline]
    fn of_count(count: usize) -> Self {
        Self::from_scalar(Scalar::Int(count as i64))
    }

    #[inline]
    fn to_double(self) -> f64 {
        self.to_scalar().to_f64()
    }

    #[inline]
    #[expect(clippy::eq_op, reason = "only a NaN differs from itself")]
    fn is_nan_value(self) -> bool {
        self != self
    }
    /// `self`, unless `bound` is greater. A NaN stays.
    #[inline]
    fn at_least(self, bound: Self) -> Self {
        if self < bound { bound } else { self }
    }

    /// `self`, unless `bound` is less. A NaN stays.
    #[inline]
    fn at_most(self, bound: Self) -> Self {
        if self > bound { bound } else { self }
    }
}

macro_rules! integer {
    ($($type:ty),*) => {$(
        impl Number for $type {
            const IS_INTEGER: bool = true;
            const LEAST: Self = Self::MIN;
            const GREATEST: Self = Self::MAX;

            #[inline]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
            #[inline]
            fn over(self, other: Self) -> Self {
                if other == 0 { 0 } else { self.wrapping_div(other) }
            }
            #[inline]
            fn left_over(self, other: Self) -> Self {
                self.checked_rem(other).unwrap_or(0)
            }
        }
    )*};
}
integer!(u8, i8, i32, i64);

/// `f32` or `f64`. The `fast_` functions of `f32` are free of calls, so their loops vectorise.
pub(crate) trait Float:
    Number + crate::shape::Arithmetic + num_traits::Float + num_traits::NumAssignOps
{
    fn fast_exp(self) -> Self;
    fn fast_tanh(self) -> Self;
    fn fast_erf(self) -> Self;

    #[inline]
    fn sigmoid(self) -> Self {
        Self::one() / (Self::one() + (-self).fast_exp())
    }
}

macro_rules! float {
    ($($type:ty: $exp:path, $tanh:path, $erf:path;)*) => {$(
        impl Number for $type {
            const IS_INTEGER: bool = false;
            const LEAST: Self = Self::NEG_INFINITY;
            const GREATEST: Self = Self::INFINITY;

            #[inline]
            fn plus(self, other: Self) -> Self {
                self + other
            }
            #[inline]
            fn minus(self, other: Self) -> Self {
                self - other
            }
            #[inline]
            fn times(self, other: Self) -> Self {
                self * other
            }
            #[inline]
            fn over(self, other: Self) -> Self {
                self / other
            }
            #[inline]
            fn left_over(self, other: Self) -> Self {
                self % other
            }
        }

        impl Float for $type {
            #[inline(always)]
            fn fast_exp(self) -> Self {
                $exp(self)
            }
            #[inline(always)]
            fn fast_tanh(self) -> Self {
                $tanh(self)
            }
            #[inline(always)]
            fn fast_erf(self) -> Self {
                $erf(self)
            }
        }
    )*};
}

float! {
    f32: approx::exp, approx::tanh, approx::erf;
    f64: f64::exp, f64::tanh, libm::erf;
}
