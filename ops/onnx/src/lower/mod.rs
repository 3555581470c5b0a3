//! Converts a whole model.

mod arrays;
mod control;
mod kernel;
mod prune;
mod walk;

use crate::{
    Model, OPSETS, Unsupported,
    problem::{Cause, Problem},
};
use op_model::{BlockId, Graph, VarId, Variable};
use op_registry::{DataType, TensorKind};
use std::collections::HashSet;
use walk::Walk;

pub(crate) use prune::prune;

/// The opset that a model gets if it needs no higher one.
pub const DEFAULT_OPSET: u32 = 17;

/// How to convert a model.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// One of [`OPSETS`]. Without it, the lowest from [`DEFAULT_OPSET`] on that fits the model.
    pub opset: Option<u32>,
    /// Inputs by name, with the shapes that replace their declared ones. `None` is a dynamic size.
    pub input_shapes: Vec<(String, Vec<Option<usize>>)>,
}

/// Converts a model, whose weights must be loaded.
///
/// Inputs keep their names, and outputs their order. The same model always gives the same result.
pub fn lower(graph: &Graph, options: &Options) -> Result<Model, Unsupported> {
    let inputs = inputs(graph, options)?;
    let lowered = lower_at(graph, &inputs, options.opset.unwrap_or(DEFAULT_OPSET));
    match (&lowered, options.opset) {
        (Err(error), None) => match error.highest_opset() {
            Some(opset) => lower_at(graph, &inputs, opset),
            None => lowered,
        },
        _ => lowered,
    }
}

fn lower_at(graph: &Graph, inputs: &[Variable], opset: u32) -> Result<Model, Unsupported> {
    let mut walk = Walk::new(graph, opset);
    for (&id, input) in graph.inputs().iter().zip(inputs) {
        let value = walk.g.argument(input.clone());
        walk.define(id, value);
    }
    walk.block(BlockId::ROOT);
    let mut taken: HashSet<VarId> = HashSet::new();
    let mut outputs = Vec::new();
    for &id in graph.outputs() {
        let mut value = walk.output(id);
        let is_input = value.id.index() < inputs.len();
        if is_input || value.value().is_some() || !taken.insert(value.id) {
            value = value.copy();
        }
        let is_dense = value.variable().kind == TensorKind::Dense;
        if is_dense && value.known_dims().is_none() && walk.problems.is_empty() {
            walk.g.report("its rank is not known");
        }
        walk.rename(&value, id);
        walk.flush("output", || {
            format!("output `{}`", graph[id].name().escape_debug())
        });
        outputs.push(value.id);
    }
    Unsupported::check(walk.problems)?;
    let builder = std::mem::take(&mut walk.g.state_mut().builder);
    let mut graph = builder.finish(outputs);
    prune(&mut graph);
    Ok(Model { graph, opset })
}

/// The model's inputs with the options applied, once it is clear that a conversion can start.
fn inputs(graph: &Graph, options: &Options) -> Result<Vec<Variable>, Unsupported> {
    let mut problems = Vec::new();
    let mut report = |kind: &str, name: &str, text: String| {
        problems.push(Problem {
            subject: kind.to_owned(),
            place: format!("{kind} `{}`", name.escape_debug()),
            cause: Cause::from(text),
        });
    };
    if let Some(opset) = options.opset.filter(|opset| !OPSETS.contains(opset)) {
        let text = format!("it must be from {} to {}", OPSETS.start(), OPSETS.end());
        report("opset", &opset.to_string(), text);
    }
    let mut inputs: Vec<_> = graph.inputs().iter().map(|&id| graph[id].clone()).collect();
    for (index, (name, shape)) in options.input_shapes.iter().enumerate() {
        let fault = match inputs.iter_mut().find(|input| input.name() == name) {
            _ if options.input_shapes[..index]
                .iter()
                .any(|(other, _)| other == name) =>
            {
                "its shape is given twice".to_owned()
            }
            Some(input) => match input.shape.replace(shape.clone()).map(|old| old.len()) {
                Some(rank) if rank != shape.len() => {
                    format!(
                        "it has {rank} axes, and the shape given has {}",
                        shape.len()
                    )
                }
                _ => continue,
            },
            None => {
                let names: Vec<_> = inputs.iter().map(|input| input.name()).collect();
                format!("the model has no such input; it has {names:?}")
            }
        };
        report("input", name, fault);
    }
    for input in &inputs {
        let fault = match (input.kind, input.dtype, &input.shape) {
            (_, None | Some(DataType::Str), _) => "it has no dtype that ONNX can compute with",
            (TensorKind::Dense, _, None) => "its rank is not known; pass `--input-shape`",
            (TensorKind::Dense, ..) => continue,
            _ => "it is not a dense tensor",
        };
        report("input", input.name(), fault.to_owned());
    }
    if graph.outputs().is_empty() {
        report("block", "0", "the program fetches no output".to_owned());
    }
    Unsupported::check(problems).map(|()| inputs)
}
