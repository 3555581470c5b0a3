//! `opreg inspect`

use crate::{answer::answer, output};
use anyhow::{Result, bail};
use op_model::{Graph, Inspection};
use op_registry::Registry;
use serde_json::json;
use std::io::Write;
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  opreg inspect model/
  opreg inspect model/inference.json --dot | dot -Tsvg > model.svg";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The program file (.pdmodel, __model__, .json, .mlir) or the folder that holds it
    model: PathBuf,
    /// Print a line of JSON for each op, with its kernel and arguments
    #[arg(long, group = "form")]
    json: bool,
    /// Print the graph in its text form, which is MLIR's generic syntax
    #[arg(long, group = "form")]
    mlir: bool,
    /// Print the graph for Graphviz
    #[arg(long, group = "form")]
    dot: bool,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let graph = Graph::load(&args.model)?;
    let inspection = Inspection::new(Registry::try_global()?, &graph);
    let mut out = output::stdout();
    match args {
        Args { json: true, .. } => write_json(&mut out, &inspection)?,
        Args { mlir: true, .. } => write!(out, "{}", inspection.mlir())?,
        Args { dot: true, .. } => write!(out, "{}", inspection.dot())?,
        _ => write!(out, "{inspection}")?,
    }
    check(&inspection, &args.model)
}

/// Fails if any op is at fault.
pub(super) fn check(inspection: &Inspection, model: &Path) -> Result<()> {
    let faults: Vec<_> = inspection
        .faults()
        .iter()
        .map(ToString::to_string)
        .collect();
    if !faults.is_empty() {
        bail!(
            "{} has ops at fault:\n  {}",
            model.display(),
            faults.join("\n  ")
        );
    }
    Ok(())
}

fn write_json(out: &mut impl Write, inspection: &Inspection) -> Result<()> {
    for inspected in inspection.ops() {
        let op = inspected.op;
        let answer = match &inspected.mapping {
            Ok(signature) => answer(*signature),
            Err(reason) => json!({"error": reason.to_string()}),
        };
        let (block, name) = (op.block().index(), op.op_type.as_str());
        let line = json!({"block": block, "index": op.index(), "op": name, "answer": answer});
        writeln!(out, "{line}")?;
    }
    Ok(())
}
