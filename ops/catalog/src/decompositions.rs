//! What ops are in terms of others. A backend or target needs no kernel or rule for these.
//!
//! The CPU backend keeps its kernels for `add_n` and the `partial` ops, which check their shapes.

use crate::ops::{self, DataFormat, build};
use crate::{Elementwise, error};
use op_model::rewrite::{Builder, Val};
use op_registry::{OrTensor, Result, Scalar, decomposition};

#[decomposition(ops::Stanh)]
fn stanh(g: &mut Builder, x: &Val, scale_a: f32, scale_b: f32) -> Val {
    build::tanh(&x.affine(scale_a, 0.0))
        .build(g)
        .affine(scale_b, 0.0)
}

#[decomposition(ops::TanhShrink)]
fn tanh_shrink(g: &mut Builder, x: &Val) -> Val {
    x.minus(&build::tanh(x).build(g))
}

#[decomposition(ops::Hardtanh)]
fn hardtanh(g: &mut Builder, x: &Val, t_min: f32, t_max: f32) -> Val {
    build::clip(x).min(t_min.min(t_max)).max(t_max).build(g)
}

#[decomposition(ops::Lerp)]
fn lerp(_g: &mut Builder, x: &Val, y: &Val, weight: &Val) -> Val {
    x.plus(&y.minus(x).times(weight))
}

#[decomposition(ops::AddN)]
fn add_n(_g: &mut Builder, inputs: &[&Val]) -> Result<Val> {
    let (&first, rest) = inputs
        .split_first()
        .ok_or_else(|| error!("there is nothing to add"))?;
    Ok(rest.iter().fold(first.clone(), |sum, term| sum.plus(term)))
}

#[decomposition(ops::ShareData)]
fn share_data(_g: &mut Builder, x: &Val) -> Val {
    x.clone()
}

#[decomposition(ops::FillZerosLike)]
fn fill_zeros_like(g: &mut Builder, x: &Val) -> Val {
    build::full_like(x).build(g)
}

#[decomposition(ops::LegacyMatmul)]
fn legacy_matmul(
    g: &mut Builder,
    x: &Val,
    y: &Val,
    transpose_x: bool,
    transpose_y: bool,
    alpha: f32,
) -> Val {
    build::matmul(x, y)
        .transpose_x(transpose_x)
        .transpose_y(transpose_y)
        .build(g)
        .affine(alpha, 0.0)
}

#[decomposition(ops::Bmm)]
fn bmm(g: &mut Builder, x: &Val, y: &Val) -> Val {
    build::matmul(x, y).build(g)
}

#[decomposition(ops::Mv)]
fn mv(g: &mut Builder, x: &Val, vec: &Val) -> Val {
    bmm(g, x, vec)
}

#[decomposition(ops::Addmm, ops::Baddbmm)]
fn addmm(g: &mut Builder, input: &Val, x: &Val, y: &Val, beta: f32, alpha: f32) -> Val {
    let product = bmm(g, x, y);
    // As in BLAS, a term with a factor of zero is not read.
    let [product, input] = [(alpha, &product), (beta, input)].map(|(factor, term)| match factor {
        0.0 => fill_zeros_like(g, term),
        _ => term.affine(factor, 0.0),
    });
    // Only `input` may be broadcast.
    product.plus(&build::expand_as(&input).y(&product).build(g))
}

#[decomposition(ops::Dot)]
fn dot(g: &mut Builder, x: &Val, y: &Val) -> Val {
    let products = x.times(&build::expand_as(y).y(x).build(g));
    // A sum of `int32` would otherwise be wider.
    x.dtype()
        .into_iter()
        .fold(build::sum(&products).axis(&[-1]), build::Sum::dtype)
        .build(g)
}

#[decomposition(ops::MeanAll)]
fn mean_all(g: &mut Builder, x: &Val) -> Val {
    build::mean(x).axis(&[]).build(g)
}

#[decomposition(ops::Dist)]
fn dist(g: &mut Builder, x: &Val, y: &Val, p: f32) -> Val {
    let differences = build::flatten(&x.minus(y))
        .start_axis(0)
        .stop_axis(-1)
        .build(g);
    build::p_norm(&differences).porder(p).build(g)
}

#[decomposition(ops::Norm)]
fn norm(g: &mut Builder, x: &Val, axis: i32, epsilon: f32, _is_test: bool) -> (Val, Val) {
    let squares = build::sum(&x.times(x))
        .axis(&[axis.into()])
        .keepdim(true)
        .build(g);
    let length = build::sqrt(&squares.affine(1, epsilon)).build(g);
    (x.over(&length), length)
}

#[decomposition(ops::AffineChannel)]
fn affine_channel(
    g: &mut Builder,
    x: &Val,
    scale: &Val,
    bias: &Val,
    data_format: DataFormat,
) -> Val {
    let [mean, variance] = [0.0, 1.0].map(|value| build::full_like(scale).value(value).build(g));
    let call = build::batch_norm(x, &mean, &variance)
        .scale(scale)
        .bias(bias)
        .data_format(data_format);
    call.is_test(true).epsilon(0.0).build(g).0
}

fn columns(g: &mut Builder, matrices: &[&Val], start: i32, length: i32) -> Vec<Val> {
    let (start, end) = (i64::from(start), i64::from(start) + i64::from(length));
    let end = if length < 0 || start < 0 && end >= 0 {
        i64::MAX
    } else {
        end
    };
    matrices
        .iter()
        .map(|&x| build::slice(x, &[1]).starts(&[start]).ends(&[end]).build(g))
        .collect()
}

#[decomposition(ops::PartialConcat)]
fn partial_concat(g: &mut Builder, x: &[&Val], start_index: i32, length: i32) -> Val {
    build::concat(&columns(g, x, start_index, length))
        .axis(1)
        .build(g)
}

#[decomposition(ops::PartialSum)]
fn partial_sum(g: &mut Builder, x: &[&Val], start_index: i32, length: i32) -> Val {
    build::add_n(&columns(g, x, start_index, length)).build(g)
}

#[decomposition(ops::Unstack)]
fn unstack(g: &mut Builder, x: &Val, axis: i32, _num: i32) -> Vec<Val> {
    build::unbind(x, g.result_count()).axis(axis).build(g)
}

#[decomposition(ops::ShuffleChannel)]
fn shuffle_channel(g: &mut Builder, x: &Val, group: i32) -> Val {
    build::channel_shuffle(x, group).build(g)
}

#[decomposition(ops::IndexSample)]
fn index_sample(g: &mut Builder, x: &Val, index: &Val) -> Val {
    build::take_along_axis(x, index, 1).build(g)
}

#[decomposition(ops::LookupTable)]
fn lookup_table(g: &mut Builder, x: &Val, weight: &Val, padding_idx: i64) -> Val {
    let ids = build::unbind(x, 1).axis(-1).build(g);
    build::embedding(&ids[0], weight)
        .padding_idx(padding_idx)
        .build(g)
}

#[decomposition(ops::TopkV1)]
fn topk_v1(g: &mut Builder, x: &Val, k: OrTensor<'_, Scalar, Val>) -> (Val, Val) {
    match k {
        OrTensor::Value(k) => build::topk(x).k(k),
        OrTensor::Tensor(k) => build::topk(x).k_tensor(k),
        OrTensor::Tensors(all) => build::topk(x).k_tensor(all.first().copied()),
    }
    .build(g)
}
