//! Slices.

use super::{Editor, Release};

pub(super) fn restate(it: &mut Editor, release: Release) {
    let (steps, tensors) = match it.op.op_type.as_str() {
        "strided_slice" => ("strides", &["StridesTensor", "StridesTensorList"][..]),
        "set_value" => ("steps", &["StepsTensorList"][..]),
        _ => return,
    };
    let is_stored = tensors.iter().all(|slot| it.input(slot).is_none());
    let goes_forward = is_stored
        && it
            .longs(steps)
            .is_some_and(|all| all.iter().all(|&step| step > 0));
    if release.since(3, 0) && !goes_forward {
        it.op.attrs.set("python_bounds", true);
    }
}
