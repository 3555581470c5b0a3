//! `opreg opt`: runs passes, and writes the text form.

use crate::files::{Protected, replace_files};
use anyhow::{Result, bail};
use op_model::{Graph, Inspection, Role, rewrite::Passes, text};
use op_registry::{Registry, Value};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  opreg opt resnet50/ -o resnet50.mlir
  opreg opt model.mlir -o folded.mlir --pass constants --pass fold")]
pub(crate) struct Args {
    /// The program file, or the folder that holds it
    model: PathBuf,
    /// The file to write. The weights go to FILE.safetensors
    #[arg(short, long, value_name = "FILE.mlir")]
    output: PathBuf,
    /// A pass to run, in the order given, or `none` [default: constants, cse, identities and fold together]
    #[arg(long, value_name = "NAME")]
    pass: Vec<String>,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (registry, mut graph) = (Registry::try_global()?, Graph::load(&args.model)?);
    let weights = text::weights_path(&args.output);
    spare_other_files(&graph, &args, &weights)?;
    check_complete(registry, &graph, &args.model)?;
    let passes = Passes::new(registry).computing_on::<op_cpu::Cpu>();
    if args.pass.is_empty() {
        graph = passes.applied(graph, &Passes::DEFAULT)?;
    }
    for name in args.pass.iter().filter(|name| *name != "none") {
        graph = passes.applied(graph, &[name])?;
    }
    let count = if is_stream(&args.output) { 1 } else { 2 };
    let files = &[args.output, weights][..count];
    replace_files(files, &[], |index, out| match index {
        0 => write!(out, "{}", text::print(registry, &graph)),
        _ => text::write_weights(&graph, out),
    })
}

/// A device or a pipe, which has no place for weights beside it.
fn is_stream(output: &Path) -> bool {
    output.exists() && !output.is_file()
}

fn spare_other_files(graph: &Graph, args: &Args, weights: &Path) -> Result<()> {
    let protected = Protected::model(graph, &args.model)?;
    protected.check("write the graph to", &args.output)?;
    protected.check("keep the graph's weights in", weights)?;
    // `net.v1` and `net.v2` would share one weights file.
    if !is_stream(&args.output) && args.output.extension().is_none_or(|it| it != "mlir") {
        bail!(
            "cannot write the graph to {}: the name must end in .mlir",
            args.output.display()
        );
    }
    if weights.is_file() && !text::is_weights_file(weights) {
        bail!(
            "cannot keep the graph's weights in {}: this command did not write that file",
            weights.display()
        );
    }
    Ok(())
}

/// Refuses a model of which the text would leave something out.
fn check_complete(registry: &Registry, graph: &Graph, model: &Path) -> Result<()> {
    super::inspect::check(&Inspection::new(registry, graph), model)?;
    if let Some((_, weight)) = graph
        .variables()
        .find(|(_, it)| it.persistable && it.value.is_none())
    {
        let (model, name) = (model.display(), weight.name().escape_debug());
        bail!(
            "{model} lacks its weights, such as `{name}`; `opreg inspect --mlir` prints a program without them"
        );
    }
    let names_block =
        |(_, value): (&str, Value)| matches!(value, Value::Block(_) | Value::Blocks(_));
    let mut ops = graph
        .all_ops()
        .filter(|op| op.role == Role::Kernel && op.blocks.is_empty());
    match ops.find(|op| graph.blocks().len() > 1 && op.attrs.iter().any(names_block)) {
        Some(op) => {
            bail!("{op}: its block is neither a branch nor a loop, so the text form cannot hold it")
        }
        None => Ok(()),
    }
}
