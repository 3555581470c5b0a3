//! The shape functions, by family, and what they share. A size of `None` is unknown.

// A shape function takes every argument that its op lists.
#![allow(clippy::too_many_arguments)]

mod creation;
mod elementwise;
mod join;
mod linalg;
mod movement;
mod reduction;
mod slicing;

use crate::shape::{self, MAX_RANK, Shape, widened};
use crate::{ensure, error, ops};
use op_registry::{DataType, IntArray, OrTensor, Result, Scalar, TensorMeta, infer_meta};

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

/// How many numbers a list has, which decides the rank of a result.
fn length(list: &List<'_>) -> Result<usize> {
    let len = match list {
        OrTensor::Value(values) => Some(values.len()),
        OrTensor::Tensor(tensor) => shape::product(&tensor.shape),
        OrTensor::Tensors(tensors) => Some(tensors.len()),
    };
    let len =
        len.ok_or_else(|| error!("the rank is unknown: it depends on a tensor of unknown length"))?;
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
