//! Recurrent layers, normalisation, losses and quantisation.

use super::*;

#[infer_meta(ops::Rnn)]
fn rnn(
    x: &TensorMeta,
    pre_state: &[&TensorMeta],
    is_bidirec: bool,
    hidden_size: i32,
) -> Result<(TensorMeta, Option<TensorMeta>, Vec<TensorMeta>)> {
    let [steps, batch, _] = shape::fixed("x", &x.shape)?;
    let width = shape::positive("hidden_size", hidden_size)? * (1 + usize::from(is_bidirec));
    Ok((
        sized(x.dtype, &[steps, batch, Some(width)]),
        None,
        pre_state.iter().copied().cloned().collect(),
    ))
}

#[infer_meta(ops::ViterbiDecode)]
fn viterbi(potentials: &TensorMeta) -> Result<(TensorMeta, TensorMeta)> {
    let [batch, _, _] = shape::fixed("potentials", &potentials.shape)?;
    Ok((
        sized(potentials.dtype, &[batch]),
        sized(DataType::I64, &[batch, None]),
    ))
}

#[infer_meta(ops::CrossEntropyWithSoftmax)]
fn cross_entropy(input: &TensorMeta, axis: i32) -> Result<(TensorMeta, TensorMeta)> {
    let classes = shape::chosen(input.shape.len(), &[axis.into()])?;
    Ok((
        input.clone(),
        meta(input.dtype, shape::reduce(&input.shape, &classes, true)),
    ))
}

#[infer_meta(ops::DequantizeLinear)]
fn dequantize(x: &TensorMeta, scale: &TensorMeta) -> TensorMeta {
    retyped(x, scale.dtype)
}

#[infer_meta(ops::BatchNorm)]
fn batch_norm(
    x: &TensorMeta,
    mean: &TensorMeta,
    variance: &TensorMeta,
) -> (TensorMeta, TensorMeta, TensorMeta) {
    (x.clone(), mean.clone(), variance.clone())
}

#[infer_meta(ops::Lrn)]
fn lrn(x: &TensorMeta) -> (TensorMeta, TensorMeta) {
    (x.clone(), x.clone())
}
