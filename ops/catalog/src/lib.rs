//! The ops of Paddle's inference programs, ready for [`op_registry`].
//!
//! Naming this crate registers them all, with their decompositions, the rules of the default
//! passes and the importer of Paddle's files. [`ops`] has a struct for each, with its accessors.
//! Each has a shape function, and [`shape`] holds the arithmetic that backends share.
//!
//! ```
//! use op_catalog::ops;
//! use op_registry::{Registry, SavedOp};
//!
//! let desc = SavedOp::new("conv2d")
//!     .with_input("Input", ["image"])
//!     .with_input("Filter", ["weights"])
//!     .with_output("Output", ["features"]);
//! assert_eq!(ops::Conv2d::view(&desc)?.groups()?, 1);
//!
//! let signature = Registry::global().find("conv2d")?.map(&desc)?;
//! assert_eq!(signature.map(|signature| signature.kernel()), Some("conv2d"));
//! # Ok::<(), op_registry::Error>(())
//! ```

mod decompositions;
mod elementwise;
mod error;
mod import;
mod infer;
mod mapping;
mod rewrites;
pub mod shape;

pub use elementwise::Elementwise;

/// A struct and a [typed call](ops::build) for each op, and an enum for each set of choices.
#[op_registry::ops("yaml/catalog.yaml", builders)]
pub mod ops {}
