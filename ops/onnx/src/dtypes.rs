//! The dtypes that each op takes, both by ONNX's definition and in ONNX Runtime.

use op_registry::DataType::{
    self, BF16, Bool, F16, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64,
};

const NEVER: u32 = u32::MAX;

/// The first of our opsets in which an op takes `dtype` as its data.
#[rustfmt::skip]
pub(crate) fn first_opset(op: &str, dtype: DataType) -> Option<u32> {
    // For booleans, for integers of 8, 16, 32 and 64 bits, and for `float64`.
    let [bools, bytes, shorts, ints, longs, doubles] = match op {
        "Abs" | "BitwiseAnd" | "BitwiseOr" | "BitwiseXor" | "Greater" | "Less" | "LessOrEqual"
        | "Mod" | "Sign" | "TopK" => [NEVER, 11, 11, 11, 11, 11],
        "ArgMax" | "ArgMin" | "DequantizeLinear" => [NEVER, 11, NEVER, 11, 11, 11],
        "Add" | "Sub" | "Mul" | "Div" => [NEVER, 14, 14, 11, 11, 11],
        "Clip" => [NEVER, 12, NEVER, 12, 12, 12],
        "Max" | "Min" => [NEVER, 12, NEVER, 12, 12, 11],
        "CumSum" | "Einsum" | "MatMul" | "Neg" | "Range" | "ReduceMax" | "ReduceMean" | "ReduceMin"
        | "ReduceProd" | "ReduceSum" => [NEVER, NEVER, NEVER, 11, 11, 11],
        "Pow" => [NEVER, NEVER, NEVER, 12, 12, 11],
        "Pad" => [13, 11, NEVER, 11, 11, 11],
        "Unique" => [NEVER, NEVER, NEVER, NEVER, 11, 11],
        "Where" => [11, 11, NEVER, 11, 11, 11],
        "Resize" => [NEVER, 11, NEVER, 11, NEVER, NEVER],
        "GridSample" => [NEVER, NEVER, NEVER, NEVER, NEVER, 20],
        "BatchNormalization" | "Ceil" | "Cos" | "DepthToSpace" | "Exp" | "Floor" | "Gemm" | "IsInf"
        | "IsNaN" | "LayerNormalization" | "Log" | "LogSoftmax" | "MaxPool" | "RandomNormalLike"
        | "RandomUniformLike" | "Reciprocal" | "Relu" | "RoiAlign" | "Round" | "Sigmoid" | "Sin"
        | "Softmax" | "Sqrt" | "Tanh" => [NEVER, NEVER, NEVER, NEVER, NEVER, 11],
        "Acos" | "Acosh" | "Asin" | "Asinh" | "Atan" | "Atanh" | "AveragePool" | "Conv"
        | "ConvTranspose" | "Cosh" | "Elu" | "Erf" | "Gelu" | "GlobalAveragePool" | "GlobalMaxPool"
        | "GRU" | "HardSigmoid" | "HardSwish" | "InstanceNormalization" | "LeakyRelu" | "LSTM"
        | "PRelu" | "RNN" | "Selu" | "Sinh" | "Softplus" | "Softsign" | "Tan" => [NEVER; 6],
        _ => [11; 6],
    };
    let since = match dtype {
        F16 | F32 => 11,
        Bool => bools,
        I8 | U8 => bytes,
        I16 | U16 => shorts,
        I32 | U32 => ints,
        I64 | U64 => longs,
        F64 => doubles,
        // Few ops take it before opset 22.
        BF16 if op == "Cast" => 13,
        _ => NEVER,
    };
    (since != NEVER).then_some(since)
}

/// A wider integer in which an op can be done that does not take `dtype`.
pub(crate) fn carrier(op: &str, dtype: DataType, opset: u32) -> Option<DataType> {
    let takes = |dtype| first_opset(op, dtype).is_some_and(|since| since <= opset);
    let is_narrow = matches!(dtype, Bool | I8 | U8 | I16 | U16 | I32);
    [I32, I64]
        .into_iter()
        .find(|&wider| is_narrow && !takes(dtype) && takes(wider))
}
