//! Converts graphs of 10,000 and 100,000 ops, and prints the ratio of the times.

use op_model::{Graph, Op, Variable, builder::GraphBuilder};
use op_onnx::Options;
use op_registry::DataType;
use std::{io, time::Instant};

/// A chain of common ops. If `wide`, each block has an input and an output of its own.
fn graph(ops: usize, wide: bool) -> Graph {
    let mut builder = GraphBuilder::new();
    let input = || Variable::tensor("x", DataType::F32, [None, Some(8), Some(4)]);
    let (mut last, mut outputs) = (builder.input(input()), Vec::new());
    for index in 0..ops / 5 {
        let other = if wide { builder.input(input()) } else { last };
        for op in [
            Op::new("scale").with_attr("bias", index as f32),
            Op::new("softmax").with_attr("axis", 1),
            Op::new("reshape2").with_attr("shape", [0, 8, -1]),
            Op::new("swish"),
            Op::new("elementwise_add").with_input("Y", [other]),
        ] {
            let out = builder.variable("y");
            builder.push(op.with_input("X", [last]).with_output("Out", [out]));
            last = out;
        }
        outputs.extend(wide.then_some(last));
    }
    builder.finish(outputs.into_iter().chain([last]))
}

fn milliseconds(graph: &Graph) -> f64 {
    let once = |_| {
        let start = Instant::now();
        let model = op_onnx::lower(graph, &Options::default()).expect("these ops convert");
        model.encode().write(&mut io::sink()).expect("it fits");
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..7).map(once).fold(f64::INFINITY, f64::min)
}

fn main() {
    for (name, wide) in [("chain", false), ("many inputs and outputs", true)] {
        let [small, large] = [10_000, 100_000].map(|ops| milliseconds(&graph(ops, wide)));
        let ratio = large / small;
        println!("{name}: 10,000 ops {small:.1} ms, 100,000 ops {large:.0} ms, {ratio:.1} times");
    }
}
