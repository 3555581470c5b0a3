//! Reads, inspects and runs saved Paddle programs.

pub mod builder;
mod graph;
mod tensor;

pub use graph::{
    ArrayOp, Attributes, Block, BlockId, Graph, Name, Op, OpRef, Origin, Role, Slot, VarId,
    Variable,
};
pub use tensor::{HostTensor, SizeMismatch, Transfer};
