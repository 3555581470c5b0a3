//! Reductions, searches and products.

use super::*;

fn reduced(x: &Known, axes: Option<Vec<i64>>, keepdims: bool) -> Known {
    edited(x, |dims| {
        let axes = positions(&axes?, dims.len())?;
        match keepdims {
            true => axes.into_iter().for_each(|axis| dims[axis] = Some(1)),
            false => *dims = without(dims, &axes),
        }
        Some(())
    })
}

#[infer_meta(onnx::ReduceSum, over = Known)]
fn reduce(x: &Known, axes: Option<&Known>, axes_attr: Option<&[i64]>, keepdims: bool) -> Known {
    reduced(x, either(axes, axes_attr), keepdims)
}

#[infer_meta(onnx::ReduceProd, over = Known)]
fn reduce_prod(
    x: &Known,
    axes: Option<&Known>,
    axes_attr: Option<&[i64]>,
    keepdims: bool,
) -> Known {
    Known {
        elements: elements(x).map(|all| vec![product(&all)]),
        ..reduce(x, axes, axes_attr, keepdims)
    }
}

#[infer_meta(onnx::ArgMax, over = Known)]
fn arg_extreme(x: &Known, axis: i64, keepdims: bool) -> Known {
    longs(dims(&reduced(x, Some(vec![axis]), keepdims)))
}

#[infer_meta(onnx::TopK, over = Known)]
fn top_k(x: &Known, k: &Known, axis: i64) -> (Known, Known) {
    let values = edited(x, |dims| {
        let axis = position(axis, dims.len())?;
        elements(k)?.first().map(|&count| dims[axis] = count)
    });
    let indices = longs(dims(&values));
    (values, indices)
}

#[infer_meta(onnx::Unique, over = Known)]
fn unique(x: &Known) -> (Known, Known, Known, Known) {
    let list = || longs(Some(vec![None]));
    (like(x, None), list(), list(), list())
}

#[infer_meta(onnx::NonZero, over = Known)]
fn non_zero(x: &Known) -> Known {
    longs(Some(vec![dims(x).map(|dims| dims.len() as i64), None]))
}

#[infer_meta(onnx::Matmul, over = Known)]
fn matmul(a: &Known, b: &Known) -> Result<Known> {
    let (mut depths_differ, mut shape) = (false, None);
    if let Some((mut left, mut right)) = dims(a)
        .zip(dims(b))
        .filter(|(a, b)| !(a.is_empty() || b.is_empty()))
    {
        let columns = if right.len() > 1 { right.pop() } else { None };
        depths_differ = differ(left.pop().flatten(), right.pop().flatten());
        let rows = left.pop();
        let batch = Known::broadcast(&[left, right].map(|dims| like(a, Some(dims))));
        shape = dims(&batch).map(|batch| batch.into_iter().chain(rows).chain(columns).collect());
    }
    unless(
        Some(depths_differ || differ(a.dtype, b.dtype)),
        &[a, b],
        like(a, shape),
    )
}

#[infer_meta(onnx::Gemm, over = Known)]
fn gemm(a: &Known, b: &Known, trans_a: bool, trans_b: bool) -> Known {
    let size = |x, axis: bool| dims(x)?.get(usize::from(axis)).copied();
    like(
        a,
        [size(a, trans_a), size(b, !trans_b)].into_iter().collect(),
    )
}
