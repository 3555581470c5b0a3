//! CPU kernels for the ops of `op-catalog`.
//!
//! Naming [`Cpu`] links the crate, which registers its kernels.
//!
//! ```
//! use op_cpu::{Cpu, DynTensor, Tensor};
//! use op_registry::{DataType, Registry, SavedOp};
//!
//! let desc = SavedOp::new("scale")
//!     .with_input("X", [("x", DataType::F32)])
//!     .with_output("Out", ["y"])
//!     .with_attr("scale", 2.0f32);
//! let call = Registry::global().bind::<Cpu>(&desc)?;
//!
//! let x = DynTensor::from(Tensor::new(&[2], vec![1.0f32, 2.0])?);
//! let y = call.run(&mut (), &[&x])?.remove(0).unwrap();
//! assert_eq!(y.typed::<f32>()?.data(), [2.0, 4.0]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod buffer;
mod dynamic;
mod element;
mod host;
mod kernels;
mod math;
mod tensor;

pub use dynamic::DynTensor;
pub use element::Element;
pub use ndarray;
pub use op_registry::Error;
pub use shape::{MAX_ELEMENTS, MAX_RANK};
pub use tensor::Tensor;

use op_catalog::shape;

mod error {
    pub(crate) use op_catalog::{ensure, error};
    pub(crate) use op_registry::{Error, Result};
}

/// The backend that runs each op on the calling thread.
#[derive(Clone, Copy, Debug)]
pub struct Cpu;

impl op_registry::Backend for Cpu {
    type Tensor = DynTensor;
    type Context = ();
    const NAME: &'static str = "cpu";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
}

op_registry::register_backend!(Cpu);
