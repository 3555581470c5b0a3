//! Published models declare one size of image, and Paddle runs them at others.

use op_model::{Graph, Op};
use op_registry::Value;

/// Lets each input that a convolution reads vary in all but its batch and channels.
pub(super) fn mark_resizable(graph: &mut Graph) {
    let is_last = |op: &Op| matches!(op.attrs.get("data_format"), Some(Value::Str(layout)) if layout.ends_with('C'));
    let inputs: foldhash::HashSet<_> = graph.inputs().iter().copied().collect();
    let convolutions = graph.all_ops().filter(|op| op.op_type.contains("conv"));
    let images = convolutions.filter_map(|op| match *op.input_variables("Input") {
        [image] if inputs.contains(&image) => Some((image, is_last(&op))),
        _ => None,
    });
    for (image, is_last) in images.collect::<Vec<_>>() {
        let rank = graph[image].shape.as_ref().map_or(0, Vec::len);
        let channels = if is_last { rank.saturating_sub(1) } else { 1 };
        graph[image].resizable_axes = (1..rank)
            .filter(|&axis| axis != channels)
            .map(|axis| 1 << axis)
            .sum();
    }
}
