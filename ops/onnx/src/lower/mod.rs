//! Converts a whole model.

mod arrays;
mod bias;
mod control;
mod kernel;
mod walk;

use crate::{
    Model, OPSETS, Onnx, Unsupported,
    problem::{Cause, Problem},
};
use op_model::rewrite::{Passes, decompose};
use op_model::{BlockId, Graph, OpRef, VarId, Variable};
use op_registry::{DataType, Registry, TensorKind};
use std::collections::HashSet;
use walk::Walk;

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
    /// The passes to run first, if not [`Passes::DEFAULT`].
    pub passes: Option<Vec<String>>,
}

/// Converts a model, whose weights must be loaded.
///
/// Inputs keep their names, and outputs their order. The same model always gives the same result.
pub fn lower(graph: &Graph, options: &Options) -> Result<Model, Unsupported> {
    lower_with(Registry::global(), graph, options)
}

/// As [`lower`], with the definitions and rules of this registry.
pub fn lower_with(
    registry: &Registry,
    graph: &Graph,
    options: &Options,
) -> Result<Model, Unsupported> {
    graph
        .verify()
        .map_err(|error| op_model::rewrite::RewriteError::Unsound(error.into()))?;
    let inputs = inputs(graph, options)?;
    let passes = Passes::new(registry).computing_on::<op_cpu::Cpu>();
    let chosen = options
        .passes
        .as_ref()
        .map(|names| names.iter().map(String::as_str).collect::<Vec<_>>());
    let has_rule = |op: OpRef<'_>| {
        op.definition(registry)
            .is_some_and(|it| registry.has_lowering::<Onnx>(it))
    };
    let mut simpler = decompose(registry, graph, |op| !has_rule(op))?.into_owned();
    if chosen.as_ref().is_none_or(|names| !names.is_empty()) {
        simpler = passes.applied(simpler, chosen.as_deref().unwrap_or(&Passes::DEFAULT))?;
    }
    // A rule may have built an op that has only a decomposition.
    let simpler = decompose(registry, &simpler, |op| !has_rule(op))?;
    let at = |opset| lower_at(Walk::new(registry, &simpler, opset), graph, &inputs, opset);
    let mut model = match (at(options.opset.unwrap_or(DEFAULT_OPSET)), options.opset) {
        (Err(error), None) => error.highest_opset().map_or(Err(error), at),
        (lowered, _) => lowered,
    }?;
    if model.graph.all_ops().any(|op| op.op_type == "Conv") {
        model.graph = Passes::new(registry).applied(model.graph, &[bias::PASS])?;
    }
    Ok(model)
}

/// The outputs get the names that they have in `original`.
fn lower_at(
    mut walk: Walk<'_>,
    original: &Graph,
    inputs: &[Variable],
    opset: u32,
) -> Result<Model, Unsupported> {
    let graph = walk.source;
    for (&id, input) in graph.inputs().iter().zip(inputs) {
        let value = walk.g.argument(input.clone());
        walk.define(id, value);
    }
    walk.block(BlockId::ROOT);
    let mut taken: HashSet<VarId> = HashSet::new();
    let mut outputs = Vec::new();
    for (&id, &named) in graph.outputs().iter().zip(original.outputs()) {
        let name = original[named].name();
        let mut value = walk.output(id);
        let is_input = value.id.index() < inputs.len();
        if is_input || value.value().is_some() || !taken.insert(value.id) {
            value = value.copy();
        }
        let is_dense = value.variable().kind == TensorKind::Dense;
        if is_dense && value.known_dims().is_none() && walk.problems.is_empty() {
            walk.g.report("its rank is not known");
        }
        walk.rename(&value, name);
        walk.flush("output", || format!("output `{}`", name.escape_debug()));
        outputs.push(value.id);
    }
    Unsupported::check(walk.problems)?;
    let builder = std::mem::take(&mut walk.g.state_mut().builder);
    let mut graph = builder.finish(outputs);
    graph.prune(|_| true);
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
