//! The text of the pages, and telling such a page from one that a person wrote.
//!
//! Pages carry no mark, so they are known by their form. Every form that a release has written must
//! stay known.

use op_registry::Schema;
use op_registry::spec::reference::{code, markdown, text};

const INDEX_HEADING: &str = "# Ops";

/// How the items of a page's list start.
const ITEMS: [&str; 11] = [
    "- Input `",
    "- Attribute `",
    "- Extra attribute `",
    "- Output `",
    "- Traits `",
    "- Kernel `",
    "- Its argument map is written by hand",
    "- Shape function `",
    "- Gradient op `",
    "- Gradient of `",
    "- Version ",
];

pub(super) fn index(schemas: &[&Schema]) -> String {
    let mut index = format!("{INDEX_HEADING}\n\n");
    for Schema {
        name, saved, doc, ..
    } in schemas
    {
        let saved = match saved == name {
            true => String::new(),
            false => format!("(saved as {})", code(saved)),
        };
        let summary = text(doc.split("\n\n").next().unwrap_or_default());
        index += format!("- [{}](ops/{name}.md) {saved} {summary}", code(name)).trim_end();
        index += "\n";
    }
    index
}

/// The ops that an index lists, or `None` if it is not one of ours.
pub(super) fn listed_in(index: &str) -> Option<Vec<&str>> {
    fn listed(line: &str) -> Option<&str> {
        let (name, link) = line.strip_prefix("- [`")?.split_once("`](ops/")?;
        let is_ours = link.strip_prefix(name)?.starts_with(".md)") && !name.contains(['/', '\\']);
        is_ours.then_some(name)
    }
    let mut lines = index.lines().filter(|line| !line.is_empty());
    (lines.next()? == INDEX_HEADING).then(|| lines.map(listed).collect())?
}

pub(super) fn page(schema: &Schema) -> String {
    format!("{}\n\n{}", heading(&schema.name), markdown(schema))
}

/// Whether this is a page of ours about the op `name`, with nothing added.
pub(super) fn is_page_of(name: &str, page: &str) -> bool {
    let lines: Vec<_> = page.lines().filter(|line| !line.is_empty()).collect();
    let introduction = format!("The op {}, saved as `", code(name));
    let Some(at) = lines.iter().rposition(|it| it.starts_with(&introduction)) else {
        return false;
    };
    let is_item = |line: &&str| ITEMS.iter().any(|start| line.starts_with(start));
    // In an op's `doc`, what would start a heading, a list or a code block is escaped.
    let is_prose =
        |line: &&str| !line.starts_with(['#', '-', '*', ' ']) && !line.starts_with("```");
    matches!(&lines[..at], [first, doc @ ..] if *first == heading(name) && doc.iter().all(is_prose))
        && lines[at + 1..].iter().all(is_item)
}

fn heading(name: &str) -> String {
    format!("# {}", code(name))
}
