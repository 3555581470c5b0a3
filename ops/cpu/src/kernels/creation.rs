//! Ops that make a tensor from numbers.

use super::{
    prelude::*,
    rearrange::{diagonal, diagonal_of},
};
use crate::{
    dynamic::{of_dtype, with_typed},
    math::map,
    shape::MAX_ELEMENTS,
};

const ZERO: Scalar = Scalar::Int(0);

pub(super) fn from_scalars(
    dtype: DataType,
    shape: &[usize],
    values: &[Scalar],
) -> Result<DynTensor> {
    of_dtype!(
        dtype,
        Tensor::new(
            shape,
            values.iter().copied().map(Element::from_scalar).collect()
        )
    )
}

#[kernel(ops::Full, backend = Cpu)]
fn full(shape: &IntArray, value: Scalar, dtype: DataType) -> Result<DynTensor> {
    DynTensor::full(dtype, &shape::sizes("shape", shape)?, value)
}

#[kernel(ops::Empty, backend = Cpu)]
fn empty(shape: &IntArray, dtype: DataType) -> Result<DynTensor> {
    full(shape, ZERO, dtype)
}

#[kernel(ops::FullLike, backend = Cpu)]
fn full_like(x: &DynTensor, value: Scalar, dtype: Option<DataType>) -> Result<DynTensor> {
    DynTensor::full(dtype.unwrap_or(x.dtype()), x.shape(), value)
}

#[kernel(ops::FullBatchSizeLike, backend = Cpu)]
fn full_batch_size_like(
    input: &DynTensor,
    shape: &[i32],
    value: Scalar,
    dtype: DataType,
    input_dim_idx: i32,
    output_dim_idx: i32,
) -> Result<DynTensor> {
    let (from, to) = (
        shape::axis(input_dim_idx, input.rank())?,
        shape::axis(output_dim_idx, shape.len())?,
    );
    let mut shape = widened(shape);
    shape[to] = input.shape()[from] as i64;
    DynTensor::full(dtype, &shape::sizes("shape", &shape)?, value)
}

#[kernel(ops::FullIntArray, backend = Cpu)]
fn full_int_array(value: &[i64], dtype: DataType) -> Result<DynTensor> {
    DynTensor::I64(Tensor::list(value.to_vec())?).cast(dtype)
}

#[kernel(ops::AssignValue, backend = Cpu)]
fn assign_value(shape: &[i32], dtype: DataType, values: &[Scalar]) -> Result<DynTensor> {
    from_scalars(dtype, &shape::sizes("shape", shape)?, values)
}

#[kernel(ops::Eye, backend = Cpu)]
fn eye(num_rows: Scalar, num_columns: Scalar, dtype: DataType) -> Result<DynTensor> {
    let rows = shape::size("num_rows", num_rows.to_i64())?;
    let columns = match num_columns.to_i64() {
        -1 => rows,
        columns => shape::size("num_columns", columns)?,
    };
    let zeros = DynTensor::full(dtype, &[rows, columns], ZERO)?;
    zeros.assign(
        &diagonal_of(&[rows, columns], 0, 0, 1)?,
        &DynTensor::full(dtype, &[], Scalar::Int(1))?,
    )
}

#[kernel(ops::Diag, backend = Cpu)]
fn diag(x: &DynTensor, offset: i32, padding_value: f32) -> Result<DynTensor> {
    let shape = shape::diag(x.shape(), offset)?;
    if x.rank() > 1 {
        return diagonal(x, offset, 0, 1);
    }
    DynTensor::full(x.dtype(), &shape, padding_value.into())?
        .assign(&diagonal_of(&shape, offset, 0, 1)?, x)
}

#[kernel(ops::TrilTriu, backend = Cpu)]
fn tril_triu(x: &DynTensor, diagonal: i32, lower: bool) -> Result<DynTensor> {
    let &[.., rows, columns] = x.shape() else {
        return Err(error!(
            "`x` must have at least 2 dimensions, but has the shape {:?}",
            x.shape()
        ));
    };
    let cleared = |nth: usize| {
        let edge = (nth % rows) as i64 + i64::from(diagonal) + i64::from(lower);
        let edge = edge.clamp(0, columns as i64) as usize;
        if lower { edge..columns } else { 0..edge }
    };
    with_typed!(x, x => {
        map::by_blocks(x.clone(), columns, &mut |nth, row| {
            row[cleared(nth)].fill(Default::default());
        })
        .map(DynTensor::from)
    })
}

#[kernel(ops::Arange, backend = Cpu)]
fn arange_tensor(start: &DynTensor, end: &DynTensor, step: &DynTensor) -> Result<DynTensor> {
    arange(start, end, step, None)
}

#[kernel(ops::Arange, backend = Cpu)]
fn arange(
    start: &DynTensor,
    end: &DynTensor,
    step: &DynTensor,
    dtype: Option<DataType>,
) -> Result<DynTensor> {
    let dtype = dtype.unwrap_or(start.dtype());
    let bound = |name, bound: &DynTensor| bound.cast(dtype)?.item(name);
    let (start, end, step) = (
        bound("start", start)?,
        bound("end", end)?,
        bound("step", step)?,
    );
    ensure!(step.to_bool(), "`step` is zero");
    let len = |len: f64| {
        ensure!(
            len <= MAX_ELEMENTS as f64,
            "a range from {start} to {end} by {step} is too long"
        );
        Ok([len as usize])
    };
    if let (Scalar::Int(start), Scalar::Int(end), Scalar::Int(step)) = (start, end, step) {
        let span = (i128::from(end) - i128::from(start)) * i128::from(step.signum());
        let len = len((span.max(0) as u128).div_ceil(step.unsigned_abs().into()) as f64)?;
        let values = Tensor::from_fn(&len, |nth| {
            start.wrapping_add(step.wrapping_mul(nth as i64))
        })?;
        return DynTensor::I64(values).cast(dtype);
    }
    /// Paddle adds step after step, and so gathers their rounding errors.
    fn floats<T: Float>(
        bounds: [Scalar; 3],
        len: impl Fn(f64) -> Result<[usize; 1]>,
    ) -> Result<DynTensor> {
        let [mut next, end, step] = bounds.map(T::from_scalar);
        let len = len(shape::range_len(next, end, step).to_double())?;
        Ok(Tensor::from_fn(&len, |_| {
            let value = next;
            next += step;
            value
        })?
        .into())
    }
    match dtype {
        DataType::F32 => floats::<f32>([start, end, step], len),
        _ => floats::<f64>([start, end, step], len)?.cast(dtype),
    }
}

#[kernel(ops::Linspace, backend = Cpu)]
fn linspace(
    start: &DynTensor,
    stop: &DynTensor,
    number: &DynTensor,
    dtype: DataType,
) -> Result<DynTensor> {
    let count = shape::size("number", number.item("number")?.to_i64())?;
    let (start, stop) = (
        start.cast(dtype)?.item("start")?.to_f64(),
        stop.cast(dtype)?.item("stop")?.to_f64(),
    );
    let value = |nth: usize| shape::linspace(start, stop, count as f64, nth as f64);
    DynTensor::F64(Tensor::from_fn(&[count], value)?).cast(dtype)
}

#[kernel(ops::OneHot, backend = Cpu)]
fn one_hot_raw(
    x: &DynTensor,
    num_classes: Scalar,
    dtype: DataType,
    allow_out_of_range: bool,
) -> Result<DynTensor> {
    let (classes, labels) = (
        shape::positive("num_classes", num_classes.to_i64())?,
        x.integers("x")?,
    );
    let hot = Tensor::full(&[x.shape(), &[classes]].concat(), 0.0f32)?.update(|rows| {
        for (row, &label) in rows.chunks_exact_mut(classes).zip(labels.data()) {
            match usize::try_from(label)
                .ok()
                .and_then(|label| row.get_mut(label))
            {
                Some(flag) => *flag = 1.0,
                None => ensure!(
                    allow_out_of_range,
                    "the label {label} is not among {classes} classes"
                ),
            }
        }
        Ok(())
    })?;
    DynTensor::F32(hot).cast(dtype)
}

#[kernel(ops::SequenceMask, backend = Cpu)]
fn sequence_mask(
    x: &DynTensor,
    max_len: Option<&DynTensor>,
    maxlen: i32,
    out_dtype: DataType,
) -> Result<DynTensor> {
    let lengths = x.cast_to::<i64>()?;
    let asked = max_len
        .map_or(Ok(i64::from(maxlen).into()), |len| len.item("max_len"))?
        .to_i64();
    let longest = || {
        lengths
            .data()
            .iter()
            .fold(0, |longest, &len| len.max(longest))
    };
    let width = if asked < 0 { longest() } else { asked } as usize;
    let is_within = |at: usize| ((at % width) as i64) < lengths.data()[at / width];
    DynTensor::Bool(Tensor::from_fn(&[x.shape(), &[width]].concat(), is_within)?).cast(out_dtype)
}
