//! `opreg run --backend openvino`.

use op_model::{Graph, HostTensor};
use op_onnx::{OpenVino, Options};

/// Lowers the graph for the shapes of these inputs, and runs it.
pub(crate) fn run(graph: &Graph, inputs: &[(&str, HostTensor)]) -> anyhow::Result<Vec<HostTensor>> {
    let ordered = graph.check_inputs(inputs)?;
    let mut options = Options::default();
    for (name, tensor) in inputs {
        let shape = tensor.shape().iter().copied().map(Some).collect();
        options.input_shapes.push((name.to_string(), shape));
    }
    let model = op_onnx::lower(graph, &options)?;
    Ok(OpenVino::compile(&model)?.run(&ordered)?)
}
