//! Arithmetic, comparisons and reductions.

use crate::{Val, constant::is_float, onnx::build};
use op_registry::{DataType, Scalar};
use std::ops::{Add, Div, Mul, Neg, Sub};

/// The other side of an operation: a tensor, or a number that takes the first side's dtype.
pub trait Operand {
    /// The operand as a tensor to combine with `other`.
    fn beside(self, other: &Val) -> Val;
}

impl Operand for Val {
    fn beside(self, _: &Val) -> Val {
        self
    }
}

impl Operand for &Val {
    fn beside(self, _: &Val) -> Val {
        self.clone()
    }
}

macro_rules! number_operands {
    ($($number:ty),*) => {$(
        impl Operand for $number {
            fn beside(self, other: &Val) -> Val {
                other.context.scalar(other.dtype(), self)
            }
        }
    )*};
}
number_operands!(i32, i64, f32, f64, Scalar);

macro_rules! operators {
    ($($operator:ident::$method:ident),*) => {$(
        impl<R: Operand> $operator<R> for &Val {
            type Output = Val;

            fn $method(self, other: R) -> Val {
                build::$method(self, &other.beside(self)).build(&mut self.context())
            }
        }

        impl<R: Operand> $operator<R> for Val {
            type Output = Val;

            fn $method(self, other: R) -> Val {
                (&self).$method(other)
            }
        }
    )*};
}
operators!(Add::add, Sub::sub, Mul::mul, Div::div);

impl Neg for &Val {
    type Output = Val;

    fn neg(self) -> Val {
        build::neg(self).build(&mut self.context())
    }
}

macro_rules! unary {
    ($($op:ident),*) => {$(
        #[doc = concat!("Applies [`", stringify!($op), "`](build::", stringify!($op), "()).")]
        pub fn $op(&self) -> Val {
            build::$op(self).build(&mut self.context())
        }
    )*};
}

macro_rules! binary {
    ($($op:ident),*) => {$(
        #[doc = concat!("Applies [`", stringify!($op), "`](build::", stringify!($op), "()).")]
        pub fn $op(&self, other: impl Operand) -> Val {
            build::$op(self, &other.beside(self)).build(&mut self.context())
        }
    )*};
}

macro_rules! reductions {
    ($($op:ident, axes an input since $since:literal;)*) => {$(
        #[doc = concat!("Applies [`", stringify!($op), "`](build::", stringify!($op), "())")]
        /// along these axes. With none, it gives `self`.
        pub fn $op(&self, axes: &[i64], keep_dims: bool) -> Val {
            if axes.is_empty() {
                return self.clone();
            }
            let (g, call) = (&mut self.context(), build::$op(self).keepdims(keep_dims));
            match g.opset() {
                $since.. => call.axes(&g.ints(axes)).build(g),
                _ => call.axes_attr(axes).build(g),
            }
        }
    )*};
}

impl Val {
    unary!(
        abs, exp, floor, log, not, reciprocal, sigmoid, sign, sqrt, tanh, is_inf, is_nan
    );
    binary!(and, or, equal, less, greater, pow, matmul);
    reductions! {
        reduce_sum, axes an input since 13;
        reduce_mean, axes an input since 18;
        reduce_max, axes an input since 18;
        reduce_min, axes an input since 18;
        reduce_prod, axes an input since 18;
    }

    /// Converts it to `dtype`, unless it has that already.
    pub fn cast(&self, dtype: DataType) -> Val {
        if self.dtype() == dtype {
            return self.clone();
        }
        let folded =
            || op_model::HostTensor::from_scalars(dtype, self.value()?.shape(), &self.scalars()?);
        match folded() {
            Some(tensor) => self.context.constant(tensor),
            None => build::cast(self, dtype).build(&mut self.context()),
        }
    }

    /// A constant of rank zero with this tensor's dtype.
    pub fn like(&self, number: impl Into<Scalar>) -> Val {
        number.into().beside(self)
    }

    /// `self <= other`
    pub fn less_or_equal(&self, other: impl Operand) -> Val {
        let other = other.beside(self);
        match self.context.opset() {
            12.. => build::less_or_equal(self, &other).build(&mut self.context()),
            // Negating `>` would be wrong for NaN.
            _ => self.less(&other).or(self.equal(&other)),
        }
    }

    /// `self >= other`
    pub fn greater_or_equal(&self, other: impl Operand) -> Val {
        other.beside(self).less_or_equal(self)
    }

    /// `then` where this boolean tensor holds, and `otherwise` elsewhere.
    pub fn select(&self, then: &Val, otherwise: impl Operand) -> Val {
        let otherwise = otherwise.beside(then);
        match then.dtype() {
            // ONNX Runtime has no `Where` for booleans.
            DataType::Bool => self.and(then).or(self.not().and(otherwise)),
            _ => build::r#where(self, then, &otherwise).build(&mut self.context()),
        }
    }

    /// The larger of each pair of elements.
    pub fn maximum(&self, other: impl Operand) -> Val {
        let other = other.beside(self);
        match self.has_extremes() {
            true => build::max([self, &other]).build(&mut self.context()),
            false => self.greater(&other).select(self, other),
        }
    }

    /// The smaller of each pair of elements.
    pub fn minimum(&self, other: impl Operand) -> Val {
        let other = other.beside(self);
        match self.has_extremes() {
            true => build::min([self, &other]).build(&mut self.context()),
            false => self.less(&other).select(self, other),
        }
    }

    /// Keeps it between two bounds of rank zero.
    pub fn clip(&self, low: impl Operand, high: impl Operand) -> Val {
        let (low, high) = (low.beside(self), high.beside(self));
        // ONNX Runtime has no `Clip` for `float64` in opset 11.
        if self.dtype() != DataType::F32 && self.context.opset() < 12 {
            return self.maximum(low).minimum(high);
        }
        let call = build::clip(self).min(&low).max(&high);
        call.build(&mut self.context())
    }

    /// The remainder of a division, with the sign of the divisor.
    pub fn remainder(&self, divisor: impl Operand) -> Val {
        let (g, divisor) = (&mut self.context(), divisor.beside(self));
        let call = build::r#mod(self, &divisor);
        if !is_float(self.dtype()) {
            return call.build(g);
        }
        let rest = call.fmod(true).build(g);
        rest.rounded_up(&divisor).select(&(&rest + divisor), &rest)
    }

    /// Whether a division that rounded toward zero, and left this, rounded up.
    pub(crate) fn rounded_up(&self, divisor: &Val) -> Val {
        (self.sign() * divisor.sign()).less(0)
    }

    /// `self * factor + offset`, without the steps that change nothing.
    pub fn affine(&self, factor: impl Operand, offset: impl Operand) -> Val {
        let (factor, offset) = (factor.beside(self), offset.beside(self));
        let scaled = if factor.is(1.0) {
            self.clone()
        } else {
            self * factor
        };
        if offset.is(0.0) {
            scaled
        } else {
            scaled + offset
        }
    }

    /// Running sums along an axis.
    pub fn cumsum(&self, axis: i64) -> Val {
        build::cumsum(self, &self.context.int(axis)).build(&mut self.context())
    }

    fn has_extremes(&self) -> bool {
        is_float(self.dtype()) || self.context.opset() >= 12
    }
}
