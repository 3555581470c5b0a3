//! Ops on each element, where the trait `elementwise` does not say it all.

use super::*;

#[infer_meta(onnx::Identity, over = Known)]
fn unchanged(x: &Known) -> Known {
    x.type_only()
}

#[infer_meta(onnx::Abs, over = Known)]
fn abs(x: &Known) -> Known {
    Known {
        elements: elements(x).map(|all| all.iter().map(|&it| it?.checked_abs()).collect()),
        ..x.type_only()
    }
}

#[infer_meta(onnx::And, over = Known)]
fn binary(a: &Known, b: &Known) -> Result<Known> {
    let result = Known::broadcast([a, b]);
    let do_not_broadcast = a.shape.is_some() && b.shape.is_some() && result.shape.is_none();
    unless(
        Some(do_not_broadcast || differ(a.dtype, b.dtype)),
        &[a, b],
        result,
    )
}

macro_rules! arithmetic {
    ($($op:ident => $name:ident = $apply:expr;)*) => {$(
        #[infer_meta(onnx::$op, over = Known)]
        fn $name(a: &Known, b: &Known) -> Result<Known> {
            Ok(Known { elements: paired(a, b, $apply), ..binary(a, b)? })
        }
    )*};
}

arithmetic! {
    Add => add = i64::checked_add;
    Sub => sub = i64::checked_sub;
    Mul => mul = i64::checked_mul;
    Div => div = i64::checked_div;
    Mod => rest = |a, b| (b > 0).then(|| a.rem_euclid(b));
}

fn paired(a: &Known, b: &Known, apply: fn(i64, i64) -> Dim) -> Option<Vec<Dim>> {
    let (a, b) = (elements(a)?, elements(b)?);
    let count = if a.len() == 1 { b.len() } else { a.len() };
    Some(
        a.iter()
            .cycle()
            .zip(b.iter().cycle())
            .take(count)
            .map(|(&a, &b)| apply(a?, b?))
            .collect(),
    )
}

#[infer_meta(onnx::Equal, over = Known)]
fn compare(a: &Known, b: &Known) -> Result<Known> {
    Ok(test(&binary(a, b)?))
}

#[infer_meta(onnx::IsInf, over = Known)]
fn test(x: &Known) -> Known {
    cast(x, DataType::Bool)
}

#[infer_meta(onnx::Where, over = Known)]
fn select(condition: &Known, x: &Known, y: &Known) -> Known {
    Known::broadcast([x, y, condition])
}

#[infer_meta(onnx::Cast, over = Known)]
fn cast(x: &Known, to: DataType) -> Known {
    let elements = elements(x).filter(|_| matches!(to, DataType::I32 | DataType::I64));
    Known {
        dtype: Some(to),
        elements,
        ..x.type_only()
    }
}

#[infer_meta(onnx::QuantizeLinear, over = Known)]
fn quantize(x: &Known, zero_point: Option<&Known>) -> Known {
    Known {
        dtype: zero_point.map_or(Some(DataType::U8), |zero| zero.dtype),
        ..x.type_only()
    }
}

#[infer_meta(onnx::DequantizeLinear, over = Known)]
fn dequantize(x: &Known, scale: &Known) -> Known {
    like(scale, dims(x))
}
