//! Joining tensors and splitting them.

use super::{binary::add_n, prelude::*};
use crate::{dynamic::with_typed, math::strided::Strided};

fn first<'a>(x: &[&'a DynTensor]) -> Result<&'a DynTensor> {
    x.first()
        .copied()
        .ok_or_else(|| error!("there is nothing to join"))
}

pub(super) fn joined<T: Element>(parts: &[&Tensor<T>], axis: usize) -> Result<Tensor<T>> {
    let shapes: Vec<_> = parts.iter().map(|part| part.shape()).collect();
    let shape = shape::concat(&shapes, axis)?;
    Tensor::build(&shape, |out| {
        let Around { len, inner, .. } = Around::at(&shape, axis);
        let mut start = 0;
        for part in parts.iter().filter(|part| !part.data().is_empty()) {
            let run = part.shape()[axis] * inner;
            for (out, from) in out
                .chunks_exact_mut(len * inner)
                .zip(part.data().chunks_exact(run))
            {
                out[start..][..run].copy_from_slice(from);
            }
            start += run;
        }
        Ok(())
    })
}

/// `parts`, of which there is at least one, joined along an axis that the first has.
fn joined_any(parts: &[DynTensor], axis: usize) -> Result<DynTensor> {
    fn typed<T: Element>(
        _first: &Tensor<T>,
        parts: &[DynTensor],
        axis: usize,
    ) -> Result<DynTensor> {
        let parts = parts
            .iter()
            .map(DynTensor::typed)
            .collect::<Result<Vec<&Tensor<T>>>>()?;
        joined(&parts, axis).map(DynTensor::from)
    }
    with_typed!(&parts[0], first => typed(first, parts, axis))
}

#[kernel(ops::Concat, backend = Cpu)]
fn concat(x: &[&DynTensor], axis: Scalar) -> Result<DynTensor> {
    // A tensor with no dimensions counts as a list of one.
    let as_list = |x: &&DynTensor| (*x).clone().reshaped(&shape::at_least_list(x.shape()));
    let parts = x.iter().map(as_list).collect::<Result<Vec<_>>>()?;
    joined_any(&parts, shape::axis(axis.to_i64(), first(x)?.rank().max(1))?)
}

#[kernel(ops::Stack, backend = Cpu)]
pub(super) fn stack(x: &[&DynTensor], axis: i32) -> Result<DynTensor> {
    let each = first(x)?.shape();
    let (at, shape) = (
        shape::axis(axis, each.len() + 1)?,
        shape::unsqueeze(each, &[axis.into()])?,
    );
    let layer = |x: &&DynTensor| {
        shape::expect("x", x.shape(), each).and_then(|()| (*x).clone().reshaped(&shape))
    };
    joined_any(&x.iter().map(layer).collect::<Result<Vec<_>>>()?, at)
}

/// The same columns of each matrix. A negative length takes all from `start` on.
fn columns(x: &DynTensor, start: i32, length: i32) -> Result<DynTensor> {
    let [start, length] = shape::columns(x.shape(), start, length)?;
    x.select(&Strided::whole(x.shape()).narrowed(1, start, length))
}

#[kernel(ops::PartialConcat, backend = Cpu)]
fn partial_concat(x: &[&DynTensor], start_index: i32, length: i32) -> Result<DynTensor> {
    first(x)?;
    joined_any(
        &x.iter()
            .map(|x| columns(x, start_index, length))
            .collect::<Result<Vec<_>>>()?,
        1,
    )
}

#[kernel(ops::PartialSum, backend = Cpu, dtypes(i32, i64, f32, f64))]
fn partial_sum<T: Number>(x: &[&Tensor<T>], start_index: i32, length: i32) -> Result<Tensor<T>> {
    let part = |x: &&Tensor<T>| columns(&(*x).clone().into(), start_index, length)?.cast_to();
    let parts = x.iter().map(part).collect::<Result<Vec<_>>>()?;
    add_n(&parts.iter().collect::<Vec<_>>())
}

fn pieces(
    x: &DynTensor,
    axis: usize,
    lens: impl ExactSizeIterator<Item = usize>,
) -> Result<Vec<DynTensor>> {
    shape::expect_parts(lens.len())?;
    let (whole, mut end) = (Strided::whole(x.shape()), 0);
    let piece = |len| {
        end += len;
        x.select(&whole.clone().narrowed(axis, end - len, len))
    };
    lens.map(piece).collect()
}

#[kernel(ops::Split, backend = Cpu)]
fn split(x: &DynTensor, sections: &IntArray, axis: Scalar) -> Result<Vec<DynTensor>> {
    let axis = shape::axis(axis.to_i64(), x.rank())?;
    pieces(
        x,
        axis,
        shape::sections(x.shape()[axis], sections)?.into_iter(),
    )
}

#[kernel(ops::Split, backend = Cpu)]
fn split_with_num(x: &DynTensor, num: i32, axis: Scalar) -> Result<Vec<DynTensor>> {
    let (num, axis) = (
        shape::positive("num", num)?,
        shape::axis(axis.to_i64(), x.rank())?,
    );
    let len = shape::divided(x.shape()[axis], num, "size of the axis")?;
    pieces(x, axis, std::iter::repeat_n(len, num))
}

#[kernel(ops::Unbind, backend = Cpu)]
pub(super) fn unbind(x: &DynTensor, axis: i32) -> Result<Vec<DynTensor>> {
    let axis = shape::axis(axis, x.rank())?;
    let shape = shape::removed(x.shape(), axis as i64)?;
    let layers = pieces(x, axis, std::iter::repeat_n(1, x.shape()[axis]))?;
    layers
        .into_iter()
        .map(|layer| layer.reshaped(&shape))
        .collect()
}
