//! Ops that order elements, or look for them.

use std::cmp::Ordering;

use super::prelude::*;
use crate::{buffer, dynamic::with_typed};

/// A total order, with NaN above every number.
pub(super) fn ascending<T: PartialOrd>(x: &T, y: &T) -> Ordering {
    let is_nan = |x: &T| x.partial_cmp(x).is_none();
    x.partial_cmp(y)
        .unwrap_or_else(|| is_nan(x).cmp(&is_nan(y)))
}

/// `positions` as `int32` or `int64`.
fn as_index(positions: Tensor<i64>, dtype: DataType) -> Result<DynTensor> {
    ensure!(
        matches!(dtype, DataType::I32 | DataType::I64),
        "an index must be int32 or int64, not {dtype}"
    );
    DynTensor::I64(positions).cast(dtype)
}

macro_rules! arg_extremes {
    ($($op:ident: $name:ident = $worst:expr, $beats:expr;)*) => {$(
        #[kernel(ops::$op, backend = Cpu, dtypes(u8, i32, i64, f32, f64))]
        fn $name<T: Number>(
            x: &Tensor<T>, axis: Scalar, keepdims: bool, flatten: bool, dtype: DataType,
        ) -> Result<DynTensor> {
            let shape = shape::arg_extreme(x.shape(), axis.to_i64(), keepdims, flatten)?;
            let around = match flatten {
                true => Around::at(&[x.data().len()], 0),
                false => Around::new(x.shape(), axis.to_i64())?,
            };
            as_index(arg_best(x.data(), around, &shape, $worst, $beats)?, dtype)
        }
    )*};
}

arg_extremes! {
    Argmax: argmax = T::LEAST, |x, best| x > best;
    Argmin: argmin = T::GREATEST, |x, best| x < best;
}

fn arg_best<T: Number>(
    x: &[T],
    Around { len, inner, .. }: Around,
    shape: &[usize],
    worst: T,
    beats: impl Fn(T, T) -> bool,
) -> Result<Tensor<i64>> {
    ensure!(len > 0, "an empty axis has no extreme");
    Tensor::build(shape, |out| {
        let mut best = buffer::collect(std::iter::repeat_n(worst, inner))?;
        for (out, block) in out.chunks_exact_mut(inner).zip(x.chunks_exact(len * inner)) {
            if let [out] = out {
                let better =
                    |best: (usize, T), (at, &x)| if beats(x, best.1) { (at, x) } else { best };
                *out = block.iter().enumerate().fold((0, worst), better).0 as i64;
                continue;
            }
            out.fill(0);
            best.fill(worst);
            for (at, row) in block.chunks_exact(inner).enumerate() {
                for ((out, best), &x) in out.iter_mut().zip(&mut best).zip(row) {
                    (*out, *best) = if beats(x, *best) {
                        (at as i64, x)
                    } else {
                        (*out, *best)
                    };
                }
            }
        }
        Ok(())
    })
}

/// The first `count` of each lane in sorted order, and where they were. Ties keep their order.
fn sorted<T: Number>(
    x: &Tensor<T>,
    axis: i32,
    count: Option<usize>,
    descending: bool,
) -> Result<(Tensor<T>, Tensor<i64>)> {
    let Around { axis, len, .. } = Around::new(x.shape(), axis)?;
    let count = count.unwrap_or(len);
    ensure!(
        count <= len,
        "`k` is {count}, but the axis has {len} elements"
    );
    let last = x.rank().saturating_sub(1);
    let lanes = x.moved(axis, last)?;
    let shape = Around::new(lanes.shape(), -1)?.with_len(lanes.shape(), count);
    ensure!(
        count > 0 || x.rank() > 0,
        "`k` must be 1 for a tensor with no dimensions"
    );
    let order = |x: &(T, u32), y: &(T, u32)| {
        let by_value = if descending {
            ascending(&y.0, &x.0)
        } else {
            ascending(&x.0, &y.0)
        };
        by_value.then(x.1.cmp(&y.1))
    };
    let positions = Tensor::build(&shape, |out| {
        let mut pairs = buffer::reserve(len)?;
        for (out, lane) in out
            .chunks_exact_mut(count)
            .zip(lanes.data().chunks_exact(len))
        {
            pairs.clear();
            pairs.extend(lane.iter().copied().zip(0..));
            if count < len {
                pairs.select_nth_unstable_by(count, order);
            }
            pairs[..count].sort_unstable_by(order);
            out.iter_mut()
                .zip(&pairs)
                .for_each(|(out, pair)| *out = i64::from(pair.1));
        }
        Ok(())
    })?;
    let values = Tensor::from_fn(&shape, |at| {
        lanes.data()[at / count * len + positions.data()[at] as usize]
    })?;
    Ok((values.moved(last, axis)?, positions.moved(last, axis)?))
}

#[kernel(ops::Argsort, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn argsort<T: Number>(
    x: &Tensor<T>,
    axis: i32,
    descending: bool,
) -> Result<(Tensor<T>, Tensor<i64>)> {
    sorted(x, axis, None, descending)
}

#[kernel(ops::Topk, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn topk<T: Number>(
    x: &Tensor<T>,
    k: Scalar,
    axis: i32,
    largest: bool,
    _sorted: bool,
) -> Result<(Tensor<T>, Tensor<i64>)> {
    self::sorted(x, axis, Some(shape::size("k", k.to_i64())?), largest)
}

/// The row-major positions at which `mask` is true.
pub(super) fn true_positions(mask: &Tensor<bool>) -> Result<Vec<usize>> {
    let mut found = buffer::reserve(mask.data().iter().filter(|&&flag| flag).count())?;
    found.extend((0..mask.data().len()).filter(|&at| mask.data()[at]));
    Ok(found)
}

#[kernel(ops::Nonzero, backend = Cpu)]
pub(super) fn nonzero(condition: &DynTensor) -> Result<Tensor<i64>> {
    let (found, shape) = (true_positions(&condition.cast_to()?)?, condition.shape());
    Tensor::build(&[found.len(), shape.len()], |out| {
        for (index, mut at) in out.chunks_exact_mut(shape.len()).zip(found) {
            for (index, size) in index.iter_mut().zip(shape).rev() {
                (*index, at) = ((at % size) as i64, at / size);
            }
        }
        Ok(())
    })
}

#[kernel(ops::Searchsorted, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn searchsorted<T: Number>(
    sorted_sequence: &Tensor<T>,
    values: &DynTensor,
    out_int32: bool,
    right: bool,
) -> Result<DynTensor> {
    let (lanes, wanted) = (
        Around::new(sorted_sequence.shape(), -1)?,
        Around::new(values.shape(), -1)?,
    );
    let is_shared = sorted_sequence.rank() <= 1;
    if !is_shared {
        shape::expect(
            "values",
            values.shape(),
            &lanes.with_len(sorted_sequence.shape(), wanted.len),
        )?;
    }
    let compare = |x: T, value: Scalar| match (x.to_scalar(), value) {
        (Scalar::Int(x), Scalar::Int(value)) => x.cmp(&value),
        (x, value) => ascending(&x.to_f64(), &value.to_f64()),
    };
    let positions = Tensor::from_fn(values.shape(), |at| {
        let value = with_typed!(values, values => values.data()[at].to_scalar());
        let lane = &sorted_sequence.data()[if is_shared {
            0
        } else {
            at / wanted.len * lanes.len
        }..][..lanes.len];
        // Paddle puts whatever is not finite at the end.
        let is_last = !value.to_f64().is_finite();
        lane.partition_point(|&x| {
            is_last || compare(x, value).is_lt() || (right && compare(x, value).is_eq())
        }) as i64
    })?;
    as_index(
        positions,
        if out_int32 {
            DataType::I32
        } else {
            DataType::I64
        },
    )
}

/// The distinct slices, where each first appears, which of them each slice is, and their counts.
type Distinct<T> = (Tensor<T>, Option<DynTensor>, DynTensor, Option<DynTensor>);

#[kernel(ops::Unique, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn unique<T: Number>(
    x: &Tensor<T>,
    return_index: bool,
    return_inverse: bool,
    return_counts: bool,
    axis: &[i32],
    dtype: DataType,
) -> Result<Distinct<T>> {
    unique_raw(
        x,
        return_index,
        return_inverse,
        return_counts,
        axis,
        dtype,
        true,
    )
}

#[kernel(ops::Unique, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn unique_raw<T: Number>(
    x: &Tensor<T>,
    _return_index: bool,
    _return_inverse: bool,
    _return_counts: bool,
    axis: &[i32],
    dtype: DataType,
    is_sorted: bool,
) -> Result<Distinct<T>> {
    let (x, axis) = match axis {
        [] => (x.clone().reshaped(&[x.data().len()])?, 0),
        [axis, ..] => (x.clone(), shape::axis(*axis, x.rank())?),
    };
    let slices = x.permuted(&shape::swapped_with_first(axis, x.rank()))?;
    let Around { len, inner, .. } = Around::at(slices.shape(), 0);
    // Paddle crashes on empty slices. Here, as in ONNX, there are none.
    let len = len.min(x.data().len());
    let compare = |&a: &usize, &b: &usize| {
        let [a, b] = [a, b].map(|nth| &slices.data()[nth * inner..][..inner]);
        a.iter()
            .zip(b)
            .map(|(a, b)| ascending(a, b))
            .find(|order| order.is_ne())
            .unwrap_or(Ordering::Equal)
    };
    // Equal slices are neighbours in `order`, the first one first. A group is a range of that.
    let mut order = buffer::collect(0..len)?;
    order.sort_unstable_by(|a, b| compare(a, b).then(a.cmp(b)));
    let runs = || order.chunk_by(|a, b| compare(a, b).is_eq());
    let mut groups = buffer::reserve(runs().count())?;
    groups.extend(runs());
    if !is_sorted {
        groups.sort_unstable_by_key(|group| group[0]);
    }
    let inverse = Tensor::build(&[len], |inverse| {
        for (nth, group) in groups.iter().enumerate() {
            group.iter().for_each(|&at| inverse[at] = nth as i64);
        }
        Ok(())
    })?;
    let firsts = buffer::collect(groups.iter().map(|group| group[0]))?;
    let each = |value: &dyn Fn(usize) -> usize| {
        as_index(
            Tensor::from_fn(&[groups.len()], |nth| value(nth) as i64)?,
            dtype,
        )
        .map(Some)
    };
    Ok((
        x.take(axis, &firsts)?,
        each(&|nth| firsts[nth])?,
        as_index(inverse, dtype)?,
        each(&|nth| groups[nth].len())?,
    ))
}
