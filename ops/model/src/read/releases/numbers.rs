//! Arithmetic and comparisons.

use super::{Editor, Release};
use crate::Op;
use op_registry::DataType;

pub(super) fn restate(it: &mut Editor, release: Release) {
    let flag = match it.op.op_type.as_str() {
        "round" => "to_even",
        "hard_shrink" => "inclusive",
        "elementwise_max" | "elementwise_min" => "propagate_nan",
        "equal" | "not_equal" | "equal_all" => "exact",
        "put_along_axis" if release.since(3, 3) => return floor_mean(it),
        _ => return,
    };
    if release.since(3, 1) && !is_whole(it.dtype("X")) {
        it.op.attrs.set(flag, true);
    }
}

fn is_whole(dtype: Option<DataType>) -> bool {
    use DataType::{Bool, I8, I16, I32, I64, U8};
    matches!(dtype, Some(Bool | U8 | I8 | I16 | I32 | I64))
}

/// A mean of integers is rounded down, where earlier releases round it toward zero.
fn floor_mean(it: &mut Editor) {
    let dtype = it.dtype("Input").filter(|&dtype| is_whole(Some(dtype)));
    let (Some(dtype), Some("mean")) = (dtype, it.text("Reduce").as_deref()) else {
        return;
    };
    let cast = |x, to: DataType| Op::new("cast").with_input("X", [x]).with_attr("out_dtype", to);
    for slot in ["Input", "Value"] {
        if let Some(x) = it.take_input(slot) {
            let wide = it.before(cast(x, DataType::F64), Some(DataType::F64));
            it.op.inputs.push(crate::Slot::new(slot, [wide]));
        }
    }
    let wide = Some(DataType::F64);
    it.after("Result", wide, |x| Op::new("floor").with_input("X", [x]));
    it.after("Result", wide, |x| cast(x, dtype));
}
