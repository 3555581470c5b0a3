//! Ops that change a tensor's shape, or repeat and reorder its elements.

use super::{prelude::*, reduction::flagged, search::owners};
use crate::{infer::product, problem::FIX_SHAPES, value::axis_of};

#[lowering(ops::Shape, target = Onnx)]
fn shape32(input: &Val) -> Val {
    input.shape().cast(DataType::I32)
}

#[lowering(ops::Shape64, target = Onnx)]
fn shape64(input: &Val) -> Val {
    input.shape()
}

#[lowering(ops::Numel, target = Onnx)]
fn numel(x: &Val) -> Val {
    x.size()
}

#[lowering(ops::Reshape, ops::LegacyReshape, target = Onnx)]
fn reshape(g: &mut Context, x: &Val, shape: Ints<'_>) -> Result<Val> {
    let target = g.list(&shape);
    let x = &unambiguous(g, x, &target);
    let known = target
        .elements()
        .and_then(|all| all.into_iter().collect::<Option<Vec<_>>>());
    let Some(known) = known.filter(|_| x.known_dims().is_some_and(|dims| dims.contains(&Some(0))))
    else {
        return Ok(x.reshape_to(&target));
    };
    // Of an empty tensor, ONNX can neither infer a size nor take 0 for one.
    let size = |(axis, size): (i64, Option<usize>)| match size {
        Some(size) => Ok(g.int(size as i64)),
        None if known[axis as usize] == 0 => Ok(x.size_of(axis)),
        None => refuse!("the sizes of an empty tensor must be known; {FIX_SHAPES}"),
    };
    let sizes = (0..)
        .zip(shape::reshape(&x.sizes(), &known)?)
        .map(size)
        .collect::<Result<Vec<_>>>()?;
    Ok(x.with_sizes(&g.stack(&sizes, 0)))
}

/// `x`, behind a node that stops a run in which a 0 in `target` is [ambiguous](shape::reshape): `x` is
/// empty, and the size that the 0 would copy is not zero. It is left out where that cannot pass unseen.
fn unambiguous(g: &mut Context, x: &Val, target: &Val) -> Val {
    let (Some(dims), Some(length)) = (x.known_dims(), target.dim(0)) else {
        return x.clone();
    };
    let sizes = target.elements().unwrap_or(vec![None; length as usize]);
    let may_be = |size: Option<i64>, value| size.is_none_or(|size| size == value);
    // With that size copied, the elements fit only if another axis of both shapes is empty.
    let is_at_risk = |axis: usize| {
        let others = |all: &[Option<i64>], values: &[i64]| {
            let fits = |size| values.iter().any(|&value| may_be(size, value));
            all.iter()
                .enumerate()
                .any(|(at, &size)| at != axis && fits(size))
        };
        sizes.get(axis).is_some_and(|&size| may_be(size, 0))
            && others(&dims, &[0])
            && others(&sizes, &[0, -1])
    };
    let factors: Vec<i64> = (0..dims.len())
        .map(|axis| if is_at_risk(axis) { -2 } else { 0 })
        .collect();
    if !factors.contains(&-2) {
        return x.clone();
    }
    let mut invalid = x.shape() * g.ints(&factors);
    if sizes.contains(&None) {
        let axes: Vec<_> = (0..x.rank()).map(|axis| axis.min(length - 1)).collect();
        invalid = invalid
            * target
                .gather(0, &g.ints(&axes))
                .equal(0)
                .cast(DataType::I64);
    }
    // Zeros keep every size, and no runtime takes a size below -1.
    x.reshape_to(&(invalid * x.size().equal(0).cast(DataType::I64)))
        .with_dims(&dims)
}

#[lowering(ops::Flatten, target = Onnx)]
fn flatten(g: &mut Context, x: &Val, start_axis: i32, stop_axis: i32) -> Result<Val> {
    if x.rank() == 0 {
        return Ok(x.reshape(&[1]));
    }
    let (start, stop) = (x.axis(start_axis)?, x.axis(stop_axis)?);
    if start > stop {
        refuse!("`start_axis` {start_axis} lies after `stop_axis` {stop_axis}");
    }
    if start == stop {
        return Ok(x.clone());
    }
    if (start, stop) == (1, x.rank() - 1) {
        return Ok(build::flatten(x).build(g));
    }
    // -1 would not do: it has no meaning beside an empty axis.
    let joined = match product(&x.dims()[start as usize..=stop as usize]) {
        Some(size) => g.ints(&[size]),
        None => x.shape().slice(0, start, stop + 1).reduce_prod(&[0], true),
    };
    let mut sizes = vec![
        x.shape().slice(0, 0, start),
        joined,
        x.shape().slice(0, stop + 1, i64::MAX),
    ];
    sizes.retain(|part| part.dim(0) != Some(0));
    Ok(x.with_sizes(&g.concat(&sizes, 0)))
}

#[lowering(ops::Flatten2, target = Onnx)]
fn flatten2(g: &mut Context, x: &Val, axis: i32) -> Result<Val> {
    Ok(build::flatten(x)
        .axis(axis_of(axis.into(), x.rank() + 1)?)
        .build(g))
}

#[lowering(ops::Squeeze, target = Onnx)]
fn squeeze(g: &mut Context, x: &Val, axis: &IntArray) -> Result<Val> {
    let dropped = match shape::squeezed(&x.sizes(), axis) {
        Err(error) => refuse!("{error}; {FIX_SHAPES}"),
        Ok(dropped) => dropped,
    };
    let axes = flagged(&dropped);
    let guessed = x.squeeze(&axes);
    if axes.iter().any(|&axis| x.dim(axis).is_none()) {
        // Paddle leaves an axis alone unless its size turns out to be one.
        let kept = x
            .shape()
            .equal(1)
            .and(g.vector(DataType::Bool, &dropped))
            .not();
        let loose = x.with_sizes(&x.shape().gather(0, &kept.non_zero().at(0, 0)));
        g.state_mut().of_any_rank.insert(guessed.id, loose.id);
    }
    Ok(guessed)
}

#[lowering(ops::Unsqueeze, target = Onnx)]
fn unsqueeze(x: &Val, axis: &IntArray) -> Result<Val> {
    // Paddle adds one axis after the other; ONNX takes their final positions.
    let mut is_new = vec![false; x.rank() as usize];
    for &at in axis.iter() {
        if is_new.len() == op_model::limits::RANK {
            refuse!("it adds too many axes");
        }
        is_new.insert(axis_of(at, is_new.len() as i64 + 1)? as usize, true);
    }
    let added = (0..).zip(is_new).filter_map(|(at, new)| new.then_some(at));
    Ok(x.unsqueeze(&added.collect::<Vec<_>>()))
}

#[lowering(ops::Transpose, ops::LegacyTranspose, target = Onnx)]
fn transpose(x: &Val, perm: &[i32]) -> Result<Val> {
    let order = x.axes(perm)?;
    if order.len() as i64 != x.rank() {
        refuse!("{perm:?} is no order of the axes of {}", x.describe());
    }
    Ok(x.transpose(&order))
}

#[lowering(ops::Expand, target = Onnx)]
fn expand(g: &mut Context, x: &Val, shape: Ints<'_>) -> Val {
    // Paddle keeps a dimension with -1, and ONNX with 1.
    x.expand(&g.list(&shape).abs())
}

#[lowering(ops::ExpandAs, target = Onnx)]
fn expand_as(g: &mut Context, x: &Val, y: Option<&Val>, target_shape: &[i32]) -> Val {
    x.expand(&y.map_or_else(|| g.ints(&widen(target_shape)).abs(), Val::shape))
}

#[lowering(ops::BroadcastTensors, target = Onnx)]
pub(super) fn broadcast_tensors(input: &[&Val]) -> Vec<Val> {
    let Some((&first, rest)) = input.split_first() else {
        return Vec::new();
    };
    let widest = rest
        .iter()
        .fold(first.clone(), |all, x| all.expand(&x.shape()));
    input.iter().map(|x| x.expand(&widest.shape())).collect()
}

#[lowering(ops::Tile, ops::LegacyExpand, target = Onnx)]
fn tile(g: &mut Context, x: &Val, repeat_times: Ints<'_>) -> Result<Val> {
    let times = g.list(&repeat_times);
    let missing = x.rank() - times.fixed_dim(0)?;
    if -missing > op_model::limits::RANK as i64 {
        refuse!("it repeats {} axes", x.rank() - missing);
    }
    let x = x.unsqueeze(&(0..-missing).collect::<Vec<_>>());
    let times = match missing {
        1.. => g.concat(&[g.ints(&vec![1; missing as usize]), times], 0),
        _ => times,
    };
    Ok(build::tile(&x, &times).build(g))
}

#[lowering(ops::RepeatInterleave, target = Onnx)]
fn repeat_interleave(
    x: &Val,
    repeats_tensor: Option<&Val>,
    repeats: i32,
    axis: i32,
) -> Result<Val> {
    let axis = x.axis(axis)?;
    let sources = match repeats_tensor {
        Some(counts) => owners(counts),
        None if repeats > 0 => (x.size_of(axis) * repeats).iota() / repeats,
        None => refuse!("`repeats` is {repeats}"),
    };
    Ok(x.gather(axis, &sources))
}

#[lowering(ops::Flip, target = Onnx)]
fn flip(g: &mut Context, x: &Val, axis: &[i32]) -> Result<Val> {
    if axis.is_empty() || x.rank() == 0 {
        return Ok(x.clone());
    }
    let axes = x.axes(axis)?;
    let [back, end] = [-1, i64::MIN].map(|each| g.ints(&vec![each; axes.len()]));
    Ok(x.slice_by(&axes, &back, &end, Some(&back)))
}

#[lowering(ops::Roll, target = Onnx)]
fn roll(g: &mut Context, x: &Val, shifts: Ints<'_>, axis: &[i64], dims: &[i64]) -> Result<Val> {
    let (shifts, axes) = (g.list(&shifts), if dims.is_empty() { axis } else { dims });
    let turn = |x: Val, (index, &axis): (i64, &i64)| -> Result<Val> {
        let axis = x.axis(axis)?;
        let size = x.size_of(axis);
        let cut = (&size - shifts.at(0, index).remainder(size.maximum(1))).as_list();
        let tail = x.slice_by(&[axis], &cut, &g.ints(&[i64::MAX]), None);
        let head = x.slice_by(&[axis], &g.ints(&[0]), &cut, None);
        Ok(g.concat(&[tail, head], axis).with_dims(&x.dims()))
    };
    match axes {
        [] => Ok(turn(x.reshape(&[-1]), (0, &0))?.with_sizes(&x.shape())),
        _ => (0..).zip(axes).try_fold(x.clone(), turn),
    }
}
