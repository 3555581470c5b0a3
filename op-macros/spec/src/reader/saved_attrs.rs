//! How attributes are saved: their stored types, their tensor operands, and the extra ones.

use super::definition::{self, Definition};
use super::node::{Node, Text};
use super::signature::{self, ArgType};
use super::{Severity, default, faults::Faults, limits::MAX_ARGUMENTS};
use crate::{Attr, AttrType, naming};

pub(super) const TENSOR_ATTRS: [(&str, AttrType); 2] = [
    ("scalar", AttrType::Scalar),
    ("int_array", AttrType::IntArray),
];

pub(super) fn give_default_slots(op: &mut Definition) {
    for attr in op
        .schema
        .attrs
        .iter_mut()
        .filter(|attr| attr.ty.may_be_tensor())
    {
        let name = naming::type_name(&attr.name.to_ascii_lowercase());
        attr.tensor = Some(format!("{name}Tensor"));
        attr.tensor_list = (attr.ty == AttrType::IntArray).then(|| format!("{name}TensorList"));
    }
}

pub(super) fn store_tensor_attrs<'a>(
    op: &mut Definition<'a>,
    entry: &'a Node,
    faults: &mut Faults,
) {
    for (key, ty) in TENSOR_ATTRS {
        for (name, node) in entry.entries_of(key) {
            let Some(attr) = op
                .schema
                .attrs
                .iter_mut()
                .find(|attr| attr.name == *name && attr.ty == ty)
            else {
                continue;
            };
            attr.support_tensor = node.is_set("support_tensor");
            // For Paddle's generator a variable's name takes the place of the slots.
            let has_slots = !(attr.support_tensor && faults.in_paddle_layout());
            let mut slot = |key| {
                let name = node
                    .text_of(key)
                    .filter(|&name| has_slots && signature::fits(name, faults));
                op.renamed_at.extend(name);
                name.map(|name| name.as_str().to_owned())
            };
            let slots = (
                slot("tensor_name"),
                slot("tensors_name").filter(|_| ty == AttrType::IntArray),
            );
            // Paddle's generator falls back on the default slots where an entry names none.
            if slots == (None, None) && !attr.support_tensor && faults.in_paddle_layout() {
                attr.slots_unlisted = ty == AttrType::IntArray;
            } else {
                (attr.tensor, attr.tensor_list) = slots;
            }
            if let Some(text) = node.text_of("data_type") {
                store_as(attr, text, faults);
            }
        }
    }
}

/// Reads `stored_as`, for an attribute that is read in more precision than programs once stored.
pub(super) fn store_plain_attrs(op: &mut Definition, entry: &Node, faults: &mut Faults) {
    use AttrType::{Double, Doubles, Float, Floats, Int, Ints, Long, Longs};
    for (name, text) in entry
        .entries_of("stored_as")
        .filter_map(|(name, node)| Some((name, node.text()?)))
    {
        let Some(attr) = op.schema.attrs.iter_mut().find(|attr| attr.name == *name) else {
            continue;
        };
        if op
            .signature
            .attrs
            .iter()
            .any(|arg| arg.name() == &*name && arg.ty == ArgType::Unknown)
        {
            continue;
        }
        let narrower = [
            (Double, Float),
            (Doubles, Floats),
            (Long, Int),
            (Longs, Ints),
        ];
        match narrower.iter().find(|(wide, narrow)| *wide == attr.ty && narrow.name() == &*text) {
            Some(&(_, narrow)) => attr.stored = narrow,
            None => drop(faults.error(text, format!("the `{}` attribute `{name}` cannot be stored as `{text}`", attr.ty)).help("`stored_as` narrows `double` to `float` or `int64_t` to `int`, and their lists likewise")),
        }
    }
}

fn store_as(attr: &mut Attr, text: Text, faults: &mut Faults) {
    use AttrType::{Bool, Double, Float, Int, Ints, Long, Longs, Scalar, Str};
    let forms: &[_] = match attr.ty {
        Scalar => &[
            ("float", Float),
            ("double", Double),
            ("int", Int),
            ("int64_t", Long),
            ("bool", Bool),
            ("std::string", Str),
            ("Scalar", Scalar),
        ],
        _ => &[("int", Ints), ("int64_t", Longs)],
    };
    match forms.iter().find(|(name, _)| *name == &*text) {
        Some(&(_, stored)) => attr.stored = stored,
        None => {
            let message = format!(
                "`{text}` is not a `data_type` in which a `{}` is stored",
                attr.ty
            );
            faults
                .error(text, message)
                .suggest(&text, forms.iter().map(|(name, _)| *name));
        }
    }
}

pub(super) fn add_extras(op: &mut Definition, extra: &Node, with_slots: bool, faults: &mut Faults) {
    for (key, slots) in [
        ("inputs", &mut op.schema.inputs),
        ("outputs", &mut op.schema.outputs),
    ] {
        for name in extra.names_of(key).into_iter().filter(|_| with_slots) {
            slots
                .iter_mut()
                .filter(|slot| slot.name == *name)
                .for_each(|slot| slot.extra = true);
        }
    }
    for text in extra.items_of("attrs").iter().filter_map(Node::text) {
        if op.schema.extra_attrs.len() > MAX_ARGUMENTS {
            faults.error(
                text,
                format!("there are more extra attributes than the limit of {MAX_ARGUMENTS}"),
            );
            return;
        }
        let Some(arg) = signature::argument(text, faults) else {
            continue;
        };
        if matches!(arg.ty, ArgType::Tensor { .. }) {
            faults.error(
                arg.type_text,
                format!("the extra attribute `{}` cannot be a tensor", arg.name),
            );
        }
        if !matches!(arg.ty, ArgType::Attr(..))
            || op
                .schema
                .extra_attrs
                .iter()
                .any(|attr| attr.saved == arg.name())
        {
            continue;
        }
        let mut attr = definition::attr(&arg);
        let declared = op
            .schema
            .attrs
            .iter()
            .zip(&op.signature.attrs)
            .find(|(declared, _)| declared.saved == attr.saved);
        if let Some((_, other)) = declared.filter(|(declared, other)| {
            with_slots
                && other.ty != ArgType::Unknown
                && ![declared.ty, declared.stored].contains(&attr.ty)
        }) {
            let message = format!(
                "the extra attribute `{}` is a `{}`, but the op has one that is a `{}`",
                arg.name, attr.ty, other.type_text
            );
            faults
                .warn(arg.type_text, message)
                .against(other.type_text, "declared here");
        }
        attr.default = arg
            .default
            .and_then(|text| default::typed("default", text, &attr, Severity::Error, faults));
        attr.optional = attr.default.is_none();
        op.schema.extra_attrs.push(attr);
    }
}
