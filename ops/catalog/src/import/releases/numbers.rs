//! Arithmetic and comparisons.

use super::{Editor, Release};
use op_model::{Op, VarId};
use op_registry::DataType;

pub(super) fn restate(it: &mut Editor, release: Release) {
    let flag = match it.op.op_type.as_str() {
        "round" => "to_even",
        "hard_shrink" => "inclusive",
        "elementwise_max" | "elementwise_min" => "propagate_nan",
        "equal" | "not_equal" | "equal_all" => "exact",
        "reduce_mean" if release.since(3, 1) && !it.flag("reduce_all") => {
            return mean(it);
        }
        "reduce_sum" if release.since(3, 1) => return sum(it),
        _ => return,
    };
    if release.since(3, 1) && !is_whole(it.dtype("X")) {
        it.op.attrs.set(flag, true);
    }
}

pub(super) fn cast(x: VarId, dtype: DataType) -> Op {
    Op::new("cast")
        .with_input("X", [x])
        .with_attr("out_dtype", dtype)
}

/// A mean of integers is taken in `float32`.
fn mean(it: &mut Editor) {
    if let Some(dtype @ (DataType::I32 | DataType::I64)) = it.dtype("X") {
        it.through("X", Some(DataType::F32), |x| cast(x, DataType::F32));
        it.after("Out", Some(DataType::F32), |x| cast(x, dtype));
    }
}

/// A sum of `float16` becomes an integer at the end, and not term by term.
fn sum(it: &mut Editor) {
    let result = it
        .op
        .output_variables("Out")
        .first()
        .and_then(|&id| it.graph[id].dtype);
    if let (Some(DataType::F16), Some(dtype)) = (it.dtype("X"), result.filter(|_| is_whole(result)))
    {
        it.op.attrs.set("out_dtype", DataType::F32);
        it.after("Out", Some(DataType::F32), |x| cast(x, dtype));
    }
}

pub(super) fn is_whole(dtype: Option<DataType>) -> bool {
    use DataType::{Bool, I8, I16, I32, I64, U8};
    matches!(dtype, Some(Bool | U8 | I8 | I16 | I32 | I64))
}
