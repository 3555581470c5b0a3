//! The argument maps that the YAML cannot state: those that depend on an attribute's value or on
//! an output.

mod arithmetic;
mod creation;
mod layers;
mod movement;

use op_registry::{Filled, TensorKind};

/// Whether a slot holds a tensor of this kind.
fn holds(slot: Option<Filled>, kind: TensorKind) -> bool {
    slot.is_some_and(|filled| filled.kind == kind)
}
