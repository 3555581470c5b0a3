//! Reading elements at given indices. A negative index counts from the end.

use super::{prelude::*, rearrange::expanded, search::true_positions};
use crate::{buffer, math::strided::Strided};

/// The positions that the argument `index` names along a dimension of `len`.
pub(super) fn positions(index: &DynTensor, len: usize) -> Result<Vec<usize>> {
    buffer::try_collect(
        index
            .integers("index")?
            .data()
            .iter()
            .map(|&at| shape::index(at, len)),
    )
}

#[kernel(ops::Gather, backend = Cpu)]
fn gather(x: &DynTensor, index: &DynTensor, axis: Scalar) -> Result<DynTensor> {
    let axis = shape::axis(axis.to_i64(), x.rank())?;
    let shape = shape::gather(x.shape(), index.shape(), axis)?;
    x.take(axis, &positions(index, x.shape()[axis])?)?
        .reshaped(&shape)
}

#[kernel(ops::IndexSelect, backend = Cpu)]
fn index_select(x: &DynTensor, index: &DynTensor, axis: i32) -> Result<DynTensor> {
    gather(
        x,
        &index
            .clone()
            .reshaped(&shape::at_least_list(index.shape()))?,
        axis.into(),
    )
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
        let shape = shape::gather_nd(x, index.shape())?;
        let depth = index.shape()[index.rank() - 1];
        let (indexed, len) = (&x[..depth], shape::product(&x[depth..]));
        let start = |nth: usize| {
            let mut row = index.data()[nth * depth..].iter().zip(indexed);
            Ok(len
                * row.try_fold(0, |start, (&at, &size)| {
                    Ok(start * size + shape::index(at, size)?)
                })?)
        };
        let count = shape::count(&shape)?.checked_div(len).unwrap_or(0);
        Ok(Self {
            starts: buffer::try_collect((0..count).map(start))?,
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
    let axis = shape::along_axis(x, indices.shape(), axis)?;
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

#[kernel(ops::MaskedSelect, backend = Cpu)]
fn masked_select(x: &DynTensor, mask: &Tensor<bool>) -> Result<DynTensor> {
    let shape = shape::broadcast(x.shape(), mask.shape(), -1)?;
    let found = true_positions(&mask.expanded(&shape)?)?;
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
