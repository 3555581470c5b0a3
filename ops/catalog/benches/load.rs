//! Prints the milliseconds that parsing each program takes: `cargo bench --bench load -- FILE...`
//!
//! Like Paddle's figure, it is the best of many runs, from bytes in memory.

use bytes::Bytes;
use op_catalog as _;
use op_model::Graph;
use std::time::{Duration, Instant};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for path in std::env::args().skip(1).filter(|it| it != "--bench") {
        let bytes = Bytes::from(std::fs::read(&path)?);
        let mut best = Duration::MAX;
        for _ in 0..15 {
            let start = Instant::now();
            let graph = Graph::parse(bytes.clone())?;
            best = best.min(start.elapsed());
            drop(graph);
        }
        println!("{:.4} ms  {path}", best.as_secs_f64() * 1e3);
    }
    Ok(())
}
