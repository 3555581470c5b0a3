//! Writes into the ops what only the release that saved them tells, so that no kernel or lowering
//! rule needs to know it.

use crate::{Graph, Op};
use op_registry::{AttrType, Value};

/// The format version of Paddle 3.1.
const PYTHONIC_SINCE: u64 = 2;

/// An end past any axis. Some runtimes take `i32::MAX` itself to mean "open".
const PAST_THE_END: i64 = i32::MAX as i64 - 1;

pub(super) fn state_meaning(graph: &mut Graph, version: u64) {
    if version < PYTHONIC_SINCE {
        return;
    }
    let blocks: Vec<_> = graph.blocks().map(|(id, _)| id).collect();
    for block in blocks {
        for op in &mut graph[block].ops {
            match op.op_type.as_str() {
                "round" => op.attrs.set("to_even", true),
                "strided_slice" => close_backward_ends(op, "strides"),
                "set_value" => close_backward_ends(op, "steps"),
                _ => {}
            }
        }
    }
}

/// Going backward, an end of -1 used to mean "through the first element". Now it is the last
/// element, as in Python, and the slice is empty.
fn close_backward_ends(op: &mut Op, steps: &str) {
    let longs = |name| match op.attrs.get(name)?.coerce(AttrType::Longs) {
        Ok(Value::Longs(values)) => Some(values.into_owned()),
        _ => None,
    };
    let Some((mut ends, steps)) = longs("ends").zip(longs(steps)) else {
        return;
    };
    let mut changed = false;
    for (end, _) in ends
        .iter_mut()
        .zip(steps)
        .filter(|(end, step)| **end == -1 && *step < 0)
    {
        (*end, changed) = (PAST_THE_END, true);
    }
    if changed {
        op.attrs.set("ends", ends);
    }
}
