//! Removes the nodes and constants that no output depends on.

use op_model::{BlockId, Graph};
use op_registry::Value;

pub(crate) fn prune(graph: &mut Graph) {
    let mut live = vec![false; graph.variables().len()];
    let mut reached = vec![false; graph.blocks().len()];
    sweep(graph, BlockId::ROOT, &mut live, &mut reached);
    let unused = graph.variables().filter(|(id, _)| !live[id.index()]);
    for id in unused.map(|(id, _)| id).collect::<Vec<_>>() {
        graph[id].value = None;
    }
    let abandoned = graph.blocks().filter(|(id, _)| !reached[id.index()]);
    for id in abandoned.map(|(id, _)| id).collect::<Vec<_>>() {
        graph[id] = Default::default();
    }
}

fn sweep(graph: &mut Graph, block: BlockId, live: &mut [bool], reached: &mut [bool]) {
    reached[block.index()] = true;
    graph[block]
        .results
        .iter()
        .for_each(|id| live[id.index()] = true);
    let mut ops = std::mem::take(&mut graph[block].ops);
    let mut needed = vec![false; ops.len()];
    for (op, needed) in ops.iter().zip(&mut needed).rev() {
        *needed = op.writes().iter().any(|id| live[id.index()]);
        if !*needed {
            continue;
        }
        op.reads().iter().for_each(|id| live[id.index()] = true);
        for (_, value) in op.attrs.iter() {
            if let Value::Block(index) = value
                && let Some(inner) = graph.block_id(index as usize)
            {
                sweep(graph, inner, live, reached);
            }
        }
    }
    let mut needed = needed.into_iter();
    ops.retain(|_| needed.next() == Some(true));
    graph[block].ops = ops;
}
