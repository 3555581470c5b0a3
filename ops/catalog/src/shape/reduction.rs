//! What reductions give.

use op_registry::DataType;

/// Unless another dtype is asked for, a sum of flags or of `int32` is an `int64`.
pub fn sum_dtype(x: DataType, asked: Option<DataType>) -> DataType {
    asked.unwrap_or(match x {
        DataType::Bool | DataType::I32 => DataType::I64,
        _ => x,
    })
}
