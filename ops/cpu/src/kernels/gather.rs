//! Reading elements at given indices. A negative index counts from the end.

use super::{prelude::*, rearrange::expanded, search::true_positions};
use crate::math::strided::Strided;

/// The positions that the argument `index` names along a dimension of `len`.
pub(super) fn positions(index: &DynTensor, len: usize) -> Result<Vec<usize>> {
    index
        .integers("index")?
        .data()
        .iter()
        .map(|&at| shape::index(at, len))
        .collect()
}

/// Checks that `index` is one number, a list or a column.
pub(super) fn expect_list(index: &DynTensor) -> Result<()> {
    let is_list = matches!(index.shape(), [] | [_] | [_, 1]);
    ensure!(
        is_list,
        "`index` must be a list, but has the shape {:?}",
        index.shape()
    );
    Ok(())
}

#[kernel(ops::Gather, backend = Cpu)]
fn gather(x: &DynTensor, index: &DynTensor, axis: Scalar) -> Result<DynTensor> {
    expect_list(index)?;
    let axis = shape::axis(axis.to_i64(), x.rank())?;
    let taken = x.take(axis, &positions(index, x.shape()[axis])?)?;
    let (before, after) = (&x.shape()[..axis], &x.shape()[axis + 1..]);
    if index.rank() == 0 {
        taken.reshaped(&[before, after].concat())
    } else {
        Ok(taken)
    }
}

#[kernel(ops::IndexSelect, backend = Cpu)]
fn index_select(x: &DynTensor, index: &DynTensor, axis: i32) -> Result<DynTensor> {
    expect_list(index)?;
    let axis = shape::axis(axis, x.rank())?;
    x.take(axis, &positions(index, x.shape()[axis])?)
}

/// The slices of a tensor that rows of leading indices name.
pub(super) struct Slices {
    /// Where each starts.
    pub(super) starts: Vec<usize>,
    pub(super) len: usize,
    /// The shape of them all together.
    pub(super) shape: Shape,
}

impl Slices {
    pub(super) fn new(x: &[usize], index: &DynTensor) -> Result<Self> {
        let index = index.integers("index")?;
        let split = index
            .shape()
            .split_last()
            .filter(|(depth, _)| **depth <= x.len());
        let (&depth, outer) = split.ok_or_else(|| {
            error!(
                "an index of {:?} does not fit the shape {x:?}",
                index.shape()
            )
        })?;
        let (indexed, rest) = x.split_at(depth);
        let (len, shape) = (shape::product(rest), Shape::from([outer, rest].concat()));
        let start = |nth: usize| {
            let mut row = index.data()[nth * depth..].iter().zip(indexed);
            Ok(len
                * row.try_fold(0, |start, (&at, &size)| {
                    Ok(start * size + shape::index(at, size)?)
                })?)
        };
        let count = shape::count(&shape)?.checked_div(len).unwrap_or(0);
        Ok(Self {
            starts: (0..count).map(start).collect::<Result<_>>()?,
            len,
            shape,
        })
    }
}

#[kernel(ops::GatherNd, backend = Cpu)]
fn gather_nd(x: &DynTensor, index: &DynTensor) -> Result<DynTensor> {
    let Slices { starts, len, shape } = Slices::new(x.shape(), index)?;
    x.runs(&shape, len, &starts)
}

/// The row-major position in `x` that each element of `indices` names: its own place, but for
/// its value along `axis`.
pub(super) fn positions_along(x: &[usize], indices: &DynTensor, axis: i32) -> Result<Vec<usize>> {
    let axis = shape::axis(axis, x.len())?;
    let is_inside = |(at, (size, limit))| at == axis || size <= limit;
    let fits =
        indices.rank() == x.len() && indices.shape().iter().zip(x).enumerate().all(is_inside);
    ensure!(
        fits,
        "indices of {:?} do not fit the shape {x:?} along axis {axis}",
        indices.shape()
    );
    let mut places = Strided {
        shape: indices.shape().into(),
        ..Strided::whole(x)
    };
    let step = std::mem::take(&mut places.strides[axis]).unsigned_abs();
    let mut positions = positions(indices, x[axis])?;
    let mut rest = positions.iter_mut();
    places.for_each(&mut |place| {
        rest.next()
            .into_iter()
            .for_each(|at| *at = place + *at * step)
    });
    Ok(positions)
}

#[kernel(ops::TakeAlongAxis, backend = Cpu)]
fn take_along_axis(arr: &DynTensor, indices: &DynTensor, axis: i32) -> Result<DynTensor> {
    arr.runs(
        indices.shape(),
        1,
        &positions_along(arr.shape(), indices, axis)?,
    )
}

#[kernel(ops::IndexSample, backend = Cpu)]
fn index_sample(x: &DynTensor, index: &DynTensor) -> Result<DynTensor> {
    shape::fixed::<2, _>("x", x.shape())?;
    take_along_axis(x, index, 1)
}

#[kernel(ops::MaskedSelect, backend = Cpu)]
fn masked_select(x: &DynTensor, mask: &Tensor<bool>) -> Result<DynTensor> {
    let shape = shape::broadcast(x.shape(), mask.shape(), -1)?;
    let found = true_positions(&mask.expanded(&shape)?);
    expanded(x, &shape)?.runs(&[found.len()], 1, &found)
}

#[kernel(ops::Embedding, backend = Cpu, dtypes(i8, f32, f64))]
fn embedding<T: Number>(x: &DynTensor, weight: &Tensor<T>, padding_idx: i64) -> Result<Tensor<T>> {
    let ([rows, width], ids) = (shape::fixed("weight", weight.shape())?, x.integers("x")?);
    Tensor::build(&[x.shape(), &[width]].concat(), |out| {
        for (out, &id) in out.chunks_exact_mut(width).zip(ids.data()) {
            if id == padding_idx && padding_idx != -1 {
                out.fill(T::zero());
            } else {
                ensure!(
                    (0..rows as i64).contains(&id),
                    "the id {id} is not among the table's {rows} rows"
                );
                out.copy_from_slice(&weight.data()[id as usize * width..][..width]);
            }
        }
        Ok(())
    })
}

#[kernel(ops::LookupTable, backend = Cpu, dtypes(i8, f32, f64))]
fn lookup_table<T: Number>(
    x: &DynTensor,
    weight: &Tensor<T>,
    padding_idx: i64,
) -> Result<Tensor<T>> {
    let outer = x.shape().strip_suffix(&[1]);
    let outer = outer
        .ok_or_else(|| error!("the shape of the ids must end in 1, but is {:?}", x.shape()))?;
    embedding(&x.clone().reshaped(outer)?, weight, padding_idx)
}
