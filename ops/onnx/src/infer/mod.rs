//! The shape functions of the `onnx` dialect. They also follow the elements of shapes and other
//! short lists of integers, so that arithmetic on known sizes becomes constants.
//!
//! A part of a result that is left out is always a safe answer. An error is for operands that no
//! runtime could take, as a wrong `--input-shape` gives them.

mod elementwise;
mod layers;
mod movement;
mod reductions;
mod sequences;

pub(crate) use movement::split;

use crate::onnx;
use op_model::{Known, Variable, limits};
use op_registry::{AnyTensor, DataType, Error, Result, infer_meta};

/// Longer lists are data, not shapes.
const LONGEST_LIST: i64 = 64;

/// The size of an axis or an element of a shape, unless only a run tells.
pub(crate) type Dim = Option<i64>;

/// Sizes above this count as unknown, so that arithmetic on a few of them cannot overflow.
const LARGEST_DIM: usize = i32::MAX as usize;

pub(crate) fn dims_of(variable: &Variable) -> Option<Vec<Dim>> {
    variable.shape.as_deref().map(signed)
}

fn dims(x: &Known) -> Option<Vec<Dim>> {
    x.shape.as_deref().map(signed)
}

fn signed(shape: &[Option<usize>]) -> Vec<Dim> {
    shape
        .iter()
        .map(|size| {
            size.filter(|&size| size <= LARGEST_DIM)
                .map(|size| size as i64)
        })
        .collect()
}

pub(crate) fn shape_of(dims: &[Dim]) -> Vec<Option<usize>> {
    dims.iter().map(|&dim| dim?.try_into().ok()).collect()
}

/// An index counted from the front, if it is within `count`.
pub(crate) fn position(index: i64, count: usize) -> Option<usize> {
    let index = if index < 0 {
        index + count as i64
    } else {
        index
    };
    usize::try_from(index).ok().filter(|&index| index < count)
}

pub(crate) fn product(dims: &[Dim]) -> Dim {
    dims.iter()
        .try_fold(1i64, |all, &dim| all.checked_mul(dim?))
}

fn sum(dims: impl IntoIterator<Item = Dim>) -> Dim {
    dims.into_iter()
        .try_fold(0i64, |all, dim| all.checked_add(dim?))
}

/// The elements of a short list or a single integer, each if it is known.
pub(crate) fn elements(x: &Known) -> Option<Vec<Dim>> {
    x.dtype
        .filter(|dtype| matches!(dtype, DataType::I32 | DataType::I64))?;
    let count = match dims(x)?[..] {
        [] => 1,
        [Some(count @ ..=LONGEST_LIST)] => count as usize,
        _ => return None,
    };
    Some(match (&x.value, &x.elements) {
        (Some(value), _) => value.scalars()?.iter().map(|n| Some(n.to_i64())).collect(),
        (None, Some(known)) if known.len() == count => known.clone(),
        (None, _) => vec![None; count],
    })
}

fn constants(x: &Known) -> Option<Vec<i64>> {
    elements(x)?.into_iter().collect()
}

/// A list that older opsets have as an attribute, and newer ones as an input.
fn either(input: Option<&Known>, attribute: Option<&[i64]>) -> Option<Vec<i64>> {
    attribute.map(Vec::from).or_else(|| constants(input?))
}

/// Axes counted from the front, in order.
fn positions(axes: &[i64], rank: usize) -> Option<Vec<usize>> {
    let mut axes: Vec<_> = axes
        .iter()
        .map(|&axis| position(axis, rank))
        .collect::<Option<_>>()?;
    axes.sort_unstable();
    Some(axes)
}

fn without(dims: &[Dim], axes: &[usize]) -> Vec<Dim> {
    (0..dims.len())
        .filter(|axis| !axes.contains(axis))
        .map(|axis| dims[axis])
        .collect()
}

/// A tensor of `x`'s dtype.
fn like(x: &Known, dims: Option<Vec<Dim>>) -> Known {
    let dims = dims.filter(|dims| dims.len() <= limits::RANK);
    Known {
        dtype: x.dtype,
        shape: dims.as_deref().map(shape_of),
        ..Known::default()
    }
}

fn longs(dims: Option<Vec<Dim>>) -> Known {
    Known {
        dtype: Some(DataType::I64),
        ..like(&Known::default(), dims)
    }
}

/// A tensor like `x`, with some changes to its dimensions.
fn edited(x: &Known, edit: impl FnOnce(&mut Vec<Dim>) -> Option<()>) -> Known {
    like(
        x,
        dims(x).and_then(|mut dims| edit(&mut dims).map(|()| dims)),
    )
}

fn differ<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_some_and(|(a, b)| a != b)
}

/// `result`, unless it is certain that the operands do not fit.
fn unless(conflict: Option<bool>, operands: &[&Known], result: Known) -> Result<Known> {
    if conflict != Some(true) {
        return Ok(result);
    }
    let operands: Vec<_> = operands
        .iter()
        .take(4)
        .map(|operand| operand.describe())
        .collect();
    Err(Error::other(format!(
        "it cannot take {}",
        operands.join(" and ")
    )))
}
