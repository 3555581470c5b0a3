//! The argument maps that the YAML cannot state: those that look at an output or an optional slot,
//! or that pass one argument in place of another.

mod arithmetic;
mod creation;
mod movement;
mod quantization;
mod slicing;

use op_registry::{Filled, TensorKind};

/// Whether a slot holds a tensor of this kind.
fn holds(slot: Option<Filled>, kind: TensorKind) -> bool {
    slot.is_some_and(|filled| filled.kind == kind)
}
