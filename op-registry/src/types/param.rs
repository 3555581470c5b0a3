//! What can stand between the angle brackets of a type.

use super::TypeParser;
use crate::{DataType, Layout, Result, Target, TensorType};
use std::fmt::{self, Formatter};

/// A field of a `#[derive(DialectType)]` struct. What it prints, it must parse back.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be a parameter of a type",
    label = "expected an integer, `bool`, `String`, `Target`, `Layout`, `DataType`, another type, or a `Vec` of these"
)]
pub trait TypeParam: Sized {
    /// Reads the parameter.
    fn parse(parser: &mut TypeParser) -> Result<Self>;

    /// Writes the parameter.
    fn print(&self, f: &mut Formatter) -> fmt::Result;
}

macro_rules! words {
    ($($ty:ty),*: |$word:ident| $parse:expr) => {$(
        impl TypeParam for $ty {
            #[inline]
            fn parse(parser: &mut TypeParser) -> Result<Self> {
                parser.word(|$word| $parse)
            }
            fn print(&self, f: &mut Formatter) -> fmt::Result {
                write!(f, "{self}")
            }
        }
    )*};
}
words!(Target, Layout: |word| word.parse());
words!(bool, u8, u16, u32, u64, usize, i8, i16, i32, i64: |word| {
    word.parse().map_err(|_| format!("`{word}` is no `{}`", std::any::type_name::<Self>()))
});

impl TypeParam for DataType {
    fn parse(parser: &mut TypeParser) -> Result<Self> {
        parser.word(|word| {
            let known = || {
                Self::ALL
                    .iter()
                    .map(|dtype| short_name(*dtype))
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            word.parse()
                .map_err(|_| format!("unknown precision `{word}`; expected one of {}", known()))
        })
    }
    fn print(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&short_name(*self))
    }
}

fn short_name(dtype: DataType) -> String {
    format!("{dtype:?}").to_ascii_uppercase()
}

/// Its three parts, as three parameters.
impl TypeParam for TensorType {
    fn parse(parser: &mut TypeParser) -> Result<Self> {
        let target = parser.param()?;
        let layout = parser.after(",", TypeParam::parse)?;
        let dtype = parser.after(",", TypeParam::parse)?;
        Ok(Self {
            target,
            layout,
            dtype,
        })
    }
    fn print(&self, f: &mut Formatter) -> fmt::Result {
        write!(
            f,
            "{}, {}, {}",
            self.target,
            self.layout,
            short_name(self.dtype)
        )
    }
}

impl TypeParam for String {
    fn parse(parser: &mut TypeParser) -> Result<Self> {
        parser.quoted()
    }
    fn print(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "\"{}\"", self.replace('\\', "\\\\").replace('"', "\\\""))
    }
}

/// `[a, b]`
impl<T: TypeParam> TypeParam for Vec<T> {
    fn parse(parser: &mut TypeParser) -> Result<Self> {
        parser.expect("[")?;
        let mut items = Vec::new();
        while !parser.eat("]") {
            if !items.is_empty() {
                parser.expect(",")?;
            }
            items.push(parser.param()?);
        }
        Ok(items)
    }
    fn print(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("[")?;
        for (index, item) in self.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { ", " })?;
            item.print(f)?;
        }
        f.write_str("]")
    }
}
