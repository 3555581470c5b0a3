//! Ops that join, split or pad tensors.

use super::*;

#[infer_meta(ops::Concat)]
fn concat(x: &[&TensorMeta], axis: Number<'_>) -> Result<TensorMeta> {
    let first = x
        .first()
        .ok_or_else(|| error!("there is nothing to join"))?;
    x.iter()
        .try_for_each(|part| same_dtype(first, part).map(drop))?;
    let shapes: Vec<_> = x
        .iter()
        .map(|part| shape::at_least_list(&part.shape))
        .collect();
    let (rank, shapes) = (
        shapes[0].len(),
        shapes.iter().map(|shape| &shape[..]).collect::<Vec<_>>(),
    );
    Ok(meta(
        first.dtype,
        match axis {
            OrTensor::Value(axis) => shape::concat(&shapes, shape::axis(axis.to_i64(), rank)?)?,
            _ => unknown(rank),
        },
    ))
}
