//! Declare a deep-learning op once in YAML; get its struct, argument map and checked kernels.

mod desc;

pub use desc::{Filled, OpDesc, SavedOp, Variable};
pub use op_spec as spec;
pub use op_spec::{
    AttrType, DataType, Layout, Place, Scalar, Target, TensorKind, TensorType, Value,
};
