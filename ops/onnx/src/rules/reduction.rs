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
        DataType::I64 => {
            let count = axes.iter().fold(x.like(1), |count, &axis| count * x.size_of(axis));
            exactly(x, |part| part.reduce_sum(axes, keep)) / count.maximum(1)
        }
        _ => average(x, axes, keep),
    },
    Max Amax => max = |x, axes, keep| or_nan(x.reduce_max(axes, keep), x, axes, keep),
    Min Amin => min = |x, axes, keep| or_nan(x.reduce_min(axes, keep), x, axes, keep),
    Prod => prod = |x, axes, keep| match is_float(x.dtype()) {
        true => x.reduce_prod(axes, keep),
        false => {
            let product = axes.iter().fold(x.clone(), |x, &axis| whole_product(&x, axis));
            if keep { product } else { product.squeeze(axes) }
        }
    },
    Any => any = |x, axes, keep| count(x, axes, keep).greater(0),
    All => all = |x, axes, keep| count(&x.cast(DataType::Bool).not(), axes, keep).equal(0),
}

/// The mean, which of nothing is NaN. ONNX Runtime gives zero.
fn average(x: &Val, axes: &[i64], keep: bool) -> Val {
    let mean = x.reduce_mean(axes, keep);
    let may_be_empty = axes
        .iter()
        .any(|&axis| x.dim(axis).is_none_or(|size| size == 0));
    match may_be_empty && is_float(x.dtype()) {
        true => x.size().equal(0).select(&mean.like(f64::NAN), &mean),
        false => mean,
    }
}

/// The product of integers along an axis, which stays. ONNX Runtime's own rounds them to doubles.
fn whole_product(x: &Val, axis: i64) -> Val {
    if let Some(len @ 1..=16) = x.dim(axis) {
        let factor = |at| x.slice(axis, at, at + 1);
        return (1..len).fold(factor(0), |product, at| product * factor(at));
    }
    let (g, ones) = (x.context(), (x * 0.0).reduce_sum(&[axis], true) + 1);
    let (types, goes_on) = ([ones.type_of()], g.scalar(DataType::Bool, true));
    let (body, _) = g.loop_body(&types, |at, product| {
        vec![goes_on.clone(), &product[0] * x.gather(axis, &at.as_list())]
    });
    g.run_loop(Some(&x.size_of(axis)), &goes_on, &[ones], body, &types)
        .swap_remove(0)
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
    let (source, x) = (x.dtype(), x.cast(shape::sum_dtype(x.dtype(), dtype)));
    let listed = g.list(&axis);
    let known = listed.scalars().or(reduce_all.then(Vec::new));
    let known: Option<Vec<_>> = known.map(|all| all.into_iter().map(Scalar::to_i64).collect());
    let known = known
        .map(|known| axes(&x, &known, reduce_all))
        .transpose()?;
    let mut total = |x: &Val| match &known {
        Some(axes) => x.reduce_sum(axes, keepdim),
        None => build::reduce_sum(x)
            .axes(&listed)
            .keepdims(keepdim)
            .build(g),
    };
    Ok(match (source, x.dtype()) {
        (DataType::I64, DataType::I64) => exactly(&x, total),
        _ => total(&x),
    })
}

/// ONNX Runtime adds integers as doubles, which hold the sum of a high or a low part exactly.
fn exactly(x: &Val, mut total: impl FnMut(&Val) -> Val) -> Val {
    const UNIT: i64 = 1 << 23;
    let high = x / UNIT;
    total(&high) * UNIT + total(&(x - high * UNIT))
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

#[lowering(ops::IsEmpty, target = Onnx)]
fn is_empty(x: &Val) -> Val {
    x.size().equal(0)
}
