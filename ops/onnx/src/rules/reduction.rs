//! Ops that combine many elements.

use super::prelude::*;
use crate::constant::is_float;

/// The axes that a reduction means. None at all means every one.
fn axes(x: &Val, listed: &[i64], all: bool) -> Result<Vec<i64>> {
    let chosen = shape::chosen(x.rank() as usize, if all { &[] } else { listed })?;
    Ok(flagged(&chosen))
}

/// The axes whose flags are set.
pub(super) fn flagged(flags: &[bool]) -> Vec<i64> {
    (0..)
        .zip(flags)
        .filter_map(|(axis, &is_set)| is_set.then_some(axis))
        .collect()
}

macro_rules! reductions {
    ($($($op:ident)+ => $name:ident = $reduce:expr,)*) => {$(
        #[lowering($(ops::$op,)+ target = Onnx)]
        fn $name(x: &Val, axis: &IntArray, keepdim: bool, reduce_all: bool) -> Result<Val> {
            let reduce: fn(&Val, &[i64], bool) -> Val = $reduce;
            Ok(reduce(x, &axes(x, axis, reduce_all)?, keepdim))
        }
    )*};
}

reductions! {
    Mean => mean = |x, axes, keep| match x.dtype() {
        DataType::Bool => count(x, axes, keep).greater(0),
        _ => x.reduce_mean(axes, keep),
    },
    Max Amax => max = |x, axes, keep| or_nan(x.reduce_max(axes, keep), x, axes, keep),
    Min Amin => min = |x, axes, keep| or_nan(x.reduce_min(axes, keep), x, axes, keep),
    Prod => prod = Val::reduce_prod,
    Any => any = |x, axes, keep| count(x, axes, keep).greater(0),
    All => all = |x, axes, keep| count(&x.cast(DataType::Bool).not(), axes, keep).equal(0),
}

/// `extremes`, but NaN where one of the elements is. ONNX leaves that open.
fn or_nan(extremes: Val, x: &Val, axes: &[i64], keep: bool) -> Val {
    if !is_float(x.dtype()) {
        return extremes;
    }
    let total = x.abs().reduce_sum(axes, keep);
    total.is_nan().select(&total, extremes)
}

/// How many elements are not zero. Unlike a maximum, it is defined for an empty tensor.
fn count(x: &Val, axes: &[i64], keep: bool) -> Val {
    x.cast(DataType::Bool)
        .cast(DataType::I64)
        .reduce_sum(axes, keep)
}

#[lowering(ops::Sum, target = Onnx)]
fn sum(
    g: &mut Context,
    x: &Val,
    axis: Ints<'_>,
    keepdim: bool,
    reduce_all: bool,
    dtype: Option<DataType>,
) -> Result<Val> {
    let x = x.cast(shape::sum_dtype(x.dtype(), dtype));
    let listed = g.list(&axis);
    let Some(known) = listed.scalars().or(reduce_all.then(Vec::new)) else {
        return Ok(build::reduce_sum(&x)
            .axes(&listed)
            .keepdims(keepdim)
            .build(g));
    };
    let known: Vec<_> = known.into_iter().map(Scalar::to_i64).collect();
    Ok(x.reduce_sum(&axes(&x, &known, reduce_all)?, keepdim))
}

#[lowering(ops::MeanAll, target = Onnx)]
fn mean_all(x: &Val) -> Result<Val> {
    Ok(x.reduce_mean(&axes(x, &[], true)?, false))
}

#[lowering(ops::Logsumexp, target = Onnx)]
fn logsumexp(x: &Val, axis: &[i32], keepdim: bool, reduce_all: bool) -> Result<Val> {
    let axes = axes(x, &widen(axis), reduce_all)?;
    // Without its largest element taken out, the sum would overflow.
    let peak = x.reduce_max(&axes, true);
    let total = (x - &peak).exp().reduce_sum(&axes, true).log() + peak;
    Ok(if keepdim { total } else { total.squeeze(&axes) })
}

fn norm(x: &Val, order: f32, axes: &[i64], keep: bool) -> Val {
    let length = match order {
        0.0 => count(x, axes, keep).cast(x.dtype()),
        1.0 => x.abs().reduce_sum(axes, keep),
        2.0 => (x * x).reduce_sum(axes, keep).sqrt(),
        f32::INFINITY => x.abs().reduce_max(axes, keep),
        f32::NEG_INFINITY => x.abs().reduce_min(axes, keep),
        _ => x.abs().pow(order).reduce_sum(axes, keep).pow(order.recip()),
    };
    // The norm of nothing is zero, whatever the order.
    match order < 0.0 || order.is_infinite() {
        true => x.size().equal(0).select(&length.like(0), &length),
        false => length,
    }
}

#[lowering(ops::PNorm, target = Onnx)]
fn p_norm(
    x: &Val,
    porder: f32,
    axis: i32,
    _epsilon: f32,
    keepdim: bool,
    asvector: bool,
) -> Result<Val> {
    Ok(norm(
        x,
        porder,
        &flagged(&shape::p_norm(&x.sizes(), axis, asvector)?),
        keepdim,
    ))
}

#[lowering(ops::Dist, target = Onnx)]
fn dist(x: &Val, y: &Val, p: f32) -> Result<Val> {
    let difference = x - y;
    Ok(norm(&difference, p, &axes(&difference, &[], true)?, false))
}

#[lowering(ops::Cumsum, target = Onnx)]
fn cumsum(
    g: &mut Context,
    x: &Val,
    axis: Number<'_>,
    flatten: bool,
    exclusive: bool,
    reverse: bool,
) -> Val {
    let (x, axis) = match flatten || x.rank() == 0 {
        true => (x.reshape(&[-1]), g.int(0)),
        false => (x.clone(), g.number(DataType::I64, &axis)),
    };
    build::cumsum(&x, &axis)
        .exclusive(exclusive)
        .reverse(reverse)
        .build(g)
}

#[lowering(ops::AddN, target = Onnx)]
pub(super) fn add_n(inputs: &[&Val]) -> Result<Val> {
    let Some((&first, rest)) = inputs.split_first() else {
        refuse!("it has nothing to add");
    };
    Ok(rest.iter().fold(first.clone(), |total, &next| total + next))
}

#[lowering(ops::IsEmpty, target = Onnx)]
fn is_empty(x: &Val) -> Val {
    x.size().equal(0)
}
