//! The pass `identities`: ops that change nothing, alone or in pairs.

use crate::Elementwise;
use crate::ops::{self, DropoutMode, build};
use op_model::rewrite::{Builder, Val};
use op_registry::{Matched, Result, rewrite};

#[rewrite(pass = "identities", ops::Assign(x))]
fn assign(_: &mut Builder, x: &Val) -> Val {
    x.clone()
}

#[rewrite(pass = "identities", ops::ShareData(x))]
fn share_data(_: &mut Builder, x: &Val) -> Val {
    x.clone()
}

#[rewrite(pass = "identities", ops::Dropout(x))]
fn dropout(_: &mut Builder, op: Matched<ops::Dropout>, x: &Val) -> Result<Option<Val>> {
    Ok(match (op.is_test()?, op.mode()?) {
        (false, _) => None,
        (true, DropoutMode::UpscaleInTrain) => Some(x.clone()),
        (true, DropoutMode::DowngradeInInfer) => {
            op.p()?.value().map(|p| x.affine(1.0 - p.to_f64(), 0.0))
        }
    })
}

#[rewrite(pass = "identities", ops::Scale(x))]
fn scale_by_one(_: &mut Builder, op: Matched<ops::Scale>, x: &Val) -> Result<Option<Val>> {
    let is_one = op
        .scale()?
        .value()
        .is_some_and(|scale| scale.to_f64() == 1.0);
    Ok((is_one && op.bias()? == 0.0).then(|| x.clone()))
}

#[rewrite(pass = "identities", ops::Cast(x))]
fn cast_to_own_dtype(_: &mut Builder, op: Matched<ops::Cast>, x: &Val) -> Result<Option<Val>> {
    let dtype = op.dtype()?;
    Ok((dtype.is_some() && x.known().dtype == dtype).then(|| x.clone()))
}

#[rewrite(pass = "identities", ops::Multiply(x, y))]
fn product_with_one(_: &mut Builder, x: &Val, y: &Val) -> Option<Val> {
    let one = y
        .value()
        .filter(|y| y.shape().iter().all(|&size| size == 1))?;
    let known = x.known();
    let keeps_type = known.dtype == Some(one.dtype()) && known.shape?.len() >= one.shape().len();
    (keeps_type && one.scalars()?[0].to_f64() == 1.0).then(|| x.clone())
}

#[rewrite(pass = "identities", ops::Concat(x))]
fn concat_of_one(_: &mut Builder, x: &[&Val]) -> Option<Val> {
    (x.len() == 1).then(|| x[0].clone())
}

#[rewrite(pass = "identities", ops::Transpose(x))]
fn transpose_in_order(
    _: &mut Builder,
    op: Matched<ops::Transpose>,
    x: &Val,
) -> Result<Option<Val>> {
    Ok(op
        .perm()?
        .iter()
        .zip(0..)
        .all(|(&axis, own)| axis == own)
        .then(|| x.clone()))
}

#[rewrite(pass = "identities", ops::Transpose(x = ops::Transpose(x)))]
fn two_transposes(
    g: &mut Builder,
    second: Matched<ops::Transpose>,
    first: Matched<ops::Transpose>,
    x: &Val,
) -> Result<Option<Val>> {
    let rank = first.perm()?.len();
    let [first, second] =
        [first.perm()?, second.perm()?].map(|order| crate::shape::permutation(rank, &order).ok());
    Ok(first.zip(second).map(|(first, second)| {
        let both: Vec<_> = second.iter().map(|&axis| first[axis] as i32).collect();
        build::transpose(x, &both).build(g)
    }))
}
