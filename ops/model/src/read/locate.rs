//! Finds a model's files.

use super::LoadError;
use crate::Graph;
use std::path::{Component, Path, PathBuf};

impl Graph {
    /// The files of the model at `path`, which this graph was loaded from, each with what it is.
    ///
    /// Those that were read come first. The rest need not exist: they are what Paddle saves with a
    /// program, and what a later load would read.
    pub fn files(&self, path: impl AsRef<Path>) -> Result<Vec<(PathBuf, &'static str)>, LoadError> {
        let program = program(path.as_ref())?;
        let mut files = vec![(program.clone(), "the model's program")];
        match combined_weights(&program) {
            Some(weights) => files.push((weights, "the model's weights")),
            None => files.extend(self.weights().into_iter().filter_map(|id| {
                let weight = single_weight(&program, self[id].name())?;
                Some((weight, "one of the model's weights"))
            })),
        }
        let unread = combined_candidates(&program);
        files.extend(unread.map(|path| (path, "where a load looks for the model's weights")));
        let twins = [
            ("pdmodel", "where the model's program is kept in protobuf"),
            ("json", "where the model's program is kept in JSON"),
            ("pdiparams.info", "where the model's weights are described"),
            ("yml", "where the model's settings are kept"),
        ];
        files.extend(twins.map(|(extension, role)| (program.with_extension(extension), role)));
        Ok(files)
    }

    /// Whether a load of its folder would take a file at `path` for a program.
    pub fn is_program_name(path: impl AsRef<Path>) -> bool {
        is_program(path.as_ref())
    }
}

/// The program that `path` is or holds.
pub(super) fn program(path: &Path) -> Result<PathBuf, LoadError> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let entries = path.read_dir().map_err(|it| LoadError::at(path, it))?;
    let files = entries.flatten().map(|entry| entry.path());
    let mut found: Vec<_> = files.filter(|it| is_program(it) && it.is_file()).collect();
    found.sort();
    // One model saved in both formats is one model. Like Paddle 3, take the JSON.
    found.dedup_by(|later, first| later.file_stem() == first.file_stem());
    match &found[..] {
        [only] => Ok(only.clone()),
        [] => Err(LoadError::at(
            path,
            "the folder holds no `.pdmodel`, `__model__` or `inference.json`",
        )),
        _ => {
            let names = found.iter().filter_map(|path| path.file_name());
            let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
            let names = names.join(", ");
            let reason = format!("the folder holds several programs; name one of {names}");
            Err(LoadError::at(path, reason))
        }
    }
}

fn is_program(path: &Path) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    match path.extension().and_then(|extension| extension.to_str()) {
        // Archives made on macOS hold a `._` twin of each file.
        _ if stem.starts_with('.') => false,
        Some("pdmodel") => true,
        // A model's folder has other JSON too.
        Some("json") => {
            stem == "inference" || stem == "model" || path.with_extension("pdiparams").exists()
        }
        Some(_) => false,
        None => stem == "__model__" || stem == "model",
    }
}

/// The file with all weights of this program, if there is one.
pub(super) fn combined_weights(program: &Path) -> Option<PathBuf> {
    combined_candidates(program).find(|path| path.is_file())
}

fn combined_candidates(program: &Path) -> impl Iterator<Item = PathBuf> {
    let others = ["__params__", "params"].map(|name| program.with_file_name(name));
    std::iter::once(program.with_extension("pdiparams")).chain(others)
}

/// The file of one weight, unless its name would lead out of the program's folder.
pub(super) fn single_weight(program: &Path, name: &str) -> Option<PathBuf> {
    let stays_inside = |part| matches!(part, Component::Normal(_));
    let inside = Path::new(name).components().all(stays_inside);
    inside.then(|| program.with_file_name(name))
}
