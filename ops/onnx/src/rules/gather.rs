//! Reading and writing by index.

use super::{creation::diagonals, prelude::*, reshape::broadcast_tensors};
use onnx::Reduction;

/// Paddle also takes a list of indices as a column.
fn without_column(index: &Val) -> Val {
    if index.rank() == 2 {
        index.reshape(&[-1])
    } else {
        index.clone()
    }
}

#[lowering(ops::Gather, target = Onnx)]
fn gather(x: &Val, index: &Val, axis: Scalar) -> Result<Val> {
    Ok(x.gather(x.axis(axis.to_i64())?, &without_column(index)))
}

#[lowering(ops::GatherNd, target = Onnx)]
pub(super) fn gather_nd(g: &mut Context, x: &Val, index: &Val) -> Val {
    if index.dim(-1) == Some(0) {
        return x.expand(&g.join(&[&index.shape().slice(0, 0, -1), &x.shape()]));
    }
    build::gather_nd(x, &index.cast(DataType::I64)).build(g)
}

#[lowering(ops::IndexSelect, target = Onnx)]
fn index_select(x: &Val, index: &Val, axis: i32) -> Result<Val> {
    Ok(x.gather(x.axis(axis)?, &index.reshape(&[-1])))
}

#[lowering(ops::TakeAlongAxis, target = Onnx)]
fn take_along_axis(arr: &Val, indices: &Val, axis: i32) -> Result<Val> {
    Ok(arr.gather_elements(arr.axis(axis)?, indices))
}

#[lowering(ops::PutAlongAxis, target = Onnx)]
fn put_along_axis(
    g: &mut Context,
    arr: &Val,
    indices: &Val,
    values: &Val,
    axis: i32,
    reduce: ops::PutReduce,
    include_self: bool,
) -> Result<Val> {
    // Values past the indices are left over.
    let (axes, sizes): (Vec<_>, _) = ((0..values.rank()).collect(), indices.shape());
    let used = match values.rank() {
        0 => values.clone(),
        rank => values.slice_by(
            &axes,
            &g.ints(&vec![0; axes.len()]),
            &sizes.slice(0, -rank, i64::MAX),
            None,
        ),
    };
    let values = used.cast(arr.dtype()).expand(&sizes);
    let call = build::scatter_elements(arr, indices, &values).axis(arr.axis(axis)?);
    Ok(match (reduce, include_self) {
        (ops::PutReduce::Assign, _) => call,
        (ops::PutReduce::Add, true) => call.reduction(Reduction::Add),
        (ops::PutReduce::Mul | ops::PutReduce::Multiply, true) => call.reduction(Reduction::Mul),
        _ => refuse!(
            "`reduce` {:?} with `include_self` {include_self}",
            reduce.as_str()
        ),
    }
    .build(g))
}

#[lowering(ops::MaskedSelect, target = Onnx)]
fn masked_select(x: &Val, mask: &Val) -> Val {
    let [x, mask] = [(x, mask), (mask, x)].map(|(a, b)| a.expand(&b.shape()).reshape(&[-1]));
    x.gather(0, &mask.non_zero().at(0, 0))
}

#[lowering(ops::Embedding, target = Onnx)]
fn embedding(x: &Val, weight: &Val, padding_idx: i64) -> Val {
    let rows = weight.gather(0, x);
    match padding_idx {
        -1 => rows,
        _ => x
            .equal(padding_idx)
            .unsqueeze(&[-1])
            .select(&rows.like(0), &rows),
    }
}

#[lowering(ops::Scatter, target = Onnx)]
fn scatter(g: &mut Context, x: &Val, index: &Val, updates: &Val, overwrite: bool) -> Val {
    let updates = if updates.rank() < x.rank() {
        updates.unsqueeze(&[0])
    } else {
        updates.clone()
    };
    let rows = index.as_list().unsqueeze(&[1]);
    let updates = updates.slice_by(&[0], &g.ints(&[0]), &rows.size_of(0).as_list(), None);
    if overwrite {
        return build::scatter_nd(x, &rows, &updates).build(g);
    }
    // The rows that are named start from zero.
    let cleared = build::scatter_nd(x, &rows, &x.like(0).expand(&updates.shape())).build(g);
    scatter_nd_add(g, &cleared, &rows, &updates)
}

#[lowering(ops::ScatterNdAdd, target = Onnx)]
fn scatter_nd_add(g: &mut Context, x: &Val, index: &Val, updates: &Val) -> Val {
    let call = build::scatter_nd(x, &index.cast(DataType::I64), updates);
    call.reduction(Reduction::Add).build(g)
}

#[lowering(ops::IndexPut, target = Onnx)]
fn index_put(g: &mut Context, x: &Val, indices: &[&Val], value: &Val, accumulate: bool) -> Val {
    // A mask stands for an index along each of its axes.
    let along_axes = |&index: &&Val| match index.dtype() {
        DataType::Bool => (0..index.rank())
            .map(|axis| index.non_zero().at(0, axis))
            .collect(),
        _ => vec![index.cast(DataType::I64)],
    };
    let indices: Vec<_> = indices.iter().flat_map(along_axes).collect();
    let places = g.stack(&broadcast_tensors(&indices.iter().collect::<Vec<_>>()), -1);
    let updates = value
        .cast(x.dtype())
        .expand(&gather_nd(g, x, &places).shape());
    match accumulate {
        true => scatter_nd_add(g, x, &places, &updates),
        false => build::scatter_nd(x, &places, &updates).build(g),
    }
}

#[lowering(ops::IndexAdd, target = Onnx)]
fn index_add(g: &mut Context, x: &Val, index: &Val, add_value: &Val, axis: i32) -> Result<Val> {
    let (axis, rows) = (x.axis(axis)?, index.as_list().unsqueeze(&[1]));
    let [x, updates] = [x, add_value].map(|tensor| tensor.move_axis(axis, 0));
    Ok(scatter_nd_add(g, &x, &rows, &updates).move_axis(0, axis))
}

#[lowering(ops::Diagonal, target = Onnx)]
fn diagonal(g: &mut Context, x: &Val, offset: i32, axis1: i32, axis2: i32) -> Result<Val> {
    let mut order = x.axes(&[axis1, axis2])?;
    let first = shape::diagonal_start(offset);
    let [rows, columns] = [0, 1].map(|at| x.size_of(order[at]) - first[at]);
    let places = rows.minimum(columns).maximum(0).iota().unsqueeze(&[1]) + g.ints(&first);
    let others: Vec<_> = (0..x.rank()).filter(|axis| !order.contains(axis)).collect();
    order.extend(others);
    Ok(gather_nd(g, &x.transpose(&order), &places).move_axis(0, -1))
}

#[lowering(ops::Diag, target = Onnx)]
fn diag(g: &mut Context, x: &Val, offset: i32, padding_value: f32) -> Result<Val> {
    if x.rank() == 2 {
        return diagonal(g, x, offset, 0, 1);
    }
    let (x, beside) = (x.reshape(&[-1]), i64::from(offset).abs());
    let pads = if offset < 0 { [0, beside] } else { [beside, 0] };
    let line = x.pad(&g.ints(&pads), 0);
    let size = line.size_of(0);
    Ok(diagonals(&size, &size)
        .equal(offset)
        .select(&line, padding_value))
}
