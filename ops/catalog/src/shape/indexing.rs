//! The shapes of what indices pick.

use super::{Dim, Shape, Show, axis, padded, product, sizes};
use crate::{ensure, error};
use op_registry::Result;

/// How many slices `index` names. It must be one number, a list or a column.
pub fn index_count<D: Dim>(index: &[D]) -> Result<D> {
    match *index {
        [] => Ok(1.into()),
        [count] => Ok(count),
        [count, width] if width.may_be(1) => Ok(count),
        _ => Err(error!(
            "`index` must be a list, but has the shape {}",
            Show(index)
        )),
    }
}

/// The slices of `x` at `index`. One number leaves no dimension.
pub fn gather<D: Dim>(x: &[D], index: &[D], at: usize) -> Result<Shape<D>> {
    let picked = &[index_count(index)?][..index.len().min(1)];
    Ok([&x[..at], picked, &x[at + 1..]].concat().into())
}

/// The slices of `x` whose leading coordinates are the last dimension of `index`.
pub fn gather_nd<D: Dim>(x: &[D], index: &[D]) -> Result<Shape<D>> {
    let split = index
        .split_last()
        .and_then(|(depth, outer)| Some([outer, x.get(depth.known()?..)?]));
    let misfit = || {
        error!(
            "an index of {} does not fit the shape {}",
            Show(index),
            Show(x)
        )
    };
    Ok(split.ok_or_else(misfit)?.concat().into())
}

/// Checks that each of `indices` has a place in `x` but for its axis, and gives that axis.
pub fn along_axis<D: Dim>(x: &[D], indices: &[D], at: i32) -> Result<usize> {
    let at = axis(at, x.len())?;
    let is_inside = |(axis, (size, limit)): (usize, (&D, &D))| {
        axis == at
            || size
                .known()
                .zip(limit.known())
                .is_none_or(|(size, limit)| size <= limit)
    };
    let fits = indices.len() == x.len() && indices.iter().zip(x).enumerate().all(is_inside);
    ensure!(
        fits,
        "indices of {} do not fit the shape {} along axis {at}",
        Show(indices),
        Show(x)
    );
    Ok(at)
}

/// The row and the column at which the diagonal `offset` starts.
pub fn diagonal_start(offset: i32) -> [i64; 2] {
    [-i64::from(offset), offset.into()].map(|start| start.max(0))
}

/// The shape of the diagonals of the matrices that two axes span, and those axes.
pub fn diagonal<D: Dim>(
    x: &[D],
    offset: i32,
    rows: i32,
    columns: i32,
) -> Result<(Shape<D>, [usize; 2])> {
    let axes = [axis(rows, x.len())?, axis(columns, x.len())?];
    ensure!(axes[0] != axes[1], "the two axes are both {}", axes[0]);
    let left = |side: usize| {
        Some(
            x[axes[side]]
                .known()?
                .saturating_sub(diagonal_start(offset)[side] as usize),
        )
    };
    let len = D::derived(
        left(0)
            .zip(left(1))
            .map(|(rows, columns)| rows.min(columns)),
    );
    let others = (0..x.len()).filter(|axis| !axes.contains(axis));
    Ok((others.map(|axis| x[axis]).chain([len]).collect(), axes))
}

/// The matrix with the vector `x` on a diagonal, or that diagonal of the matrix `x`.
pub fn diag<D: Dim>(x: &[D], offset: i32) -> Result<Shape<D>> {
    if x.len() > 1 {
        return Ok(diagonal(&super::fixed::<2, _>("x", x)?, offset, 0, 1)?.0);
    }
    Ok(Shape::from_elem(
        product(x).apply(|len| len.saturating_add(offset.unsigned_abs() as usize)),
        2,
    ))
}

/// `x` and its repeats at one rank.
pub fn tiled<D: Dim>(x: &[D], repeat_times: &[i64]) -> Result<[Shape<D>; 2]> {
    let times: Shape<D> = sizes("repeat_times", repeat_times)?
        .into_iter()
        .map(D::from)
        .collect();
    let rank = x.len().max(times.len());
    Ok([x, &times].map(|dims| padded(dims, rank - dims.len(), rank)))
}

/// The shape of `x` repeated along each dimension.
pub fn tile<D: Dim>(x: &[D], repeat_times: &[i64]) -> Result<Shape<D>> {
    let [sizes, times] = tiled(x, repeat_times)?;
    Ok(sizes
        .into_iter()
        .zip(times)
        .map(|(size, times)| product(&[size, times]))
        .collect())
}
