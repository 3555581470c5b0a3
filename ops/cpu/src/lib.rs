//! CPU kernels for the ops of `op-catalog`.
//!
//! Naming [`Cpu`] links the crate, which registers its kernels and shape functions.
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
mod error;
mod host;
mod infer;
mod kernels;
mod math;
mod shape;
mod tensor;

pub use dynamic::DynTensor;
pub use element::Element;
pub use error::Error;
pub use ndarray;
pub use shape::{MAX_ELEMENTS, MAX_RANK};
pub use tensor::Tensor;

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
