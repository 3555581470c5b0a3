//! Arithmetic on two tensors that broadcast.

use super::prelude::*;
use crate::math::map;

/// Declares an op's two kernels: one that aligns the last axes, and one that takes an `axis`.
macro_rules! arithmetic {
    ($($op:ident: $plain:ident, $raw:ident = $apply:expr $(, unless $refuse:ident)?;)*) => {$(
        #[kernel(ops::$op, backend = Cpu, dtypes(u8, i8, i32, i64, f32, f64))]
        pub(super) fn $plain<T: Number>(x: InPlace<Tensor<T>>, y: &Tensor<T>) -> Result<Tensor<T>> {
            $raw(x, y, -1)
        }

        #[kernel(ops::$op, backend = Cpu, dtypes(u8, i8, i32, i64, f32, f64))]
        pub(super) fn $raw<T: Number>(
            x: InPlace<Tensor<T>>, y: &Tensor<T>, axis: i32,
        ) -> Result<Tensor<T>> {
            $($refuse(y)?;)?
            map::binary(x.0, y, axis, $apply)
        }
    )*};
}

arithmetic! {
Add: add, add_raw = T::plus;
Subtract: subtract, subtract_raw = T::minus;
Multiply: multiply, multiply_raw = T::times;
Divide: divide, divide_raw = T::over, unless divisor_is_zero;
FloorDivide: floor_divide, floor_divide_raw = floor_quotient, unless divisor_is_zero;
Remainder: remainder, remainder_raw = modulo, unless divisor_is_zero;
ElementwisePow: elementwise_pow, elementwise_pow_raw = power;
}

macro_rules! extremes {
    ($($op:ident: $plain:ident, $raw:ident, $nan:ident = $beats:expr;)*) => {$(
        #[kernel(ops::$op, backend = Cpu, dtypes(u8, i8, i32, i64, f32, f64))]
        fn $plain<T: Number>(x: InPlace<Tensor<T>>, y: &Tensor<T>) -> Result<Tensor<T>> {
            $raw(x, y, -1)
        }

        #[kernel(ops::$op, backend = Cpu, dtypes(u8, i8, i32, i64, f32, f64))]
        fn $raw<T: Number>(x: InPlace<Tensor<T>>, y: &Tensor<T>, axis: i32) -> Result<Tensor<T>> {
            let (x, y) = if x.rank() < y.rank() { (y.clone(), &x.0) } else { (x.0, y) };
            map::binary(x, y, axis, |x, y| if $beats(&x, &y) { x } else { y })
        }

        #[kernel(ops::$op, backend = Cpu, dtypes(i32, i64, f32, f64))]
        fn $nan<T: Number>(x: InPlace<Tensor<T>>, y: &Tensor<T>, axis: i32) -> Result<Tensor<T>> {
            map::binary(x.0, y, axis, |x, y| if $beats(&x, &y) || x.is_nan_value() { x } else { y })
        }
    )*};
}
extremes! {
    Maximum: maximum, maximum_raw, maximum_nan = T::gt;
    Minimum: minimum, minimum_raw, minimum_nan = T::lt;
}

/// Booleans are computed with as numbers.
macro_rules! of_booleans {
    ($($op:ident: $kernel:ident, $name:ident;)*) => {$(
        #[kernel(ops::$op, name = $kernel, backend = Cpu)]
        fn $name(x: &Tensor<bool>, y: &Tensor<bool>) -> Result<Tensor<bool>> {
            $kernel(InPlace(x.convert(u8::from)?), &y.convert(u8::from)?)?.convert(|x| x != 0)
        }
    )*};
}
of_booleans! {
    Add: add, add_booleans;
    Multiply: multiply, multiply_booleans;
    Divide: divide, divide_booleans;
}

fn divisor_is_zero<T: Number>(y: &Tensor<T>) -> Result<()> {
    ensure!(
        !T::IS_INTEGER || !y.data().contains(&T::zero()),
        "integer division by zero"
    );
    Ok(())
}

/// Whether rounding `x / y` toward zero, which left `rest`, rounded it up.
fn rounded_up<T: Number>(rest: T, y: T) -> bool {
    rest != T::zero() && (rest < T::zero()) != (y < T::zero())
}

/// The remainder with the sign of `y`.
fn modulo<T: Number>(x: T, y: T) -> T {
    let rest = x.left_over(y);
    if rounded_up(rest, y) {
        rest.plus(y)
    } else {
        rest
    }
}

fn floor_quotient<T: Number>(x: T, y: T) -> T {
    if y == T::zero() {
        return x.over(y);
    }
    let rest = x.left_over(y);
    let whole = x.minus(rest).over(y);
    // The division is exact but for a float's rounding.
    let whole = if T::IS_INTEGER {
        whole
    } else {
        T::of(whole.to_double().round())
    };
    if rounded_up(rest, y) {
        whole.minus(T::one())
    } else {
        whole
    }
}

/// Paddle raises integers as floats too.
pub(super) fn power<T: Number>(x: T, y: T) -> T {
    T::of(x.to_double().powf(y.to_double()))
}

#[kernel(ops::Fmax, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn fmax<T: Number>(x: &Tensor<T>, y: &Tensor<T>) -> Result<Tensor<T>> {
    map::binary(x.clone(), y, -1, |x, y| {
        if x.to_double().is_nan() {
            y
        } else {
            x.at_least(y)
        }
    })
}

#[kernel(ops::Fmin, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn fmin<T: Number>(x: &Tensor<T>, y: &Tensor<T>) -> Result<Tensor<T>> {
    map::binary(x.clone(), y, -1, |x, y| {
        if x.to_double().is_nan() {
            y
        } else {
            x.at_most(y)
        }
    })
}

#[kernel(ops::Atan2, backend = Cpu, dtypes(f32, f64))]
fn atan2<T: Float>(x: &Tensor<T>, y: &Tensor<T>) -> Result<Tensor<T>> {
    map::binary(x.clone(), y, -1, T::atan2)
}

#[kernel(ops::Atan2, backend = Cpu, dtypes(i32, i64))]
fn atan2_of_integers<T: Number>(x: &Tensor<T>, y: &Tensor<T>) -> Result<Tensor<f64>> {
    atan2(&x.convert(T::to_double)?, &y.convert(T::to_double)?)
}

#[kernel(ops::AddN, backend = Cpu, dtypes(i32, i64, f32, f64))]
pub(super) fn add_n<T: Number>(inputs: &[&Tensor<T>]) -> Result<Tensor<T>> {
    let (&first, rest) = inputs
        .split_first()
        .ok_or_else(|| error!("there is nothing to add"))?;
    rest.iter().try_fold(first.clone(), |sum, term| {
        shape::expect("inputs", term.shape(), sum.shape())?;
        add(InPlace(sum), term)
    })
}
