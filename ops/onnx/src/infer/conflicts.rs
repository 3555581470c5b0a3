//! Operands that cannot go together, as a wrong `--input-shape` gives them.

use super::{Dim, Seen, position, product, shapes::BROADCASTING};
use crate::onnx;

fn differ(a: Dim, b: Dim) -> bool {
    a.zip(b).is_some_and(|(a, b)| a != b)
}

/// Whether it is certain that no runtime could run this node.
pub(super) fn is_certain(seen: &Seen<'_>) -> Option<bool> {
    let name = seen.op.op_type.as_str();
    let pair = || seen.dims(0).zip(seen.dims(1));
    let dtypes_differ = || Some(seen.input(0)?.dtype? != seen.input(1)?.dtype?);
    Some(match name {
        "Where" | "Pow" => false,
        _ if BROADCASTING.contains(&name) => {
            let (a, b) = pair()?;
            let mut sizes = a.into_iter().rev().zip(b.into_iter().rev());
            dtypes_differ()? || sizes.any(|(a, b)| differ(a, b) && a != Some(1) && b != Some(1))
        }
        "Concat" => {
            let parts = seen.all_dims()?;
            let first = parts.first()?;
            let axis = position(onnx::Concat::view(&seen.op).ok()?.axis().ok()?, first.len())?;
            let clashes = |part: &Vec<Dim>| {
                let mut others = (0..first.len()).filter(|&at| at != axis);
                part.len() != first.len() || others.any(|at| differ(part[at], first[at]))
            };
            dtypes_differ()? || parts.iter().any(clashes)
        }
        "Conv" => {
            let ((image, filter), conv) = (pair()?, onnx::Conv::view(&seen.op).ok()?);
            differ(
                *image.get(1)?,
                product(&[*filter.get(1)?, conv.group().ok()]),
            )
        }
        "MatMul" => {
            let (a, b) = pair()?;
            dtypes_differ()? || differ(*a.last()?, *b.get(b.len().saturating_sub(2))?)
        }
        "Reshape" => differ(
            product(&seen.dims(0)?),
            product(&super::shapes::of(seen, 0)?),
        ),
        _ => false,
    })
}
