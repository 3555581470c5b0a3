//! Numbers that a formula can be written over once, to be evaluated by a kernel or built by a rule.

use op_registry::Scalar;
use std::ops::{Add, Div, Mul, Sub};

/// A number in a kernel; in a lowering rule, a tensor of them that only a run tells.
///
/// Integers divide toward zero.
pub trait Arithmetic:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// `value`, as a number of this one's type.
    fn constant(self, value: impl Into<Scalar>) -> Self;

    /// `then` if it is less than `limit`, else `otherwise`.
    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self;

    /// The greatest whole number that is not above it.
    fn rounded_down(self) -> Self;

    /// The larger of the two.
    fn larger(self, other: Self) -> Self {
        self.if_below(other, other, self)
    }

    /// The smaller of the two.
    fn smaller(self, other: Self) -> Self {
        other.if_below(self, other, self)
    }

    /// Its distance from zero.
    fn magnitude(self) -> Self {
        self.larger(self.constant(0) - self)
    }
}

macro_rules! numbers {
    ($($type:ty: $widen:ident, $floor:expr;)*) => {$(
        impl Arithmetic for $type {
            #[inline]
            fn constant(self, value: impl Into<Scalar>) -> Self {
                value.into().$widen() as Self
            }

            #[inline]
            fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
                if self < limit { then } else { otherwise }
            }

            #[inline]
            fn rounded_down(self) -> Self {
                $floor(self)
            }
        }
    )*};
}

numbers! {
    i64: to_i64, std::convert::identity;
    f32: to_f64, f32::floor;
    f64: to_f64, f64::floor;
}
