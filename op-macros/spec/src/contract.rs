//! What an op demands of the functions that are written for it.
//!
//! An op crate exports this as one byte string per op, and a kernel crate reads it in a `const fn`.
//! That is how a kernel is checked with no YAML at hand.

use crate::{Argument, Attr, AttrType, Kernel, Schema, Slot, TensorKind, naming};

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

/// One function that an op demands.
#[derive(Clone, Debug)]
pub struct Function {
    /// What kind of function it is.
    pub role: Role,
    /// The name of the kernel, shape function or op.
    pub name: String,
    /// What it takes.
    pub params: Vec<Declared<String>>,
    /// What it gives.
    pub outputs: Vec<Declared<String>>,
}

fn named(name: String) -> Declared<String> {
    Declared {
        name,
        choices: String::new(),
        attr: None,
        kind: None,
        list: false,
        optional: false,
        in_place: false,
    }
}

fn tensor(slot: &Slot) -> Declared<String> {
    let optional = slot.optional || slot.intermediate || slot.extra;
    Declared {
        list: slot.list,
        optional,
        ..named(naming::identifier(&slot.name))
    }
}

fn input(schema: &Schema, index: usize) -> Declared<String> {
    let in_place = schema
        .outputs
        .iter()
        .any(|output| output.in_place_of == Some(index));
    Declared {
        in_place,
        ..tensor(&schema.inputs[index])
    }
}

/// An attribute as a parameter.
pub fn attr(attr: &Attr) -> Declared<String> {
    let choices = attr
        .choices
        .as_ref()
        .map_or_else(String::new, |choices| choices.name.clone());
    Declared {
        attr: Some(attr.ty),
        optional: attr.may_be_none(),
        choices,
        ..named(naming::identifier(&attr.name))
    }
}

/// What a kernel of this op takes and gives.
pub fn kernel(schema: &Schema, kernel: &Kernel) -> Function {
    let name = kernel.name.clone();
    if !kernel.unknown_params.is_empty() {
        let params = kernel
            .unknown_params
            .iter()
            .take(1)
            .map(|name| named(name.chars().take(60).collect()))
            .collect();
        return Function {
            role: Role::Uncheckable,
            name,
            params,
            outputs: Vec::new(),
        };
    }
    let inputs = kernel
        .inputs
        .iter()
        .enumerate()
        .map(|(at, &index)| Declared {
            kind: kernel.input_kinds.get(at).copied(),
            ..input(schema, index)
        });
    let outputs = kernel
        .outputs
        .iter()
        .enumerate()
        .map(|(at, &index)| Declared {
            kind: kernel.output_kinds.get(at).copied(),
            ..tensor(&schema.outputs[index])
        });
    let attrs = kernel.attrs.iter().map(|&index| attr(&schema.attrs[index]));
    Function {
        role: Role::Kernel,
        name,
        params: inputs.chain(attrs).collect(),
        outputs: outputs.collect(),
    }
}

fn functions(schema: &Schema) -> Vec<Function> {
    let outputs = || schema.outputs.iter().map(tensor).collect();
    let inputs = (0..schema.inputs.len()).map(|index| input(schema, index));
    let params = inputs.chain(schema.attrs.iter().map(attr)).collect();
    let mut all = vec![Function {
        role: Role::Op,
        name: schema.name.clone(),
        params,
        outputs: outputs(),
    }];
    all.extend(schema.kernels.iter().map(|one| kernel(schema, one)));
    if let Some(infer_meta) = &schema.infer_meta {
        let param = |argument: &Argument| match argument {
            Argument::Input(index) => input(schema, *index),
            Argument::Attr(index) => attr(&schema.attrs[*index]),
            Argument::Literal(value) => Declared {
                attr: value.attr_type(),
                ..named(String::new())
            },
        };
        let params = infer_meta.params.iter().map(param).collect();
        all.push(Function {
            role: Role::InferMeta,
            name: infer_meta.func.clone(),
            params,
            outputs: outputs(),
        });
    }
    let slots = schema
        .saved_inputs()
        .into_iter()
        .map(|slot| named(slot.saved));
    let attrs = schema.all_attrs().map(|attr| Declared {
        attr: Some(attr.ty),
        ..named(attr.saved.clone())
    });
    let outputs = schema
        .outputs
        .iter()
        .map(|slot| named(slot.saved.clone()))
        .collect();
    all.push(Function {
        role: Role::SavedNames,
        name: schema.name.clone(),
        params: slots.chain(attrs).collect(),
        outputs,
    });
    all
}

const NONE: u8 = b'-';
/// Small numbers are written as letters, which keeps the literal short and quick to lex.
const ZERO: u8 = b'A';

/// The contract of an op. Its first function has the role [`Role::Op`].
pub fn encode(schema: &Schema) -> Vec<u8> {
    fn put_name(name: &str, out: &mut Vec<u8>) {
        out.push(name.len() as u8);
        out.extend_from_slice(name.as_bytes());
    }
    let mut out = Vec::new();
    for function in functions(schema) {
        out.push(ZERO + function.role as u8);
        put_name(&function.name, &mut out);
        for list in [&function.params, &function.outputs] {
            let start = out.len();
            out.extend([0; 3]);
            for declared in list {
                out.push(declared.attr.map_or(NONE, |ty| ZERO + ty as u8));
                out.push(declared.kind.map_or(NONE, |kind| ZERO + kind as u8));
                out.push(
                    b'0' + u8::from(declared.list)
                        + 2 * u8::from(declared.optional)
                        + 4 * u8::from(declared.in_place),
                );
                put_name(&declared.name, &mut out);
                put_name(&declared.choices, &mut out);
            }
            let size = (out.len() - start - 3) as u32;
            out[start..start + 3].copy_from_slice(&size.to_le_bytes()[..3]);
        }
    }
    out
}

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
    })
}
