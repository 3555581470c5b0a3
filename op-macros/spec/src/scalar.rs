//! One number of any dtype.

use std::{fmt, num::ParseFloatError, str::FromStr};

/// One number of any dtype, held without loss.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scalar {
    /// A truth value.
    Bool(bool),
    /// An integer.
    Int(i64),
    /// An integer above `i64::MAX`.
    Uint(u64),
    /// A real number.
    Float(f64),
    /// A real and an imaginary part.
    Complex(f64, f64),
}

impl Scalar {
    /// The nearest `f64`; of a complex number, the real part.
    pub const fn to_f64(self) -> f64 {
        match self {
            Self::Bool(value) => value as u8 as f64,
            Self::Int(value) => value as f64,
            Self::Uint(value) => value as f64,
            Self::Float(value) | Self::Complex(value, _) => value,
        }
    }

    /// The value as an `i64`, rounded toward zero and saturating.
    pub const fn to_i64(self) -> i64 {
        match self {
            Self::Int(value) => value,
            other => other.to_f64() as i64,
        }
    }

    /// Whether the value is not zero.
    pub fn to_bool(self) -> bool {
        self.to_f64() != 0.0 || matches!(self, Self::Complex(_, imaginary) if imaginary != 0.0)
    }
}

macro_rules! scalar_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Scalar {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}
scalar_from!(bool => Bool, i32 => Int, i64 => Int, f32 => Float, f64 => Float);

impl FromStr for Scalar {
    type Err = ParseFloatError;

    fn from_str(text: &str) -> Result<Self, ParseFloatError> {
        let text = text.trim();
        // An integer that went through `f64` would lose its digits past 2^53.
        let whole = text.strip_suffix(".0").unwrap_or(text);
        let float = text.parse().map(Self::Float)?;
        if whole.len() < text.len() && float.to_f64().abs() < (1u64 << 53) as f64 {
            return Ok(float);
        }
        let integer = whole
            .parse()
            .map(Self::Int)
            .or_else(|_| whole.parse().map(Self::Uint));
        Ok(integer.unwrap_or(float))
    }
}

impl fmt::Display for Scalar {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => value.fmt(f),
            Self::Int(value) => value.fmt(f),
            Self::Uint(value) => value.fmt(f),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Complex(real, imaginary) => write!(f, "{real:?}{imaginary:+?}j"),
        }
    }
}
