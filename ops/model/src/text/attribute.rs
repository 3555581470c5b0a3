//! Attributes in the text form, both ways.

use super::cursor::{Cursor, Result, is_plain};
use crate::limits;
use op_registry::{Scalar, Value};
use std::fmt::{self, Display, Formatter, Write};

/// An attribute as it is written, with its place.
pub(super) struct Written {
    pub(super) at: usize,
    pub(super) form: Form,
}

pub(super) enum Form {
    Single(Value<'static>),
    List(Vec<Written>),
    Dictionary(Vec<Entry>),
    /// `unit`, or a function's type.
    Nothing,
}

pub(super) struct Entry {
    pub(super) at: usize,
    pub(super) name: String,
    pub(super) value: Written,
}

impl Cursor<'_> {
    /// The entries in braces, if braces come next.
    pub(super) fn dictionary(&mut self) -> Result<Vec<Entry>> {
        match self.sees("{") {
            true => self.entries(0, self.at),
            false => Ok(Vec::new()),
        }
    }

    fn entries(&mut self, depth: usize, start: usize) -> Result<Vec<Entry>> {
        let mut names = foldhash::HashSet::default();
        self.list(["{", "}"], |cursor| {
            let at = cursor.at;
            let name = if cursor.sees("\"") {
                cursor.string()?
            } else {
                cursor.take_while(is_plain).to_owned()
            };
            if name.is_empty() {
                return Err(cursor.expected("an attribute's name"));
            }
            if !names.insert(name.clone()) {
                return Err(cursor.error(at, format!("`{}` is given twice", name.escape_debug())));
            }
            cursor.check_limit(names.len(), limits::PARTS_OF_AN_OP, "attributes")?;
            cursor.expect("=")?;
            Ok(Entry {
                at,
                name,
                value: cursor.attribute(depth + 1, start)?,
            })
        })
    }

    fn attribute(&mut self, depth: usize, start: usize) -> Result<Written> {
        self.check_limit(depth, limits::NESTING, "nested attributes")?;
        self.check_limit(
            self.at - start,
            limits::ATTRIBUTE_BYTES,
            "bytes of attributes",
        )?;
        let at = self.at;
        let form = match self.rest().chars().next() {
            Some('[') => {
                Form::List(self.list(["[", "]"], |cursor| cursor.attribute(depth + 1, start))?)
            }
            Some('{') => Form::Dictionary(self.entries(depth, start)?),
            Some('"') => Form::Single(self.string()?.into()),
            Some('@') if self.eat("@") => {
                let name = if self.sees("\"") {
                    self.string()?
                } else {
                    self.take_while(is_plain).to_owned()
                };
                Form::Single(Value::Var(name.into()))
            }
            Some('(') => {
                // The block's arguments and its `return` say the same.
                self.list(["(", ")"], Self::type_text)?;
                self.expect("->")?;
                self.one_or_list(Self::type_text).map(|_| Form::Nothing)?
            }
            Some('-' | '0'..='9') => Form::Single(self.number()?),
            _ if self.eat("true") => Form::Single(true.into()),
            _ if self.eat("false") => Form::Single(false.into()),
            _ if self.eat("unit") => Form::Nothing,
            _ => return Err(self.expected("a number, a string, `true`, `false` or a list")),
        };
        Ok(Written { at, form })
    }

    fn number(&mut self) -> Result<Value<'static>> {
        let (at, text) = (
            self.at,
            self.take_while(|c| is_plain(c) || "+-".contains(c)),
        );
        let is_whole = text.starts_with("0x") || !text.contains(['.', 'e', 'E']);
        let ty = match (self.eat(":"), is_whole) {
            (true, _) => self.take_while(is_plain),
            (false, true) => "i64",
            (false, false) => "f64",
        };
        let bits = text
            .strip_prefix("0x")
            .and_then(|digits| u64::from_str_radix(digits, 16).ok());
        let value = match (ty, bits) {
            ("f32", Some(bits)) => bits.try_into().ok().map(f32::from_bits).map(Value::Float),
            ("f64", Some(bits)) => Some(f64::from_bits(bits).into()),
            ("f32", _) => text
                .parse()
                .ok()
                .filter(|it: &f32| it.is_finite())
                .map(Value::Float),
            ("f64", _) => text
                .parse()
                .ok()
                .filter(|it: &f64| it.is_finite())
                .map(Value::Double),
            ("i32", _) => text.parse().ok().map(Value::Int),
            ("i64", _) => text.parse().ok().map(Value::Long),
            ("ui64", _) => text.parse().ok().map(|it| Scalar::Uint(it).into()),
            _ => return Err(self.error(
                at,
                format!(
                    "a number's type must be `i32`, `i64`, `ui64`, `f32` or `f64`, not `{ty:.40}`"
                ),
            )),
        };
        value.ok_or_else(|| self.error(at, format!("`{text:.40}` is no `{ty}`")))
    }
}

fn scalar(value: &Value) -> Option<Scalar> {
    Some(match *value {
        Value::Bool(truth) => Scalar::Bool(truth),
        Value::Int(number) => Scalar::Int(number.into()),
        Value::Long(number) => Scalar::Int(number),
        Value::Float(number) => Scalar::Float(number.into()),
        Value::Double(number) => Scalar::Float(number),
        Value::Scalar(scalar) => scalar,
        _ => return None,
    })
}

impl Written {
    fn single(&self) -> Option<&Value<'static>> {
        match &self.form {
            Form::Single(value) => Some(value),
            _ => None,
        }
    }

    pub(super) fn items(&self) -> Option<&[Self]> {
        match &self.form {
            Form::List(items) => Some(items),
            _ => None,
        }
    }

    pub(super) fn text(&self) -> Option<&str> {
        match self.single()? {
            Value::Str(text) => Some(text),
            _ => None,
        }
    }

    pub(super) fn integer(&self) -> Option<i64> {
        match scalar(self.single()?)? {
            Scalar::Int(number) => Some(number),
            _ => None,
        }
    }

    pub(super) fn scalars(&self) -> Option<Vec<Scalar>> {
        self.items()?
            .iter()
            .map(|item| scalar(item.single()?))
            .collect()
    }

    /// What an op can store: a single value, or a list of one kind.
    pub(super) fn value(&self) -> Option<Value<'static>> {
        let Some(items) = self.items() else {
            return self.single().cloned();
        };
        macro_rules! first_of {
            ($($single:ident => $list:ident),*) => {
                None$(.or_else(|| {
                    let each = items.iter().map(|item| match item.single()? {
                        Value::$single(it) => Some(it.clone().into()),
                        _ => None,
                    });
                    each.collect::<Option<Vec<_>>>().map(|all| Value::$list(all.into()))
                }))*
            };
        }
        first_of!(Long => Longs, Int => Ints, Bool => Bools, Float => Floats, Double => Doubles, Str => Strs, Var => Vars)
            .or_else(|| self.scalars().map(Value::from))
    }
}

/// Items with commas between them.
pub(super) fn separated<T>(
    f: &mut Formatter,
    items: impl IntoIterator<Item = T>,
    mut write: impl FnMut(&mut Formatter, T) -> fmt::Result,
) -> fmt::Result {
    items.into_iter().enumerate().try_for_each(|(index, item)| {
        f.write_str(if index == 0 { "" } else { ", " })?;
        write(f, item)
    })
}

pub(super) fn write_value(f: &mut Formatter, value: &Value) -> fmt::Result {
    // MLIR takes `1.0e-5`, but not `1e-5`.
    let pointed = |number: String| {
        if number.contains('.') {
            number
        } else {
            number.replace('e', ".0e")
        }
    };
    match *value {
        Value::Bool(truth) | Value::Scalar(Scalar::Bool(truth)) => write!(f, "{truth}"),
        Value::Int(number) | Value::Block(number) => write!(f, "{number}"),
        Value::Long(number) | Value::Scalar(Scalar::Int(number)) => write!(f, "{number}"),
        Value::Scalar(Scalar::Uint(number)) => write!(f, "{number} : ui64"),
        Value::Float(number) if !number.is_finite() => write!(f, "{:#X} : f32", number.to_bits()),
        Value::Float(number) => write!(f, "{} : f32", pointed(format!("{number:?}"))),
        Value::Double(number) | Value::Scalar(Scalar::Float(number)) => match number.is_finite() {
            true => f.write_str(&pointed(format!("{number:?}"))),
            false => write!(f, "{:#X} : f64", number.to_bits()),
        },
        Value::Scalar(Scalar::Complex(real, imaginary)) => {
            write_value(f, &[real, imaginary].into())
        }
        Value::Str(ref text) => Quoted(text).fmt(f),
        Value::Var(ref slot) => write!(f, "@{}", Quoted(slot)),
        _ => {
            f.write_str("[")?;
            separated(f, &value.elements().unwrap_or_default(), write_value)?;
            f.write_str("]")
        }
    }
}

/// A string literal.
pub(super) struct Quoted<'a>(pub(super) &'a str);

impl Display for Quoted<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_char('"')?;
        for byte in self.0.bytes() {
            match byte {
                b' '..=b'~' if byte != b'"' && byte != b'\\' => f.write_char(byte.into())?,
                _ => write!(f, "\\{byte:02X}")?,
            }
        }
        f.write_char('"')
    }
}
