//! The `opreg` command.

mod answer;
mod commands;
mod files;
mod json;
mod output;
mod spec;

use clap::{CommandFactory, Parser, Subcommand, error::ErrorKind};
use commands::*;
use spec::Spec;
use std::io::{self, Write};
use std::{path::PathBuf, process::ExitCode};

// A crate that nothing names is not linked, and its ops and kernels would be missing.
use {op_catalog as _, op_cpu as _, op_onnx as _};

const EXAMPLES: &str = "\
Examples:
  opreg check --spec yaml/ops.yaml
  opreg map reshape2 --input X --input ShapeTensor
  opreg inspect model/
  opreg run model/ --input x=x.npy --out results/
  opreg opt model/ -o model.mlir
  opreg onnx model/ -o model.onnx

Exit status: 0 done, 1 the input is at fault, 2 wrong usage.";

/// Checks op definitions, and inspects, runs and converts Paddle models.
#[derive(Parser)]
#[command(version, after_help = EXAMPLES)]
struct Cli {
    /// Ops to use in place of the built-in catalogue: a YAML file, or a folder in Paddle's layout
    /// (for check, list, show, doc, map, grad and stub)
    #[arg(long, global = true, value_name = "PATH")]
    spec: Option<PathBuf>,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check op definitions
    Check(check::Args),
    /// List the ops
    List(list::Args),
    /// Describe one op
    Show(show::Args),
    /// Write a Markdown reference of the ops
    Doc(doc::Args),
    /// Say which kernel and arguments a saved op needs
    Map(map::Args),
    /// Make the gradient ops of saved ops
    Grad(grad::Args),
    /// Say what changed between two op sets, and what breaks saved models
    Diff(diff::Args),
    /// List the kernels by op, backend and dtype
    Kernels,
    /// Print the signature of an op's kernels, to paste
    Stub(stub::Args),
    /// Say which backends are on, and why the others are not
    Backends,
    /// Check and map every op of a model
    Inspect(inspect::Args),
    /// Run a model
    Run(run::Args),
    /// Run passes over a model, and write it as text
    Opt(opt::Args),
    /// Convert a model to ONNX
    Onnx(onnx::Args),
    /// Print a JSON Schema of the YAML form, for editors
    Schema,
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(opreg completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let Cli { spec, command } = Cli::parse();
    let outcome = execute(command, &Spec(spec));
    let flushed = output::stdout().flush();
    match outcome.and(flushed.map_err(Into::into)) {
        Ok(()) => ExitCode::SUCCESS,
        // Whoever read the output has seen enough of it.
        Err(error) if error.chain().any(is_closed_pipe) => ExitCode::SUCCESS,
        Err(error) => {
            let complete = error
                .chain()
                .position(prints_its_source)
                .unwrap_or(usize::MAX);
            let causes = error
                .chain()
                .take(complete.saturating_add(1))
                .map(ToString::to_string);
            output::message(format_args!(
                "error: {}",
                causes.collect::<Vec<_>>().join(": ")
            ));
            ExitCode::FAILURE
        }
    }
}

/// The libraries' errors each make a whole message.
fn prints_its_source(cause: &(dyn std::error::Error + 'static)) -> bool {
    use op_model::{LoadError, RunError, rewrite::RewriteError};
    cause.is::<op_registry::Error>()
        || cause.is::<LoadError>()
        || cause.is::<RunError>()
        || cause.is::<RewriteError>()
        || cause.is::<op_onnx::Unsupported>()
}

fn is_closed_pipe(cause: &(dyn std::error::Error + 'static)) -> bool {
    cause
        .downcast_ref::<io::Error>()
        .is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

fn execute(command: Command, spec: &Spec) -> anyhow::Result<()> {
    match command {
        Command::Check(args) => check::run(args, spec),
        Command::List(args) => list::run(args, spec),
        Command::Show(args) => show::run(args, spec),
        Command::Doc(args) => doc::run(args, spec),
        Command::Map(args) => map::run(args, spec),
        Command::Grad(args) => grad::run(args, spec),
        Command::Stub(args) => stub::run(args, spec),
        _ if spec.0.is_some() => Cli::command()
            .error(
                ErrorKind::ArgumentConflict,
                "this command does not take --spec",
            )
            .exit(),
        Command::Diff(args) => diff::run(args),
        Command::Kernels => kernels::run(),
        Command::Backends => backends::run(),
        Command::Inspect(args) => inspect::run(args),
        Command::Run(args) => run::run(args),
        Command::Opt(args) => opt::run(args),
        Command::Onnx(args) => onnx::run(args),
        Command::Schema => {
            let schema: serde_json::Value = op_registry::spec::reader::json_schema().parse()?;
            Ok(writeln!(output::stdout(), "{schema:#}")?)
        }
        Command::Completions { shell } => {
            // The generator panics on a write that fails, so it writes to memory.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "opreg", &mut script);
            Ok(output::stdout().write_all(&script)?)
        }
    }
}
