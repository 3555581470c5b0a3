//! One entry on its way to a schema, and the checks that need no other entry.

use super::files::{Family, Tier};
use super::node::{Node, Text};
use super::signature::{self, Arg, ArgType, Signature, position};
use super::{Severity, choices, default, faults::Faults};
use crate::{Attr, AttrType, Schema, Slot};
use std::collections::HashMap;

pub(super) struct Definition<'a> {
    pub entry: &'a Node,
    pub family: &'static Family,
    pub tier: Tier,
    pub name: Text<'a>,
    /// Where the saved name comes from.
    pub saved_at: Text<'a>,
    /// Where the saved names of its arguments come from.
    pub renamed_at: Vec<Text<'a>>,
    /// The name by which other files mean this op: with its prefix, without an in-place mark.
    pub key: String,
    pub is_backward: bool,
    pub signature: Signature<'a>,
    /// The forward op's name and signature, as a backward op restates them.
    pub restated: Option<(Text<'a>, Signature<'a>)>,
    /// Indices into the set.
    pub forward: Option<usize>,
    pub backward: Option<usize>,
    /// The gradient outputs that keep a placeholder for a variable that needs no gradient.
    pub full_gradients: Vec<&'a str>,
    /// The saved names that a backward op takes from its forward op, by definition name.
    pub inherited_names: HashMap<String, String>,
    /// Whether this is the definition of its op that counts.
    pub chosen: bool,
    pub schema: Schema,
}

/// The lists of a signature in which a name is looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    Input,
    Attr,
    Output,
}

impl Part {
    pub(super) fn noun(self) -> &'static str {
        match self {
            Self::Input => "input",
            Self::Attr => "attribute",
            Self::Output => "output",
        }
    }

    pub(super) fn of<'s, 'a>(self, signature: &'s Signature<'a>) -> &'s [Arg<'a>] {
        match self {
            Self::Input => &signature.inputs,
            Self::Attr => &signature.attrs,
            Self::Output => &signature.outputs,
        }
    }
}

pub(super) const ALL_PARTS: [Part; 3] = [Part::Input, Part::Attr, Part::Output];

pub(super) fn attr(arg: &Arg) -> Attr {
    let (ty, stored) = match arg.ty {
        ArgType::Attr(ty, stored) => (ty, stored),
        _ => (AttrType::Str, AttrType::Str),
    };
    Attr {
        name: arg.name().into(),
        saved: arg.name().into(),
        ty,
        stored,
        default: None,
        optional: false,
        tensor: None,
        tensor_list: None,
        slots_unlisted: false,
        support_tensor: false,
        choices: None,
        harmless: false,
        only: None,
        omittable: false,
    }
}

fn slot(arg: &Arg) -> Slot {
    let list = arg.ty == ArgType::Tensor { list: true };
    Slot {
        name: arg.name().into(),
        saved: arg.name().into(),
        list,
        ..Slot::default()
    }
}

impl<'a> Definition<'a> {
    pub(super) fn declare(
        entry: &'a Node,
        family: &'static Family,
        faults: &mut Faults,
    ) -> Option<Self> {
        let backward_name = entry.text_of("backward_op");
        let names = backward_name.or(entry.text_of("op"))?;
        let (name, saved) = signature::two_names(names, faults);
        if !signature::is_name(if name.is_empty() { names } else { name }, faults) {
            return None;
        }
        let mut signature =
            Signature::parse(entry.text_of("args"), entry.text_of("output"), faults);
        // The outputs may stand under a key that has been reported.
        let is_misspelt = |(key, value): (Text, &Node)| {
            value.text().is_some() && crate::naming::nearest(&key, ["output"]).is_some()
        };
        signature.partial |= entry.text_of("output").is_none()
            && (entry.get("output").is_some() || entry.entries().any(is_misspelt));
        let prefix = family.prefix;
        let schema = Schema {
            name: format!("{prefix}{name}"),
            saved: saved.map_or_else(String::new, |saved| saved.as_str().into()),
            doc: entry
                .text_of("doc")
                .map_or_else(String::new, |doc| doc.as_str().into()),
            inputs: signature.inputs.iter().map(slot).collect(),
            attrs: signature.attrs.iter().map(attr).collect(),
            outputs: signature.outputs.iter().map(slot).collect(),
            ..Schema::default()
        };
        let mut definition = Self {
            entry,
            family,
            tier: family.tier,
            name,
            saved_at: saved.unwrap_or(name),
            renamed_at: Vec::new(),
            key: schema.name.clone(),
            is_backward: backward_name.is_some(),
            signature,
            restated: entry
                .text_of("forward")
                .and_then(|text| restated(text, faults)),
            forward: None,
            backward: None,
            full_gradients: Vec::new(),
            inherited_names: HashMap::new(),
            chosen: false,
            schema,
        };
        definition.number_bare_outputs(faults);
        definition.mark_slots(faults);
        definition.pair_memory(faults);
        choices::declare(&mut definition, faults);
        definition.check_attr_order(faults);
        Some(definition)
    }

    /// What a fault counts as that would stop Paddle's own build. Only the definitions that saved
    /// programs use go through all of that build, so the others may have it.
    pub(super) fn grave(&self) -> Severity {
        if self.tier == Tier::Saved {
            Severity::Error
        } else {
            Severity::Warning
        }
    }

    /// Finds an argument by its definition name, or else its saved name.
    pub(super) fn find(&self, name: &str, parts: &[Part]) -> Option<(Part, usize)> {
        let saved = self.inherited_names.get(name).map_or(name, String::as_str);
        let by_saved = |part| match part {
            Part::Input => self
                .schema
                .inputs
                .iter()
                .position(|slot| slot.saved == saved),
            Part::Attr => self
                .schema
                .attrs
                .iter()
                .position(|attr| attr.saved == saved),
            Part::Output => self
                .schema
                .outputs
                .iter()
                .position(|slot| slot.saved == saved),
        };
        let by_name = parts
            .iter()
            .find_map(|&part| Some((part, position(part.of(&self.signature), name)?)));
        by_name.or_else(|| parts.iter().find_map(|&part| Some((part, by_saved(part)?))))
    }

    /// Like [`Self::find`], and reports a name that `key` lists in vain.
    pub(super) fn expect(
        &self,
        name: Text,
        parts: &[Part],
        key: &str,
        severity: Severity,
        faults: &mut Faults,
    ) -> Option<(Part, usize)> {
        let found = self.find(&name, parts);
        if found.is_none() {
            self.report_unknown(name, parts, key, severity, faults);
        }
        found
    }

    pub(super) fn report_unknown(
        &self,
        name: Text,
        parts: &[Part],
        key: &str,
        severity: Severity,
        faults: &mut Faults,
    ) {
        if self.signature.partial {
            return;
        }
        let nouns: Vec<_> = parts.iter().map(|part| part.noun()).collect();
        let message = format!(
            "`{key}` names `{name}`, which is no {} of `{}`",
            nouns.join(" or "),
            self.schema.name
        );
        let mut fault = faults.report(severity, name, message);
        if name.leaf.file != self.name.leaf.file {
            fault = fault.against(self.name, "the op is defined here");
        }
        match self.find(&name, &ALL_PARTS) {
            Some((part, _)) => fault.help(format!("`{name}` is an {}", part.noun())),
            None => fault.suggest(
                &name,
                parts
                    .iter()
                    .flat_map(|part| part.of(&self.signature))
                    .map(Arg::name),
            ),
        };
    }

    /// Every bare `Tensor` is named `out`, so those after the first get a number.
    fn number_bare_outputs(&mut self, faults: &mut Faults) {
        let first = position(&self.signature.outputs, "out").unwrap_or(0);
        let severity = self.grave();
        for (index, arg) in self.signature.outputs.iter().enumerate().skip(first + 1) {
            if arg.name.is_empty() && self.signature.outputs[first].name() == "out" {
                let message = format!(
                    "this output of `{}` needs a name, since another is already `out`",
                    self.name
                );
                faults.report(severity, arg.place(), message);
                let slot = &mut self.schema.outputs[index];
                slot.name = format!("out_{index}");
                slot.saved = slot.name.clone();
            }
        }
    }

    fn mark_slots(&mut self, faults: &mut Faults) {
        let entry = self.entry;
        for name in entry.names_of("optional") {
            self.expect(name, &ALL_PARTS, "optional", Severity::Error, faults);
            // An input and an output may share a name.
            let Schema {
                inputs,
                outputs,
                attrs,
                ..
            } = &mut self.schema;
            inputs
                .iter_mut()
                .chain(outputs)
                .filter(|slot| slot.name == *name)
                .for_each(|slot| slot.optional = true);
            attrs
                .iter_mut()
                .filter(|attr| attr.name == *name)
                .for_each(|attr| attr.optional = true);
        }
        for name in entry.names_of("intermediate") {
            if let Some((_, index)) = self.expect(
                name,
                &[Part::Output],
                "intermediate",
                Severity::Error,
                faults,
            ) {
                self.schema.outputs[index].intermediate = true;
            }
        }
        let transform = entry.get("data_transform");
        for (node, key) in [
            (Some(entry), "no_need_buffer"),
            (transform, "skip_transform"),
            (transform, "support_trans_dtype"),
        ] {
            for name in node.map(|node| node.names_of(key)).unwrap_or_default() {
                self.expect(name, &[Part::Input], key, Severity::Error, faults);
            }
        }
        let Some(composite) = entry.text_of("composite") else {
            return;
        };
        let Some((_, arguments)) = signature::call(composite) else {
            faults.warn(
                composite,
                format!("expected `function(arguments)`, and found `{composite}`"),
            );
            return;
        };
        for name in arguments {
            self.expect(
                name.word().0,
                &ALL_PARTS,
                "composite",
                faults.warning_severity,
                faults,
            );
        }
    }

    /// Reads `inplace` and `view`.
    fn pair_memory(&mut self, faults: &mut Faults) {
        for key in ["inplace", "view"] {
            let texts = self.entry.items_of(key).iter().filter_map(Node::text);
            for pair in
                texts.flat_map(|text| text.as_str().split(',').map(move |pair| text.narrow(pair)))
            {
                let pair = pair.narrow(
                    pair.as_str()
                        .trim_matches(|c: char| c.is_whitespace() || "()".contains(c)),
                );
                let Some((input, output)) = pair.cut("->") else {
                    faults.error(
                        pair,
                        format!("`{key}` takes pairs such as `(x -> out)`, and found `{pair}`"),
                    );
                    continue;
                };
                let from = self.expect(input, &[Part::Input], key, self.grave(), faults);
                let to = self.expect(output, &[Part::Output], key, self.grave(), faults);
                let (Some((_, from)), Some((_, to))) = (from, to) else {
                    continue;
                };
                if self.schema.inputs[from].list != self.schema.outputs[to].list {
                    faults.warn(
                        pair,
                        format!("`{key}` pairs `{input}` with `{output}`, but only one is a list"),
                    );
                } else if key == "inplace"
                    && self.schema.outputs[to].in_place_of.replace(from).is_some()
                {
                    faults.warn(
                        output,
                        format!("`inplace` names the output `{output}` twice"),
                    );
                }
            }
        }
    }

    fn check_attr_order(&self, faults: &mut Faults) {
        let attrs = || self.signature.attrs.iter().zip(&self.schema.attrs);
        let mut after = attrs().skip_while(|(arg, _)| arg.default.is_none());
        let Some((first, _)) = after.next() else {
            return;
        };
        for (arg, _) in after.filter(|(arg, attr)| {
            arg.default.is_none() && !attr.optional && arg.ty != ArgType::Unknown
        }) {
            let message = format!(
                "`{}` has no default, so it must come before `{}`, which has one",
                arg.name, first.name
            );
            faults.error(arg.name, message);
        }
    }

    /// Types the defaults. That waits until the stored types are known.
    pub(super) fn resolve_defaults(&mut self, faults: &mut Faults) {
        for (arg, attr) in self.signature.attrs.iter().zip(&mut self.schema.attrs) {
            let Some(text) = arg.default.filter(|_| arg.ty != ArgType::Unknown) else {
                continue;
            };
            attr.default = default::typed("default", text, attr, Severity::Error, faults);
            if attr.optional && attr.default.is_some() {
                faults.error(
                    arg.name,
                    format!(
                        "`{}` has a default, so it cannot also be `optional`",
                        arg.name
                    ),
                );
            }
        }
    }
}

/// Parses `name (ARGS) -> OUTPUTS`.
fn restated<'a>(text: Text<'a>, faults: &mut Faults) -> Option<(Text<'a>, Signature<'a>)> {
    let (name, rest) = text.word();
    let Some((args, outputs)) = rest.cut("->").filter(|_| !name.is_empty()) else {
        faults.error(
            text,
            "`forward` must be written as `name (ARGS) -> OUTPUTS`".into(),
        );
        return None;
    };
    Some((name, Signature::parse(Some(args), Some(outputs), faults)))
}
