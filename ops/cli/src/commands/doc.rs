//! `opreg doc`

use crate::output::{replace_file, stdout};
use crate::spec::{Spec, counted};
use anyhow::{Context, Result};
use op_registry::Schema;
use op_registry::spec::reference::{code, markdown, text};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io::Write};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  opreg doc --spec yaml/ops.yaml --out docs/reference")]
pub(crate) struct Args {
    /// The folder for index.md and a page per op. Files that would not change are not touched
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

const INDEX: &str = "index.md";

pub(crate) fn run(Args { out }: Args, spec: &Spec) -> Result<()> {
    let schemas: Vec<_> = spec.registry()?.ops().map(|op| op.schema()).collect();
    let pages = out.join("ops");
    fs::create_dir_all(&pages).with_context(|| format!("cannot create {}", pages.display()))?;
    let old_index = fs::read_to_string(out.join(INDEX)).unwrap_or_default();

    let mut index = String::from("# Ops\n\n");
    let mut written = 0;
    for schema in &schemas {
        let Schema {
            name, saved, doc, ..
        } = schema;
        written += update(
            &pages.join(format!("{name}.md")),
            &format!("{}{}", heading(name), markdown(schema)),
        )?;
        let summary = text(doc.split("\n\n").next().unwrap_or_default());
        index += format!(
            "- [{}](ops/{name}.md) {} {summary}",
            code(name),
            if saved == name {
                String::new()
            } else {
                format!("(saved as {})", code(saved))
            }
        )
        .trim_end();
        index += "\n";
    }
    written += update(&out.join(INDEX), &index)?;

    // A page goes with its op, but only one that the old index lists and that still starts as ours.
    let names: BTreeSet<_> = schemas.iter().map(|schema| schema.name.as_str()).collect();
    let listed = old_index
        .lines()
        .filter_map(|line| Some(line.strip_prefix("- [`")?.split_once("`](ops/")?.0));
    for name in listed.filter(|name| !names.contains(name) && !name.contains(['/', '\\'])) {
        let page = pages.join(format!("{name}.md"));
        if fs::read_to_string(&page).is_ok_and(|page| page.starts_with(&heading(name))) {
            fs::remove_file(&page).with_context(|| format!("cannot remove {}", page.display()))?;
        }
    }
    Ok(writeln!(
        stdout(),
        "{}, {} written",
        counted(schemas.len(), "op"),
        counted(written, "file")
    )?)
}

fn heading(name: &str) -> String {
    format!("# {}\n\n", code(name))
}

/// Writes a file unless it already says this, and counts it if so.
fn update(path: &Path, content: &str) -> Result<usize> {
    if fs::read(path).is_ok_and(|old| old == content.as_bytes()) {
        return Ok(0);
    }
    replace_file(path, |file| Ok(file.write_all(content.as_bytes())?)).map(|()| 1)
}
