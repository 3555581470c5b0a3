//! Reads what an implementation may assume, ignore or refuse: `traits`, `harmless`, `only`, `omittable`.

use super::definition::{Definition, Part};
use super::limits::MAX_ARGUMENTS;
use super::node::{Node, Text};
use super::{Severity, default, faults::Faults};
use crate::{Attr, Traits, Value};

const ARGUMENTS: [Part; 2] = [Part::Input, Part::Attr];

pub(super) fn resolve(op: &mut Definition, faults: &mut Faults) {
    let entry = op.entry;
    let traits = entry.names_of("traits");
    let has = |name: &str| traits.iter().any(|found| **found == *name);
    op.schema.traits = Traits {
        pure: has("pure"),
        commutative: has("commutative"),
        elementwise: has("elementwise"),
    };
    let mut limited = Vec::new();
    for (name, node) in entry.entries_of("only") {
        let Some(argument) = find(op, name, "only", faults) else {
            continue;
        };
        limited.push((argument, name));
        match argument {
            (Part::Input, index) => keep_empty(op, index, name, node, faults),
            (_, index) => {
                let attr = attr_at(op, index);
                attr.only = values(attr, name, node, faults);
            }
        }
    }
    for name in entry.names_of("harmless") {
        let Some(argument) = find(op, name, "harmless", faults) else {
            continue;
        };
        if let Some(&(_, other)) = limited.iter().find(|(other, _)| *other == argument) {
            faults
                .error(
                    name,
                    format!("`{name}` is `harmless`, so `only` cannot limit it"),
                )
                .against(other, "limited here");
        }
        match argument {
            (Part::Input, index) => op.schema.inputs[index].harmless = true,
            (_, index) => attr_at(op, index).harmless = true,
        }
    }
    for name in entry.names_of("omittable") {
        let attr = match find(op, name, "omittable", faults) {
            Some((Part::Attr, index)) => op.schema.attrs.get_mut(index),
            Some(_) => None,
            None => continue,
        };
        match attr.filter(|attr| attr.default.is_some()) {
            Some(attr) => attr.omittable = true,
            None => {
                let message = format!(
                    "`{name}` is `omittable`, so it must be an attribute in `args` with a default"
                );
                faults.error(name, message);
            }
        }
    }
}

/// An input, or an attribute by its index in `Schema::all_attrs`.
fn find(op: &Definition, name: Text, key: &str, faults: &mut Faults) -> Option<(Part, usize)> {
    let extra = || {
        let index = op.schema.all_attrs().position(|attr| attr.name == *name)?;
        Some((Part::Attr, index))
    };
    let found = op.find(&name, &ARGUMENTS).or_else(extra);
    if found.is_none() {
        op.report_unknown(name, &ARGUMENTS, key, Severity::Error, faults);
    }
    found
}

fn attr_at<'a>(op: &'a mut Definition, index: usize) -> &'a mut Attr {
    match index.checked_sub(op.schema.attrs.len()) {
        Some(extra) => &mut op.schema.extra_attrs[extra],
        None => &mut op.schema.attrs[index],
    }
}

fn keep_empty(op: &mut Definition, index: usize, name: Text, node: &Node, faults: &mut Faults) {
    let slot = &mut op.schema.inputs[index];
    if !matches!(node, Node::Null(_)) {
        let message = format!("`{name}` is an input, so `only` can say just that it is empty");
        faults
            .error(name, message)
            .help(format!("write `{name}: null`"));
    } else if slot.is_required() {
        let message = format!("the input `{name}` is required, so it cannot always be empty");
        faults.error(name, message).help("list it under `optional`");
    } else {
        slot.only_empty = true;
    }
}

fn values(
    attr: &Attr,
    name: Text,
    node: &Node,
    faults: &mut Faults,
) -> Option<Vec<Value<'static>>> {
    let items = node.items();
    if items.is_empty() && !attr.may_be_none() {
        let message =
            format!("the attribute `{name}` always has a value, but `only` allows it none");
        faults
            .error(name, message)
            .help("an empty string is `\"\"`, and an empty list `\"{}\"`");
        return None;
    }
    if items.len() > MAX_ARGUMENTS {
        let message = format!("`{name}` has more values than the limit of {MAX_ARGUMENTS}");
        faults.error(name, message);
        return None;
    }
    let texts = items.iter().filter_map(Node::text);
    let value = |text| default::of_key("value", text, attr, Severity::Error, faults);
    Some(texts.filter_map(value).collect())
}
