//! Prints the best of ten runs of each model: `cargo bench -p op-cpu --bench run -- FOLDER...`.
//!
//! A folder has a program, its weights, and `NAME.npy` for each input. `tests/peers/bench_run.py`
//! makes such folders and times Paddle beside this.

use std::{
    error::Error,
    path::Path,
    time::{Duration, Instant},
};

use op_cpu::Cpu;
use op_model::{Executor, Graph, npy};
use op_registry::Registry;

fn best_time(folder: &Path) -> Result<Duration, Box<dyn Error>> {
    let graph = Graph::load(folder)?;
    let mut inputs = Vec::new();
    for &input in graph.inputs() {
        let name = graph[input].name().as_str();
        inputs.push((name, npy::load(folder.join(format!("{name}.npy")))?));
    }
    let executor = Executor::<Cpu>::new(Registry::global(), &graph)?;
    let mut best = Duration::MAX;
    for _ in 0..10 {
        let start = Instant::now();
        executor.run(&mut (), &inputs)?;
        best = best.min(start.elapsed());
    }
    Ok(best)
}

fn main() -> Result<(), Box<dyn Error>> {
    for folder in std::env::args()
        .skip(1)
        .filter(|argument| argument != "--bench")
    {
        let milliseconds = best_time(folder.as_ref())?.as_secs_f64() * 1e3;
        println!("{milliseconds:.3} ms  {folder}");
    }
    Ok(())
}
