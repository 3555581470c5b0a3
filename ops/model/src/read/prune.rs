//! Drops what branches and loops pass on and nothing reads.
//!
//! A program often declares a sub-block's temporaries outside it. Passing those out would keep
//! them alive, and make a converter find a type and a first value for each.

use crate::{BlockId, Graph, Role, VarId};
use std::mem::take;

pub(super) fn unused_results(graph: &mut Graph) {
    if graph.blocks().len() > 1 {
        let mut used = vec![false; graph.variables().len()];
        mark(&mut used, graph.outputs());
        prune(graph, BlockId::ROOT, &mut used);
    }
}

fn mark(used: &mut [bool], variables: &[VarId]) {
    variables.iter().for_each(|id| used[id.index()] = true);
}

fn keep(variables: &mut Vec<VarId>, kept: &[bool]) {
    let mut kept = kept.iter();
    variables.retain(|_| kept.next() != Some(&false));
}

/// Goes backwards through a block whose results are marked, and marks what its ops read.
fn prune(graph: &mut Graph, block: BlockId, used: &mut [bool]) {
    let mut ops = take(&mut graph[block].ops);
    for op in ops.iter_mut().rev() {
        match &mut op.role {
            Role::If {
                then,
                otherwise,
                results,
                ..
            } => {
                let kept: Vec<_> = results.iter().map(|id| used[id.index()]).collect();
                keep(results, &kept);
                for branch in [*then, *otherwise] {
                    keep(&mut graph[branch].results, &kept);
                    mark(used, &graph[branch].results);
                    prune(graph, branch, used);
                }
            }
            Role::While {
                initial,
                body,
                results,
                ..
            } => {
                // Whether a round reads an argument is known only after the body is pruned, so
                // the body keeps computing all that it passes on.
                mark(used, &graph[*body].results);
                prune(graph, *body, used);
                let body = &mut graph[*body];
                let carried = body.arguments.iter().zip(&*results);
                let mut kept: Vec<_> = carried
                    .map(|(argument, result)| used[argument.index()] || used[result.index()])
                    .collect();
                for list in [initial, results, &mut body.arguments] {
                    keep(list, &kept);
                }
                kept.insert(0, true);
                keep(&mut body.results, &kept);
            }
            _ => {}
        }
        mark(used, &op.reads());
    }
    graph[block].ops = ops;
}
