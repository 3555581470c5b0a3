//! The `infrt` dialect: the types of values in a running graph.

use crate::{DialectType, TensorType};

/// `!infrt.tensor<X86, NCHW, F32>`. Its three parts are a kernel's key, and are read in any letter
/// case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, DialectType)]
#[dialect_type("infrt.tensor")]
pub struct Tensor(pub TensorType);

/// `!infrt.tensor_map`: tensors by name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, DialectType)]
#[dialect_type("infrt.tensor_map")]
pub struct TensorMap;

/// `!infrt.string`
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, DialectType)]
#[dialect_type("infrt.string")]
pub struct String;
