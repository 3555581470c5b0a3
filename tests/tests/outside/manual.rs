//! The manual's examples, built from its own text.

use crate::REGISTRY;
use op_tests::{Outside, workspace};

/// The fenced blocks of a page that are in this language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(workspace().join(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2);
    fenced
        .filter_map(|block| Some(block.strip_prefix(language)?.strip_prefix('\n')?.to_owned()))
        .collect()
}

#[test]
fn each_page_is_a_program_that_prints_what_it_says() {
    let with_models = [
        REGISTRY,
        ("op-catalog", "ops/catalog"),
        ("op-model", "ops/model"),
    ];
    for (name, crates) in [
        ("tutorial", &with_models[..1]),
        ("macros", &with_models[..1]),
        ("backend", &with_models),
    ] {
        let (outside, page) = (Outside::new(name, crates), &format!("docs/{name}.md"));
        outside
            .write("ops.yaml", blocks(page, "yaml").concat())
            .write("src/main.rs", blocks(page, "rust").concat());
        assert_eq!(outside.succeed("run"), blocks(page, "text").concat());
    }
}

#[test]
fn the_example_of_the_language_is_clean() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, &blocks("docs/yaml.md", "yaml")[0]).unwrap();
    let report = op_registry::spec::reader::read(&file);
    assert_eq!((report.diagnostics, report.schemas.len()), (Vec::new(), 2));
}
