//! Reads `kernel` and `infer_meta`.

use super::constant::{Constant, evaluate};
use super::definition::{Definition, Part};
use super::files::Tier;
use super::limits::MAX_ARGUMENTS;
use super::node::{Node, Text};
use super::{Severity, default, faults::Faults, signature};
use crate::{Argument, AttrType, InferMeta, Kernel, KeySource, TensorKind, Value};

const ARGUMENTS: [Part; 2] = [Part::Input, Part::Attr];

pub(super) fn resolve(op: &mut Definition, faults: &mut Faults) {
    let nodes = op.entry.items_of("kernel");
    let mut kernels: Vec<(Text, Kernel)> = Vec::new();
    let mut is_sound = !op.signature.partial;
    for node in nodes {
        let template = Kernel {
            when: conditions(op, node, faults),
            ..arguments(op, node, faults)
        };
        is_sound &= template.when.len() == node.entries_of("when").count();
        for (name, kinds) in node
            .text_of("func")
            .map(|text| functions(text, faults))
            .unwrap_or_default()
        {
            if kernels.len() == MAX_ARGUMENTS {
                faults.error(
                    op.name,
                    format!(
                        "`{}` has more kernels than the limit of {MAX_ARGUMENTS}",
                        op.name
                    ),
                );
                return;
            }
            let mut kernel = Kernel {
                name: name.as_str().into(),
                ..template.clone()
            };
            if let Some(kinds) = kinds {
                read_kinds(op, &mut kernel, name, kinds, faults);
            }
            if is_sound {
                check_reachable(op, &kernels, name, &kernel, faults);
            }
            kernels.push((name, kernel));
        }
    }
    op.schema.kernels = kernels.into_iter().map(|(_, kernel)| kernel).collect();
    op.schema.dtype_from = key_sources(op, nodes, "data_type", faults);
    op.schema.target_from = key_sources(op, nodes, "backend", faults);
    op.schema.layout_from = key_sources(op, nodes, "layout", faults);
    op.schema.infer_meta = op
        .entry
        .get("infer_meta")
        .and_then(|node| infer_meta(op, node, faults));
}

fn taking_everything(op: &Definition) -> Kernel {
    let all = |part: Part| (0..part.of(&op.signature).len()).collect();
    Kernel {
        inputs: all(Part::Input),
        attrs: all(Part::Attr),
        outputs: all(Part::Output),
        ..Kernel::default()
    }
}

/// A kernel with the arguments and outputs that `node` gives it, and no name yet.
fn arguments(op: &Definition, node: &Node, faults: &mut Faults) -> Kernel {
    let mut kernel = taking_everything(op);
    if node.get("output").is_some() {
        kernel.outputs.clear();
        for name in node.names_of("output") {
            if let Some((_, index)) =
                op.expect(name, &[Part::Output], "output", Severity::Error, faults)
            {
                add_once(&mut kernel.outputs, index, name, faults);
            }
        }
    }
    if node.get("param").is_none() {
        return kernel;
    }
    (kernel.inputs, kernel.attrs) = (Vec::new(), Vec::new());
    for name in node.names_of("param") {
        let (list, index) = match op.find(&name, &ARGUMENTS) {
            Some((Part::Input, index)) => {
                if let (Some(&attr), Tier::Saved) = (kernel.attrs.first(), op.tier) {
                    faults.warn(
                        name,
                        format!(
                            "the tensor `{name}` must come before the attribute `{}`",
                            op.schema.attrs[attr].name
                        ),
                    );
                }
                (&mut kernel.inputs, index)
            }
            Some((_, index)) => (&mut kernel.attrs, index),
            None => {
                // A mapping in Paddle's C++ may pass what the definition does not declare.
                if !op.schema.manual_mapping || !faults.in_paddle_layout() {
                    op.report_unknown(name, &ARGUMENTS, "param", faults.warning_severity, faults);
                }
                kernel.unknown_params.push(name.as_str().into());
                continue;
            }
        };
        add_once(list, index, name, faults);
    }
    // Paddle's generated mappings keep the order of `args`, whatever `param` says.
    if faults.in_paddle_layout() && !op.schema.manual_mapping {
        for list in [&mut kernel.inputs, &mut kernel.attrs] {
            crate::sort::sort_by(list, usize::cmp);
        }
    }
    kernel
}

fn add_once(list: &mut Vec<usize>, index: usize, name: Text, faults: &mut Faults) {
    if list.contains(&index) {
        faults.warn(name, format!("`{name}` is listed twice"));
    } else {
        list.push(index);
    }
}

/// Reads `when`.
fn conditions(op: &Definition, node: &Node, faults: &mut Faults) -> Vec<(usize, Value<'static>)> {
    let condition = |(name, value): (Text, &Node)| {
        let Some((index, attr)) = op
            .schema
            .all_attrs()
            .enumerate()
            .find(|(_, attr)| attr.name == *name)
        else {
            op.report_unknown(name, &[Part::Attr], "when", Severity::Error, faults);
            return None;
        };
        let value = default::of_key("value", value.text()?, attr, Severity::Error, faults)?;
        Some((index, value))
    };
    node.entries_of("when").filter_map(condition).collect()
}

/// Parses `name {KINDS}, name {KINDS}`. The commas may be left out.
fn functions<'a>(mut rest: Text<'a>, faults: &mut Faults) -> Vec<(Text<'a>, Option<Text<'a>>)> {
    let mut found = Vec::new();
    while !rest.is_empty() {
        let (name, after) = rest.word();
        if name.is_empty() {
            faults
                .error(
                    rest,
                    format!("expected a kernel's name, and found `{rest}`"),
                )
                .help("write `name` or `name {dense -> dense}`");
            break;
        }
        let (kinds, after) = after
            .bracketed(b'{')
            .map_or((None, after), |(kinds, after)| (Some(kinds), after));
        if signature::is_name(name, faults) {
            found.push((name, kinds));
        }
        rest = after.cut_at(usize::from(after.starts_with(','))).1;
    }
    found
}

fn read_kinds(op: &Definition, kernel: &mut Kernel, name: Text, kinds: Text, faults: &mut Faults) {
    let Some((inputs, outputs)) = kinds.cut("->") else {
        faults.error(
            kinds,
            format!("the kinds of `{name}` need an arrow between inputs and outputs"),
        );
        return;
    };
    let sides = [
        (
            inputs,
            &kernel.inputs,
            &op.schema.inputs,
            &mut kernel.input_kinds,
            "input",
        ),
        (
            outputs,
            &kernel.outputs,
            &op.schema.outputs,
            &mut kernel.output_kinds,
            "output",
        ),
    ];
    for (text, indices, slots, list, noun) in sides {
        let count = indices.len();
        for word in text
            .pieces(b',')
            .into_iter()
            .filter(|word| !word.is_empty())
        {
            list.push(word.parse().unwrap_or_else(|_| {
                let known = TensorKind::ALL.iter().map(|kind| kind.name());
                faults
                    .error(word, format!("`{word}` is not a kind of tensor"))
                    .suggest(&word, known);
                // No sound kernel takes this kind, so it causes no further message.
                TensorKind::TensorArray
            }));
        }
        // Optional tensors at the end may go without a kind.
        let covered = list.len() <= count
            && indices[list.len()..]
                .iter()
                .all(|&index| slots[index].optional);
        if !covered && !op.signature.partial && kernel.unknown_params.is_empty() {
            let message = format!(
                "the kernel `{name}` has {count} {noun}s, but kinds for {}",
                list.len()
            );
            faults.report(
                if noun == "input" {
                    op.grave()
                } else {
                    faults.warning_severity
                },
                text,
                message,
            );
        }
        list.truncate(count);
    }
}

fn check_reachable(
    op: &Definition,
    earlier: &[(Text, Kernel)],
    name: Text,
    kernel: &Kernel,
    faults: &mut Faults,
) {
    if let Some((first, _)) = earlier.iter().find(|(_, other)| other.name == kernel.name) {
        faults
            .warn(name, format!("the kernel `{name}` is named twice"))
            .against(*first, "first here");
    } else if !op.schema.manual_mapping && op.tier == Tier::Saved {
        let shadows = |other: &Kernel| {
            let same_kinds =
                (&other.inputs, &other.input_kinds) == (&kernel.inputs, &kernel.input_kinds);
            (other.input_kinds.is_empty() || same_kinds)
                && other
                    .when
                    .iter()
                    .all(|condition| kernel.when.contains(condition))
        };
        if let Some((first, _)) = earlier.iter().find(|(_, other)| shadows(other)) {
            let fault = faults.warn(
                name,
                format!(
                    "the kernel `{name}` is never chosen, because `{first}` takes the same tensors"
                ),
            );
            fault.help("give each its kinds, as in `{dense -> dense}`, or a `when`, or set `manual_signature`");
        }
    }
}

/// Parses `dtype > x`, `x, y`, `complex(x)` or `DataType::FLOAT32`.
fn key_sources(
    op: &Definition,
    kernels: &[Node],
    key: &str,
    faults: &mut Faults,
) -> Vec<KeySource> {
    let mut texts = kernels.iter().filter_map(|node| node.text_of(key));
    let Some(text) = texts.next() else {
        return Vec::new();
    };
    if let Some(other) = texts.find(|other| **other != *text) {
        faults
            .error(other, format!("the kernels of an op share one `{key}`"))
            .against(text, "given here first");
    }
    let wanted = match key {
        "data_type" => AttrType::DataType,
        "backend" => AttrType::Place,
        _ => AttrType::Str,
    };
    let mut source = |name: Text| {
        if let (AttrType::DataType, Ok(Constant::DataType(Some(dtype)))) = (wanted, evaluate(&name))
        {
            return Some(KeySource::Fixed(dtype));
        }
        // Paddle 3's own definitions may name a C++ function here.
        if op.tier == Tier::NewStatic && name.ends_with("KernelKey") {
            return None;
        }
        let (word, rest) = name.word();
        let complex = rest
            .bracketed(b'(')
            .filter(|_| &*word == "complex" && wanted == AttrType::DataType);
        if let Some((name, _)) = complex {
            return op
                .expect(name, &[Part::Input], key, Severity::Error, faults)
                .map(|(_, index)| KeySource::ComplexOf(index));
        }
        let (Part::Attr, index) =
            op.expect(name, &ARGUMENTS, key, faults.warning_severity, faults)?
        else {
            return op
                .find(&name, &[Part::Input])
                .map(|(_, index)| KeySource::Input(index));
        };
        let (arg, ty) = (op.signature.attrs[index], op.schema.attrs[index].ty);
        if ty != wanted && ty != AttrType::Int && arg.ty != signature::ArgType::Unknown {
            let message =
                format!("`{key}` needs a tensor or a `{wanted}`, but `{name}` is a `{ty}`");
            faults
                .warn(name, message)
                .against(arg.type_text, "declared here");
            return None;
        }
        Some(KeySource::Attr(index))
    };
    let names = text
        .pieces(b',')
        .into_iter()
        .flat_map(|piece| piece.pieces(b'>'));
    names
        .filter(|name| !name.is_empty())
        .filter_map(&mut source)
        .collect()
}

fn infer_meta(op: &Definition, node: &Node, faults: &mut Faults) -> Option<InferMeta> {
    let func = node
        .text_of("func")
        .filter(|&func| signature::fits(func, faults))?
        .as_str()
        .into();
    if node.get("param").is_none() {
        let all = taking_everything(op);
        let kernel = op.schema.kernels.first().unwrap_or(&all);
        let inputs = kernel.inputs.iter().map(|&index| Argument::Input(index));
        let params = inputs
            .chain(kernel.attrs.iter().map(|&index| Argument::Attr(index)))
            .collect();
        return kernel
            .unknown_params
            .is_empty()
            .then_some(InferMeta { func, params });
    }
    let param = |name: Text| match name.to_ascii_lowercase().parse() {
        Ok(truth) => Some(Argument::Literal(Value::Bool(truth))),
        Err(_) => match op.expect(name, &ARGUMENTS, "param", faults.warning_severity, faults)? {
            (Part::Input, index) => Some(Argument::Input(index)),
            (_, index) => Some(Argument::Attr(index)),
        },
    };
    // Every name is checked before a faulty list is dropped.
    let params: Vec<_> = node
        .names_of("param")
        .into_iter()
        .take(MAX_ARGUMENTS)
        .map(param)
        .collect();
    Some(InferMeta {
        func,
        params: params.into_iter().collect::<Option<_>>()?,
    })
}
