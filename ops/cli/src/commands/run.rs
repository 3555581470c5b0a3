//! `opreg run`

use crate::files::{Protected, real_path, replace_files};
use crate::output;
use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressFinish};
use op_cpu::Cpu;
use op_model::{Executor, Graph, HostTensor, limits, npy};
use op_registry::{Backend, Registry};
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const EXAMPLES: &str = "\
Examples:
  opreg run model/ --input x=image.npy --out results/
  opreg run lac.pdmodel --input token_ids=ids.npy --input length=length.npy --out results/";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The program file (.pdmodel, __model__, .json, .mlir) or the folder that holds it
    model: PathBuf,
    /// An input of the model; `opreg inspect` lists them
    #[arg(long, value_name = "NAME=FILE.npy", value_parser = name_and_file)]
    input: Vec<(String, PathBuf)>,
    /// The folder for output_0.npy, output_1.npy... Those of an earlier run are removed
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
    let files = OutputFiles::plan(&args, &graph)?;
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
    files.write(&args.out, &outputs)?;
    for ((path, tensor), &id) in files.new.iter().zip(&outputs).zip(graph.outputs()) {
        let name = graph[id].name().escape_debug();
        writeln!(output::stdout(), "{}: {name}, {tensor}", path.display())?;
    }
    Ok(())
}

struct OutputFiles {
    /// One for each of the model's outputs.
    new: Vec<PathBuf>,
    /// Those of an earlier run that had more outputs.
    older: Vec<PathBuf>,
}

impl OutputFiles {
    /// Fails if one of them is a file that the run reads.
    fn plan(args: &Args, graph: &Graph) -> Result<Self> {
        let mut protected = Protected::model(graph, &args.model)?;
        for (name, file) in &args.input {
            protected.add(file, format!("the input `{}`", name.escape_debug()));
        }
        let (count, path) = (graph.outputs().len(), |index| {
            args.out.join(output_name(index))
        });
        let found = outputs_in(&real_path(&args.out))
            .with_context(|| format!("cannot list {}", args.out.display()))?;
        let files = Self {
            new: (0..count).map(path).collect(),
            older: found
                .into_iter()
                .filter(|&index| index >= count)
                .map(path)
                .collect(),
        };
        for (index, path) in files.new.iter().enumerate() {
            protected.check(&format!("write output {index} to"), path)?;
        }
        for path in &files.older {
            protected.check("remove the older output", path)?;
        }
        Ok(files)
    }

    fn write(&self, folder: &Path, outputs: &[HostTensor]) -> Result<()> {
        // No folder is made for a dtype that NumPy lacks.
        for (index, tensor) in outputs.iter().enumerate() {
            npy::write(tensor, io::sink())
                .with_context(|| format!("cannot write output {index}"))?;
        }
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        replace_files(&self.new, &self.older, |index, file| {
            npy::write(&outputs[index], file)
        })
    }
}

fn output_name(index: usize) -> String {
    format!("output_{index}.npy")
}

/// The numbers of the files in `folder` that are named exactly as outputs are.
fn outputs_in(folder: &Path) -> io::Result<Vec<usize>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let index_of = |path: PathBuf| {
        let name = path.file_name()?.to_str()?;
        let index = name
            .trim_matches(|c: char| !c.is_ascii_digit())
            .parse()
            .ok()?;
        (name == output_name(index) && path.is_file()).then_some(index)
    };
    let entries = fs::read_dir(folder)?.map(|entry| Ok(index_of(entry?.path())));
    entries.filter_map(Result::transpose).collect()
}
