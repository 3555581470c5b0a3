//! Sums, extremes and norms over axes, and their running forms.

use super::prelude::*;
use crate::math::{
    map,
    reduce::{Reduction, by_lanes},
};

/// Declares an op's two kernels, without and with `reduce_all`.
macro_rules! reductions {
    ($($op:ident: $plain:ident, $raw:ident $dtypes:tt = $reduce:ident;)*) => {$(
        #[kernel(ops::$op, backend = Cpu, dtypes $dtypes)]
        fn $plain<T: Number>(x: &Tensor<T>, axis: &IntArray, keepdim: bool) -> Result<Tensor<T>> {
            $raw(x, axis, keepdim, false)
        }

        #[kernel(ops::$op, backend = Cpu, dtypes $dtypes)]
        fn $raw<T: Number>(
            x: &Tensor<T>, axis: &IntArray, keepdim: bool, reduce_all: bool,
        ) -> Result<Tensor<T>> {
            $reduce(&Reduction::new(x.rank(), axis, keepdim, reduce_all)?, x)
        }
    )*};
}

reductions! {
    Mean: mean, mean_raw (i32, i64, f32, f64) = average;
    Max: max, max_raw (i32, i64, f32, f64) = greatest;
    Min: min, min_raw (i32, i64, f32, f64) = least;
    Amax: amax, amax_raw (i32, i64, f32, f64) = greatest;
    Amin: amin, amin_raw (i32, i64, f32, f64) = least;
    Prod: prod_infer, prod (i32, i64, f32, f64) = product;
}

fn average<T: Number>(over: &Reduction, x: &Tensor<T>) -> Result<Tensor<T>> {
    let count = T::of_count(over.len(x.shape()));
    map::unary(over.sum(x)?, move |sum| sum.over(count))
}

/// Paddle's mean of booleans is whether any is true.
#[kernel(ops::Mean, name = mean, backend = Cpu)]
fn mean_of_booleans(x: &Tensor<bool>, axis: &IntArray, keepdim: bool) -> Result<Tensor<bool>> {
    any(&x.clone().into(), axis, keepdim)
}

#[kernel(ops::Mean, name = mean_raw, backend = Cpu)]
fn mean_raw_of_booleans(
    x: &Tensor<bool>,
    axis: &IntArray,
    keepdim: bool,
    reduce_all: bool,
) -> Result<Tensor<bool>> {
    any_raw(&x.clone().into(), axis, keepdim, reduce_all)
}

fn greatest<T: Number>(over: &Reduction, x: &Tensor<T>) -> Result<Tensor<T>> {
    over.fold(x, T::LEAST, |best, x| {
        if x.is_nan_value() {
            x
        } else {
            best.at_least(x)
        }
    })
}

fn least<T: Number>(over: &Reduction, x: &Tensor<T>) -> Result<Tensor<T>> {
    over.fold(x, T::GREATEST, |best, x| {
        if x.is_nan_value() { x } else { best.at_most(x) }
    })
}

fn product<T: Number>(over: &Reduction, x: &Tensor<T>) -> Result<Tensor<T>> {
    over.fold(x, T::one(), T::times)
}

#[kernel(ops::Sum, backend = Cpu)]
fn sum(
    x: &DynTensor,
    axis: &IntArray,
    dtype: Option<DataType>,
    keepdim: bool,
) -> Result<DynTensor> {
    sum_raw(x, axis, keepdim, false, dtype)
}

#[kernel(ops::Sum, backend = Cpu)]
fn sum_raw(
    x: &DynTensor,
    axis: &IntArray,
    keepdim: bool,
    reduce_all: bool,
    dtype: Option<DataType>,
) -> Result<DynTensor> {
    let over = Reduction::new(x.rank(), axis, keepdim, reduce_all)?;
    let dtype = shape::sum_dtype(x.dtype(), dtype);
    match x.cast(dtype)? {
        DynTensor::F32(x) => over.sum(&x).map(DynTensor::F32),
        DynTensor::F64(x) => over.sum(&x).map(DynTensor::F64),
        x => DynTensor::I64(over.sum(&x.cast_to()?)?).cast(dtype),
    }
}

macro_rules! quantifiers {
    ($($op:ident: $plain:ident, $raw:ident = $identity:literal, $join:expr;)*) => {$(
        #[kernel(ops::$op, backend = Cpu)]
        fn $plain(x: &DynTensor, axis: &IntArray, keepdim: bool) -> Result<Tensor<bool>> {
            $raw(x, axis, keepdim, false)
        }

        #[kernel(ops::$op, backend = Cpu)]
        fn $raw(
            x: &DynTensor, axis: &IntArray, keepdim: bool, reduce_all: bool,
        ) -> Result<Tensor<bool>> {
            let over = Reduction::new(x.rank(), axis, keepdim, reduce_all)?;
            over.fold(&x.cast_to()?, $identity, $join)
        }
    )*};
}

quantifiers! {
    All: all, all_raw = true, |x, y| x & y;
    Any: any, any_raw = false, |x, y| x | y;
}

#[kernel(ops::Logsumexp, backend = Cpu, dtypes(f32, f64))]
fn logsumexp<T: Float>(
    x: &Tensor<T>,
    axis: &[i32],
    keepdim: bool,
    reduce_all: bool,
) -> Result<Tensor<T>> {
    let over = Reduction::new(x.rank(), &widened(axis), keepdim, reduce_all)?;
    let shift = greatest(&over.keeping(), x)?;
    let sums = over
        .keeping()
        .sum(&map::binary(x.clone(), &shift, -1, |x, shift| {
            (x - shift).fast_exp()
        })?)?;
    map::binary(sums, &shift, -1, |sum, shift| sum.ln() + shift)?.reshaped(&over.shape(x.shape()))
}

fn norm<T: Float>(over: &Reduction, x: &Tensor<T>, order: f32) -> Result<Tensor<T>> {
    match order {
        _ if x.data().is_empty() => over.sum(x),
        0.0 => over.sum(&x.convert(|x| T::of(u8::from(x != T::zero())))?),
        1.0 => over.sum(&x.convert(T::abs)?),
        2.0 => over.sum(&x.convert(|x| x * x)?)?.convert(T::sqrt),
        f32::INFINITY => greatest(over, &x.convert(T::abs)?),
        f32::NEG_INFINITY => least(over, &x.convert(T::abs)?),
        _ => over
            .sum(&x.convert(|x| x.abs().powf(T::of(order)))?)?
            .convert(|sum| sum.powf(T::of(order).recip())),
    }
}

#[kernel(ops::PNorm, backend = Cpu, dtypes(f32, f64))]
fn p_norm<T: Float>(
    x: &Tensor<T>,
    porder: f32,
    axis: i32,
    _epsilon: f32,
    keepdim: bool,
    asvector: bool,
) -> Result<Tensor<T>> {
    norm(
        &Reduction::of(shape::p_norm(x.shape(), axis, asvector)?, keepdim),
        x,
        porder,
    )
}

/// Replaces each element with the `join` of those up to it; if `exclusive`, of those before it.
fn scan<T: Number>(
    x: Tensor<T>,
    axis: i64,
    exclusive: bool,
    reverse: bool,
    identity: T,
    join: impl Fn(T, T) -> T,
) -> Result<Tensor<T>> {
    by_lanes(x, axis, &mut |lane| {
        let step = |before, x: &mut T| {
            let after = join(before, *x);
            *x = if exclusive { before } else { after };
            after
        };
        if reverse {
            lane.iter_mut().rfold(identity, step)
        } else {
            lane.iter_mut().fold(identity, step)
        };
    })
}

#[kernel(ops::Cumsum, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn cumsum<T: Number>(
    x: InPlace<Tensor<T>>,
    axis: Scalar,
    flatten: bool,
    exclusive: bool,
    reverse: bool,
) -> Result<Tensor<T>> {
    let count = x.0.data().len();
    let x = if flatten {
        x.0.reshaped(&[count])?
    } else {
        x.0
    };
    scan(x, axis.to_i64(), exclusive, reverse, T::zero(), T::plus)
}

#[kernel(ops::Cumprod, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn cumprod<T: Number>(x: InPlace<Tensor<T>>, dim: i32) -> Result<Tensor<T>> {
    cumprod_raw(x, dim, false, false)
}

#[kernel(ops::Cumprod, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn cumprod_raw<T: Number>(
    x: InPlace<Tensor<T>>,
    dim: i32,
    exclusive: bool,
    reverse: bool,
) -> Result<Tensor<T>> {
    scan(x.0, dim.into(), exclusive, reverse, T::one(), T::times)
}
