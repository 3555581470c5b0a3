//! The procedural macros of op-registry.
