//! Converts a stored attribute to the type that its op declares.

use crate::{AttrType, DataType, Scalar, Value};
use std::fmt;

/// Why a stored value cannot be read as the wanted type.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    stored: &'static str,
    wanted: AttrType,
    detail: Option<String>,
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            stored,
            wanted,
            detail,
        } = self;
        write!(
            f,
            "is stored as {stored}, but must be `{wanted}` ({})",
            wanted.stored_name()
        )?;
        detail.iter().try_for_each(|detail| write!(f, ": {detail}"))
    }
}

impl std::error::Error for Mismatch {}

/// What is wrong beyond the two types, if anything.
type Detail = Option<String>;

impl<'a> Value<'a> {
    /// This value as `wanted`, if it can be converted without losing data.
    ///
    /// The result is the variant of that name; an `IntArray` is [`Value::Longs`], and a `DataType`
    /// or `Place` is [`Value::Int`].
    ///
    /// ```
    /// use op_spec::{AttrType, Value};
    ///
    /// assert_eq!(Value::Long(3).coerce(AttrType::Ints), Ok(Value::from([3])));
    /// assert!(Value::Long(1 << 40).coerce(AttrType::Int).is_err());
    /// ```
    #[inline]
    pub fn coerce(self, wanted: AttrType) -> Result<Value<'a>, Mismatch> {
        match (self.attr_type(), wanted) {
            (Some(stored), _) if stored == wanted => Ok(self),
            (Some(AttrType::Longs), AttrType::IntArray) => Ok(self),
            _ => self.convert(wanted),
        }
    }

    fn convert(&self, wanted: AttrType) -> Result<Value<'static>, Mismatch> {
        let converted = match wanted {
            AttrType::Bools => list(self, boolean),
            AttrType::Ints => list(self, int),
            AttrType::Longs | AttrType::IntArray => list(self, long),
            AttrType::Floats => list(self, float),
            AttrType::Doubles => list(self, double),
            AttrType::Strs => list(self, text),
            AttrType::Scalars => list(self, scalar),
            AttrType::Bool => boolean(self).map(Value::Bool),
            AttrType::Int | AttrType::Place => int(self).map(Value::Int),
            AttrType::Long => long(self).map(Value::Long),
            AttrType::Float => float(self).map(Value::Float),
            AttrType::Double => double(self).map(Value::Double),
            AttrType::Scalar => scalar(self).map(Value::Scalar),
            AttrType::DataType => dtype_number(self).map(Value::Int),
            AttrType::Str | AttrType::Block => Err(None),
        };
        converted.map_err(|detail| Mismatch {
            stored: self.stored_name(),
            wanted,
            detail,
        })
    }
}

fn list<T>(
    value: &Value,
    element: fn(&Value) -> Result<T, Detail>,
) -> Result<Value<'static>, Detail>
where
    Value<'static>: From<Vec<T>>,
{
    if matches!(value, Value::Bools(list) if !list.is_empty()) {
        return Err(Some(
            "only an empty list of booleans stands for another list".into(),
        ));
    }
    let elements = value.elements().unwrap_or_else(|| vec![value.borrowed()]);
    elements
        .iter()
        .map(element)
        .collect::<Result<Vec<T>, _>>()
        .map(Value::from)
}

fn boolean(value: &Value) -> Result<bool, Detail> {
    match *value {
        Value::Bool(value) => Ok(value),
        _ => long(value).map(|number| number != 0),
    }
}

fn long(value: &Value) -> Result<i64, Detail> {
    match *value {
        Value::Int(number) => Ok(number.into()),
        Value::Long(number) => Ok(number),
        _ => Err(None),
    }
}

fn int(value: &Value) -> Result<i32, Detail> {
    let number = long(value)?;
    number
        .try_into()
        .map_err(|_| Some(format!("{number} does not fit in 32 bits")))
}

fn double(value: &Value) -> Result<f64, Detail> {
    match *value {
        Value::Float(number) => Ok(number.into()),
        Value::Double(number) => Ok(number),
        Value::Scalar(Scalar::Complex(_, imaginary)) if imaginary != 0.0 => {
            Err(Some(format!("{value} is not a real number")))
        }
        Value::Scalar(scalar) => Ok(scalar.to_f64()),
        _ => long(value).map(|number| number as f64),
    }
}

fn float(value: &Value) -> Result<f32, Detail> {
    let number = double(value)?;
    if number.is_finite() && (number as f32).is_infinite() {
        return Err(Some(format!("{number:e} is too large for a float")));
    }
    Ok(number as f32)
}

fn text(value: &Value) -> Result<String, Detail> {
    match value {
        Value::Str(text) => Ok(text.to_string()),
        _ => Err(None),
    }
}

fn scalar(value: &Value) -> Result<Scalar, Detail> {
    match value {
        Value::Bool(truth) => Ok(Scalar::Bool(*truth)),
        Value::Int(_) | Value::Long(_) => long(value).map(Scalar::Int),
        Value::Scalar(scalar) => Ok(*scalar),
        Value::Str(text) => text
            .parse()
            .map_err(|_| Some(format!("{text:?} is not a number"))),
        _ => double(value).map(Scalar::Float),
    }
}

fn dtype_number(value: &Value) -> Result<i32, Detail> {
    match int(value)? {
        number if number < 0 || DataType::from_number(number).is_some() => Ok(number),
        number => Err(Some(format!("{number} is not the number of a dtype"))),
    }
}
