//! The shape of each op's result.

use super::{Dim, Shape, Show, axis, product, size};
use crate::{ensure, error};
use op_registry::Result;

/// `shape` with `before` ones in front, and ones behind up to `rank`.
pub fn padded<D: Dim>(shape: &[D], before: usize, rank: usize) -> Shape<D> {
    let dim = |at: usize| at.checked_sub(before).and_then(|at| shape.get(at).copied());
    (0..rank).map(|at| dim(at).unwrap_or(1.into())).collect()
}

/// `shape`, or `[1]` if it has no dimensions.
pub fn at_least_list<D: Dim>(shape: &[D]) -> Shape<D> {
    padded(shape, 0, shape.len().max(1))
}

/// Two shapes at one rank. The shorter starts at `axis` of the longer; at -1 their ends meet.
pub fn aligned<D: Dim>(x: &[D], y: &[D], axis: i32) -> Result<[Shape<D>; 2]> {
    let rank = x.len().max(y.len());
    let gap = x.len().abs_diff(y.len());
    let start = if axis < 0 {
        gap as i64 + i64::from(axis) + 1
    } else {
        axis.into()
    };
    let align = |shape: &[D]| {
        if shape.len() == rank || shape.is_empty() {
            return Ok(padded(shape, 0, rank));
        }
        // Trailing ones may hang over the end.
        let needed = shape
            .iter()
            .rposition(|dim| !dim.may_be(1))
            .map_or(0, |last| last + 1);
        let fits = start >= 0 && start as usize + needed <= rank;
        ensure!(
            fits,
            "the shapes {} and {} cannot be aligned at axis {axis}",
            Show(x),
            Show(y)
        );
        Ok(padded(shape, start as usize, rank))
    };
    Ok([align(x)?, align(y)?])
}

/// The shape that two others broadcast to.
pub fn broadcast<D: Dim>(x: &[D], y: &[D], axis: i32) -> Result<Shape<D>> {
    let [left, right] = aligned(x, y, axis)?;
    let join = |(&left, &right): (&D, &D)| match (left.known(), right.known()) {
        (Some(1), _) => Some(right),
        (_, Some(1)) => Some(left),
        _ => left.unify(right),
    };
    let joined: Option<_> = left.iter().zip(&right).map(join).collect();
    joined.ok_or_else(|| error!("the shapes {} and {} do not broadcast", Show(x), Show(y)))
}

/// The order of the axes in which `unique` compares the slices along `axis`.
pub fn swapped_with_first(axis: usize, rank: usize) -> Vec<usize> {
    let mut order: Vec<_> = (0..rank).collect();
    order.swap(0, axis);
    order
}

/// `target` with a -1 inferred, and each 0 copied from `x`.
///
/// If `x` is empty, a 0 may also be meant as a size. It is an error if both meanings fit and differ.
pub fn reshape<D: Dim>(x: &[D], target: &[i64]) -> Result<Shape<D>> {
    let copied = reshape_with(x, target, true);
    let literal = (x.contains(&0.into()) && target.contains(&0))
        .then(|| reshape_with(x, target, false))
        .flatten();
    let differ = |a: &[D], b: &[D]| a.iter().zip(b).any(|(&a, &b)| a.unify(b).is_none());
    match (copied, literal) {
        (Some(copied), Some(literal)) if differ(&copied, &literal) => Err(error!(
            "a 0 in `shape` is ambiguous for the empty {}: {target:?} may be {} or {}",
            Show(x),
            Show(&copied),
            Show(&literal)
        )),
        (copied, literal) => copied
            .or(literal)
            .ok_or_else(|| error!("the shape {} cannot be changed to {target:?}", Show(x))),
    }
}

fn reshape_with<D: Dim>(x: &[D], target: &[i64], zero_copies: bool) -> Option<Shape<D>> {
    let (mut out, mut inferred) = (Shape::<D>::new(), None);
    // A copied dimension cancels, even if it is unknown. So does a zero that is a size.
    let (mut held, mut placed) = (Shape::from(x), Shape::<D>::new());
    for (at, &dim) in target.iter().enumerate() {
        match dim {
            -1 if inferred.replace(at).is_none() => out.push(1.into()),
            0 if zero_copies => out.push(std::mem::replace(held.get_mut(at)?, 1.into())),
            0 => out.push(0.into()),
            _ => {
                out.push(usize::try_from(dim).ok()?.into());
                placed.push(out[at]);
            }
        }
    }
    if inferred.is_none() && held.iter().any(|dim| dim.known().is_none()) {
        // If that size is zero, only zeros that are sizes fit.
        let zeros = out
            .iter_mut()
            .zip(target)
            .filter(|(_, dim)| zero_copies && **dim == 0);
        zeros.for_each(|(size, _)| *size = D::derived(None));
    }
    held.retain(|dim| zero_copies || *dim != 0.into());
    match (
        inferred,
        product(&held).known().zip(product(&placed).known()),
    ) {
        (Some(at), None) => out[at] = D::derived(None),
        (Some(at), Some((held, placed))) => {
            out[at] = (held.checked_rem(placed)? == 0)
                .then(|| held / placed)?
                .into()
        }
        (None, counts) if counts.is_none_or(|(held, placed)| held == placed) => {}
        (None, _) if out.iter().any(|dim| dim.may_be(0)) && x.iter().any(|dim| dim.may_be(0)) => {}
        _ => return None,
    }
    Some(out)
}

/// `x` with the axes from `start` to `stop`, both included, made one.
pub fn flatten<D: Dim>(x: &[D], start: i32, stop: i32) -> Result<Shape<D>> {
    let x = at_least_list(x);
    let (first, last) = (axis(start, x.len())?, axis(stop, x.len())?);
    ensure!(
        first <= last,
        "the start axis {start} is after the stop axis {stop}"
    );
    Ok([&x[..first], &[product(&x[first..=last])], &x[last + 1..]]
        .concat()
        .into())
}

/// Which of `rank` dimensions `axes` names. An empty list names all.
pub fn chosen(rank: usize, axes: &[i64]) -> Result<Shape<bool>> {
    let mut chosen = Shape::from_elem(axes.is_empty(), rank.max(1));
    for &at in axes {
        chosen[axis(at, rank.max(1))?] = true;
    }
    chosen.truncate(rank);
    Ok(chosen)
}

/// Which dimensions of `x` a squeeze drops: those of `axes` that have size one.
///
/// An unknown size is taken for one where its axis is named, as Paddle declares it.
pub fn squeezed<D: Dim>(x: &[D], axes: &[i64]) -> Result<Shape<bool>> {
    let is_known = !axes.is_empty() || x.iter().all(|dim| dim.known().is_some());
    ensure!(
        is_known,
        "the rank is unknown: with no axes, it depends on which sizes of {} are 1",
        Show(x)
    );
    Ok(x.iter()
        .zip(chosen(x.len(), axes)?)
        .map(|(dim, chosen)| chosen && dim.may_be(1))
        .collect())
}

/// `x` without the dimensions that are [`squeezed`].
pub fn squeeze<D: Dim>(x: &[D], axes: &[i64]) -> Result<Shape<D>> {
    Ok(reduce(x, &squeezed(x, axes)?, false))
}

/// `x` with a dimension of size one inserted at each of `axes` in turn.
pub fn unsqueeze<D: Dim>(x: &[D], axes: &[i64]) -> Result<Shape<D>> {
    let mut out = Shape::from(x);
    for &at in axes {
        out.insert(axis(at, out.len() + 1)?, 1.into());
    }
    Ok(out)
}

/// `x` after a reduction over the `chosen` axes.
pub fn reduce<D: Dim>(x: &[D], chosen: &[bool], keep: bool) -> Shape<D> {
    let left = |(&dim, &chosen): (&D, &bool)| {
        if chosen {
            keep.then_some(1.into())
        } else {
            Some(dim)
        }
    };
    x.iter().zip(chosen).filter_map(left).collect()
}

/// `order` as a permutation of `rank` axes.
pub fn permutation(rank: usize, order: &[i32]) -> Result<Shape> {
    let axes: Shape = order
        .iter()
        .map(|&at| axis(at, rank))
        .collect::<Result<_>>()?;
    let is_whole = axes.len() == rank && (0..rank).all(|at| axes.contains(&at));
    ensure!(is_whole, "{order:?} is not a permutation of {rank} axes");
    Ok(axes)
}

/// The shape of `parts` joined along `at`.
pub fn concat<D: Dim>(parts: &[&[D]], at: usize) -> Result<Shape<D>> {
    let mut out = Shape::from(parts[0]);
    for part in &parts[1..] {
        let misfit = || {
            error!(
                "the shapes {} and {} cannot be joined along axis {at}",
                Show(parts[0]),
                Show(part)
            )
        };
        if part.len() != out.len() {
            return Err(misfit());
        }
        for (axis, (all, &dim)) in out.iter_mut().zip(*part).enumerate() {
            *all = if axis == at {
                D::derived(
                    all.known()
                        .zip(dim.known())
                        .map(|(all, dim)| all.saturating_add(dim)),
                )
            } else {
                all.unify(dim).ok_or_else(misfit)?
            };
        }
    }
    Ok(out)
}

/// `x` broadcast to `target`, in which -1 keeps a size.
pub fn expand<D: Dim>(x: &[D], target: &[i64]) -> Result<Shape<D>> {
    let misfit = || error!("the shape {} cannot be expanded to {target:?}", Show(x));
    let added = target.len().checked_sub(x.len()).ok_or_else(misfit)?;
    let dim = |(at, &wanted): (usize, &i64)| match at.checked_sub(added).map(|at| x[at]) {
        Some(dim) if wanted == -1 => Ok(dim),
        Some(dim) if !dim.may_be(1) && !dim.may_be(wanted as usize) => Err(misfit()),
        _ => size("shape", wanted).map(D::from),
    };
    target.iter().enumerate().map(dim).collect()
}

/// The sizes in a product of two stacks of matrices.
pub struct Product<D> {
    /// The broadcast leading dimensions.
    pub batch: Shape<D>,
    /// The rows of each result.
    pub rows: D,
    /// The size that is summed over.
    pub depth: D,
    /// The columns of each result.
    pub columns: D,
    /// The shape of the result.
    pub out: Shape<D>,
}

/// The dimensions before the last two.
pub fn batch<D>(shape: &[D]) -> &[D] {
    &shape[..shape.len().saturating_sub(2)]
}

/// A vector is a row on the left and a column on the right, and leaves no dimension.
pub fn matmul<D: Dim>(x: &[D], y: &[D], transposed: [bool; 2]) -> Result<Product<D>> {
    let misfit = || {
        let [of_x, of_y] = transposed.map(|is| if is { " transposed" } else { "" });
        error!(
            "the shapes {}{of_x} and {}{of_y} cannot be multiplied",
            Show(x),
            Show(y)
        )
    };
    // The dimension that the result keeps, and the one that is summed over.
    let split = |shape: &[D], sums_last: bool| match *shape {
        [] => Err(misfit()),
        [depth] => Ok((None, depth)),
        [.., kept, depth] if sums_last => Ok((Some(kept), depth)),
        [.., depth, kept] => Ok((Some(kept), depth)),
    };
    let (rows, x_depth) = split(x, !transposed[0])?;
    let (columns, y_depth) = split(y, transposed[1])?;
    let batch = broadcast(batch(x), batch(y), -1).map_err(|_| misfit())?;
    Ok(Product {
        out: batch.iter().copied().chain(rows).chain(columns).collect(),
        batch,
        rows: rows.unwrap_or(1.into()),
        depth: x_depth.unify(y_depth).ok_or_else(misfit)?,
        columns: columns.unwrap_or(1.into()),
    })
}

/// `x` after finding where its extreme is along `axis`, or with `flatten` along all axes.
pub fn arg_extreme<D: Dim>(x: &[D], axis: i64, keep: bool, flatten: bool) -> Result<Shape<D>> {
    let x = if keep && !flatten {
        at_least_list(x)
    } else {
        x.into()
    };
    Ok(reduce(
        &x,
        &chosen(x.len(), &[axis][..usize::from(!flatten)])?,
        keep,
    ))
}

/// The sizes of `x` before and after an axis, as the rows and the columns of a matrix.
pub fn as_matrix<'a, D: Dim>(name: &str, x: &'a [D], at: i32) -> Result<[&'a [D]; 2]> {
    let parts = x.split_at_checked(size(name, at)?);
    Ok(parts
        .ok_or_else(|| {
            error!(
                "`{name}` is {at}, which is past the end of the shape {}",
                Show(x)
            )
        })?
        .into())
}

/// The axes that a `p_norm` reduces.
pub fn p_norm<D: Dim>(x: &[D], at: i32, asvector: bool) -> Result<Shape<bool>> {
    // Paddle computes nothing for a tensor with no dimensions.
    let at = if asvector {
        None
    } else {
        Some(axis(at, x.len())? as i64)
    };
    chosen(x.len(), at.as_slice())
}
