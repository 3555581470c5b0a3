//! Copies, choices and tensor arrays. An array is described by its elements.

use super::*;

#[infer_meta(ops::Assign)]
fn assign(x: Option<&TensorMeta>) -> Result<TensorMeta> {
    x.cloned()
        .ok_or_else(|| undecided("the result", "a tensor that is left out"))
}

#[infer_meta(ops::SelectInput)]
fn select_input(x: &[&TensorMeta]) -> Result<TensorMeta> {
    let like = |first: &&&TensorMeta| {
        x.iter()
            .all(|x| (x.dtype, x.shape.len()) == (first.dtype, first.shape.len()))
    };
    let first = x
        .first()
        .filter(like)
        .ok_or_else(|| undecided("the type", "which tensor is chosen"))?;
    let agreed = |(axis, size): (usize, &Option<usize>)| {
        size.filter(|_| x.iter().all(|x| x.shape[axis] == *size))
    };
    Ok(meta(
        first.dtype,
        first.shape.iter().enumerate().map(agreed).collect(),
    ))
}

#[infer_meta(ops::ArrayLength)]
fn array_length() -> TensorMeta {
    sized(DataType::I64, &[Some(1)])
}

#[infer_meta(ops::ArrayToTensor)]
fn array_to_tensor(x: &TensorMeta, use_stack: bool) -> (TensorMeta, TensorMeta) {
    (
        meta(x.dtype, unknown(x.shape.len() + usize::from(use_stack))),
        sized(DataType::I32, &[None]),
    )
}
