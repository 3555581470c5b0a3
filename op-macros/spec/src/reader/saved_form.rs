//! How each op is saved: its names, the slots that stand in for attributes, and extra attributes.
//! Paddle says this in `op_compat.yaml`; our own form says it in the entry, with the same keys.

use super::definition::{self, ALL_PARTS, Definition, Part};
use super::files::Tier;
use super::limits::{MAX_ARGUMENTS, MAX_TENSOR_ATTRS};
use super::node::{Node, Text};
use super::signature::{self, ArgType};
use super::{Severity, default, faults::Faults, set::Set};
use crate::{Attr, AttrType, naming};
use std::collections::HashMap;

const RENAMES: [(&str, Part); 3] = [
    ("inputs", Part::Input),
    ("attrs", Part::Attr),
    ("outputs", Part::Output),
];
const TENSOR_ATTRS: [(&str, AttrType); 2] = [
    ("scalar", AttrType::Scalar),
    ("int_array", AttrType::IntArray),
];

pub(super) fn apply<'a>(set: &mut Set<'a>, compat: &'a [Node], faults: &mut Faults) {
    set.definitions.iter_mut().for_each(give_default_slots);
    for (index, entries) in by_op(set, compat, faults).into_iter().enumerate() {
        if entries.is_empty() {
            continue;
        }
        let all = set.named(&set.definitions[index].key).to_vec();
        entries
            .iter()
            .for_each(|entry| check_names(set, &all, entry, faults));
        for index in all {
            let chain = rename_ops(set, index, &entries, faults);
            describe(set, &chain, &entries, faults);
        }
    }
    for index in 0..set.definitions.len() {
        let entry = set.definitions[index].entry;
        check_names(set, &[index], entry, faults);
        describe(set, &chain(set, index), &[entry], faults);
    }
    for definition in &mut set.definitions {
        finish(definition, faults);
    }
}

/// Groups the entries by their op's best definition. Entries for ops that only C++ defines go.
fn by_op<'a>(set: &Set, compat: &'a [Node], faults: &mut Faults) -> Vec<Vec<&'a Node>> {
    let mut groups: Vec<Vec<&Node>> = vec![Vec::new(); set.definitions.len()];
    for entry in compat {
        let Some((name, _)) = entry
            .text_of("op")
            .map(|text| signature::two_names(text, faults))
        else {
            continue;
        };
        let Some(&index) = set.named(&name).first() else {
            continue;
        };
        let group = &mut groups[index];
        if let Some(first) = group.first().and_then(|first| first.text_of("op")) {
            faults
                .slip(
                    name,
                    format!("`{name}` has a second entry; the two are merged"),
                )
                .against(first, "the first");
        }
        group.push(entry);
    }
    groups
}

/// An op, then its backward ops by order.
fn chain(set: &Set, index: usize) -> Vec<usize> {
    let mut chain = vec![index];
    let mut next = set.definitions[index].backward;
    // No real chain is longer than four, and a cycle must end somewhere.
    while let Some(index) = next.filter(|index| !chain.contains(index) && chain.len() < 16) {
        chain.push(index);
        next = set.definitions[index].backward;
    }
    chain
}

/// Gives an op and its backward ops their saved names. Returns those that take its renames: the
/// first order always, and a higher one only if `backward` lists it.
fn rename_ops<'a>(
    set: &mut Set<'a>,
    index: usize,
    entries: &[&'a Node],
    faults: &mut Faults,
) -> Vec<usize> {
    let mut taking = chain(set, index);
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
            };
            let Some(target) = (if order < 2 {
                chain(set, index).get(order).copied()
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

/// Reports the names in an entry that none of an op's definitions has.
fn check_names(set: &Set, all: &[usize], entry: &Node, faults: &mut Faults) {
    let best = &set.definitions[all[0]];
    // Paddle's C++ may give the saved op arguments that no YAML has.
    if best.tier != Tier::Saved {
        return;
    }
    let versions = || all.iter().map(|&index| &set.definitions[index]);
    let gradients = || {
        all.iter()
            .flat_map(|&index| chain(set, index).split_off(1))
            .map(|index| &set.definitions[index])
    };
    let slip = faults.slip_severity;
    for (key, part) in RENAMES {
        for (name, saved) in entry.entries_of(key) {
            let known = versions().any(|op| op.find(&name, &[part]).is_some());
            let in_gradient = || {
                best.find(&name, &ALL_PARTS).is_none()
                    && gradients().any(|op| op.find(&name, &ALL_PARTS).is_some())
            };
            // Paddle 3 finds the tensor that stands in for an attribute under `inputs`.
            let stands_in = || {
                part == Part::Input
                    && best
                        .schema
                        .attrs
                        .iter()
                        .any(|attr| attr.name == *name && attr.ty.may_be_tensor())
            };
            if !known
                && !in_gradient()
                && !stands_in()
                && !is_onednn_attr(set, best, &name)
                && !is_extra_attr(entry, saved)
            {
                best.report_unknown(name, &[part], key, slip, faults);
            }
        }
    }
    for (key, ty) in TENSOR_ATTRS {
        for (name, _) in entry.entries_of(key) {
            let args = || {
                versions()
                    .chain(gradients())
                    .filter_map(|op| Some(op.signature.attrs[op.find(&name, &[Part::Attr])?.1]))
            };
            match args().next() {
                None => best.report_unknown(name, &[Part::Attr], key, slip, faults),
                Some(arg)
                    if args()
                        .all(|arg| matches!(arg.ty, ArgType::Attr(other, _) if other != ty)) =>
                {
                    faults
                        .slip(
                            name,
                            format!("`{name}` is listed under `{key}`, so it must be a `{ty}`"),
                        )
                        .against(arg.type_text, "declared here");
                }
                Some(_) => {}
            }
        }
    }
    for (name, _) in entry.entries_of("stored_as") {
        best.expect(name, &[Part::Attr], "stored_as", slip, faults);
    }
    let extra = entry.get("extra");
    for (node, key, part) in [
        (extra, "inputs", Part::Input),
        (extra, "outputs", Part::Output),
        (Some(entry), "complex_promote", Part::Input),
    ] {
        for name in node.map(|node| node.names_of(key)).unwrap_or_default() {
            let renamed_to = || {
                entry
                    .entries_of("inputs")
                    .any(|(_, saved)| saved.text().is_some_and(|saved| *saved == *name))
            };
            if !versions().any(|op| op.find(&name, &[part]).is_some()) && !renamed_to() {
                best.report_unknown(name, &[part], key, slip, faults);
            }
        }
    }
    for name in entry.names_of("drop_empty_grad") {
        let candidates = || gradients().chain(versions());
        if let Some(first) = candidates()
            .next()
            .filter(|_| candidates().all(|op| op.find(&name, &[Part::Output]).is_none()))
        {
            first.report_unknown(name, &[Part::Output], "drop_empty_grad", slip, faults);
        }
    }
    for name in entry
        .get("manual_signature")
        .filter(|node| node.text().is_none())
        .map_or(vec![], |_| entry.names_of("manual_signature"))
    {
        if set.named(&name).is_empty() && !set.incomplete {
            let message = format!("`manual_signature` names `{name}`, which is not defined");
            faults.slip(name, message).suggest(
                &name,
                versions().chain(gradients()).map(|op| op.name.as_str()),
            );
        }
    }
    if !std::ptr::eq(entry, best.entry) && best.backward.is_some() {
        for name in entry
            .names_of("backward")
            .into_iter()
            .map(|text| text.word().0)
        {
            if !gradients().any(|op| op.key == name.trim_end_matches('_'))
                && set.named(&name).is_empty()
            {
                let message = format!(
                    "`backward` lists `{name}`, which is no gradient op of `{}`",
                    best.name
                );
                faults
                    .slip(name, message)
                    .suggest(&name, gradients().map(|op| op.name.as_str()));
            }
        }
    }
}

fn is_extra_attr(entry: &Node, saved: &Node) -> bool {
    let extras = entry
        .get("extra")
        .map_or(&[] as &[_], |extra| extra.items_of("attrs"));
    saved.text().is_some_and(|saved| {
        extras
            .iter()
            .filter_map(Node::text)
            .any(|extra| mentions(extra, &saved))
    })
}

fn mentions(declarations: Text, name: &str) -> bool {
    declarations.split([' ', '=']).any(|word| word == name)
}

fn is_onednn_attr(set: &Set, op: &Definition, name: &str) -> bool {
    let entries = set
        .onednn_attrs
        .iter()
        .filter(|entry| entry.text_of("op").is_some_and(|named| *named == *op.name));
    entries
        .filter_map(|entry| entry.text_of("extra_args"))
        .any(|args| mentions(args, name))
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

fn give_default_slots(op: &mut Definition) {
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

fn store_tensor_attrs(op: &mut Definition, entry: &Node, faults: &mut Faults) {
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
fn store_plain_attrs(op: &mut Definition, entry: &Node, faults: &mut Faults) {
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

fn add_extras(op: &mut Definition, extra: &Node, with_slots: bool, faults: &mut Faults) {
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
        attr.default = arg
            .default
            .and_then(|text| default::typed(text, &attr, Severity::Error, faults));
        attr.optional = attr.default.is_none();
        op.schema.extra_attrs.push(attr);
    }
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
            if let Some((_, first)) = list[..index].iter().find(|(other, _)| other == saved) {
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
                faults.slip(
                    renamed.or(place.map(|arg| arg.place())).unwrap_or(op.name),
                    message,
                );
            }
        }
    }
}
