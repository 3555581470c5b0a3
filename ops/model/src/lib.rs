//! Reads, inspects and runs saved Paddle programs.
//!
//! A [`Graph`] is a program of either format with its weights. An [`Inspection`] holds it against
//! the registry, and an [`Executor`] runs it on any backend whose tensor implements [`Transfer`].
//!
//! ```no_run
//! use op_model::{Executor, Graph, HostTensor, Inspection, Transfer, npy};
//! use op_registry::{Backend, Registry};
//!
//! fn detect<B: Backend<Tensor: Transfer>>(
//!     context: &mut B::Context,
//! ) -> Result<Vec<HostTensor>, Box<dyn std::error::Error>> {
//!     let graph = Graph::load("ch_PP-OCRv3_det_infer")?;
//!     println!("{}", Inspection::new(Registry::global(), &graph));
//!     let executor = Executor::<B>::new(Registry::global(), &graph)?;
//!     Ok(executor.run(context, &[("x", npy::load("image.npy")?)])?)
//! }
//! ```

pub mod builder;
mod faults;
mod graph;
mod infer;
mod inspect;
pub mod limits;
pub mod npy;
mod read;
mod run;
mod tensor;

// Links the catalogue, whose definitions a program's ops are read by.
use op_catalog as _;

pub use graph::{
    ArrayOp, Attributes, Block, BlockId, Format, Graph, Name, Op, OpRef, Origin, Role, Slot, VarId,
    Variable,
};
pub use inspect::{InspectedOp, Inspection};
pub use read::LoadError;
pub use run::{Executor, RunError};
pub use tensor::{HostTensor, SizeMismatch, Transfer};
