//! Control flow and tensor arrays: the ops that the graph itself defines.

/// What running an op means.
///
/// A condition is a tensor of one element, of any rank and dtype, and holds unless it is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It is what its definition in the registry says.
    #[default]
    Kernel,
    /// Nothing: it marks an input or output, which the root block's arguments and results restate.
    Boundary,
    /// It reads a condition, runs its first block if that holds and else its second, and gives that
    /// block's results. The blocks have no arguments.
    If,
    /// It reads a condition and the first arguments of its one block, and runs that as long as the
    /// condition holds. The block gives the next condition and then the next arguments, whose
    /// shapes may change. The op gives the last of those.
    While,
    /// It works on a tensor array.
    Array(ArrayOp),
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
    /// The dialect of the ops whose role is not [`Kernel`](Self::Kernel).
    pub const DIALECT: &str = "graph";

    pub(crate) const BUILT_IN: [Self; 10] = [
        Self::If,
        Self::While,
        Self::Array(ArrayOp::New),
        Self::Array(ArrayOp::Copy),
        Self::Array(ArrayOp::Length),
        Self::Array(ArrayOp::Read),
        Self::Array(ArrayOp::Write),
        Self::Array(ArrayOp::Pop),
        Self::Array(ArrayOp::Slice),
        Self::Array(ArrayOp::Join {
            axis: 0,
            stack: false,
        }),
    ];

    /// The name of its op in that dialect.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Self::Kernel => "kernel",
            Self::Boundary => "boundary",
            Self::If => "if",
            Self::While => "while",
            Self::Array(ArrayOp::New) => "array_new",
            Self::Array(ArrayOp::Copy) => "array_copy",
            Self::Array(ArrayOp::Length) => "array_length",
            Self::Array(ArrayOp::Read) => "array_read",
            Self::Array(ArrayOp::Write) => "array_write",
            Self::Array(ArrayOp::Pop) => "array_pop",
            Self::Array(ArrayOp::Slice) => "array_slice",
            Self::Array(ArrayOp::Join { .. }) => "array_join",
        }
    }
}

impl ArrayOp {
    /// How many operands it takes, and how many results it gives at most.
    pub const fn counts(self) -> (usize, usize) {
        match self {
            Self::New => (0, 1),
            Self::Copy | Self::Length => (1, 1),
            Self::Read => (2, 1),
            Self::Write | Self::Slice => (3, 1),
            Self::Pop => (2, 2),
            Self::Join { .. } => (1, 2),
        }
    }
}
