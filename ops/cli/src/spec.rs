//! The op set that a command works on.

use crate::output;
use anyhow::{Result, bail};
use op_registry::spec::reader::{self, Diagnostic, Report};
use op_registry::{Op, Registry};
use std::path::{Path, PathBuf};

/// The value of `--spec`. Without one, the built-in catalogue is meant.
pub(crate) struct Spec(pub Option<PathBuf>);

impl Spec {
    pub(crate) fn registry(&self) -> Result<&'static Registry> {
        Ok(self.registry_and_files()?.0)
    }

    /// The registry, and the files that it was read from.
    pub(crate) fn registry_and_files(&self) -> Result<(&'static Registry, Vec<PathBuf>)> {
        let Some(path) = &self.0 else {
            return Ok((Registry::try_global()?, Vec::new()));
        };
        let report = read(path)?;
        let files = report.files.iter().map(|(path, _)| path.clone()).collect();
        // It lives as long as the process, and freeing it would only take time.
        Ok((Box::leak(Registry::from_report(report)?.into()), files))
    }
}

/// Reads an op set. If it has errors, prints them all and fails.
pub(crate) fn read(path: &Path) -> Result<Report> {
    let report = reader::read(path);
    let errors = report.errors().inspect(|error| print(error)).count();
    if errors > 0 {
        bail!("{} has {}", path.display(), counted(errors, "error"));
    }
    Ok(report)
}

pub(crate) fn print(fault: &Diagnostic) {
    output::message(format_args!("{}\n", fault.render(output::colour())));
}

pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The op that a person means by a name: the one saved under it, or else the one defined under it.
pub(crate) fn named<'a>(registry: &'a Registry, name: &str) -> Result<&'a Op> {
    match (registry.get(name), registry.definition(name)) {
        (Some(saved), Some(defined)) if !std::ptr::eq(saved, defined) => {
            let other = &defined.schema().saved;
            output::message(format_args!(
                "note: this is the op saved as `{name}`; for the one defined as `{name}`, ask for `{other}`"
            ));
            Ok(saved)
        }
        (None, Some(defined)) => Ok(defined),
        _ => Ok(registry.find(name)?),
    }
}
