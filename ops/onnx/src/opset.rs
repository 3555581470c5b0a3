//! Holds each new node against the opset. No rule has to.

use crate::{problem::Cause, write::ATTRIBUTE_TYPES};
use op_model::OpRef;
use op_registry::{
    DataType, TensorKind,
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
        match first_opset_for(name, dtype) {
            Some(since) if since <= opset => {}
            Some(since) => needs.push((since, format!(" of {dtype}"))),
            None => return Some(format!("ONNX's `{name}` takes no {dtype}").into()),
        }
    }
    let (since, detail) = needs.into_iter().filter(|need| need.0 > opset).max()?;
    Some(Cause::needs_opset(since, &format!("`{name}`{detail}")))
}

/// The first of our opsets in which an op takes `dtype` as its first input.
#[rustfmt::skip]
fn first_opset_for(op: &str, dtype: DataType) -> Option<u32> {
    use DataType::{BF16, Bool, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
    // For booleans, for integers of up to 16 bits, and for wider ones.
    let [bools, narrow, wide] = match op {
        "Pad" => [13, 11, 11],
        "Abs" | "ArgMax" | "ArgMin" | "BitwiseAnd" | "BitwiseOr" | "BitwiseXor"
        | "DequantizeLinear" | "Einsum" | "Greater" | "Less" | "LessOrEqual"
        | "Mod" | "Neg" | "Sign" | "TopK" => [0, 11, 11],
        "Add" | "Sub" | "Mul" | "Div" => [0, 14, 11],
        "Clip" | "Max" | "Min" => [0, 12, 12],
        "CumSum" | "Gemm" | "MatMul" | "PRelu" | "Range" | "ReduceMax" | "ReduceMean"
        | "ReduceMin" | "ReduceProd" | "ReduceSum" => [0, 0, 11],
        "Pow" => [0, 0, 12],
        "Relu" => [0, 14, 14],
        "Acos" | "Acosh" | "Asin" | "Asinh" | "Atan" | "Atanh" | "AveragePool"
        | "BatchNormalization" | "Ceil" | "Conv" | "ConvTranspose" | "Cos" | "Cosh" | "Elu" | "Erf"
        | "Exp" | "Floor" | "Gelu" | "GlobalAveragePool" | "GlobalMaxPool" | "GRU" | "HardSigmoid"
        | "HardSwish" | "InstanceNormalization" | "IsInf" | "IsNaN" | "LayerNormalization"
        | "LeakyRelu" | "Log" | "LogSoftmax" | "LSTM" | "MaxPool" | "RandomNormalLike"
        | "RandomUniformLike" | "Reciprocal" | "RNN" | "RoiAlign" | "Round" | "Selu" | "Sigmoid"
        | "Sin" | "Sinh" | "Softmax" | "Softplus" | "Softsign" | "Sqrt" | "Tan" | "Tanh" => [0, 0, 0],
        _ => [11, 11, 11],
    };
    let since = match dtype {
        F16 | F32 | F64 => 11,
        Bool => bools,
        I8 | I16 | U8 | U16 => narrow,
        I32 | I64 | U32 | U64 => wide,
        // Few ops take it before opset 22.
        BF16 if op == "Cast" => 13,
        _ => 0,
    };
    (since > 0).then_some(since)
}
