//! The Rust types that an attribute can be read as.

use super::{AttrValue, Block, Dimension, IntArray, Shape, Sourced};
use crate::desc::{Number, NumberType};
use crate::param_type::{Base, ParamType};
use crate::{AttrProblem, AttrType, DataType, Place, Scalar, Value};
use std::borrow::Cow;

/// A type that an attribute can be read as: by an accessor, by [`View::get`](crate::View::get), or
/// as a field of a `#[derive(Op)]` struct.
pub trait FromAttr<'a>: Sized {
    #[doc(hidden)]
    const TYPE: ParamType;

    #[doc(hidden)]
    fn from_attr(value: AttrValue<'a>) -> Result<Self, AttrProblem>;

    /// A short cut for a stored value that needs no default, conversion or check.
    #[doc(hidden)]
    #[inline]
    fn exactly(_stored: Number) -> Option<Self> {
        None
    }

    /// The same for any value that is stored in its declared type.
    #[doc(hidden)]
    #[inline]
    fn unchanged(_stored: Value<'a>) -> Option<Self> {
        None
    }
}

/// The enum of a string attribute's `choices`.
pub trait Choice: Copy + 'static {
    /// The enum's name.
    const NAME: &'static str;
    /// The values as programs store them, in the order of [`Self::ALL`].
    const VALUES: &'static [&'static str];
    /// Every variant.
    const ALL: &'static [Self];
}

/// The variant that a value names.
#[doc(hidden)]
pub fn choice_from<C: Choice>(value: AttrValue) -> Result<C, AttrProblem> {
    let word = <Cow<str>>::from_attr(value)?;
    let index = C::VALUES.iter().position(|value| *value == word);
    index
        .map(|index| C::ALL[index])
        .ok_or_else(|| AttrProblem::not_a_choice(&word, C::VALUES))
}

#[inline]
fn present(value: AttrValue<'_>, ty: AttrType) -> Result<Value<'_>, AttrProblem> {
    match value {
        AttrValue::Value(value) => value.coerce(ty).map_err(AttrProblem::Mismatch),
        AttrValue::Tensor(source) => Err(AttrProblem::NeedsSourced(source)),
        AttrValue::None => Err(AttrProblem::NeedsOption),
    }
}

macro_rules! from_attr {
    ($($ty:ty: $attr:ident, $variant:ident($inner:ident) => $convert:expr $(, |$bits:ident| $exactly:expr)?;)*) => {$(
        impl<'a> FromAttr<'a> for $ty {
            const TYPE: ParamType = ParamType::of(Base::Attr(AttrType::$attr));

            #[inline]
            fn from_attr(value: AttrValue<'a>) -> Result<Self, AttrProblem> {
                match present(value, AttrType::$attr)? {
                    Value::$variant($inner) => Option::from($convert).ok_or(AttrProblem::NotADtype),
                    _ => unreachable!("`coerce` gives the variant of the type that it is asked for"),
                }
            }

            #[inline]
            fn unchanged(stored: Value<'a>) -> Option<Self> {
                if let Value::$variant($inner) = stored { $convert.into() } else { None }
            }

            $(#[inline]
            fn exactly(Number(ty, $bits): Number) -> Option<Self> {
                (ty == NumberType::$variant).then_some($exactly)
            })?
        }
    )*};
}

from_attr! {
    bool: Bool, Bool(value) => value, |bits| bits != 0;
    i32: Int, Int(value) => value, |bits| bits as i32;
    i64: Long, Long(value) => value, |bits| bits as i64;
    f32: Float, Float(value) => value, |bits| f32::from_bits(bits as u32);
    f64: Double, Double(value) => value, |bits| f64::from_bits(bits);
    Scalar: Scalar, Scalar(value) => value;
    Place: Place, Int(number) => Place(number);
    Block: Block, Block(index) => Block(index);
    DataType: DataType, Int(number) => DataType::from_number(number);
    IntArray: IntArray, Longs(list) => IntArray(list.into());
    String: Str, Str(text) => text.into_owned();
    Cow<'a, str>: Str, Str(text) => text;
}

macro_rules! lists {
    ($($element:ty: $list:ident),*) => {
        from_attr! {$(
            Vec<$element>: $list, $list(list) => list.into_owned();
            Cow<'a, [$element]>: $list, $list(list) => list;
        )*}
    };
}
lists!(bool: Bools, i32: Ints, i64: Longs, f32: Floats, f64: Doubles, String: Strs, Scalar: Scalars);

fn dimension(size: i64) -> Result<Option<usize>, AttrProblem> {
    match size {
        -1 => Ok(None),
        _ => size
            .try_into()
            .map(Some)
            .map_err(|_| AttrProblem::NotADimension(size)),
    }
}

impl<'a> FromAttr<'a> for Dimension {
    const TYPE: ParamType = ParamType::of(Base::Dimension);

    fn from_attr(value: AttrValue<'a>) -> Result<Self, AttrProblem> {
        dimension(i64::from_attr(value)?).map(Self)
    }
}

impl<'a> FromAttr<'a> for Shape {
    const TYPE: ParamType = ParamType::of(Base::Shape);

    fn from_attr(value: AttrValue<'a>) -> Result<Self, AttrProblem> {
        <Cow<[i64]>>::from_attr(value)?
            .iter()
            .map(|&size| dimension(size))
            .collect::<Result<_, _>>()
            .map(Self)
    }
}

impl<'a, T: FromAttr<'a>> FromAttr<'a> for Option<T> {
    const TYPE: ParamType = T::TYPE.optional();

    fn from_attr(value: AttrValue<'a>) -> Result<Self, AttrProblem> {
        match value {
            AttrValue::None => Ok(None),
            value => T::from_attr(value).map(Some),
        }
    }
}

impl<'a, T: FromAttr<'a>> FromAttr<'a> for Sourced<T> {
    const TYPE: ParamType = T::TYPE;

    fn from_attr(value: AttrValue<'a>) -> Result<Self, AttrProblem> {
        match value {
            AttrValue::Tensor(source) => Ok(Self::Tensor(source)),
            value => T::from_attr(value).map(Self::Value),
        }
    }
}

/// Declares the enum of an attribute's `choices`.
#[doc(hidden)]
#[macro_export]
macro_rules! __choices {
    ($(#[$doc:meta])* $name:ident { $($(#[$variant_doc:meta])* $variant:ident = $value:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[$variant_doc])* $variant,)*
        }

        impl $name {
            /// The value as programs store it.
            pub const fn as_str(self) -> &'static str {
                <Self as $crate::Choice>::VALUES[self as usize]
            }
        }

        impl $crate::Choice for $name {
            const NAME: &'static str = ::core::stringify!($name);
            const VALUES: &'static [&'static str] = &[$($value),*];
            const ALL: &'static [Self] = &[$(Self::$variant),*];
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl ::core::convert::From<$name> for $crate::Value<'_> {
            fn from(choice: $name) -> Self {
                ::core::convert::From::from(choice.as_str())
            }
        }

        impl<'a> $crate::FromAttr<'a> for $name {
            const TYPE: $crate::__private::ParamType = $crate::__private::ParamType::choice::<Self>();

            fn from_attr(value: $crate::AttrValue<'a>) -> $crate::Result<Self, $crate::AttrProblem> {
                $crate::__private::choice_from(value)
            }
        }

        impl<'a, V: $crate::AnyTensor> $crate::__private::Param<'a, V> for $name {
            const TYPE: $crate::__private::ParamType = $crate::__private::ParamType::choice::<Self>();
            type Scratch = ();

            #[inline]
            fn fetch(call: &$crate::__private::CallFrame<'a, V>, index: usize, _: &mut ()) -> $crate::Result<Self> {
                call.choice(index)
            }
        }
    };
}
