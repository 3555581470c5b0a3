//! The text form of a graph: MLIR's generic syntax, with the weights in a safetensors file beside it.
//!
//! [`Graph::load`] and [`Graph::parse`] read what [`print()`] writes, and what a person writes:
//!
//! ```
//! let graph = op_model::Graph::parse(r#"
//!     func.func @main(%x: tensor<?x3xf32>) -> tensor<?x3xf32> {
//!       %y = "lab.twice"(%x) : (tensor<?x3xf32>) -> tensor<?x3xf32>
//!       return %y : tensor<?x3xf32>
//!     }"#)?;
//! assert_eq!(graph[graph.inputs()[0]].type_name(), "float32[?, 3]");
//! # Ok::<(), op_model::LoadError>(())
//! ```

mod attribute;
mod cursor;
mod ops;
mod parse;
mod printer;
mod types;
mod weights;

pub use weights::{is_weights_file, weights_path, write_weights};

use crate::load::{ImportError, Importer, LoadError, Share, Source, read_file};
use crate::{Graph, Variable};
use bytes::Bytes;
use op_registry::Registry;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The version of the text form that is written, and the highest that is read.
pub const VERSION: i64 = 1;

/// What the default dialect is called in the text.
const DEFAULT_PREFIX: &str = "pd";

/// The text form's own attributes.
mod key {
    pub(super) const VERSION: &str = "graph.version";
    pub(super) const NAME: &str = "graph.name";
    pub(super) const SHAPE: &str = "graph.shape";
    pub(super) const RESIZABLE: &str = "graph.resizable";
    pub(super) const SHAPES: &str = "graph.shapes";
    pub(super) const OPERANDS: &str = "graph.operands";
    pub(super) const RESULTS: &str = "graph.results";
    pub(super) const FAULT: &str = "graph.fault";
}

/// The text of a graph. The same graph always gives the same bytes, and so does one read from them.
pub fn print<'a>(registry: &'a Registry, graph: &'a Graph) -> impl Display + use<'a> {
    printer::Text { registry, graph }
}

/// Whether a variable's value goes to the weights file, and not into the text.
fn is_weight(variable: &Variable) -> bool {
    const MOST_INLINE: usize = 64;
    let fits = |value: &crate::HostTensor| {
        value.shape().iter().product::<usize>() <= MOST_INLINE && value.scalars().is_some()
    };
    variable.persistable || variable.value.as_ref().is_some_and(|value| !fits(value))
}

pub(crate) struct TextForm;

const FORMAT: &str = "Text graph";

impl Importer for TextForm {
    fn name(&self) -> &'static str {
        "a graph in text form"
    }

    fn file_names(&self) -> &'static str {
        "`.mlir` file"
    }

    fn formats(&self) -> &'static [&'static str] {
        &[FORMAT]
    }

    fn programs(&self, files: &[PathBuf]) -> Vec<PathBuf> {
        let is_hidden = |path: &Path| {
            path.file_name()
                .is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
        };
        let is_text =
            |path: &&PathBuf| path.extension().is_some_and(|it| it == "mlir") && !is_hidden(path);
        files.iter().filter(is_text).cloned().collect()
    }

    fn recognises(&self, contents: &[u8]) -> bool {
        let text = contents
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(contents)
            .trim_ascii_start();
        let starts = [
            "\"builtin.module\"",
            "\"func.func\"",
            "module",
            "func.func",
            "//",
        ];
        starts
            .iter()
            .any(|start| text.starts_with(start.as_bytes()))
            || matches!(text, [b'!', b'A'..=b'z', ..])
    }

    fn parse(&self, registry: &Registry, contents: Bytes) -> Result<Graph, ImportError> {
        let mut graph = parse::graph(registry, cursor::Cursor::new(&contents)?)?;
        graph.format = Some(FORMAT);
        Ok(graph)
    }

    fn read_weights(&self, graph: &mut Graph, file: &mut dyn Source) -> Result<(), ImportError> {
        weights::read(graph, file)
    }

    fn load_weights(
        &self,
        graph: &mut Graph,
        program: &Path,
        share: Share<'_>,
    ) -> Result<(), LoadError> {
        let path = weights_path(program);
        match path.is_file() && graph.variables().any(|(_, it)| it.persistable) {
            true => read_file(&path, share, |file| weights::read(graph, file)),
            false => Ok(()),
        }
    }

    fn files(&self, _: &Graph, program: &Path) -> Vec<(PathBuf, &'static str)> {
        vec![(weights_path(program), "the model's weights")]
    }
}
