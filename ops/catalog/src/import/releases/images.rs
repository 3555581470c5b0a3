//! Resizing and sampling.

use super::{Editor, Release};
use op_registry::{AttrType, Value};

pub(super) fn restate(it: &mut Editor, release: Release) {
    match it.op.op_type.as_str() {
        "grid_sampler" if release.since(3, 2) && it.text("mode").as_deref() == Some("nearest") => {
            it.op.attrs.set("to_even", true);
        }
        name if name.ends_with("_interp_v2") && release.since(3, 3) => resize(it),
        _ => {}
    }
}

fn resize(it: &mut Editor) {
    // Such a scale times any size of an image is exact in either precision.
    let is_short = |scale: &f64| (scale * 16.0).fract() == 0.0 && *scale <= 64.0;
    let scales = it.attr("scale", AttrType::Doubles);
    let is_long = matches!(scales, Some(Value::Doubles(all)) if !all.iter().all(is_short));
    if is_long || it.input("Scale").is_some() {
        it.op.attrs.set("double_scale", true);
    }
    if matches!(
        it.op.op_type.as_str(),
        "linear_interp_v2" | "trilinear_interp_v2"
    ) {
        it.op.attrs.set("centre_single", true);
    }
}
