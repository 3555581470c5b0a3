//! Derives a contract from a schema.

use super::{Declared, NONE, Role, ZERO};
use crate::{Argument, Attr, Kernel, Schema, Slot, naming};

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
        omittable: false,
    }
}

fn tensor(slot: &Slot) -> Declared<String> {
    let optional = !slot.is_required();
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

/// It takes the inputs, the gradients of the required outputs and the attributes, and gives the
/// gradients of the first input and of any that follow.
fn gradient(schema: &Schema) -> Function {
    let of = |slot: &Slot, optional| Declared {
        name: format!("{}_grad", naming::plain(&slot.name)),
        optional,
        ..tensor(slot)
    };
    let given = schema
        .outputs
        .iter()
        .filter(|slot| slot.is_required())
        .map(|slot| of(slot, false));
    let params = schema
        .inputs
        .iter()
        .map(tensor)
        .chain(given)
        .chain(schema.attrs.iter().map(attr));
    let inputs = schema.inputs.iter().enumerate();
    Function {
        role: Role::Gradient,
        name: schema.name.clone(),
        params: params.collect(),
        outputs: inputs.map(|(index, slot)| of(slot, index > 0)).collect(),
    }
}

fn functions(schema: &Schema) -> Vec<Function> {
    let outputs = || schema.outputs.iter().map(tensor).collect();
    let inputs = (0..schema.inputs.len()).map(|index| input(schema, index));
    let attrs = schema.attrs.iter().map(|one| Declared {
        omittable: one.omittable,
        ..attr(one)
    });
    let params = inputs.chain(attrs).collect();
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
    if schema.gradient.is_none() && schema.forward.is_none() {
        all.push(gradient(schema));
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
                        + 4 * u8::from(declared.in_place)
                        + 8 * u8::from(declared.omittable),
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
