//! Ranges, quantisation levels and the constants of Paddle's arithmetic.

use super::Arithmetic;
use crate::ensure;
use op_registry::{DataType, Result};

/// Unless they are compared exactly, floats that differ by less are equal.
pub const EQUAL_WITHIN: f64 = 1e-8;

/// A softmax raises `x - max(x)` to this, so that no probability is zero.
pub const LEAST_EXPONENT: i32 = -64;

/// Unless another dtype is asked for, a sum of flags or of `int32` is an `int64`.
pub fn sum_dtype(x: DataType, asked: Option<DataType>) -> DataType {
    asked.unwrap_or(match x {
        DataType::Bool | DataType::I32 => DataType::I64,
        _ => x,
    })
}

/// Functions such as `exp` give `float32` for integers.
pub fn float_dtype(x: DataType) -> DataType {
    match x {
        DataType::I32 | DataType::I64 => DataType::F32,
        _ => x,
    }
}

/// How many floats an `arange` has. It is rounded in their own precision.
pub fn range_len<N: Arithmetic>(start: N, end: N, step: N) -> N {
    let zero = start.constant(0);
    (zero - ((start - end) / step).rounded_down()).larger(zero)
}

/// The value number `at` of a `linspace`. Each half counts from its own end, so both ends are exact.
pub fn linspace<N: Arithmetic>(start: N, stop: N, count: N, at: N) -> N {
    let one = at.constant(1);
    let (last, half) = (
        count - one,
        (count * at.constant(0.5)).rounded_down().larger(one),
    );
    let step = (stop - start) / last.larger(one);
    at.if_below(half, start + step * at, stop - step * (last - at))
}

/// The lowest and the highest integer of a quantisation.
pub fn levels(bit_length: i32, qmin: Option<i32>, qmax: Option<i32>) -> Result<[i64; 2]> {
    ensure!(
        (2..=16).contains(&bit_length),
        "`bit_length` must be from 2 to 16, not {bit_length}"
    );
    let highest = qmax.map_or((1 << (bit_length - 1)) - 1, i64::from);
    // Paddle has no other mark for the two 8-bit floats than their largest values.
    ensure!(
        !matches!(highest, 448 | 57344),
        "`qmax` is {highest}, which stands for 8-bit floats; only integers are supported"
    );
    let lowest = qmin.map_or(-highest - 1, i64::from);
    ensure!(
        lowest <= 0 && highest > 0,
        "`qmin` and `qmax` are {lowest} and {highest}, but must lie around zero"
    );
    Ok([lowest, highest])
}
