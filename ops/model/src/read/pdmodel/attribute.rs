//! An `OpDesc.Attr` message: checked when the file is read, decoded when it is asked for.

use crate::limits;
use crate::read::wire::{Broken, Field, Message, Number};
use op_registry::{Scalar, Value};
use std::{borrow::Cow, ops::Range};

/// Where an attribute lies in its file, which is less than 4 GiB long.
#[derive(Clone)]
pub(crate) struct EncodedAttr {
    name: Range<u32>,
    message: Range<u32>,
    ty: u8,
}

// Paddle's numbers for the types whose values name something else in the program.
const BLOCK: u8 = 8;
const BLOCKS: u8 = 10;
const VAR: u8 = 13;
const VARS: u8 = 14;
const LAST_TYPE: i64 = 17;

impl EncodedAttr {
    /// Checks every field of `message`, which is a part of `file`.
    #[inline]
    pub(super) fn check(file: &[u8], message: &[u8]) -> Result<Self, String> {
        limits::check(
            message.len(),
            limits::ATTRIBUTE_BYTES,
            "bytes in an attribute",
        )?;
        let (mut name, mut ty) = (None, None);
        let mut fields = Message(message);
        while let Some((number, field)) = fields.field()? {
            match (number, field) {
                (1, Field::Bytes(bytes)) => name = Some(bytes),
                (2, Field::Varint(number)) => ty = Some(number as i64),
                (5 | 8 | 17 | 18, Field::Bytes(_))
                | (3 | 6 | 10..=15, Field::Varint(_))
                | (4 | 7, Field::Fixed32(_))
                | (16 | 19, Field::Fixed64(_))
                | (9 | 22.., _) => {}
                _ => check_compound(number, field)?,
            }
        }
        let name = name.ok_or("an attribute has no name")?;
        let Some(ty @ 0..=LAST_TYPE) = ty else {
            let name = String::from_utf8_lossy(name);
            return Err(format!(
                "attribute `{}` has no type that Paddle defines",
                name.escape_debug()
            ));
        };
        if ty as u8 == VARS {
            let most = limits::PARTS_OF_AN_OP * limits::NAME_BYTES;
            limits::check(message.len(), most, "bytes of names in an attribute")?;
        }
        let range = |part: &[u8]| {
            let start = (part.as_ptr().addr() - file.as_ptr().addr()) as u32;
            start..start + part.len() as u32
        };
        Ok(Self {
            name: range(name),
            message: range(message),
            ty: ty as u8,
        })
    }

    /// Whether its value names variables or blocks.
    pub(super) fn is_reference(&self) -> bool {
        matches!(self.ty, BLOCK | BLOCKS | VAR | VARS)
    }

    #[inline]
    pub(crate) fn is_named(&self, file: &[u8], name: &str) -> bool {
        self.name.len() == name.len() && part(file, &self.name) == name.as_bytes()
    }

    pub(crate) fn name_bytes<'a>(&self, file: &'a [u8]) -> &'a [u8] {
        part(file, &self.name)
    }

    pub(crate) fn name<'a>(&self, file: &'a [u8]) -> Option<&'a str> {
        str::from_utf8(part(file, &self.name)).ok()
    }

    /// The value; `check` has made sure that there is one.
    pub(crate) fn value<'a>(&self, file: &'a [u8]) -> Option<Value<'a>> {
        decode(self.ty, Message(part(file, &self.message))).ok()
    }
}

#[inline]
fn part<'a>(file: &'a [u8], range: &Range<u32>) -> &'a [u8] {
    &file[range.start as usize..range.end as usize]
}

/// Checks a packed list or a scalar.
#[cold]
fn check_compound(number: u64, field: Field) -> Result<(), Broken> {
    match number {
        6 | 11 | 14 | 15 => field.numbers(Number::Varint, drop),
        7 => field.numbers(Number::Fixed32, drop),
        16 => field.numbers(Number::Fixed64, drop),
        20 | 21 => scalar(field).map(drop),
        _ => Err(Broken::FieldType),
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
        0 => Value::Int(bits(3, Varint)? as i32),
        1 => Value::Float(float(bits(4, Fixed32)?)),
        2 => Value::Str(text(5)?),
        3 => Value::Ints(numbers(message, 6, Varint, |bits| bits as i32)?),
        4 => Value::Floats(numbers(message, 7, Fixed32, float)?),
        5 => Value::Strs(texts(8)?),
        6 => Value::Bool(bits(10, Varint)? != 0),
        7 => Value::Bools(numbers(message, 11, Varint, |bits| bits != 0)?),
        BLOCK => Value::Block(bits(12, Varint)? as i32),
        9 => Value::Long(bits(13, Varint)? as i64),
        BLOCKS => Value::Blocks(numbers(message, 14, Varint, |bits| bits as i32)?),
        11 => Value::Longs(numbers(message, 15, Varint, |bits| bits as i64)?),
        12 => Value::Doubles(numbers(message, 16, Fixed64, f64::from_bits)?),
        VAR => Value::Var(text(17)?),
        VARS => Value::Vars(texts(18)?),
        15 => Value::Double(f64::from_bits(bits(19, Fixed64)?)),
        16 => Value::Scalar(message.last(20)?.map_or(Ok(Scalar::Bool(false)), scalar)?),
        _ => Value::Scalars(repeated(message, 21, scalar)?),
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
    Ok(match integer(1)? {
        1 => Scalar::Bool(integer(2)? != 0),
        2 => Scalar::Int(integer(3)?),
        3 => Scalar::Float(double(message, 4)?),
        4 => {
            let parts = message.last(5)?.ok_or(Broken::FieldType)?.message()?;
            Scalar::Complex(double(parts, 1)?, double(parts, 2)?)
        }
        _ => return Err(Broken::FieldType),
    })
}
