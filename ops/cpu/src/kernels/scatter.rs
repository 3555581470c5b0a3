//! Writing elements at given indices.

use ops::PutReduce;

use super::{
    gather::{Slices, positions, positions_along},
    prelude::*,
    rearrange::{broadcast_tensors, expanded},
    search::nonzero,
};
use crate::{
    dynamic::with_typed,
    math::{simd, strided::Strided},
};

/// Joins each run of `len` elements of `updates` into `x`, at its start in `starts`.
fn write<T: Element>(
    x: Tensor<T>,
    starts: &[usize],
    len: usize,
    updates: &[T],
    join: impl Fn(T, T) -> T + Copy,
) -> Result<Tensor<T>> {
    x.update(|x| {
        for (&start, update) in starts.iter().zip(updates.chunks_exact(len)) {
            simd::combine(&mut x[start..], update, join);
        }
        Ok(())
    })
}

fn overwrite<T: Element>(
    x: Tensor<T>,
    starts: &[usize],
    len: usize,
    updates: &[T],
) -> Result<Tensor<T>> {
    write(x, starts, len, updates, |_, new| new)
}

#[kernel(ops::Scatter, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn scatter<T: Number>(
    x: InPlace<Tensor<T>>,
    index: &DynTensor,
    updates: &Tensor<T>,
    overwrite: bool,
) -> Result<Tensor<T>> {
    shape::index_count(index.shape())?;
    let x = x.0;
    let Around { len, inner, .. } = Around::at(x.shape(), shape::axis(0, x.rank())?);
    let mut starts = positions(index, len)?;
    starts.iter_mut().for_each(|row| *row *= inner);
    let fits =
        updates.shape().ends_with(&x.shape()[1..]) && updates.data().len() >= starts.len() * inner;
    ensure!(
        fits,
        "updates of {:?} do not fit {} rows of the shape {:?}",
        updates.shape(),
        starts.len(),
        x.shape()
    );
    if overwrite {
        return self::overwrite(x, &starts, inner, updates.data());
    }
    let cleared = write(x, &starts, inner, updates.data(), |_, _| T::zero())?;
    write(cleared, &starts, inner, updates.data(), T::plus)
}

#[kernel(ops::ScatterNdAdd, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn scatter_nd_add<T: Number>(
    x: &Tensor<T>,
    index: &DynTensor,
    updates: &Tensor<T>,
) -> Result<Tensor<T>> {
    let Slices { starts, len, shape } = Slices::new(x.shape(), index)?;
    shape::expect("updates", updates.shape(), &shape)?;
    write(x.clone(), &starts, len, updates.data(), T::plus)
}

#[kernel(ops::IndexAdd, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn index_add<T: Number>(
    x: InPlace<Tensor<T>>,
    index: &DynTensor,
    add_value: &Tensor<T>,
    axis: i32,
) -> Result<Tensor<T>> {
    shape::index_count(index.shape())?;
    let Around {
        axis,
        outer,
        len,
        inner,
    } = Around::at(x.0.shape(), shape::axis(axis, x.0.rank())?);
    let rows = positions(index, len)?;
    shape::expect(
        "add_value",
        add_value.shape(),
        &shape::resized(x.0.shape(), axis, rows.len()),
    )?;
    if add_value.data().is_empty() {
        return Ok(x.0);
    }
    let in_block = |block| rows.iter().map(move |row| (block * len + row) * inner);
    let mut starts = crate::buffer::reserve(outer * rows.len())?;
    starts.extend((0..outer).flat_map(in_block));
    write(x.0, &starts, inner, add_value.data(), T::plus)
}

/// `values` broadcast to `shape`.
fn spread(values: &DynTensor, shape: &[usize]) -> Result<DynTensor> {
    let fits = shape::broadcast(values.shape(), shape, -1).is_ok_and(|both| both[..] == *shape);
    ensure!(
        fits,
        "values of {:?} do not fit the shape {shape:?}",
        values.shape()
    );
    expanded(values, shape)
}

#[kernel(ops::PutAlongAxis, backend = Cpu, dtypes(u8, i32, i64, f32, f64))]
fn put_along_axis<T: Number>(
    arr: InPlace<Tensor<T>>,
    indices: &DynTensor,
    values: &DynTensor,
    axis: i32,
    reduce: PutReduce,
    include_self: bool,
) -> Result<Tensor<T>> {
    let places = positions_along(arr.0.shape(), indices, axis)?;
    // Values past the indices are left over.
    let whole = Strided::whole(values.shape());
    let sizes = indices.shape().iter().rev().zip((0..values.rank()).rev());
    let used = sizes.fold(whole, |part, (&size, axis)| {
        part.narrowed(axis, 0, size.min(values.shape()[axis]))
    });
    let values: Tensor<T> = spread(&values.select(&used)?, indices.shape())?.cast_to()?;
    let (identity, join): (T, fn(T, T) -> T) = match reduce {
        PutReduce::Assign => (T::zero(), |_, new| new),
        PutReduce::Add | PutReduce::Mean => (T::zero(), T::plus),
        PutReduce::Mul | PutReduce::Multiply => (T::one(), T::times),
        PutReduce::Amax => (T::LEAST, T::at_least),
        PutReduce::Amin => (T::GREATEST, T::at_most),
    };
    let start = if include_self {
        arr.0
    } else {
        write(arr.0, &places, 1, values.data(), |_, _| identity)?
    };
    let out = write(start, &places, 1, values.data(), join)?;
    if reduce != PutReduce::Mean {
        return Ok(out);
    }
    let counts = Tensor::full(out.shape(), i64::from(include_self))?.update(|counts| {
        places.iter().for_each(|&at| counts[at] += 1);
        Ok(())
    })?;
    Tensor::from_fn(out.shape(), |at| {
        out.data()[at].over(T::of_count(counts.data()[at].max(1) as usize))
    })
}

#[kernel(ops::IndexPut, backend = Cpu)]
fn index_put(
    x: InPlace<DynTensor>,
    indices: &[&DynTensor],
    value: &DynTensor,
    accumulate: bool,
) -> Result<DynTensor> {
    // A mask stands for an index into each of its dimensions.
    let mut columns = Vec::new();
    for &index in indices {
        match index {
            DynTensor::Bool(_) => columns.extend(super::join::unbind(&nonzero(index)?.into(), 1)?),
            _ => columns.push(index.integers("indices")?.into()),
        }
    }
    let columns = broadcast_tensors(&columns.iter().collect::<Vec<_>>())?;
    let index = super::join::stack(&columns.iter().collect::<Vec<_>>(), -1)?;
    let Slices { starts, len, shape } = Slices::new(x.0.shape(), &index)?;
    let value = spread(value, &shape)?;
    fn add<T: Number>(
        x: Tensor<T>,
        starts: &[usize],
        len: usize,
        value: &DynTensor,
    ) -> Result<DynTensor> {
        write(x, starts, len, value.cast_to()?.data(), T::plus).map(DynTensor::from)
    }
    match x.0 {
        x if !accumulate => {
            with_typed!(x, x => {
                overwrite(x, &starts, len, value.cast_to()?.data()).map(DynTensor::from)
            })
        }
        DynTensor::F32(x) => add(x, &starts, len, &value),
        DynTensor::F64(x) => add(x, &starts, len, &value),
        x => add::<i64>(x.cast_to()?, &starts, len, &value)?.cast(x.dtype()),
    }
}
