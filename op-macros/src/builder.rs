//! The typed builder calls that `#[ops(PATH, builders)]` adds.

use op_spec::Schema;

/// Rust source to append to the module of `schemas`. `krate` is the path of `op-registry`.
pub(crate) fn source(_schemas: &[&Schema], _dialect: Option<&str>, _krate: &str) -> String {
    String::new()
}
