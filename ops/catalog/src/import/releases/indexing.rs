//! Reading and writing along an axis.

use super::{
    Editor, Release,
    numbers::{cast, is_whole},
};
use op_model::{Op, VarId};
use op_registry::DataType;

pub(super) fn restate(it: &mut Editor, release: Release) {
    match it.op.op_type.as_str() {
        "put_along_axis" if release.since(3, 3) => floor_mean(it),
        "put_along_axis" => _ = flatten_sides(it, "Input"),
        "take_along_axis" if !release.since(3, 3) => _ = flatten_sides(it, "Index"),
        _ => {}
    }
}

fn on(name: &str, x: VarId) -> Op {
    Op::new(name).with_input("X", [x])
}

/// A mean of integers is rounded down, where earlier releases round it toward zero.
fn floor_mean(it: &mut Editor) {
    let dtype = it.dtype("Input").filter(|&dtype| is_whole(Some(dtype)));
    let (Some(dtype), Some("mean")) = (dtype, it.text("Reduce").as_deref()) else {
        return;
    };
    let wide = Some(DataType::F64);
    for slot in ["Input", "Value"] {
        it.through(slot, wide, |x| cast(x, DataType::F64));
    }
    it.after("Result", wide, |x| on("floor", x));
    it.after("Result", wide, |x| cast(x, dtype));
}

/// Before 3.3 all axes on one side of the op's count as one. That shows where the indices are
/// smaller than another tensor, along any axis but the first of a side.
///
/// The result has the shape of the input in the slot `like`.
fn flatten_sides(it: &mut Editor, like: &str) -> Option<()> {
    const SLOTS: [&str; 3] = ["Input", "Index", "Value"];
    let shape = |slot| it.graph[it.input(slot)?].shape.as_deref();
    let (index, like) = (shape("Index")?, it.input(like)?);
    let rank = index.len();
    let axis = crate::shape::wrapped(*it.longs("Axis")?.first()?, rank)?;
    let agrees = |at: usize| {
        index[at].is_some()
            && SLOTS
                .into_iter()
                .filter_map(shape)
                .all(|other| other.get(at) == Some(&index[at]))
    };
    if (1..axis).chain(axis + 2..rank).all(agrees) {
        return None;
    }
    let sides = [axis + 1..rank, 0..axis]
        .into_iter()
        .filter(|side| side.len() > 1);
    for (slot, side) in sides.flat_map(|side| SLOTS.map(|slot| (slot, side.clone()))) {
        let flatten =
            |x| on("flatten_contiguous_range", x).with_attr("start_axis", side.start as i32);
        it.through(slot, None, |x| {
            flatten(x).with_attr("stop_axis", side.end as i32 - 1)
        });
    }
    it.op.attrs.set("Axis", axis.min(1) as i32);
    let sizes = it.before(
        Op::new("shape").with_input("Input", [like]),
        Some(DataType::I32),
    );
    it.after("Result", None, |x| {
        on("reshape2", x).with_input("Shape", [sizes])
    });
    Some(())
}
