//! `opreg run`

use crate::output;
use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish};
use op_cpu::Cpu;
use op_model::{Executor, Graph, HostTensor, limits, npy};
use op_registry::{Backend, Registry};
use std::io::{self, Write};
use std::{fs, path::PathBuf};

const EXAMPLES: &str = "\
Examples:
  opreg run model/ --input x=image.npy --out results/
  opreg run lac.pdmodel --input token_ids=ids.npy --input length=length.npy --out results/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The program file (.pdmodel, __model__, .json) or the folder that holds it
    model: PathBuf,
    /// An input of the model; `opreg inspect` lists them
    #[arg(long, value_name = "NAME=FILE.npy", value_parser = name_and_file)]
    input: Vec<(String, PathBuf)>,
    /// The folder for output_0.npy, output_1.npy...
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Where to run it; `opreg backends` lists them
    #[arg(long, value_name = "NAME", default_value = Cpu::NAME)]
    backend: String,
    /// How many rounds the model's loops may take together, on the cpu backend
    #[arg(long, value_name = "N", default_value_t = limits::LOOP_ROUNDS)]
    max_rounds: u64,
}

fn name_and_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let (name, file) = text.split_once('=').ok_or("expected NAME=FILE.npy")?;
    Ok((name.to_owned(), file.into()))
}

pub(crate) fn run(args: Args) -> Result<()> {
    let registry = Registry::try_global()?;
    let backend = registry.backend(&args.backend)?.name;
    let graph = Graph::load(&args.model)?;
    let load = |(name, file): &(String, PathBuf)| {
        npy::load(file).with_context(|| format!("cannot read the input `{name}`"))
    };
    let inputs = args
        .input
        .iter()
        .map(|input| Ok((input.0.as_str(), load(input)?)));
    let inputs: Vec<_> = inputs.collect::<Result<_>>()?;
    let outputs = match backend {
        Cpu::NAME => {
            let executor = Executor::<Cpu>::new(registry, &graph)?.with_max_rounds(args.max_rounds);
            // It shows only on a terminal.
            let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
            executor.run_with_progress(&mut (), &inputs, &mut |done, total| {
                if done == 1 {
                    bar.set_length(total as u64);
                }
                bar.inc(1);
            })?
        }
        op_onnx::OpenVino::NAME => super::openvino::run(&graph, &inputs)?,
        other => bail!("this command cannot run a model on `{other}`"),
    };
    for warning in graph.resized_inputs(&inputs) {
        output::message(format_args!("warning: {warning}"));
    }
    write_outputs(&args, &graph, &outputs)
}

fn write_outputs(args: &Args, graph: &Graph, outputs: &[HostTensor]) -> Result<()> {
    // An output that cannot be written must not leave a mix of new and old files.
    for (index, tensor) in outputs.iter().enumerate() {
        npy::write(tensor, io::sink()).with_context(|| format!("cannot write output {index}"))?;
    }
    fs::create_dir_all(&args.out).with_context(|| format!("cannot make {}", args.out.display()))?;
    let path = |index| args.out.join(format!("output_{index}.npy"));
    for (index, tensor) in outputs.iter().enumerate() {
        output::replace_file(&path(index), |file| Ok(npy::write(tensor, file)?))?;
    }
    for (index, (tensor, &id)) in outputs.iter().zip(graph.outputs()).enumerate() {
        let name = graph[id].name().escape_debug();
        writeln!(
            output::stdout(),
            "{}: {name}, {tensor}",
            path(index).display()
        )?;
    }
    Ok(())
}
