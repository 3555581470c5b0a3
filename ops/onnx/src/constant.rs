//! Kinds of dtype.

use op_registry::DataType;

pub(crate) fn is_float(dtype: DataType) -> bool {
    use DataType::{BF16, F16, F32, F64};
    matches!(dtype, F16 | BF16 | F32 | F64)
}
