//! Checks the names in an argument map against its op's contract, at compile time.

use super::message::{Verdict, count};
use crate::param_type::same_bytes;
use op_spec::contract::{Encoded, Role, next_declared, next_function};

/// One name that an argument map uses. A verdict blames it by its index.
pub enum Named {
    /// A kernel, with the counts of inputs, attributes and outputs that its signature has.
    Kernel(&'static str, [usize; 3]),
    Input(&'static str),
    /// An attribute, or the slot of its tensor operand.
    Attr(&'static str),
    Output(&'static str),
}

pub const fn check_saved_names(contract: &'static [u8], names: &[Named]) -> Verdict {
    let Some(saved) = function(contract, Role::SavedNames, None) else {
        return Verdict::PASSED;
    };
    let mut at = 0;
    while at < names.len() {
        let (name, list, what) = match names[at] {
            Named::Kernel(name, counts) => match function(contract, Role::Kernel, Some(name)) {
                Some(kernel) if !has_counts(&kernel, counts) => {
                    let template = "this signature has other counts of inputs, attributes or outputs than the kernel `{}`";
                    return Verdict::blaming(at)
                        .say(template, &[kernel.name])
                        .signature(&kernel, "Tensor");
                }
                None if function(contract, Role::Uncheckable, Some(name)).is_none() => {
                    let template = "the op `{}` declares no kernel `{}`; add it to the YAML, or vouch for it with the option `undeclared({})`";
                    return Verdict::blaming(at)
                        .say(template, &[saved.name, name.as_bytes(), name.as_bytes()]);
                }
                _ => ("", &[] as &[u8], ""),
            },
            Named::Input(name) => (name, saved.params, "input slot"),
            Named::Attr(name) => (name, saved.params, "attribute or input slot"),
            Named::Output(name) => (name, saved.outputs, "output slot"),
        };
        let with_attrs = matches!(names[at], Named::Attr(_));
        if !what.is_empty() && !has(list, name, with_attrs) {
            let parts = [saved.name, what.as_bytes(), name.as_bytes()];
            return listing(
                Verdict::blaming(at).say("the op `{}` is saved with no {} `{}`; it has", &parts),
                list,
                with_attrs,
            );
        }
        at += 1;
    }
    Verdict::PASSED
}

const fn function(
    mut contract: &'static [u8],
    role: Role,
    name: Option<&str>,
) -> Option<Encoded<'static>> {
    while let Some(function) = next_function(&mut contract) {
        match name {
            Some(name) if !same_bytes(name.as_bytes(), function.name) => {}
            _ if function.is(role) => return Some(function),
            _ => {}
        }
    }
    None
}

/// Whether a signature gives a kernel all that it takes, and has a place for all that it must give.
const fn has_counts(kernel: &Encoded, [inputs, attrs, outputs]: [usize; 3]) -> bool {
    let (mut params, mut tensors) = (kernel.params, 0);
    while let Some(param) = next_declared(&mut params) {
        tensors += param.attr.is_none() as usize;
    }
    inputs == tensors && inputs + attrs == count(kernel.params) && outputs == count(kernel.outputs)
}

const fn has(mut list: &[u8], name: &str, with_attrs: bool) -> bool {
    while let Some(declared) = next_declared(&mut list) {
        if (with_attrs || declared.attr.is_none()) && same_bytes(declared.name, name.as_bytes()) {
            return true;
        }
    }
    false
}

const fn listing(mut verdict: Verdict, mut list: &[u8], with_attrs: bool) -> Verdict {
    let mut any = false;
    while let Some(declared) = next_declared(&mut list) {
        if with_attrs || declared.attr.is_none() {
            verdict = verdict.say(if any { ", `{}`" } else { " `{}`" }, &[declared.name]);
            any = true;
        }
    }
    verdict.say(if any { "" } else { " none" }, &[])
}
