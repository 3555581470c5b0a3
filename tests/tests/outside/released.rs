//! What was written against a release works unchanged. The release comes from the Git history.

use crate::REGISTRY;
use crate::manual::{CRATES, blocks, run_page};
use op_tests::{Outside, workspace};
use std::process::Command;
use tempfile::TempDir;

const RELEASE: &str = "df998f2";

fn released() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let archive = folder.path().join("release.tar");
    let run = |command: &mut Command| assert!(command.status().unwrap().success(), "{command:?}");
    run(Command::new("git")
        .current_dir(workspace())
        .args(["archive", RELEASE, "-o"])
        .arg(&archive));
    run(Command::new("tar")
        .current_dir(&folder)
        .arg("-xf")
        .arg(&archive));
    folder
}

#[test]
#[ignore = "needs the Git history"]
fn the_released_pages_print_what_they_say() {
    let release = released();
    for (name, crates) in [("tutorial", 1), ("macros", 1), ("backend", 3)] {
        let page = release.path().join(format!("docs/{name}.md"));
        run_page(&format!("released_{name}"), &page, &CRATES[..crates]);
    }
}

#[test]
#[ignore = "needs the Git history"]
fn the_released_examples_compile_and_run() {
    let (release, outside) = (released(), Outside::new("released_examples", &CRATES));
    let (mut library, mut count) = (String::new(), 0);
    for name in ["catalog", "cpu", "models", "onnx", "runtime"] {
        let page = release.path().join(format!("docs/{name}.md"));
        library += &format!("#[doc = include_str!({page:?})]\npub mod {name} {{}}\n");
        count += blocks(&page, "rust").len();
    }
    outside
        .write("src/lib.rs", library)
        .copy(&release.path().join("tests/tests/onnx"), "tests/onnx");
    let printed = outside.succeed("test --doc");
    assert!(printed.contains(&format!("{count} passed")), "{printed}");
}

#[test]
#[ignore = "needs the Git history"]
fn the_released_yaml_is_clean_and_compiles_whole() {
    let (release, outside) = (released(), Outside::new("released_yaml", &[REGISTRY]));
    let counts = ["yaml/catalog.yaml", "yaml/onnx/onnx.yaml"].map(|file| {
        let report = op_registry::spec::reader::read(release.path().join(file));
        assert_eq!(report.diagnostics, []);
        report.schemas.len()
    });
    outside.copy(&release.path().join("yaml"), "yaml").write(
        "src/main.rs",
        r#"#![deny(warnings)]
        #[op_registry::ops("yaml/catalog.yaml", builders)] pub mod ops {}
        #[op_registry::ops("yaml/onnx/onnx.yaml", dialect = "onnx", builders)] pub mod onnx {}
        fn main() { print!("{}", op_registry::Registry::global().dialects().flat_map(|it| it.ops()).count()) }"#,
    );
    // The counts are those that the release itself reads.
    assert_eq!(counts, [262, 123]);
    assert_eq!(outside.succeed("run"), (counts[0] + counts[1]).to_string());
}
