//! Arithmetic and comparisons.

use super::{Editor, Release};

use op_registry::DataType;

pub(super) fn restate(it: &mut Editor, release: Release) {
    let flag = match it.op.op_type.as_str() {
        "round" => "to_even",
        "hard_shrink" => "inclusive",
        "elementwise_max" | "elementwise_min" => "propagate_nan",
        "equal" | "not_equal" | "equal_all" => "exact",

        _ => return,
    };
    if release.since(3, 1) && !is_whole(it.dtype("X")) {
        it.op.attrs.set(flag, true);
    }
}

pub(super) fn is_whole(dtype: Option<DataType>) -> bool {
    use DataType::{Bool, I8, I16, I32, I64, U8};
    matches!(dtype, Some(Bool | U8 | I8 | I16 | I32 | I64))
}
