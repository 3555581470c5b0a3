//! The manual's examples, built from its own text.

use crate::REGISTRY;
use op_tests::{Outside, workspace};
use std::path::Path;

pub(crate) const CRATES: [(&str, &str); 5] = [
    REGISTRY,
    ("op-catalog", "ops/catalog"),
    ("op-model", "ops/model"),
    ("op-cpu", "ops/cpu"),
    ("op-onnx", "ops/onnx"),
];

/// The fenced blocks of a page that are in this language.
pub(crate) fn blocks(page: &Path, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(page).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned()))
        .collect()
}

/// Asserts that a page is a program which prints what the page says.
pub(crate) fn run_page(name: &str, page: &Path, crates: &[(&str, &str)]) {
    let outside = Outside::new(name, crates);
    outside
        .write("ops.yaml", blocks(page, "yaml").concat())
        .write("src/main.rs", blocks(page, "rust").concat());
    assert_eq!(outside.succeed("run"), blocks(page, "text").concat());
}

#[test]
fn each_page_is_a_program_that_prints_what_it_says() {
    for (name, crates) in [
        ("tutorial", 1),
        ("macros", 1),
        ("backend", 3),
        ("rewriting", 4),
    ] {
        run_page(
            name,
            &workspace().join(format!("docs/{name}.md")),
            &CRATES[..crates],
        );
    }
}

#[test]
fn the_example_of_the_language_is_clean() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &blocks(&workspace().join("docs/yaml.md"), "yaml")[0]).unwrap();
    let report = op_registry::spec::reader::read(&file);
    assert_eq!((report.diagnostics, report.schemas.len()), (Vec::new(), 2));
}
