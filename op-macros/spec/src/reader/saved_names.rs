//! Checks that the names in a description of the saved form are the op's.

use super::definition::{ALL_PARTS, Definition, Part};
use super::node::{Node, Text};
use super::{
    faults::Faults, files::Tier, saved_attrs::TENSOR_ATTRS, saved_form::RENAMES, set::Set,
    signature::ArgType,
};

/// Reports the names in an entry that none of an op's definitions has.
pub(super) fn check_names(set: &Set, all: &[usize], entry: &Node, faults: &mut Faults) {
    let best = &set.definitions[all[0]];
    // Paddle's C++ may give the saved op arguments that no YAML has.
    if best.tier != Tier::Saved {
        return;
    }
    let versions = || all.iter().map(|&index| &set.definitions[index]);
    let gradients = || {
        all.iter()
            .flat_map(|&index| set.chain(index).split_off(1))
            .map(|index| &set.definitions[index])
    };
    let severity = faults.warning_severity;
    for (key, part) in RENAMES {
        for (name, saved) in entry.entries_of(key) {
            let known = versions().any(|op| op.find(&name, &[part]).is_some());
            let in_gradient = || {
                best.find(&name, &ALL_PARTS).is_none()
                    && gradients().any(|op| op.find(&name, &ALL_PARTS).is_some())
            };
            // Paddle 3 finds the tensor operand of an attribute under `inputs`.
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
                best.report_unknown(name, &[part], key, severity, faults);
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
                None => best.report_unknown(name, &[Part::Attr], key, severity, faults),
                Some(arg)
                    if args()
                        .all(|arg| matches!(arg.ty, ArgType::Attr(other, _) if other != ty)) =>
                {
                    faults
                        .warn(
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
        best.expect(name, &[Part::Attr], "stored_as", severity, faults);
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
                best.report_unknown(name, &[part], key, severity, faults);
            }
        }
    }
    for name in entry.names_of("drop_empty_grad") {
        let candidates = || gradients().chain(versions());
        if let Some(first) = candidates()
            .next()
            .filter(|_| candidates().all(|op| op.find(&name, &[Part::Output]).is_none()))
        {
            first.report_unknown(name, &[Part::Output], "drop_empty_grad", severity, faults);
        }
    }
    for name in entry
        .get("manual_signature")
        .filter(|node| node.text().is_none())
        .map_or(vec![], |_| entry.names_of("manual_signature"))
    {
        if set.named(&name).is_empty() && !set.incomplete {
            let message = format!("`manual_signature` names `{name}`, which is not defined");
            faults.warn(name, message).suggest(
                &name,
                versions().chain(gradients()).map(|op| op.name.as_str()),
            );
        }
    }
}

/// Reports what the `backward` of an `op_compat` entry lists, and is no gradient of its op.
pub(super) fn check_backward(set: &Set, all: &[usize], entry: &Node, faults: &mut Faults) {
    let best = &set.definitions[all[0]];
    // The op's own `backward` is at fault, and that has been reported.
    if best.backward.is_none() && best.entry.get("backward").is_some() {
        return;
    }
    let gradients = || {
        all.iter()
            .flat_map(|&index| set.chain(index).split_off(1))
            .map(|index| &set.definitions[index])
    };
    for text in entry.names_of("backward") {
        let name = text.word().0;
        let defined = set.named(&name).first();
        let is_own = gradients().any(|op| op.key == name.trim_end_matches('_'))
            || defined.is_some_and(|&gradient| set.derives_from(gradient, best));
        // Paddle's C++ may define it, or a file that could not be read.
        let may_be_elsewhere = defined.is_none() && (best.tier != Tier::Saved || set.incomplete);
        if is_own || may_be_elsewhere {
            continue;
        }
        let message = format!(
            "`backward` lists `{name}`, which is no gradient op of `{}`",
            best.name
        );
        let fault = faults.warn(name, message);
        match defined {
            Some(&other) => fault.against(set.definitions[other].name, "defined here"),
            None => fault.suggest(&name, gradients().map(|op| op.name.as_str())),
        };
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
