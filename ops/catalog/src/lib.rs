//! The ops of Paddle's inference programs, ready for [`op_registry`].
//!
//! Naming this crate registers them all. [`ops`] has a struct for each, with its accessors.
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

mod error;
mod infer;
mod mapping;
pub mod shape;

/// A struct for each op, and an enum for each set of choices.
#[op_registry::ops("yaml/catalog.yaml")]
pub mod ops {}
