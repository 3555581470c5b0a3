//! What an op demands of the functions that are written for it.
//!
//! An op crate exports this as one byte string per op, and a kernel crate reads it in a `const fn`.
//! That is how a kernel is checked with no YAML at hand.

#[cfg(feature = "reader")]
mod write;

#[cfg(feature = "reader")]
pub use write::{Function, attr, encode, kernel};

use crate::{AttrType, TensorKind};

/// The kinds of list that a contract holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u8)]
pub enum Role {
    /// All arguments of the op, as a lowering rule takes them.
    Op,
    /// One kernel.
    Kernel,
    /// The shape function.
    InferMeta,
    /// The saved names of inputs and attributes, for an argument map.
    SavedNames,
    /// A kernel whose `param` names what the op does not declare.
    Uncheckable,
    /// A gradient that is written in Rust, for an op whose YAML gives none.
    Gradient,
}

/// A parameter or output as the op declares it. `Name` is `String` or, once encoded, `&[u8]`.
#[derive(Clone, Copy, Debug)]
pub struct Declared<Name> {
    /// Its identifier.
    pub name: Name,
    /// The name of its enum, or empty.
    pub choices: Name,
    /// Its type, or `None` for a tensor.
    pub attr: Option<AttrType>,
    /// The kind of tensor, where the kernel names one.
    pub kind: Option<TensorKind>,
    /// Whether it is a list of tensors.
    pub list: bool,
    /// Whether it may be absent.
    pub optional: bool,
    /// Whether an output may take over this input.
    pub in_place: bool,
    /// Whether the function may end before it.
    pub omittable: bool,
}

impl<Name> Declared<Name> {
    /// Its Rust type as a parameter or an output, in pieces, with `tensor` for a tensor's type.
    pub const fn spelling<'a>(
        &self,
        is_output: bool,
        tensor: &'a str,
        choices: &'a str,
    ) -> [&'a str; 5] {
        let (before, name, after) = match self.attr {
            None if is_output && self.list => ("Vec<", tensor, ">"),
            None if is_output => ("", tensor, ""),
            None if self.list => ("&[&", tensor, "]"),
            None => ("&", tensor, ""),
            Some(_) if !choices.is_empty() => ("", choices, ""),
            Some(AttrType::Str) => ("&", "str", ""),
            Some(AttrType::IntArray) => ("&", "IntArray", ""),
            Some(ty) => match ty.element() {
                Some(element) => ("&[", rust_type(element), "]"),
                None => ("", rust_type(ty), ""),
            },
        };
        if self.optional {
            ["Option<", before, name, after, ">"]
        } else {
            ["", before, name, after, ""]
        }
    }
}

/// The owned Rust type of an attribute that is no list.
pub const fn rust_type(ty: AttrType) -> &'static str {
    match ty {
        AttrType::Int => "i32",
        AttrType::Long => "i64",
        AttrType::Float => "f32",
        AttrType::Double => "f64",
        AttrType::Str => "String",
        same => same.name(),
    }
}

const NONE: u8 = b'-';
/// Small numbers are written as letters, which keeps the literal short and quick to lex.
const ZERO: u8 = b'A';

/// A function of an encoded contract.
#[derive(Clone, Copy, Debug)]
pub struct Encoded<'a> {
    role: u8,
    /// The name of the kernel, shape function or op.
    pub name: &'a [u8],
    /// Its parameters, for [`next_declared`].
    pub params: &'a [u8],
    /// Its outputs, for [`next_declared`].
    pub outputs: &'a [u8],
}

impl Encoded<'_> {
    /// Whether it has this role.
    pub const fn is(&self, role: Role) -> bool {
        self.role == ZERO + role as u8
    }
}

/// Reads a function off the front of a contract.
pub const fn next_function<'a>(bytes: &mut &'a [u8]) -> Option<Encoded<'a>> {
    const fn list(bytes: &[u8]) -> (&[u8], &[u8]) {
        match bytes {
            [a, b, c, rest @ ..] => {
                rest.split_at(*a as usize | (*b as usize) << 8 | (*c as usize) << 16)
            }
            _ => (&[], &[]),
        }
    }
    let [role, length, rest @ ..] = *bytes else {
        return None;
    };
    let (name, rest) = rest.split_at(*length as usize);
    let (params, rest) = list(rest);
    let (outputs, rest) = list(rest);
    *bytes = rest;
    Some(Encoded {
        role: *role,
        name,
        params,
        outputs,
    })
}

/// Reads a parameter or output off the front of a list.
pub const fn next_declared<'a>(bytes: &mut &'a [u8]) -> Option<Declared<&'a [u8]>> {
    let [attr, kind, flags, length, rest @ ..] = *bytes else {
        return None;
    };
    let (name, [length, rest @ ..]) = rest.split_at(*length as usize) else {
        return None;
    };
    let (choices, rest) = rest.split_at(*length as usize);
    *bytes = rest;
    Some(Declared {
        name,
        choices,
        attr: if *attr == NONE {
            None
        } else {
            Some(AttrType::ALL[(*attr - ZERO) as usize])
        },
        kind: if *kind == NONE {
            None
        } else {
            Some(TensorKind::ALL[(*kind - ZERO) as usize])
        },
        list: *flags & 1 != 0,
        optional: *flags & 2 != 0,
        in_place: *flags & 4 != 0,
        omittable: *flags & 8 != 0,
    })
}
