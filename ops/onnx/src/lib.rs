//! Lowers Paddle programs to ONNX.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let graph = op_model::Graph::load("ppocr_v3_det")?;
//! let model = op_onnx::lower(&graph, &op_onnx::Options::default())?;
//! model.encode().write(&mut std::fs::File::create("det.onnx")?)?;
//! # Ok(()) }
//! ```
//!
//! Any crate can add the rule for an op. Both sides of it are checked at compile time: the
//! parameters against the Paddle op, and the [typed calls](onnx::build) against the ONNX ops.
//!
//! ```
//! use op_onnx::{Context, Onnx, Val, onnx::build};
//!
//! #[op_registry::lowering(op_catalog::ops::EqualAll, target = Onnx)]
//! fn equal_all(g: &mut Context, x: &Val, y: &Val) -> Val {
//!     let differences = build::non_zero(&x.equal(y).not()).build(g);
//!     differences.size().equal(0)
//! }
//! ```
//!
//! A call with an attribute that its op lacks does not compile:
//!
//! ```compile_fail,E0599
//! fn rule(g: &mut op_onnx::Context, x: &op_onnx::Val) -> op_onnx::Val {
//!     op_onnx::onnx::build::leaky_relu(x).slope(0.1).build(g)
//! }
//! ```
//!
//! Nor does one with an attribute of the wrong type:
//!
//! ```compile_fail,E0308
//! fn rule(g: &mut op_onnx::Context, x: &op_onnx::Val) -> op_onnx::Val {
//!     op_onnx::onnx::build::leaky_relu(x).alpha("0.1").build(g)
//! }
//! ```

mod constant;
mod context;
mod dtypes;
mod infer;
mod lower;
mod openvino;
mod opset;
mod problem;
mod rules;
mod value;
mod write;

pub use context::Context;
pub use lower::{DEFAULT_OPSET, Options, lower, lower_with};
pub use openvino::{Compiled, OpenVino};
pub use opset::OPSETS;
pub use problem::Unsupported;
pub use value::{Operand, Term, Val, Window};
pub use write::{Encoded, Model};

/// The ONNX ops that rules can make.
#[op_registry::ops("yaml/onnx.yaml", dialect = "onnx", builders)]
pub mod onnx {}

/// The target of the rules: `#[lowering(Op, target = Onnx)]`.
pub struct Onnx;

impl op_registry::LoweringTarget for Onnx {
    type Tensor = Val;
    type Context = Context;
    const NAME: &'static str = "onnx";
}
