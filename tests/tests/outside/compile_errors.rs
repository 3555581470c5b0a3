//! Each file in `ui/` makes one mistake, and has what the compiler says beside it. A case can use
//! `ui/common` and any dependency of this package. `TRYBUILD=overwrite` writes the snapshots anew.

use op_tests::{Outside, workspace};
use std::path::Path;

#[test]
fn each_mistake_is_explained_at_the_users_own_token() {
    // The macros find YAML from the package's root, which here is the one that trybuild makes.
    let package = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("tests/trybuild/op-tests");
    Outside::at(package).copy(&workspace().join("tests/yaml"), "yaml");
    trybuild::TestCases::new().compile_fail("tests/outside/ui/*.rs");
}
