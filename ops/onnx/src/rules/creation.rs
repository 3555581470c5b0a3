//! Ops that make tensors.

use super::prelude::*;
use crate::constant::is_float;
use op_model::limits;
use op_registry::OrTensor;

/// One value in a shape. A small one is stored; a large one is made when the model runs.
fn filled(value: &Val, shape: &Val) -> Val {
    const MOST_STORED: usize = 64;
    let stored = || {
        let sizes = shape
            .elements()?
            .into_iter()
            .map(|size| size?.try_into().ok());
        let sizes: Vec<usize> = sizes.collect::<Option<_>>()?;
        let count = sizes
            .iter()
            .try_fold(1usize, |all, &size| all.checked_mul(size));
        let count = count.filter(|&count| count <= MOST_STORED)?;
        op_model::HostTensor::from_scalars(value.dtype(), sizes, &value.scalars()?.repeat(count))
    };
    stored().map_or_else(
        || value.expand(shape),
        |tensor| value.context().constant(tensor),
    )
}

/// `value`, unless `spelled` has all of its digits.
fn fill_value(g: &Context, dtype: DataType, value: &Number<'_>, spelled: &str) -> Result<Val> {
    match (value, spelled.parse::<Scalar>()) {
        (OrTensor::Value(_), Ok(exact)) => Ok(g.scalar(dtype, exact)),
        (OrTensor::Value(_), Err(_)) if !spelled.is_empty() => {
            refuse!("`str_value` is {spelled:?}, which is no number")
        }
        _ => Ok(g.number(dtype, value)),
    }
}

#[lowering(ops::Full, target = Onnx)]
fn full(
    g: &mut Context,
    shape: Ints<'_>,
    value: Number<'_>,
    dtype: DataType,
    str_value: &str,
) -> Result<Val> {
    Ok(filled(
        &fill_value(g, dtype, &value, str_value)?,
        &g.list(&shape),
    ))
}

#[lowering(ops::FullLike, target = Onnx)]
fn full_like(g: &mut Context, x: &Val, value: Number<'_>, dtype: Option<DataType>) -> Val {
    filled(&g.number(dtype.unwrap_or(x.dtype()), &value), &x.shape())
}

#[lowering(ops::FullBatchSizeLike, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn full_batch_size_like(
    g: &mut Context,
    input: &Val,
    shape: &[i32],
    value: Number<'_>,
    dtype: DataType,
    input_dim_idx: i32,
    output_dim_idx: i32,
    str_value: &str,
) -> Result<Val> {
    let mut sizes: Vec<_> = shape.iter().map(|&size| g.int(size.into())).collect();
    let batch = crate::value::axis_of(output_dim_idx.into(), sizes.len() as i64)?;
    sizes[batch as usize] = input.size_of(input.axis(input_dim_idx)?);
    Ok(filled(
        &fill_value(g, dtype, &value, str_value)?,
        &g.stack(&sizes, 0),
    ))
}

#[lowering(ops::FullIntArray, target = Onnx)]
fn full_int_array(g: &mut Context, value: &[i64], dtype: DataType) -> Val {
    g.vector(dtype, value)
}

#[lowering(ops::Empty, target = Onnx)]
fn empty(g: &mut Context, shape: Ints<'_>, dtype: DataType) -> Val {
    filled(&g.scalar(dtype, 0), &g.list(&shape))
}

/// The numbers of an op that has them either as `values` or in a list for their dtype.
pub(super) fn listed(
    values: &[Scalar],
    ints: [&[i32]; 2],
    longs: &[i64],
    floats: [&[f32]; 2],
    doubles: &[f64],
) -> Vec<Scalar> {
    fn each<T: Copy + Into<Scalar>>(list: &[T]) -> Vec<Scalar> {
        list.iter().map(|&number| number.into()).collect()
    }
    let typed = [
        each(&ints.concat()),
        each(longs),
        each(&floats.concat()),
        each(doubles),
    ];
    if values.is_empty() {
        typed.concat()
    } else {
        values.to_vec()
    }
}

/// A constant of these numbers in this shape.
pub(super) fn shaped(
    g: &Context,
    dtype: DataType,
    shape: &[i64],
    values: &[Scalar],
) -> Result<Val> {
    let sizes = shape.iter().map(|&size| usize::try_from(size).ok());
    let sizes: Option<Vec<_>> = sizes.collect();
    let stored = if dtype.size() == Some(2) && is_float(dtype) {
        DataType::F32
    } else {
        dtype
    };
    match sizes.and_then(|sizes| op_model::HostTensor::from_scalars(stored, sizes, values)) {
        Some(tensor) => Ok(g.constant(tensor).cast(dtype)),
        None => refuse!("{} values do not make a {dtype}{shape:?}", values.len()),
    }
}

#[lowering(ops::AssignValue, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn assign_value(
    g: &mut Context,
    shape: &[i32],
    dtype: DataType,
    values: &[Scalar],
    bool_values: &[i32],
    fp32_values: &[f32],
    fp64_values: &[f64],
    int32_values: &[i32],
    int64_values: &[i64],
) -> Result<Val> {
    let ints = [bool_values, int32_values];
    let values = listed(values, ints, int64_values, [fp32_values, &[]], fp64_values);
    shaped(g, dtype, &widen(shape), &values)
}

/// For each element of a matrix of this size, its column minus its row.
pub(super) fn diagonals(rows: &Val, columns: &Val) -> Val {
    columns.iota() - rows.iota().unsqueeze(&[1])
}

#[lowering(ops::Eye, target = Onnx)]
fn eye(g: &mut Context, num_rows: Number<'_>, num_columns: Number<'_>, dtype: DataType) -> Val {
    let [rows, columns] = [num_rows, num_columns].map(|size| g.number(DataType::I64, &size));
    let columns = g
        .term(&columns)
        .if_below(g.term(&g.int(0)), g.term(&rows), g.term(&columns))
        .val();
    diagonals(&rows, &columns).equal(0).cast(dtype)
}

#[lowering(ops::TrilTriu, target = Onnx)]
fn tril_triu(x: &Val, diagonal: i32, lower: bool) -> Result<Val> {
    let diagonals = diagonals(&x.size_of(x.axis(-2)?), &x.size_of(-1));
    let dropped = if lower {
        diagonals.greater(diagonal)
    } else {
        diagonals.less(diagonal)
    };
    Ok(dropped.select(&x.like(0), x))
}

#[lowering(ops::Arange, target = Onnx)]
fn arange(g: &mut Context, start: &Val, end: &Val, step: &Val, dtype: Option<DataType>) -> Val {
    let dtype = dtype.unwrap_or(start.dtype());
    // ONNX has no range of 16-bit floats.
    let counted = if is_float(dtype) && dtype != DataType::F64 {
        DataType::F32
    } else {
        dtype
    };
    let [start, end, step] = [start, end, step].map(|x| x.reshape(&[]).cast(counted));
    if !is_float(dtype) {
        return build::range(&start, &end, &step).build(g);
    }
    // Runtimes round the length in other ways, so this asks for more and cuts it.
    let len = shape::range_len(g.term(&start), g.term(&end), g.term(&step)).val();
    let longer = build::range(&start, &(end + &step * 2), &step).build(g);
    longer
        .slice_by(&[0], &g.ints(&[0]), &len.as_list(), None)
        .cast(dtype)
}

#[lowering(ops::Linspace, target = Onnx)]
fn linspace(g: &mut Context, start: &Val, stop: &Val, number: &Val, dtype: DataType) -> Val {
    let count = number.reshape(&[]).cast(DataType::I64);
    let [start, stop] = [start, stop].map(|x| x.reshape(&[]).cast(dtype));
    let [start, stop, count, at] =
        [&start, &stop, &count, &count.iota()].map(|x| g.term(&x.cast(DataType::F64)));
    shape::linspace(start, stop, count, at).val().cast(dtype)
}

#[lowering(ops::Gaussian, target = Onnx)]
fn gaussian(
    g: &mut Context,
    shape: Ints<'_>,
    mean: f32,
    std: f32,
    seed: i32,
    dtype: DataType,
) -> Val {
    let like = empty(g, shape, dtype);
    let call = build::random_normal_like(&like).mean(mean).scale(std);
    if seed == 0 {
        call
    } else {
        call.seed(seed as f32)
    }
    .build(g)
}

#[lowering(ops::Uniform, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn uniform(
    g: &mut Context,
    shape: Ints<'_>,
    dtype: DataType,
    min: Number<'_>,
    max: Number<'_>,
    seed: i32,
    diag_num: i32,
    _diag_step: i32,
    _diag_val: f32,
) -> Result<Val> {
    if diag_num > 0 {
        refuse!("`diag_num` is {diag_num}, and only 0 can be converted");
    }
    let call = build::random_uniform_like(&empty(g, shape, dtype));
    let unit = if seed == 0 {
        call
    } else {
        call.seed(seed as f32)
    }
    .build(g);
    let (min, max) = (g.number(dtype, &min), g.number(dtype, &max));
    Ok(unit.affine(max - &min, min))
}

#[lowering(ops::OneHot, target = Onnx)]
fn one_hot(
    g: &mut Context,
    x: &Val,
    num_classes: Number<'_>,
    dtype: DataType,
    _allow_out_of_range: bool,
) -> Val {
    let classes = g.number(DataType::I64, &num_classes).iota();
    x.cast(DataType::I64)
        .unsqueeze(&[-1])
        .equal(classes)
        .cast(dtype)
}

#[lowering(ops::Meshgrid, target = Onnx)]
fn meshgrid(g: &mut Context, inputs: &[&Val]) -> Result<Vec<Val>> {
    if inputs.len() > limits::RANK {
        refuse!("a grid of {} axes has too many", inputs.len());
    }
    let lines: Vec<_> = inputs.iter().map(|line| line.reshape(&[-1])).collect();
    let shape = g.concat(&lines.iter().map(Val::shape).collect::<Vec<_>>(), 0);
    let spread = |(axis, line): (i64, &Val)| line.aligned(axis, lines.len() as i64).expand(&shape);
    Ok((0..).zip(&lines).map(spread).collect())
}

#[lowering(ops::SequenceMask, target = Onnx)]
fn sequence_mask(
    g: &mut Context,
    x: &Val,
    max_len: Option<&Val>,
    out_dtype: DataType,
    maxlen: i32,
) -> Val {
    let given = max_len.map_or_else(|| g.ints(&[maxlen.into()]), Val::as_list);
    let longest = match given.scalars().as_deref() {
        Some([known]) if known.to_i64() >= 0 => given,
        _ => given
            .less(0)
            .select(&x.as_list().reduce_max(&[0], false), &given),
    };
    longest
        .iota()
        .cast(x.dtype())
        .less(x.unsqueeze(&[-1]))
        .cast(out_dtype)
}
