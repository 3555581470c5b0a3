//! Comparisons, truth values and bits.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use super::prelude::*;
use crate::{dynamic::with_typed, math::map};

macro_rules! comparisons {
    ($($op:ident: $name:ident = $holds:expr;)*) => {$(
        #[kernel(ops::$op, backend = Cpu)]
        fn $name(x: &DynTensor, y: &DynTensor, axis: i32) -> Result<Tensor<bool>> {
            // Paddle converts `y`, and programs do compare an int64 counter with an int32 size.
            match (x, y.cast(x.dtype())?) {
                (DynTensor::F32(x), y) => map::test(x, y.typed()?, axis, $holds),
                (DynTensor::F64(x), y) => map::test(x, y.typed()?, axis, $holds),
                (x, y) => map::test::<i64>(&x.cast_to()?, &y.cast_to()?, axis, $holds),
            }
        }
    )*};
}

comparisons! {
    Equal: equal_raw = is_equal;
    NotEqual: not_equal_raw = |x, y| !is_equal(x, y);
    Equal: equal_exact = |x, y| x == y;
    NotEqual: not_equal_exact = |x, y| x != y;
    LessThan: less_than_raw = |x, y| x < y;
    LessEqual: less_equal_raw = |x, y| x <= y;
    GreaterThan: greater_than_raw = |x, y| x > y;
    GreaterEqual: greater_equal_raw = |x, y| x >= y;
}

fn is_equal<T: Element>(x: T, y: T) -> bool {
    x == y
        || match (x.to_scalar(), y.to_scalar()) {
            (Scalar::Float(x), Scalar::Float(y)) => (x - y).abs() < shape::EQUAL_WITHIN,
            _ => false,
        }
}

#[kernel(ops::EqualAll, backend = Cpu, dtypes(bool, i32, i64, f32, f64))]
fn equal_all<T: Element>(x: &Tensor<T>, y: &Tensor<T>) -> Tensor<bool> {
    let mut pairs = x.data().iter().zip(y.data());
    Tensor::scalar(x.shape() == y.shape() && pairs.all(|(&x, &y)| is_equal(x, y)))
}

#[kernel(ops::EqualAll, backend = Cpu)]
fn equal_all_exact(x: &DynTensor, y: &DynTensor) -> Tensor<bool> {
    Tensor::scalar(x == y)
}

#[kernel(ops::Isclose, backend = Cpu, dtypes(f32, f64))]
fn isclose<T: Float>(
    x: &Tensor<T>,
    y: &Tensor<T>,
    rtol: Scalar,
    atol: Scalar,
    equal_nan: bool,
) -> Result<Tensor<bool>> {
    let (rtol, atol) = (T::from_scalar(rtol), T::from_scalar(atol));
    map::test(x, y, -1, |x, y| {
        let is_near = (x - y).abs() <= atol + rtol * y.abs();
        x == y || is_near || (equal_nan && x.is_nan() && y.is_nan())
    })
}

macro_rules! predicates {
    ($($op:ident: $name:ident = $holds:path;)*) => {$(
        #[kernel(ops::$op, backend = Cpu, dtypes(u8, i8, i32, i64, f32, f64))]
        fn $name<T: Number>(x: &Tensor<T>) -> Result<Tensor<bool>> {
            x.convert(|x| $holds(x.to_double()))
        }
    )*};
}

predicates! {
    Isnan: isnan = f64::is_nan;
    Isinf: isinf = f64::is_infinite;
    Isfinite: isfinite = f64::is_finite;
}

#[kernel(ops::IsEmpty, backend = Cpu)]
fn is_empty(x: &DynTensor) -> Tensor<bool> {
    Tensor::scalar(x.count() == 0)
}

/// Declares an op on bits, and the same op on truth values of any dtype.
macro_rules! connectives {
    ($(
        $trait:ident::$method:ident: $bits_op:ident $bits:ident, $logic_op:ident $logic:ident;
    )*) => {$(
        #[kernel(ops::$bits_op, backend = Cpu, dtypes(bool, u8, i8, i32, i64))]
        fn $bits<T: Element + $trait<Output = T>>(
            x: InPlace<Tensor<T>>, y: &Tensor<T>,
        ) -> Result<Tensor<T>> {
            map::binary(x.0, y, -1, T::$method)
        }

        #[kernel(ops::$logic_op, backend = Cpu)]
        fn $logic(x: &DynTensor, y: &DynTensor) -> Result<Tensor<bool>> {
            $bits(InPlace(x.cast_to()?), &y.cast_to()?)
        }
    )*};
}

connectives! {
    BitAnd::bitand: BitwiseAnd bitwise_and, LogicalAnd logical_and;
    BitOr::bitor: BitwiseOr bitwise_or, LogicalOr logical_or;
    BitXor::bitxor: BitwiseXor bitwise_xor, LogicalXor logical_xor;
}

#[kernel(ops::BitwiseNot, backend = Cpu, dtypes(bool, u8, i8, i32, i64))]
fn bitwise_not<T: Element + Not<Output = T>>(x: InPlace<Tensor<T>>) -> Result<Tensor<T>> {
    map::unary(x.0, T::not)
}

#[kernel(ops::LogicalNot, backend = Cpu)]
fn logical_not(x: &DynTensor) -> Result<Tensor<bool>> {
    bitwise_not(InPlace(x.cast_to()?))
}

#[kernel(ops::Where, backend = Cpu)]
fn choose(condition: &Tensor<bool>, x: InPlace<DynTensor>, y: &DynTensor) -> Result<DynTensor> {
    with_typed!(x.0, x => replace(x, condition, false, y.typed()?).map(DynTensor::from))
}

#[kernel(ops::MaskedFill, backend = Cpu)]
fn masked_fill(x: InPlace<DynTensor>, mask: &Tensor<bool>, value: &DynTensor) -> Result<DynTensor> {
    with_typed!(x.0, x => replace(x, mask, true, &value.cast_to()?).map(DynTensor::from))
}

/// `x` with the elements of `y` wherever `mask` is `wanted`. All three broadcast.
fn replace<T: Element>(
    x: Tensor<T>,
    mask: &Tensor<bool>,
    wanted: bool,
    y: &Tensor<T>,
) -> Result<Tensor<T>> {
    let shape = shape::broadcast(
        &shape::broadcast(x.shape(), y.shape(), -1)?,
        mask.shape(),
        -1,
    )?;
    let (mask, y) = (mask.expanded(&shape)?, y.expanded(&shape)?);
    let x = if x.shape() == &shape[..] {
        x
    } else {
        x.expanded(&shape)?
    };
    x.update(|data| {
        for (x, (&flag, &y)) in data.iter_mut().zip(mask.data().iter().zip(y.data())) {
            *x = if flag == wanted { y } else { *x };
        }
        Ok(())
    })
}
