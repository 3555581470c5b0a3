//! The limits past which input is refused. Each is far above what real op sets need.

/// Bytes in one file. Paddle's largest has 172 kB.
pub(super) const MAX_FILE_SIZE: u64 = 16 << 20;
/// Lists and maps inside one another, and brackets in a default.
pub(super) const MAX_NESTING: usize = 64;
/// Scalars, lists and maps in one file. An op has about thirty.
pub(super) const MAX_NODES: usize = 1_000_000;
/// Bytes that aliases may add to a file.
pub(super) const MAX_EXPANSION: usize = 1 << 20;
/// Files that include one another in a chain.
pub(super) const MAX_INCLUDE_DEPTH: usize = 32;
/// Inputs, attributes or outputs of an op; also its kernels and the values of a choice.
pub(super) const MAX_ARGUMENTS: usize = 250;
/// Attributes of one op that may be tensor operands. A signature has two bits for each.
pub(super) const MAX_TENSOR_ATTRS: usize = 32;
/// Bytes in a name. With the suffixes that gradients add, it must stay below 256.
pub(super) const MAX_NAME: usize = 160;
/// Messages in one report. Further faults are counted.
pub(super) const MAX_MESSAGES: usize = 1000;
