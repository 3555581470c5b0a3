//! How each op is saved: its names, its tensor operands, and extra attributes.
//! Paddle says this in `op_compat.yaml`; our own form says it in the entry, with the same keys.

use super::definition::{Definition, Part};
use super::limits::MAX_TENSOR_ATTRS;
use super::node::{Node, Text};
use super::saved_attrs::{add_extras, give_default_slots, store_plain_attrs, store_tensor_attrs};
use super::saved_names::{check_backward, check_names};
use super::{faults::Faults, set::Set, signature};
use std::collections::HashMap;

pub(super) const RENAMES: [(&str, Part); 3] = [
    ("inputs", Part::Input),
    ("attrs", Part::Attr),
    ("outputs", Part::Output),
];

pub(super) fn apply<'a>(set: &mut Set<'a>, compat: &'a [Node], faults: &mut Faults) {
    set.definitions.iter_mut().for_each(give_default_slots);
    for (index, entries) in by_op(set, compat, faults).into_iter().enumerate() {
        if entries.is_empty() {
            continue;
        }
        let all = set.named(&set.definitions[index].key).to_vec();
        for entry in &entries {
            check_names(set, &all, entry, faults);
            check_backward(set, &all, entry, faults);
        }
        for index in all {
            let chain = rename_ops(set, index, &entries, faults);
            describe(set, &chain, &entries, faults);
        }
    }
    for index in 0..set.definitions.len() {
        let entry = set.definitions[index].entry;
        check_names(set, &[index], entry, faults);
        describe(set, &set.chain(index), &[entry], faults);
    }
    for definition in &mut set.definitions {
        finish(definition, faults);
    }
}

/// Groups the entries by their op's best definition. Entries for ops that only C++ defines go.
fn by_op<'a>(set: &Set, compat: &'a [Node], faults: &mut Faults) -> Vec<Vec<&'a Node>> {
    let mut groups: Vec<Vec<&Node>> = vec![Vec::new(); set.definitions.len()];
    let mut strays = Vec::new();
    for entry in compat {
        let Some((name, _)) = entry
            .text_of("op")
            .map(|text| signature::two_names(text, faults))
        else {
            continue;
        };
        let Some(&index) = set.named(&name).first() else {
            strays.push((name, entry));
            continue;
        };
        let group = &mut groups[index];
        if let Some(first) = group.first().and_then(|first| first.text_of("op")) {
            faults
                .warn(
                    name,
                    format!("`{name}` has a second entry; the two are merged"),
                )
                .against(first, "the first");
        }
        group.push(entry);
    }
    for (name, entry) in strays {
        let renamed = RENAMES
            .iter()
            .flat_map(|(key, _)| entry.entries_of(key))
            .map(|(name, _)| name)
            .collect();
        let gradient = entry.names_of("backward").first().map(|text| text.word().0);
        // One that only C++ defines has a gradient of its own.
        let shares_gradient = |op: &Definition| {
            gradient.map(Text::as_str)
                == op
                    .backward
                    .map(|index| set.definitions[index].name.as_str())
        };
        set.report_if_misspelt(
            name,
            renamed,
            &|index, op| groups[index].is_empty() && shares_gradient(op),
            faults,
        );
    }
    groups
}

/// Gives an op and its backward ops their saved names. Returns those that take its renames: the
/// first order always, and a higher one only if `backward` lists it.
fn rename_ops<'a>(
    set: &mut Set<'a>,
    index: usize,
    entries: &[&'a Node],
    faults: &mut Faults,
) -> Vec<usize> {
    let mut taking = set.chain(index);
    taking.truncate(2);
    for entry in entries {
        for (order, text) in entry
            .text_of("op")
            .into_iter()
            .chain(entry.names_of("backward"))
            .enumerate()
        {
            let (name, saved) = signature::two_names(text, faults);
            let listed = || {
                set.named_by(
                    &set.definitions[index],
                    name.strip_prefix(set.definitions[index].family.prefix)
                        .unwrap_or(&name),
                )
                .filter(|&gradient| set.derives_from(gradient, &set.definitions[index]))
            };
            let Some(target) = (if order < 2 {
                set.chain(index).get(order).copied()
            } else {
                listed()
            }) else {
                continue;
            };
            let op = &mut set.definitions[target];
            if let Some(saved) = saved {
                let in_place = order == 0 && name.ends_with('_') && !op.key.ends_with('_');
                op.schema.saved = saved
                    .strip_suffix('_')
                    .filter(|_| in_place)
                    .unwrap_or(&saved)
                    .into();
                op.saved_at = saved;
            }
            if !taking.contains(&target) {
                taking.push(target);
            }
        }
    }
    taking
}

/// Applies entries to the first op of `chain`, and what concerns them to the others.
fn describe<'a>(set: &mut Set<'a>, chain: &[usize], entries: &[&'a Node], faults: &mut Faults) {
    let mut renames: HashMap<String, String> = HashMap::new();
    for entry in entries {
        for (key, part) in RENAMES {
            for (name, saved) in entry
                .entries_of(key)
                .filter_map(|(name, node)| Some((name, node.text()?)))
            {
                let op = &mut set.definitions[chain[0]];
                let index = signature::position(part.of(&op.signature), &name)
                    .filter(|_| signature::fits(saved, faults));
                let field = index.map(|index| match part {
                    Part::Input => &mut op.schema.inputs[index].saved,
                    Part::Attr => &mut op.schema.attrs[index].saved,
                    Part::Output => &mut op.schema.outputs[index].saved,
                });
                field
                    .into_iter()
                    .for_each(|field| *field = saved.as_str().into());
                renames.insert(name.as_str().into(), saved.as_str().into());
                op.renamed_at.push(saved);
            }
        }
        for name in entry.names_of("manual_signature") {
            let named = if entry.is_set("manual_signature") {
                vec![chain[0]]
            } else {
                set.named(&name).to_vec()
            };
            named
                .into_iter()
                .for_each(|index| set.definitions[index].schema.manual_mapping = true);
        }
    }
    for (order, &index) in chain.iter().enumerate() {
        let op = &mut set.definitions[index];
        if order > 0 {
            inherit_names(op, &mut renames);
        }
        for entry in entries {
            op.full_gradients.extend(
                entry
                    .names_of("drop_empty_grad")
                    .into_iter()
                    .map(Text::as_str),
            );
            store_tensor_attrs(op, entry, faults);
            store_plain_attrs(op, entry, faults);
            if let Some(extra) = entry.get("extra") {
                add_extras(op, extra, order == 0, faults);
            }
        }
    }
}

/// Gives a backward op its forward op's renames: with `x: X`, `x_grad` is `X_grad`.
fn inherit_names(op: &mut Definition, renames: &mut HashMap<String, String>) {
    for slot in op.schema.inputs.iter_mut().chain(&mut op.schema.outputs) {
        if let Some(of) = slot
            .name
            .strip_suffix("_grad")
            .and_then(|of| renames.get(of))
        {
            renames.insert(slot.name.clone(), format!("{of}_grad"));
        }
        renames
            .get(&slot.name)
            .into_iter()
            .for_each(|saved| slot.saved.clone_from(saved));
    }
    for attr in &mut op.schema.attrs {
        renames
            .get(&attr.name)
            .into_iter()
            .for_each(|saved| attr.saved.clone_from(saved));
    }
    op.inherited_names.extend(renames.clone());
}

/// Spells gradient slots as programs do, and checks that saved names are distinct.
fn finish(op: &mut Definition, faults: &mut Faults) {
    let schema = &mut op.schema;
    for slot in schema
        .inputs
        .iter_mut()
        .chain(&mut schema.outputs)
        .filter(|_| op.is_backward)
    {
        if let Some(of) = slot.saved.strip_suffix("_grad") {
            slot.saved = format!("{of}@GRAD");
        }
    }
    if schema
        .attrs
        .iter()
        .filter(|attr| attr.tensor.is_some() || attr.tensor_list.is_some())
        .count()
        > MAX_TENSOR_ATTRS
    {
        faults.error(op.name, format!("`{}` has more Scalar and IntArray attributes with a tensor slot than the limit of {MAX_TENSOR_ATTRS}", op.name));
    }
    let inputs = schema.saved_inputs();
    let lists: [Vec<_>; 3] = [
        inputs
            .iter()
            .map(|slot| (&slot.saved, &slot.name))
            .collect(),
        schema
            .attrs
            .iter()
            .map(|attr| (&attr.saved, &attr.name))
            .collect(),
        schema
            .outputs
            .iter()
            .map(|slot| (&slot.saved, &slot.name))
            .collect(),
    ];
    for list in lists {
        for (index, (saved, name)) in list.iter().enumerate() {
            // A backward op only repeats a clash among the names that it takes from its forward op.
            let is_inherited = |name: &String| op.inherited_names.contains_key(name);
            if let Some((_, first)) = list[..index].iter().find(|(other, first)| {
                other == saved && !(is_inherited(first) && is_inherited(name))
            }) {
                let place = op
                    .signature
                    .args()
                    .chain(&op.signature.outputs)
                    .find(|arg| arg.name() == *name);
                let message = format!(
                    "`{first}` and `{name}` of `{}` are both saved as `{saved}`",
                    op.name
                );
                let renamed = op
                    .renamed_at
                    .iter()
                    .rfind(|text| text.as_str() == *saved)
                    .copied();
                faults.warn(
                    renamed.or(place.map(|arg| arg.place())).unwrap_or(op.name),
                    message,
                );
            }
        }
    }
}
