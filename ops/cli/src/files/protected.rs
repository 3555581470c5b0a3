//! The files that a command must leave as they are.

use anyhow::{Result, bail};
use file_id::{FileId, get_file_id};
use op_model::Graph;
use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

/// Files that are known under every name that they have.
#[derive(Default)]
pub(crate) struct Protected(HashMap<Identity, (PathBuf, String)>);

#[derive(PartialEq, Eq, Hash)]
enum Identity {
    File(FileId),
    /// Where a file would be.
    Absent(PathBuf),
}

impl Identity {
    /// `None` for a folder, device or pipe, which has no contents to lose.
    fn of(path: &Path) -> Option<Self> {
        let path = match path.exists() {
            true => path.to_owned(),
            false => real_path(path),
        };
        match get_file_id(&path) {
            Ok(id) => path.is_file().then_some(Self::File(id)),
            Err(_) => Some(Self::Absent(path)),
        }
    }
}

impl Protected {
    /// The files of the model that `graph` was loaded from.
    pub(crate) fn model(graph: &Graph, model: &Path) -> Result<Self> {
        let mut protected = Self::default();
        for (path, role) in graph.files(model)? {
            protected.add(&path, role);
        }
        Ok(protected)
    }

    /// Adds a file, which need not exist. `role` says what it is: "the model's program".
    pub(crate) fn add(&mut self, path: &Path, role: impl Into<String>) {
        if let Some(identity) = Identity::of(path) {
            let entry = self.0.entry(identity);
            entry.or_insert_with(|| (path.to_owned(), role.into()));
        }
    }

    /// Fails if `path` is one of them. `deed` says what would be done to it: "write the output".
    pub(crate) fn check(&self, deed: &str, path: &Path) -> Result<()> {
        let Some((known, role)) = Identity::of(path).and_then(|it| self.0.get(&it)) else {
            return Ok(());
        };
        let other_name = match known == path {
            true => String::new(),
            false => format!(", {}", known.display()),
        };
        bail!("cannot {deed} {}: it is {role}{other_name}", path.display())
    }
}

/// Where `path` leads once its missing folders are made: `new/../old` is `old`.
pub(crate) fn real_path(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    path.components().fold(PathBuf::new(), |mut real, part| {
        match part {
            Component::ParentDir => drop(real.pop()),
            _ => real.push(part),
        }
        real.canonicalize().unwrap_or(real)
    })
}
