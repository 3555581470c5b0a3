//! Elementwise ops and reductions.

use super::holds;
use crate::ops;
use op_registry::{Mapping, Result, TensorKind::Dense, arg_map};

#[arg_map(ops::Multiply)]
fn multiply(op: ops::Multiply<'_>) -> Result<Mapping> {
    // Kinds in the YAML would also bind `Y`, and Paddle looks only at `X`.
    Ok(match (holds(input!(X), Dense), op.axis()?) {
        (true, -1) => signature!(multiply(X, Y) -> Out),
        (true, _) => signature!(multiply_raw(X, Y; axis) -> Out),
        (false, -1) => signature!(multiply_sr(X, Y) -> Out),
        (false, _) => signature!(multiply_raw_sr(X, Y; axis) -> Out),
    })
}

// These declare tensor slots for `dim`, which Paddle never fills or reads.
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
    Amax: amax, amax_raw;
    Amin: amin, amin_raw;
    All: all, all_raw;
    Any: any, any_raw;
}
