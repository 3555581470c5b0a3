//! What the tests that cross crates share.

mod outside;
mod timing;

pub use outside::{Message, Outside};
pub use timing::nanoseconds_each;

use std::path::{Path, PathBuf};

/// The root of the workspace.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("this crate is in the workspace")
}

/// A path in the reference data, which is at `$OPREG_REFERENCE` or else `../shared`.
///
/// # Panics
///
/// If it is missing, so that a test that needs it fails.
pub fn reference(path: &str) -> PathBuf {
    let root = std::env::var_os("OPREG_REFERENCE")
        .map_or_else(|| workspace().join("../shared"), PathBuf::from);
    root.join(path).canonicalize().unwrap_or_else(|error| {
        panic!(
            "no reference data at {}: {error}",
            root.join(path).display()
        )
    })
}

/// The pages whose examples each stand alone. `tests/outside/manual.rs` builds the others.
#[cfg(doctest)]
mod manual {
    #[doc = include_str!("../../docs/catalog.md")]
    struct Catalog;
    #[doc = include_str!("../../docs/cpu.md")]
    struct Cpu;
    #[doc = include_str!("../../docs/models.md")]
    struct Models;
    #[doc = include_str!("../../docs/onnx.md")]
    struct Onnx;
    #[doc = include_str!("../../docs/runtime.md")]
    struct Runtime;
}
