//! Declare a deep-learning op once in YAML; get its struct, argument map and checked kernels.
//!
//! The YAML is PaddlePaddle's, so a folder of Paddle's own works unchanged. An op of your own is one
//! entry:
//!
//! ```yaml
#![doc = include_str!("../examples/quickstart.yaml")]
//! ```
//!
//! [`ops`] turns the file into structs and registers them. [`kernel`] checks a function against its
//! op at compile time. At run time the [`Registry`] says which kernel and arguments a saved op
//! needs, and binds the two:
//!
//! ```
#![doc = include_str!("../examples/quickstart.rs")]
//! ```
//!
//! This crate has no tensor type. A runtime brings its tensor through [`AnyTensor`] and [`Tensor`],
//! and its own description of an op through [`OpDesc`].
//!
//! The feature `load` adds `Registry::load`, which reads YAML at run time. Without it, no YAML
//! parser is linked.

// The macros name this crate, and `infrt` uses them from inside it.
extern crate self as op_registry;

mod attr;
pub mod builder;
mod desc;
mod error;
#[allow(missing_docs, reason = "most of it is public only for the macros")]
mod function;
mod gradient;
mod host;
pub mod infrt;
mod mapping;
mod names;
mod op;
#[allow(missing_docs, reason = "it is public only for the macros")]
mod param_type;
mod registry;
mod table;
mod tensor;
mod types;
mod upgrade;

pub use attr::{
    AttrValue, Block, Choice, Dimension, FromAttr, IntArray, Origin, Reading, Shape, Sourced,
    TensorSource, View,
};
pub use desc::{Filled, OpDesc, SavedOp, Variable};
pub use error::{AttrProblem, Error, ErrorDetail, ErrorKind, OperandProblem, OwnError, Result};
pub use function::{KernelKey, Matched, Operand, Position, Prepared};
pub use gradient::{GradientBuilder, NO_GRADIENT};
pub use host::{Backend, BackendInfo, LoweringTarget};
pub use mapping::{Mapping, Signature};
pub use op::Op;
pub use op_macros::{
    DialectType, Op, arg_map, decomposition, gradient, infer_meta, kernel, lowering, ops, rewrite,
};
pub use op_spec as spec;
pub use op_spec::{
    AttrType, DataType, Layout, Place, Scalar, Schema, Target, TensorKind, TensorType, Value,
};
pub use registry::{DEFAULT_DIALECT, Dialect, DialectRules, KernelInfo, Registry};
pub use table::OpType;
pub use tensor::{AnyTensor, Element, InPlace, OrTensor, Tensor, TensorMeta};
pub use types::{DialectType, TypeParam, TypeParser, UnknownType};

/// What generated code uses. It changes with the macros.
#[doc(hidden)]
pub mod __private {
    pub use crate::attr::choice_from;
    pub use crate::desc::Number;
    pub use crate::error::{BoxedError, Returned, TextOnly};
    pub use crate::function::{
        CallFrame, Host, Instance, Named, Param, Probe, Registered, Request, Run, Unsupported,
        Verdict, check, check_field, check_saved_names,
    };
    pub use crate::function::{
        Captured, Found, Pattern, PatternInput, Replacement, Rewrite, RunRewrite, check_input,
        input_index, matched,
    };
    pub use crate::mapping::{ArgMap, WrittenSignature};
    pub use crate::param_type::ParamType;
    pub use crate::registry::DialectInfo;
    pub use crate::table::{Definition, OpTable};
    pub use crate::types::TypeInfo;
    pub use inventory;

    /// The names in the structs of `#[ops]`. They are short, since rustc reads each thousands of
    /// times, and none can be the name of an op's struct.
    #[allow(non_camel_case_types)]
    pub mod short {
        pub use super::Definition as definition;
        pub use crate::{
            Block as block, DataType as dtype, IntArray as ints, OpDesc as desc, OpType as op,
            Place as place, Result as result, Scalar as scalar, Sourced as sourced, View as view,
        };
        pub use std::{borrow::Cow as cow, option::Option as option, string::String as string};
    }
}
