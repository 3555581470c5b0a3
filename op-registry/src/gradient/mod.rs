//! Makes the gradient ops of a saved op.

mod written;

pub use written::GradientBuilder;

use crate::error::{ErrorKind, Result};
use crate::{Op, OpDesc, SavedOp, Variable};
use op_spec::{GradientSlot, GradientSource};

/// The name that holds the place of a variable that needs no gradient.
pub const NO_GRADIENT: &str = "@EMPTY@";

impl Op {
    /// The ops that compute the gradients of `forward`'s inputs. The gradient of a variable `x` is
    /// named `x@GRAD`; `needs_no_gradient` says which inputs go without.
    ///
    /// For the next order, pass a result to its own op in turn.
    pub fn gradient(
        &self,
        forward: &SavedOp,
        needs_no_gradient: impl Fn(&str) -> bool,
    ) -> Result<Vec<SavedOp>> {
        let schema = self.schema();
        // A gradient op may well lack outputs, and it is the forward op of the next order.
        let is_tolerated = |kind| {
            kind == ErrorKind::MissingAttr
                || kind == ErrorKind::MissingOutput && schema.forward.is_some()
        };
        if let Some(fault) = self
            .check(forward)
            .into_iter()
            .find(|fault| !is_tolerated(fault.kind()))
        {
            return Err(fault);
        }
        let mut current = forward.clone();
        self.upgrade(&mut current)?;
        let Some(recipe) = &schema.gradient else {
            return written::gradient(self, current, &needs_no_gradient);
        };

        let fill = |slots: &[GradientSlot]| {
            let filled = slots.iter().map(|slot| {
                (
                    slot.slot.clone(),
                    variables(slot, &current, &needs_no_gradient),
                )
            });
            filled
                .filter(|(_, variables)| !variables.is_empty())
                .collect()
        };
        let mut op = SavedOp {
            inputs: fill(&recipe.inputs),
            outputs: fill(&recipe.outputs),
            ..SavedOp::new(&recipe.op)
        };
        if recipe.keeps_attrs {
            op.attrs.clone_from(&current.attrs);
            // A backward op repeats no defaults, so it must be told those that were in effect.
            for attr in schema
                .attrs
                .iter()
                .filter(|attr| current.attr(&attr.saved).is_none())
            {
                op.attrs.extend(
                    attr.default
                        .clone()
                        .map(|value| (attr.saved.clone(), value)),
                );
            }
        }
        for (name, from) in &recipe.passed_attrs {
            let default = || schema.saved_attr(from)?.default.clone();
            if let Some(value) = current.attr(from).or_else(default) {
                op = op.with_attr(name, value);
            }
        }
        Ok(vec![
            recipe
                .fixed_attrs
                .iter()
                .fold(op, |op, (name, value)| op.with_attr(name, value.clone())),
        ])
    }
}

fn variables(
    slot: &GradientSlot,
    forward: &SavedOp,
    needs_no_gradient: &impl Fn(&str) -> bool,
) -> Vec<Variable> {
    let (inputs, outputs) = (
        forward.input_variables(&slot.of),
        forward.output_variables(&slot.of),
    );
    let renamed = |variable: &Variable, name| Variable {
        name,
        ..variable.clone()
    };
    let gradient = |variable: &Variable| renamed(variable, format!("{}@GRAD", variable.name));
    let is_wanted =
        |variable: &&Variable| variable.name != NO_GRADIENT && !needs_no_gradient(&variable.name);
    let or_placeholder = |variable: &Variable, wanted: bool| {
        if wanted {
            gradient(variable)
        } else {
            renamed(variable, NO_GRADIENT.into())
        }
    };
    match slot.source {
        GradientSource::Input => inputs.to_vec(),
        GradientSource::Output => outputs.to_vec(),
        GradientSource::OutputGrad => outputs
            .iter()
            .map(|variable| or_placeholder(variable, variable.name != NO_GRADIENT))
            .collect(),
        GradientSource::InputGrad
            if inputs.len() == 1 || !inputs.iter().any(|variable| is_wanted(&variable)) =>
        {
            inputs.iter().filter(is_wanted).map(gradient).collect()
        }
        // Dropping some of a list would pair the other gradients with the wrong variables.
        GradientSource::InputGrad | GradientSource::InputGradInFull => inputs
            .iter()
            .map(|variable| or_placeholder(variable, is_wanted(&variable)))
            .collect(),
    }
}
