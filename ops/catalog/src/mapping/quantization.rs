//! Quantisation.

use crate::ops;
use op_registry::{Mapping, Result, arg_map};

/// The plain kernel takes its levels from `bit_length` alone.
#[arg_map(ops::DequantizeLinear)]
fn dequantize_linear(op: ops::DequantizeLinear<'_>) -> Result<Mapping> {
    let [_, usual] = crate::shape::levels(op.bit_length()?, None, None)?;
    Ok(if op.qmax()?.is_none_or(|qmax| i64::from(qmax) == usual) {
        signature!(dequantize_linear(
            X, Scale, ZeroPoint, InAccum, InState; quant_axis, bit_length, round_type, is_test, only_observer
        ) -> Y, OutState, OutAccum, OutScale)
    } else {
        signature!(dequantize_linear_raw(
            X, Scale, ZeroPoint, InAccum, InState; qmin, qmax, quant_axis, bit_length, round_type, is_test,
            only_observer
        ) -> Y, OutState, OutAccum, OutScale)
    })
}
