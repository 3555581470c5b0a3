//! Finds a model's files.

use super::weights;
use op_model::{Graph, VarId};
use std::path::{Component, Path, PathBuf};

/// What goes with a program: the files that were read, then what Paddle saves beside one and what
/// a later load would read.
pub(super) fn files(graph: &Graph, program: &Path) -> Vec<(PathBuf, &'static str)> {
    let single = |id: VarId| {
        Some((
            single_weight(program, graph[id].name())?,
            "one of the model's weights",
        ))
    };
    let mut files = match combined_weights(program) {
        Some(weights) => vec![(weights, "the model's weights")],
        None => weights::in_order(graph)
            .into_iter()
            .filter_map(single)
            .collect(),
    };
    let unread = combined_candidates(program);
    files.extend(unread.map(|path| (path, "where a load looks for the model's weights")));
    let twins = [
        ("pdmodel", "where the model's program is kept in protobuf"),
        ("json", "where the model's program is kept in JSON"),
        ("pdiparams.info", "where the model's weights are described"),
        ("yml", "where the model's settings are kept"),
    ];
    files.extend(twins.map(|(extension, role)| (program.with_extension(extension), role)));
    files
}

/// The programs among files that are in order.
pub(super) fn programs(files: &[PathBuf]) -> Vec<PathBuf> {
    let mut found: Vec<_> = files.iter().filter(|it| is_program(it)).cloned().collect();
    // One model saved in both formats is one model. Like Paddle 3, take the JSON.
    found.dedup_by(|later, first| later.file_stem() == first.file_stem());
    found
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
