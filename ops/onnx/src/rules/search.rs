//! Finding and sorting.

use super::prelude::*;
use crate::constant::is_float;

macro_rules! extremes {
    ($($op:ident => $call:ident, $worst:expr;)*) => {$(
        #[lowering(ops::$op, target = Onnx)]
        fn $call(
            g: &mut Context,
            x: &Val,
            axis: Scalar,
            keepdims: bool,
            flatten: bool,
            dtype: DataType,
        ) -> Result<Val> {
            // A NaN never wins.
            let x = &match is_float(x.dtype()) {
                true => x.is_nan().select(&x.like($worst), x),
                false => x.clone(),
            };
            let mut find = |x: Val, axis, keep| {
                build::$call(&x).axis(axis).keepdims(keep).build(g).cast(dtype)
            };
            if flatten || x.rank() == 0 {
                let rank = shape::arg_extreme(&x.sizes(), axis.to_i64(), keepdims, flatten)?.len();
                return Ok(find(x.reshape(&[-1]), 0, false).reshape(&vec![1; rank]));
            }
            Ok(find(x.clone(), x.axis(axis.to_i64())?, keepdims))
        }
    )*};
}

extremes! {
    Argmax => arg_max, f64::NEG_INFINITY;
    Argmin => arg_min, f64::INFINITY;
}

#[lowering(ops::Topk, target = Onnx)]
fn topk(
    g: &mut Context,
    x: &Val,
    k: Number<'_>,
    axis: i32,
    largest: bool,
    _sorted: bool,
) -> Result<(Val, Val)> {
    if x.rank() == 0 {
        return Ok((x.clone(), g.int(0)));
    }
    Ok(x.top_k(&g.number(DataType::I64, &k), x.axis(axis)?, largest))
}

#[lowering(ops::Argsort, target = Onnx)]
fn argsort(g: &mut Context, x: &Val, axis: i32, descending: bool) -> Result<(Val, Val)> {
    if x.rank() == 0 {
        return Ok((x.clone(), g.int(0)));
    }
    let axis = x.axis(axis)?;
    Ok(x.top_k(&x.size_of(axis), axis, descending))
}

#[lowering(ops::Nonzero, target = Onnx)]
fn nonzero(condition: &Val) -> Val {
    condition.non_zero().transpose(&[1, 0])
}

#[lowering(ops::Unique, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn unique(
    g: &mut Context,
    x: &Val,
    _return_index: bool,
    _return_inverse: bool,
    _return_counts: bool,
    axis: &[i32],
    dtype: DataType,
    is_sorted: bool,
) -> Result<(Val, Option<Val>, Val, Option<Val>)> {
    let (values, first, inverse, counts) = match axis.first() {
        Some(&axis) => {
            let axis = x.axis(axis)?;
            let order = shape::swapped_with_first(axis as usize, x.rank() as usize);
            let slices = x.transpose(&order.into_iter().map(|at| at as i64).collect::<Vec<_>>());
            // An empty tensor has no slices, and ONNX Runtime crashes on rows with no elements.
            let count = x.size_of(axis) * x.size().minimum(1);
            let zeros = g
                .int(0)
                .cast(x.dtype())
                .expand(&g.stack(&[count.clone(), g.int(1)], 0));
            let rows = build::flatten(&slices).build(g).gather(0, &count.iota());
            let rows = g.concat(&[rows, zeros], 1);
            let (_, first, inverse, counts) =
                build::unique(&rows).sorted(is_sorted).axis(0).build(g);
            (
                x.gather(axis, &first.clone().with_dims(&[None])),
                first,
                inverse,
                counts,
            )
        }
        None => {
            let (values, first, inverse, counts) = build::unique(x).sorted(is_sorted).build(g);
            (values.with_dims(&[None]), first, inverse, counts)
        }
    };
    let [first, inverse, counts] = [first, inverse, counts].map(|found| found.cast(dtype));
    Ok((values, Some(first), inverse, Some(counts)))
}

#[lowering(ops::Searchsorted, target = Onnx)]
fn searchsorted(sorted_sequence: &Val, values: &Val, out_int32: bool, right: bool) -> Val {
    let common = if values.dtype() == sorted_sequence.dtype() {
        values.dtype()
    } else {
        DataType::F64
    };
    let wanted = values.cast(common).unsqueeze(&[-1]);
    let bounds = sorted_sequence.cast(common);
    let bounds = if bounds.rank() > 1 {
        bounds.unsqueeze(&[-2])
    } else {
        bounds
    };
    let mut passed = if right {
        bounds.less_or_equal(&wanted)
    } else {
        bounds.less(&wanted)
    };
    if is_float(values.dtype()) {
        // Paddle puts whatever is not finite at the end.
        passed = passed.or((wanted * 0.0).is_nan());
    }
    let dtype = if out_int32 {
        DataType::I32
    } else {
        DataType::I64
    };
    passed.cast(dtype).reduce_sum(&[-1], false)
}

/// For groups of these sizes, the group of each element: `[2, 0, 1]` gives `[0, 0, 2]`.
pub(super) fn owners(sizes: &Val) -> Val {
    let sizes = sizes.as_list();
    let elements = sizes.reduce_sum(&[0], false).iota();
    searchsorted(&sizes.cumsum(0), &elements, false, true)
}
