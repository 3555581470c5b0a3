//! Reads Paddle's saved programs. Linking this crate makes [`Graph::load`] use it.

mod draft;
mod editor;
mod fusions;
mod images;
mod locate;
mod pdmodel;
mod pir;
mod releases;
mod ssa;
mod storage;
mod surplus;
mod weights;
mod wire;

use bytes::Bytes;
use op_model::Graph;
use op_model::load::{ImportError, Importer, LoadError, Share, Source, read_file};
use op_registry::Registry;
use std::path::{Path, PathBuf};

type Result<T, E = ImportError> = std::result::Result<T, E>;

const PDMODEL: &str = "Paddle protobuf program";
const JSON: &str = "Paddle JSON program";

struct Paddle;

op_model::register_importer!(Paddle);

impl Importer for Paddle {
    fn name(&self) -> &'static str {
        "a Paddle program"
    }

    fn file_names(&self) -> &'static str {
        "`.pdmodel`, `__model__`, `inference.json`"
    }

    fn formats(&self) -> &'static [&'static str] {
        &[PDMODEL, JSON]
    }

    fn programs(&self, files: &[PathBuf]) -> Vec<PathBuf> {
        locate::programs(files)
    }

    fn recognises(&self, contents: &[u8]) -> bool {
        // Protobuf writes fields in order, and a program's first is a block.
        json_text(contents).is_some() || matches!(contents, [0x0a, ..] | [0, 0, 0, 0, ..])
    }

    fn parse(&self, registry: &Registry, contents: Bytes) -> Result<Graph> {
        let (mut graph, release) = match json_text(&contents) {
            Some(text) => pir::read(text, registry)?,
            None if contents.starts_with(&[0]) => {
                return Err("it is not a Paddle program; it may be the weights of one".into());
            }
            None => pdmodel::read(&contents)?,
        };
        editor::each_op(&mut graph, |op| {
            releases::restate(op, release);
            fusions::expand(op, release);
            surplus::check(op, registry);
        });
        images::mark_resizable(&mut graph);
        Ok(graph)
    }

    fn read_weights(&self, graph: &mut Graph, file: &mut dyn Source) -> Result<()> {
        for id in weights::in_order(graph) {
            graph[id].value = Some(weights::read(file, &graph[id])?);
        }
        weights::expect_end(file)
    }

    fn load_weights(
        &self,
        graph: &mut Graph,
        program: &Path,
        share: Share<'_>,
    ) -> Result<(), LoadError> {
        match locate::combined_weights(program) {
            Some(path) => read_file(&path, share, |file| self.read_weights(graph, file)),
            None => load_single_weights(graph, program),
        }
    }

    fn files(&self, graph: &Graph, program: &Path) -> Vec<(PathBuf, &'static str)> {
        locate::files(graph, program)
    }
}

fn load_single_weights(graph: &mut Graph, program: &Path) -> Result<(), LoadError> {
    let ids = weights::in_order(graph);
    let paths: Vec<_> = ids
        .iter()
        .map(|&id| locate::single_weight(program, graph[id].name()))
        .collect();
    if !paths.iter().flatten().any(|path| path.is_file()) {
        return Ok(());
    }
    for (id, path) in ids.into_iter().zip(paths) {
        let outside = || {
            format!(
                "weight `{}` names a file outside its folder",
                graph[id].name().escape_debug()
            )
        };
        let path = path.ok_or_else(|| LoadError::at(program, outside()))?;
        let read = |file: &mut dyn Source| {
            weights::read(file, &graph[id])
                .and_then(|value| weights::expect_end(file).map(|()| value))
        };
        graph[id].value = Some(read_file(&path, &mut |_| None, read)?);
    }
    Ok(())
}

/// A `.pdmodel` whose block is 123 bytes long also starts with a line feed and a brace.
fn json_text(contents: &[u8]) -> Option<&[u8]> {
    let text = contents
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(contents);
    let inside = text.trim_ascii_start().strip_prefix(b"{")?;
    (!inside.starts_with(&[0x08])).then_some(text)
}
