//! The text form, passes, rules and decompositions. Most tests are text in, text out.

mod decompositions;
mod gradients;
mod graph;
mod passes;
mod rules;
mod text;

use op_cpu::Cpu;
use op_model::{Executor, Graph, HostTensor, rewrite::Passes};
use op_registry::{DataType, Registry};
use std::fmt::Display;

#[op_registry::ops("tests/rewrite/ops.yaml", builders)]
mod own {}

/// A function of `%x`, a `float32` tensor of this shape, in which a line has no types:
/// `%y = pd.relu(%x) {attributes}`. A constant is `%w = 2x1: 3.0, 4.0`. The last line lists the outputs.
fn program(shape: &str, lines: &str) -> Graph {
    let any = |list: &str| vec!["!any"; list.matches('%').count()].join(", ");
    let line = |line: &str| match line.split_once(" = ") {
        None => format!("return {line} : {}", any(line)),
        Some((results, call)) if call.starts_with("pd.") => {
            let (name, (operands, attrs)) = call
                .split_once('(')
                .map(|(name, rest)| (name, rest.split_once(')').unwrap()))
                .unwrap();
            format!(
                "{results} = \"{name}\"({operands}){attrs} : ({}) -> ({})",
                any(operands),
                any(results)
            )
        }
        Some((name, constant)) => {
            let (shape, values) = constant.split_once(':').unwrap();
            format!(
                "{name} = \"graph.constant\"() {{value = [{values}]}} : () -> tensor<{shape}xf32>"
            )
        }
    };
    let body: Vec<_> = lines.trim().lines().map(str::trim).map(line).collect();
    parse(&format!(
        "!any = tensor<*xf32>\nfunc.func @main(%x: tensor<{shape}xf32>) {{\n{}\n}}",
        body.join("\n")
    ))
}

#[track_caller]
fn parse(text: &str) -> Graph {
    Graph::parse(text.to_owned()).unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn print(graph: &Graph) -> String {
    op_model::text::print(Registry::global(), graph).to_string()
}

fn passes() -> Passes<'static> {
    Passes::new(Registry::global()).computing_on::<Cpu>()
}

/// The ops in the text of a graph, in order.
fn op_names(graph: &Graph) -> String {
    let text = print(graph);
    let names = text
        .lines()
        .filter_map(|line| line.split_once(" = \"")?.1.split('"').next());
    let computing = names.filter(|name| !["main", "graph.constant", "graph.weight"].contains(name));
    computing
        .map(|name| name.trim_start_matches("pd."))
        .collect::<Vec<_>>()
        .join(" ")
}

/// The outputs for an input of -2, -1, 0, 1... in which a dynamic size is 2.
fn run(graph: &Graph) -> Vec<(Vec<usize>, Vec<f64>)> {
    let shape: Vec<_> = graph[graph.inputs()[0]]
        .shape
        .iter()
        .flatten()
        .map(|size| size.unwrap_or(2))
        .collect();
    let elements: Vec<_> = (0..shape.iter().product())
        .map(|index: usize| index as f32 - 2.0)
        .collect();
    let x = HostTensor::from_elements(DataType::F32, shape, &elements).unwrap();
    let outputs =
        Executor::<Cpu>::new(Registry::global(), graph).and_then(|it| it.run(&mut (), &[("x", x)]));
    let plain = |it: HostTensor| {
        (
            it.shape().to_vec(),
            it.scalars().unwrap().iter().map(|it| it.to_f64()).collect(),
        )
    };
    outputs
        .unwrap_or_else(|error| panic!("{error}"))
        .into_iter()
        .map(plain)
        .collect()
}

/// Asserts that these passes leave these ops, the same results, and a text that reads back.
#[track_caller]
fn assert_becomes(before: &Graph, names: &[&str], expected: &str) -> Graph {
    let after = passes()
        .applied(before.clone(), names)
        .unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(op_names(&after), expected, "{}", print(&after));
    assert_eq!(after.verify(), Ok(()));
    assert_eq!(print(&parse(&print(&after))), print(&after));
    for (was, now) in run(before).into_iter().zip(run(&after)) {
        let is_close = was
            .1
            .iter()
            .zip(&now.1)
            .all(|(a, b)| (a - b).abs() <= 1e-4 * a.abs().max(1.0));
        assert!(was.0 == now.0 && is_close, "{was:?} became {now:?}");
    }
    after
}

#[track_caller]
fn assert_says<T>(outcome: Result<T, impl Display>, words: &[&str]) {
    let message = outcome
        .err()
        .unwrap_or_else(|| panic!("no error says {words:?}"))
        .to_string();
    assert!(
        words.iter().all(|it| message.contains(it)),
        "{message:?} lacks some of {words:?}"
    );
}
