//! `opreg doc` replaces only its own pages.

use crate::Folder;
use std::fs;

const DOC: &str = "doc --spec ops.yaml --out out";

/// What version 0.1.0 writes.
const RELEASED_INDEX: &str =
    "# Ops\n\n- [`blur`](ops/blur.md) (saved as `blur2`) Blurs.\n- [`gone`](ops/gone.md)\n";
const RELEASED_PAGE: &str = "\
# `blur`

Blurs.

The op `blur`, saved as `blur2` at version 0.

- Input `x`: tensor
- Output `out`: tensor
- Kernel `blur(x)`
";

fn with_spec() -> Folder {
    let folder = Folder::new();
    folder.write("ops.yaml", "[include: more.yaml, {op: add, args: ()}]");
    folder.write("more.yaml", "[{op: blur, args: (Tensor y)}]");
    folder
}

#[test]
fn a_page_that_a_person_wrote_is_refused() {
    for (name, text) in [
        ("out/index.md", "# My project\n".to_owned()),
        ("out/index.md", "# Ops\n\nOur ops are fast.\n".into()),
        (
            "out/index.md",
            format!("{RELEASED_INDEX}- [Home](../home.md)\n"),
        ),
        ("out/index.md", String::new()),
        ("out/ops/blur.md", "# `blur`\n\nMy notes.\n".into()),
        ("out/ops/blur.md", format!("{RELEASED_PAGE}\nMy notes.\n")),
        ("out/ops/blur.md", format!("{RELEASED_PAGE}- My note\n")),
        (
            "out/ops/blur.md",
            RELEASED_PAGE.replace("Blurs.", "## Notes"),
        ),
        ("out/ops/add.md", RELEASED_PAGE.into()),
    ] {
        let folder = with_spec();
        folder.write(name, text);
        folder.assert_refused(DOC, &["did not write", name]);
        folder.assert_refused("doc --spec ops.yaml --out new/../out", &["did not write"]);
    }
}

#[test]
fn the_definitions_are_not_replaced() {
    for (page, source) in [
        ("out/index.md", "ops.yaml"),
        ("out/ops/blur.md", "more.yaml"),
    ] {
        for link in [Folder::symlink, Folder::hard_link] {
            let folder = with_spec();
            link(&folder, page, source);
            folder.assert_refused(DOC, &["the page", page, "op definitions", source]);
        }
    }
}

#[test]
fn a_released_folder_is_updated() {
    for line_end in ["\n", "\r\n"] {
        let folder = with_spec();
        let gone = RELEASED_PAGE.replace("blur", "gone");
        for (name, text) in [
            ("out/index.md", RELEASED_INDEX),
            ("out/ops/blur.md", RELEASED_PAGE),
            ("out/ops/gone.md", &gone),
        ] {
            folder.write(name, text.replace('\n', line_end));
        }
        assert_eq!(folder.succeed(DOC), "2 ops, 3 files written\n");
        assert_eq!(folder.names_in("out/ops"), ["add.md", "blur.md"]);
    }
}

#[test]
fn the_page_of_an_op_that_is_gone_stays_if_a_person_added_to_it() {
    let folder = with_spec();
    let page = RELEASED_PAGE.replace("blur", "gone") + "\nMy notes.\n";
    folder.write("out/index.md", RELEASED_INDEX);
    folder.write("out/ops/gone.md", &page);
    folder.succeed(DOC);
    assert_eq!(folder.read("out/ops/gone.md"), page.as_bytes());
}

#[test]
fn every_page_that_is_written_is_known_again() {
    let folder = Folder::new();
    folder.symlink(
        "sample.yaml",
        op_tests::workspace()
            .join("tests/yaml/sample.yaml")
            .to_str()
            .unwrap(),
    );
    for (command, out) in [("doc", "catalogue"), ("doc --spec sample.yaml", "sample")] {
        let command = format!("{command} --out {out}");
        let all_written = folder.succeed(&command);
        for (path, page) in crate::snapshot(&folder.path(out)) {
            if let Some(page) = page {
                fs::write(path, [&page[..], b"\n"].concat()).unwrap();
            }
        }
        assert_eq!(folder.succeed(&command), all_written);
    }
}
