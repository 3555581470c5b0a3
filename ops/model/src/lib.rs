//! Reads, inspects and runs saved Paddle programs.

pub mod builder;
mod faults;
mod graph;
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
