//! Control flow and tensor arrays, in the one form that both file formats are read into.

use super::{BlockId, VarId};

/// What running an op means.
///
/// For every role but [`Kernel`](Self::Kernel), the op's slots and attributes only describe it as
/// it was saved: the role's own fields say what it reads and makes.
///
/// A condition is a tensor of one element, of any rank and dtype, and holds unless it is zero.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Role {
    /// It computes its output slots from its input slots.
    #[default]
    Kernel,
    /// Nothing: it is a `feed` or `fetch`, which the root block's arguments and results restate.
    Boundary,
    /// It runs one of two blocks, which have no arguments, and gives that block's results.
    ///
    /// Paddle's `if` is this, and so are `conditional_block` (whose `otherwise` has no ops and
    /// gives the earlier values) and `select_input` (where neither block has ops).
    If {
        /// Chooses the block.
        condition: VarId,
        /// Runs if the condition holds.
        then: BlockId,
        /// Runs if it does not.
        otherwise: BlockId,
        /// One for each result of either block.
        results: Vec<VarId>,
    },
    /// It runs a block as long as a condition holds.
    While {
        /// Whether to run the first round.
        condition: VarId,
        /// The first round's arguments.
        initial: Vec<VarId>,
        /// Its results are the next condition and then the next arguments, whose shapes may change.
        body: BlockId,
        /// The arguments that the last round left, or `initial` if there was no round.
        results: Vec<VarId>,
    },
    /// It works on a tensor array.
    Array {
        /// What it does.
        op: ArrayOp,
        /// The array, and then what [`ArrayOp`] names.
        operands: Vec<VarId>,
        /// What [`ArrayOp`] names.
        results: Vec<VarId>,
    },
}

/// What an op does with a tensor array. None changes its operand: it gives a new array.
///
/// An index is an integer tensor of one element. A negative one counts from the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArrayOp {
    /// `() -> array`, an empty one.
    New,
    /// `(array) -> array`, the same one.
    Copy,
    /// `(array) -> length`, an `int64` of the result's declared shape, `[1]` or `[]`.
    Length,
    /// `(array, index) -> element`
    Read,
    /// `(array, index, element) -> array`. The index of the end appends.
    Write,
    /// `(array, index) -> (array, element)`, the array without that element.
    Pop,
    /// `(array, start, end) -> array`, with the bounds clamped as Python does.
    Slice,
    /// `(array) -> (tensor, sizes)`. The `int32` sizes are each element's along `axis`, and may be
    /// left out.
    Join {
        /// Where to join the elements. A negative one counts from the result's last.
        axis: i32,
        /// Whether the axis is a new one.
        stack: bool,
    },
}

impl Role {
    /// The blocks that it runs.
    pub fn blocks(&self) -> impl Iterator<Item = BlockId> + use<> {
        let blocks = match *self {
            Self::If {
                then, otherwise, ..
            } => [Some(then), Some(otherwise)],
            Self::While { body, .. } => [Some(body), None],
            _ => [None, None],
        };
        blocks.into_iter().flatten()
    }
}
