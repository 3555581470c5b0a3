//! Crates outside the workspace that use ours.

mod compile_errors;
mod consumers;
mod manual;
mod paddle;
mod released;

use op_tests::{Outside, workspace};

const REGISTRY: (&str, &str) = ("op-registry", "op-registry");

/// A crate that depends on `op-registry` alone, and has the test YAML in `yaml/`.
fn with_registry(name: &str) -> Outside {
    let outside = Outside::new(name, &[REGISTRY]);
    outside.copy(&workspace().join("tests/yaml"), "yaml");
    outside
}
