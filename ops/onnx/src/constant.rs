//! Tensors from numbers.

use op_model::HostTensor;
use op_registry::{DataType, Scalar};

/// A tensor of these numbers, converted as C++ would. There is none if they do not fill the
/// shape, or if Rust has no type for `dtype`.
pub(crate) fn from_scalars(
    dtype: DataType,
    shape: Vec<usize>,
    values: &[Scalar],
) -> Option<HostTensor> {
    let mut bytes = Vec::with_capacity(values.len() * dtype.size()?);
    for &value in values {
        match dtype {
            DataType::Bool => bytes.push(value.to_bool().into()),
            DataType::F32 => bytes.extend((value.to_f64() as f32).to_le_bytes()),
            DataType::F64 => bytes.extend(value.to_f64().to_le_bytes()),
            _ if is_integer(dtype) => {
                let whole = match value {
                    Scalar::Uint(large) => large.to_le_bytes(),
                    other => other.to_i64().to_le_bytes(),
                };
                bytes.extend(&whole[..dtype.size()?]);
            }
            _ => return None,
        }
    }
    HostTensor::new(dtype, shape, bytes).ok()
}

pub(crate) fn is_integer(dtype: DataType) -> bool {
    use DataType::{I8, I16, I32, I64, U8, U16, U32, U64};
    matches!(dtype, I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64)
}

pub(crate) fn is_float(dtype: DataType) -> bool {
    use DataType::{BF16, F16, F32, F64};
    matches!(dtype, F16 | BF16 | F32 | F64)
}
