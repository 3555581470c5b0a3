//! `opreg doc`

mod pages;

use crate::files::{Protected, real_path, replace_file};
use crate::output::stdout;
use crate::spec::{Spec, counted};
use anyhow::{Context, Result, bail};
use std::collections::BTreeSet;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fs, iter};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  opreg doc --spec yaml/ops.yaml --out docs/reference")]
pub(crate) struct Args {
    /// The folder for index.md and a page per op. Files that would not change are not touched
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

struct Page<'a> {
    /// The op that it describes, unless it is the index.
    op: Option<&'a str>,
    path: PathBuf,
    /// What the file says now, if there is one.
    old: Option<String>,
    new: String,
}

pub(crate) fn run(Args { out }: Args, spec: &Spec) -> Result<()> {
    let (registry, sources) = spec.registry_and_files()?;
    let mut protected = Protected::default();
    for source in &sources {
        protected.add(source, "a file of the op definitions");
    }
    let schemas: Vec<_> = registry.ops().map(|op| op.schema()).collect();
    let folder = out.join("ops");
    let path_of = |name: &str| folder.join(format!("{name}.md"));
    let plan = |op, path: PathBuf, new| -> Result<Page> {
        protected.check("write the page", &path)?;
        let old = contents(&path)?;
        Ok(Page { op, path, old, new })
    };
    let index = plan(None, out.join("index.md"), pages::index(&schemas))?;
    let described = schemas
        .iter()
        .map(|op| plan(Some(&op.name), path_of(&op.name), pages::page(op)));
    let described: Vec<_> = described.collect::<Result<_>>()?;
    // The index comes last, so that after an interruption it still lists the pages to remove.
    let all = described.iter().chain(iter::once(&index));
    let changed: Vec<_> = all.filter(|it| it.old.as_ref() != Some(&it.new)).collect();
    refuse_foreign(&changed)?;

    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let names: BTreeSet<_> = schemas.iter().map(|schema| schema.name.as_str()).collect();
    let listed = index.old.as_deref().and_then(pages::listed_in);
    for name in listed
        .into_iter()
        .flatten()
        .filter(|it| !names.contains(it))
    {
        let path = path_of(name);
        if matches!(contents(&path), Ok(Some(page)) if pages::is_page_of(name, &page)) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {}", path.display()))?;
        }
    }
    for page in &changed {
        replace_file(&page.path, |file| file.write_all(page.new.as_bytes()))?;
    }
    let (ops, files) = (counted(schemas.len(), "op"), counted(changed.len(), "file"));
    Ok(writeln!(stdout(), "{ops}, {files} written")?)
}

/// The text at `path`, or `None` if nothing is there. What is no file counts as empty.
fn contents(path: &Path) -> Result<Option<String>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    let real = real_path(path);
    let bytes = match fs::symlink_metadata(&real) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => return Ok(None),
        Ok(found) if !found.is_file() => Vec::new(),
        _ => fs::read(real).with_context(|| format!("cannot read {}", path.display()))?,
    };
    Ok(Some(String::from_utf8_lossy(&bytes).into_owned()))
}

fn refuse_foreign(pages: &[&Page]) -> Result<()> {
    let is_foreign = |page: &&&Page| match (&page.old, page.op) {
        (None, _) => false,
        (Some(old), Some(op)) => !pages::is_page_of(op, old),
        (Some(old), None) => pages::listed_in(old).is_none(),
    };
    let foreign = pages.iter().filter(is_foreign);
    let paths: Vec<_> = foreign.map(|it| it.path.display().to_string()).collect();
    if !paths.is_empty() {
        bail!(
            "cannot overwrite what `opreg doc` did not write; move it away, or choose another --out:\n  {}",
            paths.join("\n  ")
        );
    }
    Ok(())
}
