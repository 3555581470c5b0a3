//! Pairs each op with its backward op, and checks the two against each other.

use super::constant::{Constant, evaluate};
use super::definition::{ALL_PARTS, Definition, Part};
use super::node::Text;
use super::signature::{Arg, ArgType, position};
use super::{faults::Faults, set::Set};

pub(super) fn connect(set: &mut Set, faults: &mut Faults) {
    for index in 0..set.definitions.len() {
        let backward = set.definitions[index]
            .backward
            .or_else(|| named_backward(set, index, faults));
        let agreed = backward.filter(|&backward| agrees(set, index, backward, faults));
        set.definitions[index].backward = agreed;
        if let Some(backward) = backward {
            let own_family = set.definitions[backward].family == set.definitions[index].family;
            let forward = &mut set.definitions[backward].forward;
            if forward.is_none() || own_family {
                *forward = Some(index);
            }
        }
    }
    for index in 0..set.definitions.len() {
        if set.definitions[index].is_backward && set.definitions[index].forward.is_none() {
            adopt(set, index, faults);
        }
        let forward = set.definitions[index]
            .forward
            .map(|forward| set.definitions[forward].schema.name.clone());
        set.definitions[index].schema.forward = forward;
    }
    for forward in &set.definitions {
        if let Some(backward) = forward.backward {
            compare(forward, &set.definitions[backward], faults);
        }
    }
}

/// The backward op that an op names.
fn named_backward(set: &Set, index: usize, faults: &mut Faults) -> Option<usize> {
    let op = &set.definitions[index];
    let name = op.entry.text_of("backward")?;
    let found = set.named_by(op, &name);
    match found.map(|found| &set.definitions[found]) {
        Some(other) if !other.is_backward => {
            faults
                .error(name, format!("`{name}` is no `backward_op`"))
                .against(other.name, "it is defined as an `op`");
            return None;
        }
        None if !set.incomplete => {
            faults
                .report(
                    op.grave(),
                    name,
                    format!("the backward op `{name}` is not defined"),
                )
                .suggest(&name, set.names(true));
        }
        _ => {}
    }
    found
}

/// Whether the backward op that `forward` claims names it in turn.
fn agrees(set: &Set, forward: usize, backward: usize, faults: &mut Faults) -> bool {
    let (op, gradient) = (&set.definitions[forward], &set.definitions[backward]);
    let Some((named, _)) = gradient.restated else {
        return gradient.entry.get("forward").is_none();
    };
    let agrees = named.trim_end_matches('_') == op.name.trim_end_matches('_');
    if !agrees {
        let claim = op.entry.text_of("backward").unwrap_or(op.name);
        let message = format!(
            "`{}` says that its forward op is `{named}`, but it is the backward op of `{}`",
            gradient.name, op.name
        );
        faults
            .report(gradient.grave(), named, message)
            .against(claim, format!("`{}` claims it here", op.name));
    }
    agrees
}

/// Deals with a backward op that no op names.
fn adopt(set: &mut Set, index: usize, faults: &mut Faults) {
    let op = &set.definitions[index];
    let Some((named, _)) = op.restated else {
        if op.entry.get("forward").is_none() && !set.incomplete {
            faults.error(
                op.name,
                format!(
                    "`{}` needs `forward`, or an op that names it as its `backward`",
                    op.name
                ),
            );
        }
        return;
    };
    let Some(forward) = set.named_by(op, &named) else {
        if !set.incomplete {
            let message = format!("the forward op `{named}` of `{}` is not defined", op.name);
            faults
                .warn(named, message)
                .suggest(&named, set.names(false));
        }
        return;
    };
    let other = &set.definitions[forward];
    match (other.backward, other.entry.get("backward")) {
        // Its `backward` is at fault, and that has been reported.
        (None, Some(_)) => {}
        (Some(rival), _) if set.definitions[rival].key == op.key => {}
        _ => {
            let message = format!(
                "`{}` is never used, because `{named}` does not name it as its `backward`",
                op.name
            );
            faults
                .warn(op.name, message)
                .against(other.name, "the forward op");
        }
    }
    set.definitions[index].forward = Some(forward);
}

/// Checks the signature that a backward op restates against the forward op's own.
fn compare(forward: &Definition, backward: &Definition, faults: &mut Faults) {
    let Some((named, restated)) = &backward.restated else {
        return;
    };
    if restated.partial || forward.signature.partial {
        return;
    }
    let severity = if forward.family == backward.family && forward.tier == backward.tier {
        backward.grave()
    } else {
        faults.warning_severity
    };
    for part in ALL_PARTS {
        let (said, real) = (part.of(restated), part.of(&forward.signature));
        let differing = said
            .iter()
            .zip(real)
            .find(|(said, real)| !same_type(said, real));

        let is_elsewhere = |arg: &Arg| position(real, arg.name()).is_some();
        // Trailing arguments that the gradient has no use for may be left out.
        let miscounted = said.len() > real.len() || part == Part::Output && said.len() < real.len();
        if miscounted {
            let (noun, counts) = (part.noun(), (said.len(), real.len()));
            let message = format!(
                "`forward` gives `{named}` {} {noun}s, but it has {}",
                counts.0, counts.1
            );
            faults
                .report(
                    severity,
                    said.get(real.len()).map_or(*named, Arg::place),
                    message,
                )
                .against(forward.name, "defined here");
        } else if let Some((said, real)) = differing {
            let message = format!(
                "`{}` has the type `{}` here, but `{}` in `{named}`",
                said.name(),
                said.type_text,
                real.type_text
            );
            faults.report(severity, said.type_text, message).against(
                real.type_text,
                format!("`{}` is declared here", real.name()),
            );
        } else if let Some((said, real)) = said
            .iter()
            .zip(real)
            .find(|(said, at)| said.name() != at.name() && is_elsewhere(said))
        {
            let message = format!(
                "`{}` stands where `{named}` has `{}`, and the two are matched by position",
                said.name(),
                real.name()
            );
            faults
                .warn(said.place(), message)
                .against(real.place(), "declared here");
        } else if let Some((said, real)) = said
            .iter()
            .zip(real)
            .find_map(|(said, real)| differing_defaults(said, real))
        {
            faults
                .warn(
                    said,
                    format!("the default is `{said}` here, but `{real}` in `{named}`"),
                )
                .against(real, "declared here");
        }
    }
}

fn differing_defaults<'a>(said: &Arg<'a>, real: &Arg<'a>) -> Option<(Text<'a>, Text<'a>)> {
    let (said, real) = said.default.zip(real.default)?;
    let (a, b) = evaluate(&said).ok().zip(evaluate(&real).ok())?;
    let as_float = |constant: &Constant| constant.as_f64().map(|number| number as f32);
    (a != b && (as_float(&a).is_none() || as_float(&a) != as_float(&b))).then_some((said, real))
}

pub(super) fn same_type(a: &Arg, b: &Arg) -> bool {
    match (a.ty, b.ty) {
        (ArgType::Unknown, _) | (_, ArgType::Unknown) => true,
        // `Scalar` and `Scalar(int)` differ only in how they are stored.
        (ArgType::Attr(a, _), ArgType::Attr(b, _)) => a == b,
        (a, b) => a == b,
    }
}
