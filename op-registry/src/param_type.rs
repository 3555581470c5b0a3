//! What a Rust type amounts to as a parameter, a field or an output.

use crate::{AttrType, Choice, TensorKind};
use op_spec::contract::Declared;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Base {
    Tensor(Option<TensorKind>),
    Attr(AttrType),
    /// The name and values of an enum.
    Choice(&'static str, &'static [&'static str]),
    Shape,
    Dimension,
    /// A type that nothing can be passed as.
    Unsupported,
}

#[derive(Clone, Copy, Debug)]
pub struct ParamType {
    pub(crate) base: Base,
    pub(crate) list: bool,
    pub(crate) optional: bool,
    pub(crate) in_place: bool,
}

/// How a Rust type falls short of what the op declares.
pub(crate) enum Misfit {
    Type,
    /// The op's may be absent, and the type has no room for that.
    MayBeAbsent,
    /// The type is an `Option` of what is always there.
    NeverAbsent,
    NotInPlace,
    /// The declared kind of tensor, then the type's.
    Kind(TensorKind, TensorKind),
}

impl ParamType {
    pub(crate) const fn of(base: Base) -> Self {
        Self {
            base,
            list: false,
            optional: false,
            in_place: false,
        }
    }

    pub const fn choice<C: Choice>() -> Self {
        Self::of(Base::Choice(C::NAME, C::VALUES))
    }

    pub(crate) const fn optional(self) -> Self {
        if self.optional {
            Self::of(Base::Unsupported)
        } else {
            Self {
                optional: true,
                ..self
            }
        }
    }

    pub(crate) const fn list(self) -> Self {
        Self { list: true, ..self }
    }

    pub(crate) const fn in_place(self) -> Self {
        Self {
            in_place: true,
            ..self
        }
    }

    pub(crate) const fn is_plain_number(self) -> bool {
        use AttrType::{Bool, Double, Float, Int, Long};
        !self.optional && matches!(self.base, Base::Attr(Bool | Int | Long | Float | Double))
    }

    pub(crate) const fn misfit(
        &self,
        declared: &Declared<&[u8]>,
        is_output: bool,
    ) -> Option<Misfit> {
        let same = match (self.base, declared.attr) {
            (Base::Tensor(_), None) => self.list == declared.list,
            (Base::Attr(ty), Some(wanted)) => ty as u8 == wanted as u8,
            (Base::Choice(name, _), Some(_)) => same_bytes(name.as_bytes(), declared.choices),
            (Base::Shape, Some(AttrType::Ints | AttrType::Longs | AttrType::IntArray)) => true,
            (Base::Dimension, Some(AttrType::Int | AttrType::Long)) => true,
            _ => false,
        };
        match (self.base, declared.kind) {
            _ if !same => Some(Misfit::Type),
            _ if declared.optional && !self.optional && !is_output => Some(Misfit::MayBeAbsent),
            // A program can store "undefined" for any dtype.
            (Base::Attr(AttrType::DataType), _) => None,
            _ if self.optional && !declared.optional => Some(Misfit::NeverAbsent),
            _ if self.in_place && !declared.in_place => Some(Misfit::NotInPlace),
            (Base::Tensor(Some(kind)), Some(wanted)) if kind as u8 != wanted as u8 => {
                Some(Misfit::Kind(wanted, kind))
            }
            _ => None,
        }
    }
}

pub(crate) const fn same_bytes(mut a: &[u8], mut b: &[u8]) -> bool {
    while let ([x, rest_a @ ..], [y, rest_b @ ..]) = (a, b) {
        if *x != *y {
            return false;
        }
        (a, b) = (rest_a, rest_b);
    }
    matches!((a, b), ([], []))
}
