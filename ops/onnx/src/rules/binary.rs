//! Functions of pairs of elements.

use super::prelude::*;
use crate::constant::is_float;
use std::f64::consts::PI;

/// Both operands in the wider of their dtypes.
fn promoted(x: &Val, y: &Val) -> (Val, Val) {
    let width = |dtype: DataType| (is_float(dtype), dtype != DataType::Bool, dtype.size());
    let dtype = std::cmp::max_by_key(y.dtype(), x.dtype(), |&dtype| width(dtype));
    (x.cast(dtype), y.cast(dtype))
}

/// Unless `axis` is -1, it says where the shorter operand's axes start among the longer one's.
fn operands(x: &Val, y: &Val, axis: i32) -> Result<(Val, Val)> {
    let (x, y) = promoted(x, y);
    if axis == -1 {
        return Ok((x, y));
    }
    let rank = x.rank().max(y.rank());
    if !(0..=rank).contains(&axis.into()) {
        refuse!("`axis` is {axis}, and the operands have {rank} axes");
    }
    Ok((x.aligned(axis.into(), rank), y.aligned(axis.into(), rank)))
}

macro_rules! broadcasting {
    ($($op:ident => $name:ident($x:ident, $y:ident) = $formula:expr,)*) => {$(
        #[lowering(ops::$op, target = Onnx)]
        fn $name($x: &Val, $y: &Val, axis: i32) -> Result<Val> {
            let ($x, $y) = operands($x, $y, axis)?;
            Ok($formula)
        }
    )*};
}

broadcasting! {
    Add => add(x, y) = if x.dtype() == DataType::Bool { x.or(y) } else { x + y },
    Subtract => subtract(x, y) = x - y,
    Multiply => multiply(x, y) = if x.dtype() == DataType::Bool { x.and(y) } else { x * y },
    Divide => divide(x, y) = x / y,
    FloorDivide => floor_divide(x, y) = floor_quotient(&x, &y),
    Remainder => remainder(x, y) = x.remainder(y),
    ElementwisePow => pow(x, y) = x.pow(y),
}

/// The quotient that goes with the remainder, which `floor(x / y)` is not if it has rounded up.
fn floor_quotient(x: &Val, y: &Val) -> Val {
    if !is_float(x.dtype()) {
        return (x - x.remainder(y)) / y;
    }
    let g = &mut x.context();
    let rest = build::r#mod(x, y).fmod(true).build(g);
    let whole = build::round(&((x - &rest) / y)).build(g) - rest.rounded_up(y).cast(x.dtype());
    y.equal(0).select(&(x / y), whole)
}

macro_rules! extremes {
    ($($op:ident => $name:ident, $beats:ident;)*) => {$(
        #[lowering(ops::$op, target = Onnx)]
        fn $name(x: &Val, y: &Val, axis: i32, propagate_nan: bool) -> Result<Val> {
            let (x, y) = if x.rank() < y.rank() { (y, x) } else { (x, y) };
            let (x, y) = operands(x, y, axis)?;
            Ok(match is_float(x.dtype()) && !propagate_nan {
                true => x.$beats(&y).select(&x, &y),
                false => x.$name(y),
            })
        }
    )*};
}

extremes! {
    Maximum => maximum, greater;
    Minimum => minimum, less;
}

macro_rules! comparisons {
    ($($op:ident => $name:ident($x:ident, $y:ident $(, $exact:ident)?) = $formula:expr,)*) => {$(
        #[lowering(ops::$op, target = Onnx)]
        fn $name($x: &Val, $y: &Val, axis: i32 $(, $exact: bool)?) -> Result<Val> {
            let ($x, $y) = operands($x, &$y.cast($x.dtype()), axis)?;
            Ok($formula)
        }
    )*};
}

comparisons! {
    Equal => equal(x, y, exact) = is_equal(&x, &y, exact),
    NotEqual => not_equal(x, y, exact) = is_equal(&x, &y, exact).not(),
    LessThan => less_than(x, y) = x.less(y),
    LessEqual => less_equal(x, y) = x.less_or_equal(y),
    GreaterThan => greater_than(x, y) = x.greater(y),
    GreaterEqual => greater_equal(x, y) = x.greater_or_equal(y),
}

fn is_equal(x: &Val, y: &Val, exact: bool) -> Val {
    if exact || !is_float(x.dtype()) {
        return x.equal(y);
    }
    // As a `float32`, the bound is a little lower.
    let distance = (x - y).abs();
    x.equal(y).or(match x.dtype() {
        DataType::F64 => distance.less(shape::EQUAL_WITHIN),
        _ => distance.less_or_equal(shape::EQUAL_WITHIN),
    })
}

macro_rules! logic {
    ($($logical:ident $bitwise:ident => $of_truths:ident $of_bits:ident,)*) => {$(
        #[lowering(ops::$logical, target = Onnx)]
        fn $of_truths(g: &mut Context, x: &Val, y: &Val) -> Val {
            build::$of_truths(&x.cast(DataType::Bool), &y.cast(DataType::Bool)).build(g)
        }

        #[lowering(ops::$bitwise, target = Onnx)]
        fn $of_bits(g: &mut Context, x: &Val, y: &Val) -> Val {
            match promoted(x, y) {
                (x, y) if x.dtype() == DataType::Bool => $of_truths(g, &x, &y),
                (x, y) => build::$of_bits(&x, &y).build(g),
            }
        }
    )*};
}

logic! {
    LogicalAnd BitwiseAnd => and bitwise_and,
    LogicalOr BitwiseOr => or bitwise_or,
    LogicalXor BitwiseXor => xor bitwise_xor,
}

#[lowering(ops::Fmax, target = Onnx)]
fn fmax(x: &Val, y: &Val) -> Val {
    x.greater(y).or(y.equal(y).not()).select(x, y)
}

#[lowering(ops::Fmin, target = Onnx)]
fn fmin(x: &Val, y: &Val) -> Val {
    x.less(y).or(y.equal(y).not()).select(x, y)
}

#[lowering(ops::Atan2, target = Onnx)]
fn atan2(g: &mut Context, x: &Val, y: &Val) -> Val {
    let dtype = if is_float(x.dtype()) {
        x.dtype()
    } else {
        DataType::F64
    };
    let (rise, run) = (x.cast(dtype), y.cast(dtype));
    // Two zeros or two infinities have no quotient.
    let signs = build::sign(&rise).build(g) * build::sign(&run).build(g);
    let slope = rise.abs().equal(run.abs()).select(&signs, &rise / &run);
    // One over a number shows the sign of a zero too.
    let is_negative = |x: &Val| x.less(0).or(x.reciprocal().less(0));
    let half_turn = is_negative(&rise).select(&rise.like(-PI), PI);
    build::atan(&slope).build(g) + is_negative(&run).select(&half_turn, 0)
}

#[lowering(ops::Isclose, target = Onnx)]
fn isclose(x: &Val, y: &Val, rtol: Scalar, atol: Scalar, equal_nan: bool) -> Val {
    let near = (x - y).abs().less_or_equal(y.abs().affine(rtol, atol));
    let close = near.or(x.equal(y));
    if equal_nan {
        close.or(x.is_nan().and(y.is_nan()))
    } else {
        close
    }
}

#[lowering(ops::Where, target = Onnx)]
fn select(condition: &Val, x: &Val, y: &Val) -> Val {
    let (x, y) = promoted(x, y);
    condition.cast(DataType::Bool).select(&x, y)
}

#[lowering(ops::MaskedFill, target = Onnx)]
fn masked_fill(x: &Val, mask: &Val, value: &Val) -> Val {
    mask.cast(DataType::Bool).select(&value.cast(x.dtype()), x)
}
