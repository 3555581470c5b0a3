//! A graph of ops to read, rewrite, print and run. It knows no op set and no framework's files.
//!
//! A [`Graph`] is a program with its weights, read by any linked [`Importer`](load::Importer) or from
//! its [`text`] form. An [`Inspection`] checks it against the registry, [`rewrite`] changes it, and
//! an [`Executor`] runs it on any backend whose tensor implements [`Transfer`].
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
pub mod load;
pub mod npy;
pub mod rewrite;
mod run;
mod tensor;
pub mod text;

pub use faults::{Fault, OpError};
pub use graph::{
    ArrayOp, Attributes, Block, BlockId, EncodedAttr, Flaw, Graph, Name, Op, OpPlace, OpRef,
    Origin, Reader, Role, Slot, Unsound, Uses, VarId, Variable,
};
pub use infer::Known;
pub use inspect::{InspectedOp, Inspection};
pub use load::LoadError;
pub use run::{Executor, InputError, Obstacle, RunError};
pub use tensor::{HostTensor, SizeMismatch, Transfer};

#[doc(hidden)]
pub use op_registry::__private::inventory as __inventory;
