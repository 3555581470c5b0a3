//! What a file may hold. Each limit is far above any published model.

use crate::load::ImportError;

/// The size of a program file, in bytes. Weights and `.npy` files have no limit.
pub const PROGRAM_BYTES: usize = 1 << 30;

/// The ops of a program; likewise its variables, and its blocks.
pub const ITEMS: usize = 1_000_000;

/// The places where the ops of a program name a variable.
pub const REFERENCES: usize = 8_000_000;

/// The attributes of one op; likewise its input slots, its output slots, and the variables that
/// its attributes name.
pub const PARTS_OF_AN_OP: usize = 1024;

/// The size of an attribute, in bytes. An importer may count all that one op has.
pub const ATTRIBUTE_BYTES: usize = 64 << 20;

/// The length of a variable's name, in bytes.
pub const NAME_BYTES: usize = 4096;

/// The blocks around an op.
pub const NESTING: usize = 64;

/// The dimensions of a tensor.
pub const RANK: usize = 64;

/// The rounds of all loops in one run, unless the executor is given another limit.
pub const LOOP_ROUNDS: u64 = 1_000_000;

/// How often rules may replace what rules have made, before they count as undoing each other.
pub const REWRITE_DEPTH: u16 = 256;

/// How many bytes larger than its operands a result of constant folding may be.
pub const FOLDED_BYTES: usize = 64 << 10;

/// Refuses a count that is past its limit.
#[inline]
pub fn check(count: usize, limit: usize, what: &'static str) -> Result<(), ImportError> {
    if count > limit {
        return Err(ImportError::Limit { what, limit });
    }
    Ok(())
}
