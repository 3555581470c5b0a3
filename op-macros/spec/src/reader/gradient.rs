//! Works out how to build each op's gradient op, and checks that all its arguments have a source.

use super::constant::evaluate;
use super::definition::Definition;
use super::files::Tier;
use super::link::same_type;
use super::node::Text;
use super::signature::{self, Arg, Signature, position};
use super::{Severity, default, faults::Faults, set::Set};
use crate::{Attr, Gradient, GradientSlot, GradientSource};

pub(super) fn resolve(set: &mut Set, faults: &mut Faults) {
    for index in 0..set.definitions.len() {
        let forward = &set.definitions[index];
        let invoked = forward
            .entry
            .text_of("invoke")
            .filter(|_| !forward.is_backward && forward.tier == Tier::Saved);
        if let Some(name) = invoked
            .map(|call| call.word().0)
            .filter(|name| !faults.in_paddle_layout() && set.named_by(forward, name).is_none())
        {
            faults
                .error(
                    name,
                    format!("`invoke` calls `{name}`, which is not defined"),
                )
                .suggest(&name, set.names(false));
        }
        let Some(backward) = forward.backward.map(|backward| &set.definitions[backward]) else {
            continue;
        };
        let restated = backward
            .restated
            .as_ref()
            .map_or(&forward.signature, |(_, signature)| signature);
        if [restated, &forward.signature, &backward.signature]
            .iter()
            .any(|signature| signature.partial)
        {
            continue;
        }
        let pair = Pair {
            forward,
            backward,
            restated,
        };
        let direct = pair.direct(faults);
        let gradient = match backward.entry.text_of("invoke") {
            Some(text) => direct.and_then(|direct| pair.invoked(set, text, &direct, faults)),
            // Only Paddle's C++ can make a gradient that is a composite and no more.
            None => direct.filter(|_| {
                backward.entry.get("composite").is_none() || !backward.schema.kernels.is_empty()
            }),
        };
        set.definitions[index].schema.gradient = gradient;
    }
}

struct Pair<'s, 'a> {
    forward: &'s Definition<'a>,
    backward: &'s Definition<'a>,
    /// The forward op's signature, with the names that the backward op uses.
    restated: &'s Signature<'a>,
}

impl Pair<'_, '_> {
    /// The gradient as a call of the backward op itself.
    fn direct(&self, faults: &mut Faults) -> Option<Gradient> {
        let Definition {
            signature, schema, ..
        } = self.backward;
        let mut slots = |args: &[Arg], slots: &[crate::Slot], is_input| -> Vec<_> {
            let each = args.iter().zip(slots).map(|(arg, slot)| {
                let (of, source) = self.source(arg, is_input, faults)?;
                Some(GradientSlot {
                    slot: slot.saved.clone(),
                    of,
                    source,
                })
            });
            each.collect()
        };
        let inputs = slots(&signature.inputs, &schema.inputs, true);
        let outputs = slots(&signature.outputs, &schema.outputs, false);
        let mut gradient = Gradient {
            op: schema.saved.clone(),
            keeps_attrs: true,
            ..Gradient::default()
        };
        for (arg, attr) in signature.attrs.iter().zip(&schema.attrs) {
            match (self.forward_attr(arg.name()), &attr.default) {
                (Some((said, from)), _) => {
                    self.check_type(arg, said, faults);
                    pass(from, attr, &mut gradient);
                }
                (None, Some(default)) => gradient
                    .fixed_attrs
                    .push((attr.saved.clone(), default.clone())),
                (None, None)
                    if arg.default.is_some()
                        || self.forward.schema.saved_attr(&attr.saved).is_some() => {}
                (None, None) => {
                    let message = format!(
                        "`{}` has no default and is no attribute of the forward op `{}`",
                        arg.name, self.forward.name
                    );
                    faults
                        .warn(arg.name, message)
                        .suggest(&arg.name, self.restated.attrs.iter().map(Arg::name));
                }
            }
        }
        gradient.passed_attrs.retain(|(to, from)| to != from);
        gradient
            .inputs
            .splice(..0, inputs.into_iter().collect::<Option<Vec<_>>>()?);
        gradient.outputs = outputs.into_iter().collect::<Option<_>>()?;
        Some(gradient)
    }

    fn forward_attr(&self, name: &str) -> Option<(&Arg<'_>, &Attr)> {
        let index = position(&self.restated.attrs, name)?;
        Some((
            &self.restated.attrs[index],
            self.forward.schema.attrs.get(index)?,
        ))
    }

    fn check_type(&self, arg: &Arg, said: &Arg, faults: &mut Faults) {
        // If the restated type is the wrong one, that has been reported.
        let mut real = self
            .forward
            .signature
            .args()
            .chain(&self.forward.signature.outputs);
        if !same_type(arg, said)
            && !real.any(|real| real.name() == said.name() && !same_type(real, said))
        {
            let message = format!(
                "`{}` has the type `{}`, but `{}` of the forward op has `{}`",
                arg.name(),
                arg.type_text,
                said.name(),
                said.type_text
            );
            faults
                .warn(arg.type_text, message)
                .against(said.type_text, "declared here");
        }
    }

    /// The slot of the forward op that an input or output of the backward op comes from.
    fn source(
        &self,
        arg: &Arg,
        is_input: bool,
        faults: &mut Faults,
    ) -> Option<(String, GradientSource)> {
        let (name, schema) = (arg.name(), &self.forward.schema);
        let inputs = (&self.restated.inputs, &schema.inputs);
        let outputs = (&self.restated.outputs, &schema.outputs);
        let of = name.strip_suffix("_grad").unwrap_or_default();
        let input_grad = match self.backward.full_gradients.contains(&name) {
            true => GradientSource::InputGradInFull,
            false => GradientSource::InputGrad,
        };
        let own_slot = self
            .backward
            .schema
            .outputs
            .iter()
            .find(|slot| slot.name == name);
        let may_overwrite = self.backward.tier != Tier::Saved
            || own_slot.is_some_and(|slot| slot.intermediate || slot.in_place_of.is_some());
        let candidates: &[_] = match is_input {
            true => &[
                (inputs, name, GradientSource::Input),
                (outputs, name, GradientSource::Output),
                (outputs, of, GradientSource::OutputGrad),
            ],
            // Only an output that is declared as scratch or in place may write over the forward op's.
            false if may_overwrite => &[
                (inputs, of, input_grad),
                (inputs, name, GradientSource::Input),
                (outputs, of, GradientSource::OutputGrad),
            ],
            false => &[(inputs, of, input_grad)],
        };
        for &((args, slots), wanted, source) in candidates {
            if let Some(index) = position(args, wanted) {
                self.check_type(arg, &args[index], faults);
                return Some((slots.get(index)?.saved.clone(), source));
            }
        }
        // An output may also be an input, updated in place.
        let own = &self.backward.signature.inputs;
        let in_place = own_slot.and_then(|slot| slot.in_place_of);
        if let Some(index) = in_place
            .or_else(|| position(own, name.strip_suffix("_out")?))
            .filter(|_| !is_input)
        {
            return self.source(&own[index], true, faults);
        }
        // Paddle's C++ makes the gradients of the other definitions, with outputs of its own.
        if !is_input && self.backward.tier != Tier::Saved {
            return None;
        }
        let forward = self.forward.name;
        let (message, gradients_of) = match is_input {
            true => (
                format!(
                    "`{name}` is no input or output of `{forward}`, nor the gradient of an output"
                ),
                outputs.0,
            ),
            false => (
                format!("`{name}` is not the gradient of an input of `{forward}`"),
                inputs.0,
            ),
        };
        let mut known: Vec<_> = gradients_of
            .iter()
            .map(|arg| format!("{}_grad", arg.name()))
            .collect();
        known.extend(
            inputs
                .0
                .iter()
                .chain(outputs.0)
                .filter(|_| is_input)
                .map(|arg| arg.name().into()),
        );
        let severity = if is_input {
            self.backward.grave()
        } else {
            faults.warning_severity
        };
        faults
            .report(severity, arg.place(), message)
            .suggest(name, known.iter().map(String::as_str));
        None
    }

    /// The gradient as a call of another op, with arguments out of those of `direct`.
    fn invoked(
        &self,
        set: &Set,
        text: Text,
        direct: &Gradient,
        faults: &mut Faults,
    ) -> Option<Gradient> {
        // Outside the saved definitions this is any C++ call.
        let is_checked = self.backward.tier == Tier::Saved;
        let mut refuse = |place: Text, message: String| {
            if is_checked {
                faults.warn(place, message);
            }
            None
        };
        let Some((name, arguments)) = signature::call(text) else {
            return refuse(
                text,
                format!("expected `op(arguments)`, and found `{text}`"),
            );
        };
        let Some(callee) = set
            .named_by(self.backward, &name)
            .map(|index| &set.definitions[index].schema)
        else {
            return refuse(
                name,
                format!("`invoke` calls `{name}`, which is not defined"),
            );
        };
        let required = callee.inputs.len()
            + callee
                .attrs
                .iter()
                .filter(|attr| attr.default.is_none() && !attr.optional)
                .count();
        if !(required..=callee.inputs.len() + callee.attrs.len()).contains(&arguments.len()) {
            return refuse(
                name,
                format!(
                    "`{name}` takes {} arguments, of which {required} are required, but is given {}",
                    callee.inputs.len() + callee.attrs.len(),
                    arguments.len()
                ),
            );
        }
        if callee
            .outputs
            .iter()
            .filter(|slot| !slot.intermediate)
            .count()
            > direct.outputs.len()
            || callee.outputs.len() < direct.outputs.len()
        {
            return refuse(
                name,
                format!(
                    "`{name}` has {} outputs, but `{}` has {}",
                    callee.outputs.len(),
                    self.backward.name,
                    direct.outputs.len()
                ),
            );
        }
        let mut gradient = Gradient {
            op: callee.saved.clone(),
            ..Gradient::default()
        };
        for (slot, &argument) in callee.inputs.iter().zip(&arguments) {
            let Some(index) = position(&self.backward.signature.inputs, &argument) else {
                return refuse(
                    argument,
                    format!("`{argument}` is no input of `{}`", self.backward.name),
                );
            };
            gradient.inputs.push(GradientSlot {
                slot: slot.saved.clone(),
                ..direct.inputs[index].clone()
            });
        }
        let outputs = callee.outputs.iter().zip(&direct.outputs);
        gradient.outputs = outputs
            .map(|(slot, from)| GradientSlot {
                slot: slot.saved.clone(),
                ..from.clone()
            })
            .collect();
        let mut literals = Vec::new();
        for (attr, &argument) in callee.attrs.iter().zip(&arguments[callee.inputs.len()..]) {
            let own_default = self
                .backward
                .schema
                .attrs
                .iter()
                .find(|own| own.name == *argument)
                .and_then(|own| own.default.clone());
            match (self.forward_attr(&argument), own_default) {
                (Some((_, from)), _) => pass(from, attr, &mut gradient),
                (None, Some(default)) => gradient.fixed_attrs.push((attr.saved.clone(), default)),
                (None, None) if evaluate(&argument).is_ok() => literals.push((attr, argument)),
                (None, None) => {
                    return refuse(
                        argument,
                        format!(
                            "`{argument}` is no constant, and no attribute of `{}`",
                            self.forward.name
                        ),
                    );
                }
            }
        }
        for (attr, literal) in literals {
            gradient.fixed_attrs.push((
                attr.saved.clone(),
                default::typed("value", literal, attr, Severity::Error, faults)?,
            ));
        }
        Some(gradient)
    }
}

/// Passes an attribute on, with its tensor operands.
fn pass(from: &Attr, to: &Attr, gradient: &mut Gradient) {
    gradient
        .passed_attrs
        .push((to.saved.clone(), from.saved.clone()));
    for (slot, of) in [
        (&to.tensor, &from.tensor),
        (&to.tensor_list, &from.tensor_list),
    ] {
        if let Some((slot, of)) = slot.clone().zip(of.clone()) {
            gradient.inputs.push(GradientSlot {
                slot,
                of,
                source: GradientSource::Input,
            });
        }
    }
}
