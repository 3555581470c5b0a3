//! Elementwise ops and reductions. Each has a plain kernel for the usual attributes and a raw one
//! that takes them all.

use super::holds;
use crate::ops;
use op_registry::{Mapping, Result, TensorKind::Dense, arg_map};

macro_rules! broadcast {
    ($($op:ident: $plain:ident, $raw:ident;)*) => {$(
        #[arg_map(ops::$op)]
        fn $plain(op: ops::$op<'_>) -> Result<Mapping> {
            Ok(match op.axis()? {
                -1 => signature!($plain(X, Y) -> Out),
                _ => signature!($raw(X, Y; axis) -> Out),
            })
        }
    )*};
}

broadcast! {
    Add: add, add_raw;
    Subtract: subtract, subtract_raw;
    Divide: divide, divide_raw;
    FloorDivide: floor_divide, floor_divide_raw;
    Remainder: remainder, remainder_raw;
    ElementwisePow: elementwise_pow, elementwise_pow_raw;
    Maximum: maximum, maximum_raw;
    Minimum: minimum, minimum_raw;
}

#[arg_map(ops::Multiply)]
fn multiply(op: ops::Multiply<'_>) -> Result<Mapping> {
    Ok(match (holds(input!(X), Dense), op.axis()?) {
        (true, -1) => signature!(multiply(X, Y) -> Out),
        (true, _) => signature!(multiply_raw(X, Y; axis) -> Out),
        (false, -1) => signature!(multiply_sr(X, Y) -> Out),
        (false, _) => signature!(multiply_raw_sr(X, Y; axis) -> Out),
    })
}

// Four of these declare tensor slots for `dim`, which Paddle never fills or reads.
macro_rules! reduce {
    ($($op:ident: $plain:ident, $raw:ident;)*) => {$(
        #[arg_map(ops::$op)]
        fn $plain(op: ops::$op<'_>) -> Result<Mapping> {
            Ok(if !holds(input!(X), Dense) {
                Mapping::NO_KERNEL
            } else if op.reduce_all()? {
                signature!($raw(X; plain(dim), keep_dim, reduce_all) -> Out)
            } else {
                signature!($plain(X; plain(dim), keep_dim) -> Out)
            })
        }
    )*};
}

reduce! {
    Mean: mean, mean_raw;
    Max: max, max_raw;
    Min: min, min_raw;
    Prod: prod_infer, prod;
    Amax: amax, amax_raw;
    Amin: amin, amin_raw;
    All: all, all_raw;
    Any: any, any_raw;
}

#[arg_map(ops::Sum)]
fn sum(op: ops::Sum<'_>) -> Result<Mapping> {
    Ok(if !holds(input!(X), Dense) {
        Mapping::NO_KERNEL
    } else if op.reduce_all()? {
        signature!(sum_raw(X; dim, keep_dim, reduce_all, out_dtype) -> Out)
    } else {
        signature!(sum(X; dim, out_dtype, keep_dim) -> Out)
    })
}

#[arg_map(ops::Cumprod)]
fn cumprod(op: ops::Cumprod<'_>) -> Result<Mapping> {
    Ok(if op.exclusive()? || op.reverse()? {
        signature!(cumprod_raw(X; dim, exclusive, reverse) -> Out)
    } else {
        signature!(cumprod(X; dim) -> Out)
    })
}

#[arg_map(ops::Round)]
fn round(_: ops::Round<'_>) -> Result<Mapping> {
    // Even a 0 counts: only Paddle 3 stores it, and Paddle 3 rounds halves another way.
    Ok(match desc!().attr("decimals") {
        None => signature!(round(X) -> Out),
        Some(_) => signature!(round_raw(X; decimals) -> Out),
    })
}
