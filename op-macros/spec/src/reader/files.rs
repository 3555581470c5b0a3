//! Finds and parses the files of an op set: a folder in Paddle's layout, or a file and its includes.

use super::limits::{MAX_FILE_SIZE, MAX_INCLUDE_DEPTH};
use super::node::{Node, Text};
use super::{conform, faults::Faults, keys, source::SourceFile, yaml};
use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::{sync::OnceLock, thread};

/// Which of several definitions of one op counts. The lowest wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Tier {
    /// The definition that saved programs use.
    Saved,
    /// Paddle 3's static definition, where saved programs use one in C++.
    NewStatic,
    /// On an exclude list.
    Excluded,
    /// For eager execution only.
    Eager,
    /// What Paddle plans the op to become.
    Planned,
}

/// A file of ops with its file of backward ops.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Family {
    files: [&'static str; 2],
    pub tier: Tier,
    /// What both names of each op start with.
    pub prefix: &'static str,
}

const fn family(
    ops: &'static str,
    backward: &'static str,
    tier: Tier,
    prefix: &'static str,
) -> Family {
    Family {
        files: [ops, backward],
        tier,
        prefix,
    }
}

pub(super) static FAMILIES: [Family; 10] = [
    family("ops.yaml", "backward.yaml", Tier::Saved, ""),
    family("fused_ops.yaml", "fused_backward.yaml", Tier::Saved, ""),
    family("static_ops.yaml", "static_backward.yaml", Tier::Saved, ""),
    family(
        "legacy/static_ops.yaml",
        "legacy/static_backward.yaml",
        Tier::Saved,
        "",
    ),
    family(
        "sparse_ops.yaml",
        "sparse_backward.yaml",
        Tier::Saved,
        "sparse_",
    ),
    family(
        "strings_ops.yaml",
        "strings_backward.yaml",
        Tier::Eager,
        "strings_",
    ),
    family(
        "inconsistent/static_ops.yaml",
        "inconsistent/static_backward.yaml",
        Tier::NewStatic,
        "",
    ),
    family(
        "inconsistent/dygraph_ops.yaml",
        "inconsistent/dygraph_backward.yaml",
        Tier::Eager,
        "",
    ),
    family("legacy_ops.yaml", "legacy_backward.yaml", Tier::Eager, ""),
    family(
        "inconsistent/update_ops.yaml",
        "inconsistent/update_backward.yaml",
        Tier::Planned,
        "",
    ),
];

/// The entries of an op set, each of which has been checked against the key tables.
#[derive(Default)]
pub(super) struct Entries {
    pub definitions: Vec<(&'static Family, Node)>,
    pub compat: Vec<Node>,
    pub versions: Vec<Node>,
    /// The ops of the first family that saved programs do not use.
    pub excluded: Vec<Node>,
    pub onednn_attrs: Vec<Node>,
    /// The files of the layout that the folder lacks.
    pub absent: Vec<PathBuf>,
    /// Whether a file could not be read, so that a name may be missing for that reason alone.
    pub incomplete: bool,
}

/// The files of a folder that define no ops.
const SIDE_FILES: [&str; 5] = [
    "op_compat.yaml",
    "op_version.yaml",
    "legacy/ops_exclude.yaml",
    "legacy/backward_exclude.yaml",
    "inconsistent/onednn_ops_extra.yaml",
];

pub(super) fn read_folder(folder: &Path, faults: &mut Faults) -> Entries {
    let mut loader = Loader::new(faults);
    let mut present = Vec::new();
    for name in FAMILIES
        .iter()
        .flat_map(|family| family.files)
        .chain(SIDE_FILES)
    {
        let path = folder.join(name);
        if path.exists() {
            present.push(path)
        } else {
            loader.entries.absent.push(path)
        }
    }
    loader.parse_ahead(&present);
    let mut any = false;
    for family in &FAMILIES {
        for path in family.files.map(|name| folder.join(name)) {
            if present.contains(&path) {
                any = true;
                loader.definitions(&path, None, family, &mut Vec::new());
            }
        }
    }
    if !any {
        let message = format!(
            "{} has no ops.yaml or other file of Paddle's layout; for a file of your own, give its path",
            folder.display()
        );
        loader.faults.error_at(None, message);
    }
    let [
        compat,
        versions,
        mut excluded,
        backward_excluded,
        onednn_attrs,
    ] = SIDE_FILES.map(|name| {
        let path = folder.join(name);
        if present.contains(&path) {
            loader.items(&path, None)
        } else {
            Vec::new()
        }
    });
    for (nodes, record) in [(&compat, &keys::COMPAT), (&versions, &keys::VERSIONS)] {
        nodes
            .iter()
            .for_each(|node| conform::entry(node, record, loader.faults));
    }
    excluded.extend(backward_excluded);
    Entries {
        compat,
        versions,
        excluded,
        onednn_attrs,
        ..loader.entries
    }
}

pub(super) fn read_file(path: &Path, faults: &mut Faults) -> Entries {
    let mut loader = Loader::new(faults);
    loader.definitions(path, None, &FAMILIES[0], &mut Vec::new());
    loader.entries
}

/// A file's text and its documents.
type Parsed = io::Result<(String, Result<Vec<Node>, yaml::Broken>)>;

fn parse(path: &Path, file: usize) -> Parsed {
    let text = read_text(path)?;
    let documents = yaml::parse(&text, file);
    Ok((text, documents))
}

struct Loader<'a> {
    faults: &'a mut Faults,
    entries: Entries,
    seen: HashSet<PathBuf>,
    /// The first sources, by index, until each is asked for.
    parsed_ahead: Vec<OnceLock<Parsed>>,
}

impl<'a> Loader<'a> {
    fn new(faults: &'a mut Faults) -> Self {
        Self {
            faults,
            entries: Entries::default(),
            seen: HashSet::new(),
            parsed_ahead: Vec::new(),
        }
    }

    /// Parsing is half of the work, so two threads take the files from opposite ends. With one,
    /// reading a release of Paddle's takes a fifth longer.
    fn parse_ahead(&mut self, paths: &[PathBuf]) {
        self.parsed_ahead.resize_with(paths.len(), OnceLock::new);
        self.faults.sources.extend(
            paths
                .iter()
                .map(|path| SourceFile::new(path.clone(), String::new())),
        );
        let work =
            |file: usize| _ = self.parsed_ahead[file].get_or_init(|| parse(&paths[file], file));
        thread::scope(|scope| {
            // Without the second thread, this one does them all.
            let _ = thread::Builder::new()
                .spawn_scoped(scope, || (0..paths.len()).rev().for_each(work));
            (0..paths.len()).for_each(work);
        });
    }

    /// Reads a file of definitions. `chain` holds the files whose includes led to it.
    fn definitions(
        &mut self,
        path: &Path,
        named_at: Option<Text>,
        family: &'static Family,
        chain: &mut Vec<PathBuf>,
    ) {
        let identity = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        if chain.contains(&identity) {
            return self.fail(
                named_at,
                format!("{} includes itself, by way of this line", path.display()),
            );
        }
        if chain.len() > MAX_INCLUDE_DEPTH {
            return self.fail(
                named_at,
                format!("includes are nested deeper than the limit of {MAX_INCLUDE_DEPTH}"),
            );
        }
        if !self.seen.insert(identity.clone()) {
            return;
        }
        chain.push(identity);
        for node in self.items(path, named_at) {
            let has = |key| node.entries().any(|(name, _)| &*name == key);
            if has("include") && !has("op") && !has("backward_op") {
                conform::entry(&node, &keys::INCLUDE, self.faults);
                if let Some(name) = node.text_of("include") {
                    self.definitions(
                        &path.with_file_name("").join(&*name),
                        Some(name),
                        family,
                        chain,
                    );
                }
            } else {
                let record = if has("backward_op") || has("forward") {
                    &keys::BACKWARD_OP
                } else {
                    &keys::OP
                };
                conform::entry(&node, record, self.faults);
                self.entries.incomplete |= node.text_of(record.id).is_none();
                self.entries.definitions.push((family, node));
            }
        }
        chain.pop();
    }

    /// The items of the list that a file holds.
    fn items(&mut self, path: &Path, named_at: Option<Text>) -> Vec<Node> {
        let sources = &mut self.faults.sources;
        let ahead = sources[..self.parsed_ahead.len()]
            .iter()
            .position(|source| source.path == path);
        let file = ahead.unwrap_or_else(|| {
            sources.push(SourceFile::new(path.to_owned(), String::new()));
            sources.len() - 1
        });
        let ready = self.parsed_ahead.get_mut(file).and_then(OnceLock::take);
        let parsed;
        (sources[file].text, parsed) = match ready.unwrap_or_else(|| parse(path, file)) {
            Ok(both) => both,
            Err(error) => {
                self.fail(named_at, format!("cannot read {}: {error}", path.display()));
                return Vec::new();
            }
        };
        let documents = parsed.unwrap_or_else(|broken| {
            let location = self.faults.sources[file].location(broken.at, broken.at + 1);
            self.faults.error_at(Some(location), broken.message);
            self.entries.incomplete = true;
            Vec::new()
        });
        let mut all = Vec::new();
        for document in documents {
            match document {
                Node::List(_, items) => all.extend(
                    items
                        .into_iter()
                        .filter(|item| !matches!(item, Node::Null(_))),
                ),
                Node::Null(_) => {}
                other => self.fail(
                    Some(other.place()),
                    "expected a list of entries, each starting with `- `".into(),
                ),
            }
        }
        all
    }

    fn fail(&mut self, place: Option<Text>, message: String) {
        self.entries.incomplete = true;
        match place {
            Some(place) => drop(self.faults.error(place, message)),
            None => self.faults.error_at(None, message),
        }
    }
}

pub(super) fn read_text(path: &Path) -> io::Result<String> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_FILE_SIZE + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_SIZE {
        let limit = MAX_FILE_SIZE >> 20;
        return Err(io::Error::other(format!(
            "it is larger than the limit of {limit} MiB; split it and use `include`"
        )));
    }
    let text = String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|&byte| byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8; save the file as UTF-8"))
    })?;
    Ok(text
        .strip_prefix('\u{feff}')
        .map(str::to_owned)
        .unwrap_or(text))
}
