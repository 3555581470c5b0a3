//! The shape functions, by family, and what they share. A size of `None` is unknown.

// A shape function takes every argument that its op lists.
#![allow(clippy::too_many_arguments)]

mod convolution;
mod creation;
mod detection;
mod elementwise;
mod image;
mod indexing;
mod join;
mod linalg;
mod movement;
mod network;
mod program;
mod reduction;
mod search;
mod slicing;

use crate::shape::{self, MAX_RANK, Shape, widened};
use crate::{ensure, error, ops};
use op_registry::{DataType, Error, IntArray, OrTensor, Result, Scalar, TensorMeta, infer_meta};

type Dims = Shape<Option<usize>>;
/// A list or a number that may only be known when the program runs.
type List<'a> = OrTensor<'a, &'a IntArray, TensorMeta>;
type Number<'a> = OrTensor<'a, Scalar, TensorMeta>;

fn meta(dtype: DataType, shape: Dims) -> TensorMeta {
    TensorMeta {
        dtype,
        shape: shape.into_vec(),
    }
}

fn retyped(x: &TensorMeta, dtype: DataType) -> TensorMeta {
    TensorMeta { dtype, ..x.clone() }
}

fn unknown(rank: usize) -> Dims {
    Dims::from_elem(None, rank)
}

/// The error for what only a run tells.
fn undecided(what: &str, cause: &str) -> Error {
    error!("{what} is unknown: it depends on {cause}")
}

/// How many numbers a list has.
fn count(list: &List<'_>) -> Result<usize> {
    let len = match list {
        OrTensor::Value(values) => Some(values.len()),
        OrTensor::Tensor(tensor) => shape::product(&tensor.shape),
        OrTensor::Tensors(tensors) => Some(tensors.len()),
    };
    let len = len.ok_or_else(|| undecided("the rank", "a tensor of unknown length"))?;
    shape::expect_parts(len).map(|()| len)
}

/// The same for a list that decides the rank of a result.
fn length(list: &List<'_>) -> Result<usize> {
    let len = count(list)?;
    ensure!(
        len <= MAX_RANK,
        "a tensor may have {MAX_RANK} dimensions, not {len}"
    );
    Ok(len)
}

/// The shape of `x` without `count` dimensions, when it is unknown which.
fn without(x: &TensorMeta, count: usize) -> Result<Dims> {
    let rank = x.shape.len().max(1).checked_sub(count);
    rank.map(unknown)
        .ok_or_else(|| error!("there are {count} axes, but {} dimensions", x.shape.len()))
}

fn same_dtype(x: &TensorMeta, y: &TensorMeta) -> Result<DataType> {
    ensure!(
        x.dtype == y.dtype,
        "the dtypes {} and {} differ",
        x.dtype,
        y.dtype
    );
    Ok(x.dtype)
}

/// A tensor of these sizes.
fn sized(dtype: DataType, shape: &[Option<usize>]) -> TensorMeta {
    meta(dtype, shape.into())
}

/// The size that a number is, if it is known.
fn size(name: &str, number: &Number<'_>) -> Result<Option<usize>> {
    match number {
        OrTensor::Value(value) => shape::size(name, value.to_i64()).map(Some),
        _ => Ok(None),
    }
}

/// The sizes that a list holds.
fn sizes(name: &str, list: &List<'_>) -> Result<Dims> {
    match list {
        OrTensor::Value(values) => Ok(shape::sizes(name, values)?.into_iter().map(Some).collect()),
        _ => length(list).map(unknown),
    }
}

/// What all tensors of a list have in common.
fn common(name: &str, parts: &[&TensorMeta]) -> Result<TensorMeta> {
    let shape = shape::common(name, parts.iter().map(|part| &part.shape[..]))?;
    parts
        .iter()
        .try_for_each(|part| same_dtype(parts[0], part).map(drop))?;
    Ok(meta(parts[0].dtype, shape))
}
