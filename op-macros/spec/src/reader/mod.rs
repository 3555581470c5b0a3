//! Reads and checks op definitions: a folder in Paddle's layout, or a file of our own form.

mod choices;
mod conform;
mod constant;
mod default;
mod definition;
mod diagnostic;
mod faults;
mod files;
mod gradient;
mod json_schema;
mod kernel;
mod keys;
mod limits;
mod link;
mod node;
mod saved_attrs;
mod saved_form;
mod saved_names;
mod set;
mod signature;
mod source;
mod support;
mod version;
mod yaml;

pub use diagnostic::{Diagnostic, Location, Severity};
pub use json_schema::json_schema;

use crate::Schema;
use faults::Faults;
use set::Set;
use std::path::{Path, PathBuf};

/// The outcome of reading an op set.
#[derive(Clone, Debug)]
pub struct Report {
    /// The ops, by definition name. There are none if there is an error.
    pub schemas: Vec<Schema>,
    /// Every fault, in the order of their places.
    pub diagnostics: Vec<Diagnostic>,
    /// The files that were read, each with its text.
    pub files: Vec<(PathBuf, String)>,
    /// The files of Paddle's layout that were looked for in vain.
    absent: Vec<PathBuf>,
}

impl Report {
    /// Whether the files still say what they said when they were read.
    pub fn is_current(&self) -> bool {
        self.absent.iter().all(|path| !path.exists())
            && self
                .files
                .iter()
                .all(|(path, text)| files::read_text(path).is_ok_and(|now| now == *text))
    }
    /// The faults that keep the set from loading.
    pub fn errors(&self) -> impl Iterator<Item = &Diagnostic> {
        self.diagnostics
            .iter()
            .filter(|fault| fault.severity == Severity::Error)
    }
}

/// Reads the op set at `path` and collects all its faults.
pub fn read(path: impl AsRef<Path>) -> Report {
    let path = path.as_ref();
    let is_folder = path.is_dir();
    let faults = &mut Faults::new(if is_folder {
        Severity::Warning
    } else {
        Severity::Error
    });
    let entries = if is_folder {
        files::read_folder(path, faults)
    } else {
        files::read_file(path, faults)
    };

    let mut set = Set::declare(&entries, faults);
    link::connect(&mut set, faults);
    saved_form::apply(&mut set, &entries.compat, faults);
    for definition in &mut set.definitions {
        definition.resolve_defaults(faults);
        kernel::resolve(definition, faults);
        support::resolve(definition, faults);
    }
    set.choose(faults);
    choices::check_enums(&set, faults);
    version::apply(&mut set, &entries.versions, faults);
    gradient::resolve(&mut set, faults);

    let (mut diagnostics, files) = faults.finish();
    let is_part_of_a_folder = !is_folder && path.with_file_name("op_compat.yaml").exists();
    if let Some(last) = diagnostics.last_mut().filter(|_| is_part_of_a_folder) {
        last.help = Some(
            "this file is part of a folder in Paddle's layout; give the path of the folder".into(),
        );
    }
    let mut report = Report {
        schemas: Vec::new(),
        diagnostics,
        files,
        absent: entries.absent.clone(),
    };
    if report.errors().next().is_none() {
        report.schemas = set.into_schemas();
    }
    report
}
