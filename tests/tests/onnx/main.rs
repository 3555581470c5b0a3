//! The graph builder and the ONNX lowering. Their numbers are checked against Paddle in `peers/`.

mod builder;
mod control_flow;
mod encoding;
mod hostile;
mod lowering;
mod outsider;

use op_model::{BlockId, Graph, HostTensor, VarId, Variable, builder::GraphBuilder};
use op_onnx::{Model, Options, Unsupported};
use op_registry::DataType;

/// A graph with one `float32` input `x`, in which -1 is a dynamic size.
fn graph(shape: &[i64], body: impl FnOnce(&mut GraphBuilder, VarId) -> Vec<VarId>) -> Graph {
    let mut builder = GraphBuilder::new();
    let shape = shape.iter().map(|&size| usize::try_from(size).ok());
    let x = builder.input(Variable::tensor("x", DataType::F32, shape));
    let outputs = body(&mut builder, x);
    builder.finish(outputs)
}

/// Adds a Paddle op that reads `X` and writes `Out`.
fn apply(builder: &mut GraphBuilder, op: op_model::Op, x: VarId) -> VarId {
    let out = builder.variable(&op.op_type);
    builder.push(op.with_input("X", [x]).with_output("Out", [out]));
    out
}

fn zeros(shape: &[usize]) -> HostTensor {
    let bytes = vec![0; 4 * shape.iter().product::<usize>()];
    HostTensor::new(DataType::F32, shape, bytes).unwrap()
}

fn lower(graph: &Graph, opset: impl Into<Option<u32>>) -> Result<Model, Unsupported> {
    let mut options = Options::default();
    options.opset = opset.into();
    op_onnx::lower(graph, &options)
}

fn op_types(model: &Model) -> Vec<&str> {
    let ops = &model.graph()[BlockId::ROOT].ops;
    ops.iter().map(|op| op.op_type.as_str()).collect()
}

fn output_shape(model: &Model, index: usize) -> Vec<Option<usize>> {
    let graph = model.graph();
    graph[graph.outputs()[index]].shape.clone().unwrap()
}

fn bytes(model: &Model) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.encode().write(&mut bytes).unwrap();
    bytes
}
