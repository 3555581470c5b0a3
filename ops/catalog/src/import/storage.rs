//! Which variables of a file are one place in memory.

use op_model::{BlockId, VarId};

/// Where a variable of the file keeps its value.
#[derive(Clone, Copy)]
pub(super) struct Storage {
    /// The block that declares it, outside of which it does not live.
    pub(super) owner: BlockId,
    /// The variable that it shares its value with, because an op made it in place; else itself.
    pub(super) place: VarId,
}
