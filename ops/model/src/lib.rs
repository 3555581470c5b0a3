//! Reads, inspects and runs saved Paddle programs.

pub mod builder;
mod graph;
pub mod limits;
pub mod npy;
mod read;
mod tensor;

pub use graph::{
    ArrayOp, Attributes, Block, BlockId, Format, Graph, Name, Op, OpRef, Origin, Role, Slot, VarId,
    Variable,
};
pub use read::LoadError;
pub use tensor::{HostTensor, SizeMismatch, Transfer};
