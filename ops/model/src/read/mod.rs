//! Turns a model's files into a [`Graph`].

mod draft;

mod editor;
pub(crate) mod foreign;
mod fusions;
mod locate;
mod pdmodel;
mod pir;
mod prune;
mod releases;
mod ssa;
mod surplus;
pub(crate) mod weights;
mod wire;

pub(crate) use pdmodel::EncodedAttr;

use crate::{Graph, VarId, limits};
use bytes::Bytes;
use op_registry::Registry;
use std::fmt;
use std::fs::{self, File};
use std::io::{BufRead, BufReader, Cursor};
use std::path::{Path, PathBuf};

/// Why a file could not be read. It prints as the path, the place in the file and the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LoadError {
    path: Option<PathBuf>,
    reason: String,
}

impl LoadError {
    pub(crate) fn new(reason: String) -> Self {
        Self { path: None, reason }
    }

    pub(crate) fn at(path: &Path, reason: impl ToString) -> Self {
        Self {
            path: Some(path.to_owned()),
            reason: reason.to_string(),
        }
    }

    /// The file at fault, unless the bytes came from memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = &self.path {
            write!(f, "{}: ", path.display())?;
        }
        f.write_str(&self.reason)
    }
}

impl std::error::Error for LoadError {}

impl Graph {
    /// Reads a model: a program file of either format, or the folder that holds one.
    ///
    /// It also reads the weights beside the program, combined or a file each. Without any, the
    /// graph can be inspected but not run.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_sharing(path, |_| None)
    }

    /// As [`load`](Self::load). If `contents` gives the bytes of the combined weights file, such as
    /// by mapping it into memory, the weights are parts of those and not copies.
    pub fn load_sharing(
        path: impl AsRef<Path>,
        contents: impl FnOnce(&File) -> Option<Bytes>,
    ) -> Result<Self, LoadError> {
        let program = locate::program(path.as_ref())?;
        let mut graph = read_program(&program).map_err(|it| LoadError::at(&program, it))?;
        match locate::combined_weights(&program) {
            Some(path) => {
                let file = open(&path)?;
                let read = match contents(file.get_ref()) {
                    Some(bytes) => graph.take_weights(&mut Cursor::new(bytes)),
                    None => graph.read_weights(file),
                };
                read.map_err(|it| LoadError::at(&path, it))?;
            }
            None => graph.read_single_weights(&program)?,
        }
        Ok(graph)
    }

    /// Reads a program of either format from memory, without its weights.
    pub fn parse(program: impl Into<Bytes>) -> Result<Self, LoadError> {
        parse(program.into()).map_err(LoadError::new)
    }

    /// Reads the weights from the contents of a `.pdiparams` file.
    pub fn read_weights(&mut self, mut combined: impl BufRead) -> Result<(), LoadError> {
        self.take_weights(&mut (&mut combined as &mut dyn BufRead))
    }

    fn take_weights(&mut self, combined: &mut dyn weights::Source) -> Result<(), LoadError> {
        for id in self.weights() {
            let value = weights::read(combined, &self[id]).map_err(LoadError::new)?;
            self[id].value = Some(value);
        }
        weights::expect_end(combined).map_err(LoadError::new)
    }

    /// The weights in the order in which Paddle saves them, which is by name.
    fn weights(&self) -> Vec<VarId> {
        let weights = self.variables().filter(|(_, it)| it.persistable);
        let mut ids: Vec<_> = weights.map(|(id, _)| id).collect();
        ids.sort_unstable_by_key(|&id| self[id].name().as_str());
        ids
    }

    fn read_single_weights(&mut self, program: &Path) -> Result<(), LoadError> {
        let ids = self.weights();
        let file_of = |&id: &VarId| locate::single_weight(program, self[id].name());
        let paths: Vec<_> = ids.iter().map(file_of).collect();
        if !paths.iter().flatten().any(|path| path.is_file()) {
            return Ok(());
        }
        for (id, path) in ids.into_iter().zip(paths) {
            let path = path.ok_or_else(|| {
                let name = self[id].name().escape_debug();
                LoadError::at(
                    program,
                    format!("weight `{name}` names a file outside its folder"),
                )
            })?;
            let mut file: &mut dyn BufRead = &mut open(&path)?;
            let value = weights::read(&mut file, &self[id])
                .and_then(|value| weights::expect_end(&mut file).map(|()| value));
            self[id].value = Some(value.map_err(|it| LoadError::at(&path, it))?);
        }
        Ok(())
    }
}

pub(crate) fn open(path: &Path) -> Result<BufReader<File>, LoadError> {
    let file = File::open(path).map_err(|it| LoadError::at(path, it))?;
    Ok(BufReader::with_capacity(1 << 16, file))
}

fn read_program(path: &Path) -> Result<Graph, String> {
    let metadata = fs::metadata(path).map_err(|it| it.to_string())?;
    if !metadata.is_file() {
        return Err("it is neither a file nor a folder".into());
    }
    check_size(usize::try_from(metadata.len()).unwrap_or(usize::MAX))?;
    parse(fs::read(path).map_err(|it| it.to_string())?.into())
}

fn check_size(size: usize) -> Result<(), String> {
    limits::check(size, limits::PROGRAM_BYTES, "bytes in a program")
}

fn parse(file: Bytes) -> Result<Graph, String> {
    check_size(file.len())?;
    let text = file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&file);
    let registry = Registry::try_global().map_err(|clash| clash.to_string())?;
    let (mut graph, release) = match *file {
        [] => Err("the file is empty".into()),
        _ if is_json(text) => pir::read(text, registry),
        // Protobuf writes fields in order, and a program's first is a block.
        [0x0a, ..] => pdmodel::read(&file),
        [0, 0, 0, 0, ..] => Err("it is not a Paddle program; it may be the weights of one".into()),
        _ => Err(match foreign::identify(text) {
            Some(what) => format!("it is {what}, not a Paddle program"),
            None => {
                "it is not a Paddle program: it starts as neither protobuf nor JSON does".into()
            }
        }),
    }?;
    editor::each_op(&mut graph, |op| {
        releases::restate(op, release);
        fusions::expand(op, release);
        surplus::check(op, registry);
    });
    Ok(graph)
}

/// A `.pdmodel` whose block is 123 bytes long also starts with a line feed and a brace.
fn is_json(text: &[u8]) -> bool {
    let inside = text.trim_ascii_start().strip_prefix(b"{");
    inside.is_some_and(|rest| !rest.starts_with(&[0x08]))
}
