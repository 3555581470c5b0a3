//! Checks each new node against the opset. No rule has to.

use crate::{dtypes, problem::Cause, write::ATTRIBUTE_TYPES};
use op_model::OpRef;
use op_registry::{
    TensorKind,
    spec::{Action, Schema},
};
use std::ops::RangeInclusive;

/// The opsets that a model can be written for.
pub const OPSETS: RangeInclusive<u32> = 11..=21;

/// What `opset` does not allow of this node.
pub(crate) fn check(schema: &Schema, op: OpRef<'_>, opset: u32) -> Option<Cause> {
    let name = &schema.saved;
    if op.dialect.as_deref() != Some("onnx") {
        return Some(format!("its rule makes `{name}`, which is no ONNX op").into());
    }
    if let Some(attr) = schema
        .all_attrs()
        .find(|attr| !ATTRIBUTE_TYPES.contains(&attr.ty))
    {
        return Some(format!("ONNX's `{name}` can have no attribute of type {}", attr.ty).into());
    }
    let mut needs = Vec::new();
    for checkpoint in &schema.checkpoints {
        let since = checkpoint.opset.unwrap_or(0);
        for change in &checkpoint.changes {
            let part = &change.name;
            let is_set = || op.attrs.get(part).is_some();
            match change.action {
                Action::DeleteAttr if opset >= since && is_set() => {
                    let text = format!("ONNX's `{name}` lost `{part}` in opset {since}");
                    return Some(text.into());
                }
                _ if opset >= since => {}
                Action::AddOp => needs.push((since, String::new())),
                Action::AddAttr if is_set() => needs.push((since, format!(" with `{part}`"))),
                Action::AddInput if !op.input_variables(part).is_empty() => {
                    needs.push((since, format!(" with `{part}`")));
                }
                _ => {}
            }
        }
    }
    let graph = op.graph();
    let mut variables = op.reads().into_iter().chain(op.writes());
    if variables.any(|id| graph[id].kind == TensorKind::TensorArray) {
        match name.as_str() {
            "Identity" => needs.push((14, " of a tensor array".into())),
            "If" | "Loop" => needs.push((13, " with a tensor array".into())),
            _ => {}
        }
    } else if let Some(dtype) = op.reads().first().and_then(|&id| graph[id].dtype) {
        match dtypes::first_opset(name, dtype) {
            Some(since) => needs.push((since, format!(" of {dtype}"))),
            None => return Some(format!("ONNX Runtime has no `{name}` of {dtype}").into()),
        }
    }
    let (since, detail) = needs.into_iter().filter(|need| need.0 > opset).max()?;
    Some(Cause::needs_opset(since, &format!("`{name}`{detail}")))
}
