//! Attribute types, and attribute values as a saved program stores them.

use crate::Scalar;
use std::{borrow::Cow, fmt};

macro_rules! attr_types {
    ($($variant:ident = $yaml:literal, $stored:literal;)*) => {
        /// The type of an attribute. It prints as YAML spells it.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum AttrType {
            $(#[doc = concat!("`", $yaml, "`")] $variant,)*
        }

        impl AttrType {
            /// Every type, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The type as YAML spells it: `int64_t[]`.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $yaml,)*
                }
            }

            /// Paddle's name for the form in which a program stores this type: `LONGS`.
            pub const fn stored_name(self) -> &'static str {
                match self {
                    $(Self::$variant => $stored,)*
                }
            }
        }
    };
}

attr_types! {
    Bool = "bool", "BOOLEAN";
    Int = "int", "INT";
    Long = "int64_t", "LONG";
    Float = "float", "FLOAT";
    Double = "double", "FLOAT64";
    Str = "str", "STRING";
    Scalar = "Scalar", "SCALAR";
    Bools = "bool[]", "BOOLEANS";
    Ints = "int[]", "INTS";
    Longs = "int64_t[]", "LONGS";
    Floats = "float[]", "FLOATS";
    Doubles = "double[]", "FLOAT64S";
    Strs = "str[]", "STRINGS";
    Scalars = "Scalar[]", "SCALARS";
    IntArray = "IntArray", "LONGS";
    DataType = "DataType", "INT";
    Place = "Place", "INT";
    Block = "Block", "BLOCK";
}

impl AttrType {
    /// The type of one element, if this is a list.
    pub const fn element(self) -> Option<Self> {
        Some(match self {
            Self::Bools => Self::Bool,
            Self::Ints => Self::Int,
            Self::Longs | Self::IntArray => Self::Long,
            Self::Floats => Self::Float,
            Self::Doubles => Self::Double,
            Self::Strs => Self::Str,
            Self::Scalars => Self::Scalar,
            _ => return None,
        })
    }

    /// Whether an attribute of this type can be a tensor operand.
    pub const fn may_be_tensor(self) -> bool {
        matches!(self, Self::Scalar | Self::IntArray)
    }
}

impl fmt::Display for AttrType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// An attribute's value as a saved program stores it. `Value<'static>` owns its data.
#[derive(Clone, Debug, PartialEq)]
pub enum Value<'a> {
    /// `BOOLEAN`
    Bool(bool),
    /// `INT`
    Int(i32),
    /// `LONG`
    Long(i64),
    /// `FLOAT`
    Float(f32),
    /// `FLOAT64`
    Double(f64),
    /// `STRING`
    Str(Cow<'a, str>),
    /// `SCALAR`
    Scalar(Scalar),
    /// `BOOLEANS`
    Bools(Cow<'a, [bool]>),
    /// `INTS`
    Ints(Cow<'a, [i32]>),
    /// `LONGS`
    Longs(Cow<'a, [i64]>),
    /// `FLOATS`
    Floats(Cow<'a, [f32]>),
    /// `FLOAT64S`
    Doubles(Cow<'a, [f64]>),
    /// `STRINGS`
    Strs(Cow<'a, [String]>),
    /// `SCALARS`
    Scalars(Cow<'a, [Scalar]>),
    /// `VAR`: the name of the variable that holds the value.
    Var(Cow<'a, str>),
    /// `VARS`: the names of variables that each hold one element.
    Vars(Cow<'a, [String]>),
    /// `BLOCK`: the index of a block of the program.
    Block(i32),
    /// `BLOCKS`
    Blocks(Cow<'a, [i32]>),
}

/// Rebuilds a value with `$convert` applied to each `Cow`.
macro_rules! map_cow {
    ($value:expr, |$cow:ident| $convert:expr, |$plain:ident| $copy:expr) => {
        map_cow!($value, $cow, $convert, $plain, $copy;
            Bool Int Long Float Double Scalar Block;
            Str Bools Ints Longs Floats Doubles Strs Scalars Var Vars Blocks)
    };
    ($value:expr, $cow:ident, $convert:expr, $plain:ident, $copy:expr; $($small:ident)*; $($large:ident)*) => {
        match $value {
            $(Value::$small($plain) => Value::$small($copy),)*
            $(Value::$large($cow) => Value::$large($convert),)*
        }
    };
}

impl Value<'_> {
    /// The same value, borrowing from this one.
    #[inline]
    pub fn borrowed(&self) -> Value<'_> {
        map_cow!(self, |cow| Cow::Borrowed(&**cow), |plain| *plain)
    }

    /// The same value, owning its data.
    pub fn into_owned(self) -> Value<'static> {
        map_cow!(self, |cow| Cow::Owned(cow.into_owned()), |plain| plain)
    }

    /// The type that this value has as it is stored. Variables and lists of blocks have none.
    #[inline]
    pub const fn attr_type(&self) -> Option<AttrType> {
        Some(match self {
            Self::Bool(_) => AttrType::Bool,
            Self::Int(_) => AttrType::Int,
            Self::Long(_) => AttrType::Long,
            Self::Float(_) => AttrType::Float,
            Self::Double(_) => AttrType::Double,
            Self::Str(_) => AttrType::Str,
            Self::Scalar(_) => AttrType::Scalar,
            Self::Bools(_) => AttrType::Bools,
            Self::Ints(_) => AttrType::Ints,
            Self::Longs(_) => AttrType::Longs,
            Self::Floats(_) => AttrType::Floats,
            Self::Doubles(_) => AttrType::Doubles,
            Self::Strs(_) => AttrType::Strs,
            Self::Scalars(_) => AttrType::Scalars,
            Self::Block(_) => AttrType::Block,
            Self::Var(_) | Self::Vars(_) | Self::Blocks(_) => return None,
        })
    }

    /// Paddle's name for the form of this value: `LONGS`.
    pub const fn stored_name(&self) -> &'static str {
        match (self.attr_type(), self) {
            (Some(ty), _) => ty.stored_name(),
            (None, Self::Var(_)) => "VAR",
            (None, Self::Vars(_)) => "VARS",
            (None, _) => "BLOCKS",
        }
    }

    /// The elements of a list, or `None` for a single value.
    pub fn elements(&self) -> Option<Vec<Value<'_>>> {
        fn each<'a, T: Copy>(list: &[T], wrap: fn(T) -> Value<'a>) -> Vec<Value<'a>> {
            list.iter().copied().map(wrap).collect()
        }
        Some(match self {
            Self::Bools(list) => each(list, Value::Bool),
            Self::Ints(list) => each(list, Value::Int),
            Self::Longs(list) => each(list, Value::Long),
            Self::Floats(list) => each(list, Value::Float),
            Self::Doubles(list) => each(list, Value::Double),
            Self::Scalars(list) => each(list, Value::Scalar),
            Self::Blocks(list) => each(list, Value::Block),
            Self::Strs(list) => list.iter().map(|text| Value::Str(text.into())).collect(),
            Self::Vars(list) => list.iter().map(|name| Value::Var(name.into())).collect(),
            _ => return None,
        })
    }
}

/// Prints as a default is written in YAML: `1.5`, `"NCHW"`, `{1, 1}`.
impl fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bool(value) => write!(f, "{value}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Long(value) => write!(f, "{value}"),
            Self::Float(value) => write!(f, "{value:?}"),
            Self::Double(value) => write!(f, "{value:?}"),
            Self::Str(text) => write!(f, "{text:?}"),
            Self::Scalar(value) => write!(f, "{value}"),
            Self::Var(name) => write!(f, "variable {name:?}"),
            Self::Block(index) => write!(f, "block {index}"),
            list => {
                let elements = list.elements().unwrap_or_default();
                let texts: Vec<_> = elements.iter().map(Value::to_string).collect();
                write!(f, "{{{}}}", texts.join(", "))
            }
        }
    }
}

macro_rules! value_from {
    ($($single:ident, $list:ident: $ty:ty;)*) => {$(
        impl From<$ty> for Value<'_> {
            fn from(value: $ty) -> Self {
                Self::$single(value.into())
            }
        }
        impl From<Vec<$ty>> for Value<'_> {
            fn from(list: Vec<$ty>) -> Self {
                Self::$list(list.into())
            }
        }
        impl<'a> From<&'a [$ty]> for Value<'a> {
            fn from(list: &'a [$ty]) -> Self {
                Self::$list(list.into())
            }
        }
        impl<const N: usize> From<[$ty; N]> for Value<'_> {
            fn from(list: [$ty; N]) -> Self {
                Vec::from(list).into()
            }
        }
    )*};
}

value_from! {
    Bool, Bools: bool;
    Int, Ints: i32;
    Long, Longs: i64;
    Float, Floats: f32;
    Double, Doubles: f64;
    Str, Strs: String;
    Scalar, Scalars: Scalar;
}

impl<'a> From<&'a str> for Value<'a> {
    fn from(text: &'a str) -> Self {
        Self::Str(text.into())
    }
}

impl From<crate::DataType> for Value<'_> {
    fn from(dtype: crate::DataType) -> Self {
        Self::Int(dtype.number())
    }
}
