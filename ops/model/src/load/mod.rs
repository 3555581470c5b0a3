//! Reads a model's files through whichever importer knows them.

mod error;
mod foreign;
mod source;

pub use error::{ImportError, LoadError, Part};
pub use foreign::identify;
pub use source::{Share, Source, read_file};

use crate::{Graph, limits, text::TextForm};
use bytes::Bytes;
use op_registry::{__private::inventory, Registry};
use std::fs::{self, File};
use std::io::BufRead;
use std::path::{Path, PathBuf};

/// Reads the saved models of one framework. [`register_importer!`](crate::register_importer) makes
/// [`Graph::load`] use it.
pub trait Importer: Sync {
    /// What it reads, for messages: "a Paddle program".
    fn name(&self) -> &'static str;

    /// The names of such files, for messages.
    fn file_names(&self) -> &'static str;

    /// What it sets as a graph's [`format`](Graph::format).
    fn formats(&self) -> &'static [&'static str];

    /// Those among the files of a folder that are programs, one for each model.
    fn programs(&self, files: &[PathBuf]) -> Vec<PathBuf>;

    /// Whether a file with these contents is meant for it, be it sound or not.
    fn recognises(&self, contents: &[u8]) -> bool;

    /// Reads a program, without its weights.
    fn parse(&self, registry: &Registry, contents: Bytes) -> Result<Graph, ImportError>;

    /// Reads the weights from a file that holds them all.
    fn read_weights(&self, graph: &mut Graph, file: &mut dyn Source) -> Result<(), ImportError>;

    /// Reads the weights that lie beside `program`. It is no error if there are none.
    fn load_weights(
        &self,
        graph: &mut Graph,
        program: &Path,
        share: Share<'_>,
    ) -> Result<(), LoadError>;

    /// The other files that go with `program`, each with what it is. They need not exist.
    fn files(&self, graph: &Graph, program: &Path) -> Vec<(PathBuf, &'static str)>;
}

#[doc(hidden)]
pub struct Registered(pub &'static dyn Importer);

inventory::collect!(Registered);

/// Registers a value that implements [`Importer`](crate::load::Importer).
#[macro_export]
macro_rules! register_importer {
    ($importer:expr) => {
        $crate::__inventory::submit! { $crate::load::Registered(&$importer) }
    };
}

/// The linked importers, in an order that does not depend on the linker's.
fn linked() -> Vec<&'static dyn Importer> {
    let mut all: Vec<_> = inventory::iter::<Registered>().map(|it| it.0).collect();
    all.sort_by_key(|importer| importer.name());
    all
}

fn all() -> impl DoubleEndedIterator<Item = &'static dyn Importer> {
    linked().into_iter().chain([&TextForm as _])
}

fn either(words: impl Iterator<Item = &'static str>) -> String {
    words.collect::<Vec<_>>().join(" or ")
}

impl Graph {
    /// Reads a model: a program file, or the folder that holds one. The file may be the
    /// [text form](crate::text), or one that a linked [`Importer`] reads.
    ///
    /// It also reads the weights beside the program. Without any, the graph can be inspected but
    /// not run.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, LoadError> {
        Self::load_sharing(path, |_| None)
    }

    /// As [`load`](Self::load). If `contents` gives the bytes of the combined weights file, such as
    /// by mapping it into memory, the weights are parts of those and not copies.
    pub fn load_sharing(
        path: impl AsRef<Path>,
        contents: impl FnOnce(&File) -> Option<Bytes>,
    ) -> Result<Self, LoadError> {
        let (registry, mut contents) = (
            Registry::try_global().map_err(ImportError::from)?,
            Some(contents),
        );
        Self::load_with(registry, path, &mut |file| contents.take()?(file))
    }

    /// As [`load_sharing`](Self::load_sharing), with the definitions of this registry.
    pub fn load_with(
        registry: &Registry,
        path: impl AsRef<Path>,
        share: Share<'_>,
    ) -> Result<Self, LoadError> {
        let program = program(path.as_ref())?;
        let is_text = !TextForm.programs(std::slice::from_ref(&program)).is_empty();
        let read = contents(&program).and_then(|contents| parse(registry, contents, is_text));
        let mut graph = read.map_err(|it| LoadError::at(&program, it))?;
        graph.importer().load_weights(&mut graph, &program, share)?;
        Ok(graph)
    }

    /// Reads a program from memory, without its weights.
    pub fn parse(program: impl Into<Bytes>) -> Result<Self, LoadError> {
        Ok(parse(
            Registry::try_global().map_err(ImportError::from)?,
            program.into(),
            false,
        )?)
    }

    /// Reads the weights from the contents of the file that its format keeps them in.
    pub fn read_weights(&mut self, mut combined: impl BufRead) -> Result<(), LoadError> {
        Ok(self
            .importer()
            .read_weights(self, &mut (&mut combined as &mut dyn BufRead))?)
    }

    /// The files of the model at `path`, which this graph was loaded from, each with what it is.
    ///
    /// Those that were read come first. The rest need not exist: they are what its framework saves
    /// with a program, and what a later load would read.
    pub fn files(&self, path: impl AsRef<Path>) -> Result<Vec<(PathBuf, &'static str)>, LoadError> {
        let program = program(path.as_ref())?;
        let others = self.importer().files(self, &program);
        Ok([(program, "the model's program")]
            .into_iter()
            .chain(others)
            .collect())
    }

    /// Whether a load of its folder could take a file at `path` for a program.
    pub fn is_program_name(path: impl AsRef<Path>) -> bool {
        all().any(|importer| !importer.programs(&[path.as_ref().to_owned()]).is_empty())
    }

    fn importer(&self) -> &'static dyn Importer {
        let has_read_it = |importer: &&dyn Importer| {
            self.format
                .is_some_and(|it| importer.formats().contains(&it))
        };
        all().find(has_read_it).unwrap_or(&TextForm)
    }
}

/// The program that `path` is or holds. The text form comes last, since it is made from the others.
fn program(path: &Path) -> Result<PathBuf, LoadError> {
    if !path.is_dir() {
        return Ok(path.to_owned());
    }
    let entries = path.read_dir().map_err(|it| LoadError::at(path, it))?;
    let mut files: Vec<_> = entries
        .flatten()
        .map(|entry| entry.path())
        .filter(|it| it.is_file())
        .collect();
    files.sort();
    let found = all()
        .map(|importer| importer.programs(&files))
        .find(|found| !found.is_empty());
    let cause = match found.as_deref() {
        Some([only]) => return Ok(only.clone()),
        None if linked().is_empty() => ImportError::NoImporter,
        None => format!(
            "the folder holds no {}",
            either(all().map(Importer::file_names))
        )
        .into(),
        Some(several) => {
            let names: Vec<_> = several
                .iter()
                .filter_map(|path| Some(path.file_name()?.to_string_lossy()))
                .collect();
            format!(
                "the folder holds several programs; name one of {}",
                names.join(", ")
            )
            .into()
        }
    };
    Err(LoadError::at(path, cause))
}

fn contents(path: &Path) -> Result<Bytes, ImportError> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err("it is neither a file nor a folder".into());
    }
    check_size(usize::try_from(metadata.len()).unwrap_or(usize::MAX))?;
    Ok(fs::read(path)?.into())
}

fn check_size(size: usize) -> Result<(), ImportError> {
    limits::check(size, limits::PROGRAM_BYTES, "bytes in a program")
}

fn parse(registry: &Registry, contents: Bytes, is_text: bool) -> Result<Graph, ImportError> {
    check_size(contents.len())?;
    let foreign = identify(
        contents
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&contents),
    );
    let importer = all()
        .rev()
        .find(|it| is_text && foreign.is_none() || it.recognises(&contents));
    let wanted = || either(all().map(Importer::name));
    match (importer, foreign) {
        _ if contents.is_empty() => Err("the file is empty".into()),
        (Some(importer), _) => importer.parse(registry, contents),
        (_, Some(found)) => Err(ImportError::Foreign {
            found,
            wanted: wanted(),
        }),
        _ if linked().is_empty() => Err(ImportError::NoImporter),
        _ => Err(format!("it is not {}: it starts as none of them does", wanted()).into()),
    }
}
