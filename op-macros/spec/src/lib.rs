//! The schema of a deep-learning op and, with the `reader` feature, the YAML reader and checker
//! that build it.
//!
//! Most programs use these types through `op-registry`, which re-exports them.

mod coerce;
#[doc(hidden)]
pub mod contract;
mod key;
pub mod naming;
#[cfg(feature = "reader")]
pub mod reader;
#[cfg(feature = "reader")]
pub mod reference;
mod scalar;
mod schema;
#[doc(hidden)]
pub mod sort;
mod value;
#[doc(hidden)]
pub mod wire;

pub use coerce::Mismatch;
pub use key::{DataType, Layout, Place, Target, TensorKind, TensorType, UnknownWord};
pub use scalar::Scalar;
pub use schema::*;
pub use value::{AttrType, Value};
