//! Loads, inspects and runs a model: `cargo run --example run_model -- MODEL NAME=FILE.npy...`

use anyhow::{Context, Result};
use op_cpu::Cpu;
use op_model::{Executor, Graph, Inspection, npy};
use op_registry::Registry;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let (model, named_files) = arguments.split_first().context("expected MODEL")?;
    let mut inputs = Vec::new();
    for argument in named_files {
        let (name, file) = argument.split_once('=').context("expected NAME=FILE.npy")?;
        inputs.push((name, npy::load(file)?));
    }

    let graph = Graph::load(model)?;
    println!("{}", Inspection::new(Registry::global(), &graph));
    let executor = Executor::<Cpu>::new(Registry::global(), &graph)?;
    for (index, output) in executor.run(&mut (), &inputs)?.iter().enumerate() {
        println!("output {index}: {output}");
    }
    Ok(())
}
