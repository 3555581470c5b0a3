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
//! #[op_registry::lowering(op_catalog::ops::Trunc, target = Onnx)]
//! fn trunc(g: &mut Context, x: &Val) -> Val {
//!     x.less(0).select(&build::ceil(x).build(g), x.floor())
//! }
//! ```

mod constant;
mod context;
mod infer;
mod lower;
mod openvino;
mod opset;
mod problem;
mod rules;
mod value;
mod write;

pub use context::Context;
pub use lower::{DEFAULT_OPSET, Options, lower};
pub use openvino::{Compiled, OpenVino};
pub use opset::OPSETS;
pub use problem::Unsupported;
pub use value::{Operand, Val, Window};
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
