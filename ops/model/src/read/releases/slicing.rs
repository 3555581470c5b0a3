//! Slices.

use super::{Editor, Release};

/// An end past any axis. Some runtimes take `i32::MAX` itself to mean "open".
const PAST_THE_END: i64 = i32::MAX as i64 - 1;

/// Going backward, an end of -1 used to mean "through the first element". Now it is the last
/// element, as in Python, and the slice is empty.
pub(super) fn restate(it: &mut Editor, release: Release) -> Result<(), String> {
    let steps = match it.op.op_type.as_str() {
        "strided_slice" if release.since(3, 1) => "strides",
        "set_value" if release.since(3, 1) => "steps",
        _ => return Ok(()),
    };
    if let Some((mut ends, steps)) = it.longs("ends").zip(it.longs(steps)) {
        for (end, step) in ends.iter_mut().zip(steps) {
            if *end == -1 && step < 0 {
                *end = PAST_THE_END;
            }
        }
        it.op.attrs.set("ends", ends);
    }
    Ok(())
}
