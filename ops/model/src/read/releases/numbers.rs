//! Arithmetic, comparisons and reductions.

use super::{Editor, Release};

pub(super) fn restate(it: &mut Editor, release: Release) -> Result<(), String> {
    if it.op.op_type == "round" && release.since(3, 1) {
        it.op.attrs.set("to_even", true);
    }
    Ok(())
}
