//! Reads `choices`, and checks that the enums they become can stand in one module.

use super::definition::{Definition, Part};
use super::limits::MAX_ARGUMENTS;
use super::signature::{self, ArgType};
use super::{Severity, faults::Faults, node::Node, set::Set};
use crate::{AttrType, Choices, naming};
use std::collections::HashMap;

pub(super) fn declare(definition: &mut Definition, faults: &mut Faults) {
    for (key, node) in definition.entry.entries_of("choices") {
        let Some((_, index)) =
            definition.expect(key, &[Part::Attr], "choices", Severity::Error, faults)
        else {
            continue;
        };
        let arg = definition.signature.attrs[index];
        if !matches!(arg.ty, ArgType::Attr(AttrType::Str, _) | ArgType::Unknown) {
            faults
                .error(key, format!("`{key}` has choices, so it must be a `str`"))
                .against(arg.type_text, "declared here");
            continue;
        }
        let values: Vec<_> = node
            .get("values")
            .unwrap_or(node)
            .items()
            .iter()
            .filter_map(Node::text)
            .collect();
        if !(1..=MAX_ARGUMENTS).contains(&values.len()) {
            faults.error(
                key,
                format!("`{key}` must have from 1 to {MAX_ARGUMENTS} choices"),
            );
            continue;
        }
        let mut variants = HashMap::new();
        for &value in &values {
            let variant = naming::variant_name(&value);
            if let Some(first) = variants.insert(variant.clone(), value) {
                faults.error(
                    value,
                    format!(
                        "the choices `{first}` and `{value}` would both be the variant `{variant}`"
                    ),
                );
            }
        }
        let name = node
            .text_of("name")
            .filter(|&name| signature::is_name(name, faults))
            .unwrap_or(key);
        definition.schema.attrs[index].choices = Some(Choices {
            name: naming::type_name(&name),
            values: values.iter().map(|value| value.as_str().into()).collect(),
        });
    }
}

pub(super) fn check_enums(set: &Set, faults: &mut Faults) {
    let structs: HashMap<_, _> = set
        .chosen()
        .map(|op| (&op.schema.rust_name, op.name))
        .collect();
    let mut enums = HashMap::new();
    for definition in set.chosen() {
        for (key, _) in definition.entry.entries_of("choices") {
            let attr = definition
                .schema
                .attrs
                .iter()
                .find(|attr| attr.name == *key);
            let Some(Choices { name, values }) = attr.and_then(|attr| attr.choices.as_ref()) else {
                continue;
            };
            let &mut (first, first_values) = enums.entry(name).or_insert((key, values));
            let fault = match structs.get(name) {
                Some(&op) => faults
                    .error(
                        key,
                        format!("the enum of `{key}` would be `{name}`, which is an op's struct"),
                    )
                    .against(op, "this op"),
                None if first_values != values => faults
                    .error(
                        key,
                        format!("the enum `{name}` has other values here than elsewhere"),
                    )
                    .against(first, "first declared here"),
                None => continue,
            };
            fault.help(format!(
                "give it a name of its own: `{key}: {{name: ..., values: [...]}}`"
            ));
        }
    }
}
