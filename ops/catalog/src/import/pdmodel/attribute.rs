//! An `OpDesc.Attr` message: checked when the file is read, decoded when it is asked for.

use super::proto::{attr, attr_type, complex, scalar, scalar_type};
use crate::import::Result;
use crate::import::wire::{Broken, Field, Message, Number};
use op_model::{EncodedAttr, limits};
use op_registry::{Scalar, Value};
use std::borrow::Cow;

/// Checks every field of `message`, which is a part of `file`.
#[inline]
pub(super) fn check(file: &[u8], message: &[u8]) -> Result<EncodedAttr> {
    limits::check(
        message.len(),
        limits::ATTRIBUTE_BYTES,
        "bytes in an attribute",
    )?;
    let (mut name, mut ty) = (None, None);
    let mut fields = Message(message);
    while let Some((number, field)) = fields.field()? {
        match (number, field) {
            (attr::NAME, Field::Bytes(bytes)) => name = Some(bytes),
            (attr::TYPE, Field::Varint(number)) => ty = u8::try_from(number).ok(),
            (attr::S | attr::STRINGS | attr::VAR | attr::VARS, Field::Bytes(_))
            | (attr::I | attr::INTS | attr::B..=attr::LONGS, Field::Varint(_))
            | (attr::F | attr::FLOATS, Field::Fixed32(_))
            | (attr::FLOAT64S | attr::FLOAT64, Field::Fixed64(_)) => {}
            _ => check_compound(number, field)?,
        }
    }
    let name = name.ok_or("an attribute has no name")?;
    let Some(ty @ ..=attr_type::SCALARS) = ty else {
        let name = String::from_utf8_lossy(name);
        return Err(format!(
            "attribute `{}` has no type that Paddle defines",
            name.escape_debug()
        )
        .into());
    };
    if ty == attr_type::VARS {
        let most = limits::PARTS_OF_AN_OP * limits::NAME_BYTES;
        limits::check(message.len(), most, "bytes of names in an attribute")?;
    }
    let range = |part: &[u8]| {
        let start = (part.as_ptr().addr() - file.as_ptr().addr()) as u32;
        start..start + part.len() as u32
    };
    Ok(EncodedAttr {
        name: range(name),
        value: range(message),
        tag: ty,
    })
}

/// Whether a value of this type names variables or blocks.
pub(super) fn is_reference(ty: u8) -> bool {
    matches!(
        ty,
        attr_type::BLOCK | attr_type::BLOCKS | attr_type::VAR | attr_type::VARS
    )
}

/// The value; `check` has made sure that there is one.
pub(super) fn value(ty: u8, message: &[u8]) -> Option<Value<'_>> {
    decode(ty, Message(message)).ok()
}

/// Checks a packed list or a scalar.
#[cold]
fn check_compound(number: u64, field: Field) -> Result<(), Broken> {
    match number {
        attr::INTS | attr::BOOLS | attr::BLOCKS | attr::LONGS => {
            field.numbers(Number::Varint, drop)
        }
        attr::FLOATS => field.numbers(Number::Fixed32, drop),
        attr::FLOAT64S => field.numbers(Number::Fixed64, drop),
        attr::SCALAR | attr::SCALARS => scalar(field).map(drop),
        attr::NAME..=attr::STRINGS | attr::B..=attr::FLOAT64 => Err(Broken::FieldType),
        _ => Ok(()),
    }
}

fn decode(ty: u8, message: Message<'_>) -> Result<Value<'_>, Broken> {
    use Number::{Fixed32, Fixed64, Varint};
    let bits = |number, kind| {
        let mut bits = 0;
        if let Some(field) = message.last(number)? {
            field.numbers(kind, |last| bits = last)?;
        }
        Ok(bits)
    };
    let text = |number| {
        let last = message.last(number)?;
        last.map_or(Ok("".into()), lossy)
    };
    let texts = |number| repeated(message, number, |field| Ok(lossy(field)?.into_owned()));
    let float = |bits| f32::from_bits(bits as u32);
    Ok(match ty {
        attr_type::INT => Value::Int(bits(attr::I, Varint)? as i32),
        attr_type::FLOAT => Value::Float(float(bits(attr::F, Fixed32)?)),
        attr_type::STRING => Value::Str(text(attr::S)?),
        attr_type::INTS => Value::Ints(numbers(message, attr::INTS, Varint, |bits| bits as i32)?),
        attr_type::FLOATS => Value::Floats(numbers(message, attr::FLOATS, Fixed32, float)?),
        attr_type::STRINGS => Value::Strs(texts(attr::STRINGS)?),
        attr_type::BOOLEAN => Value::Bool(bits(attr::B, Varint)? != 0),
        attr_type::BOOLEANS => {
            Value::Bools(numbers(message, attr::BOOLS, Varint, |bits| bits != 0)?)
        }
        attr_type::BLOCK => Value::Block(bits(attr::BLOCK, Varint)? as i32),
        attr_type::LONG => Value::Long(bits(attr::L, Varint)? as i64),
        attr_type::BLOCKS => {
            Value::Blocks(numbers(message, attr::BLOCKS, Varint, |bits| bits as i32)?)
        }
        attr_type::LONGS => {
            Value::Longs(numbers(message, attr::LONGS, Varint, |bits| bits as i64)?)
        }
        attr_type::FLOAT64S => {
            Value::Doubles(numbers(message, attr::FLOAT64S, Fixed64, f64::from_bits)?)
        }
        attr_type::VAR => Value::Var(text(attr::VAR)?),
        attr_type::VARS => Value::Vars(texts(attr::VARS)?),
        attr_type::FLOAT64 => Value::Double(f64::from_bits(bits(attr::FLOAT64, Fixed64)?)),
        attr_type::SCALAR => Value::Scalar(
            message
                .last(attr::SCALAR)?
                .map_or(Ok(Scalar::Bool(false)), scalar)?,
        ),
        _ => Value::Scalars(repeated(message, attr::SCALARS, scalar)?),
    })
}

/// Call stacks hold paths in the exporting machine's encoding, so a value need not be UTF-8.
fn lossy(field: Field<'_>) -> Result<Cow<'_, str>, Broken> {
    field.bytes().map(String::from_utf8_lossy)
}

fn repeated<T: Clone>(
    mut message: Message,
    wanted: u64,
    element: impl Fn(Field) -> Result<T, Broken>,
) -> Result<Cow<'static, [T]>, Broken> {
    let mut list = Vec::new();
    while let Some((number, field)) = message.field()? {
        if number == wanted {
            list.push(element(field)?);
        }
    }
    Ok(list.into())
}

fn numbers<T: Clone>(
    mut message: Message,
    wanted: u64,
    kind: Number,
    element: fn(u64) -> T,
) -> Result<Cow<'static, [T]>, Broken> {
    let mut list = Vec::new();
    while let Some((number, field)) = message.field()? {
        if number == wanted {
            field.numbers(kind, |bits| list.push(element(bits)))?;
        }
    }
    Ok(list.into())
}

fn scalar(field: Field) -> Result<Scalar, Broken> {
    let message = field.message()?;
    let integer = |number| message.last(number)?.map_or(Ok(0), Field::integer);
    let double = |message: Message, number| message.last(number)?.map_or(Ok(0.0), Field::double);
    Ok(match integer(scalar::TYPE)? {
        scalar_type::BOOLEAN => Scalar::Bool(integer(scalar::B)? != 0),
        scalar_type::LONG => Scalar::Int(integer(scalar::I)?),
        scalar_type::FLOAT64 => Scalar::Float(double(message, scalar::R)?),
        scalar_type::COMPLEX128 => {
            let parts = message
                .last(scalar::C)?
                .ok_or(Broken::FieldType)?
                .message()?;
            Scalar::Complex(double(parts, complex::R)?, double(parts, complex::I)?)
        }
        _ => return Err(Broken::FieldType),
    })
}
