//! The attribute types that Rust has no type for.

use std::{fmt, ops::Deref};

/// A list of integers that a program may also give as a tensor, or as a tensor per element.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct IntArray(pub Vec<i64>);

impl Deref for IntArray {
    type Target = [i64];

    fn deref(&self) -> &[i64] {
        &self.0
    }
}

impl<T: Into<Vec<i64>>> From<T> for IntArray {
    fn from(values: T) -> Self {
        Self(values.into())
    }
}

/// The index of a block of the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Block(pub i32);

/// An integer attribute read as the size of a dimension. `None` is unknown, which is saved as -1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dimension(pub Option<usize>);

/// A list of integers read as a shape. `None` is unknown, which is saved as -1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Shape(pub Vec<Option<usize>>);

/// A `Scalar` or `IntArray` attribute: its value, or the tensor that holds it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sourced<T> {
    /// The value is in the program.
    Value(T),
    /// The value is known only when the op runs.
    Tensor(TensorSource),
}

impl<T> Sourced<T> {
    /// The value, if it is in the program.
    pub fn value(self) -> Option<T> {
        match self {
            Self::Value(value) => Some(value),
            Self::Tensor(_) => None,
        }
    }
}

/// The tensor operands that hold an attribute.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TensorSource {
    /// The one tensor in this input slot.
    Slot(String),
    /// The tensors in this input slot, one for each element.
    SlotList(String),
    /// The variable that the attribute names.
    Variable(String),
    /// The variables that the attribute names, one for each element.
    Variables(Vec<String>),
}

impl fmt::Display for TensorSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Slot(slot) => write!(f, "the tensor in `{slot}`"),
            Self::SlotList(slot) => write!(f, "the tensors in `{slot}`"),
            Self::Variable(name) => write!(f, "the variable `{name}`"),
            Self::Variables(names) => write!(f, "the variables `{}`", names.join("`, `")),
        }
    }
}
