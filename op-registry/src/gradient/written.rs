//! Runs a `#[gradient]` function, which builds saved ops.

use crate::builder::{Builder, Node};
use crate::error::{Error, ErrorDetail, Result, Subject};
use crate::function::{ArgumentSource, Prepared, bind};
use crate::{AnyTensor, Op, Position, Registry, SavedOp, Schema, Variable};
use op_spec::contract::Role;
use std::collections::HashSet;

/// What a [`#[gradient]`](macro@crate::gradient) function passes to the typed builder calls.
#[derive(Debug)]
pub struct GradientBuilder {
    ops: Vec<SavedOp>,
    /// What the names of new variables start with.
    stem: String,
    count: usize,
}

impl AnyTensor for Variable {
    fn describe(&self) -> String {
        format!("`{}`", self.name.escape_debug())
    }
}

impl Builder for GradientBuilder {
    type Value = Variable;

    fn make_output(&mut self, _: &'static Schema) -> Variable {
        self.count += 1;
        Variable::from(&*format!("{}.{}", self.stem, self.count))
    }

    fn add(&mut self, node: Node<Variable>) {
        fn owned<T>(named: Vec<(&str, T)>) -> Vec<(String, T)> {
            named
                .into_iter()
                .map(|(name, it)| (name.to_owned(), it))
                .collect()
        }
        self.ops.push(SavedOp {
            inputs: owned(node.inputs),
            outputs: owned(node.outputs),
            attrs: owned(node.attrs),
            ..SavedOp::new(&node.schema.saved)
        });
    }
}

fn gradient_of(name: &str) -> String {
    format!("{name}@GRAD")
}

fn gradients(slots: &[(String, Vec<Variable>)]) -> Vec<(String, Vec<Variable>)> {
    let of = |variable: &Variable| Variable {
        name: gradient_of(&variable.name),
        ..variable.clone()
    };
    let slots = slots
        .iter()
        .map(|(slot, held)| (gradient_of(slot), held.iter().map(of).collect()));
    slots.collect()
}

fn held(slots: &mut [(String, Vec<Variable>)]) -> impl Iterator<Item = &mut Variable> {
    slots.iter_mut().flat_map(|(_, variables)| variables)
}

/// Binds the `#[gradient]` of `op`, if it has one. Beside its own slots, `desc` has the gradient of
/// each in a slot that [`gradient_of`] names.
fn bind_gradient(
    registry: &Registry,
    op: &Op,
    desc: &SavedOp,
) -> Option<Result<Prepared<Variable, GradientBuilder>>> {
    let schema = op.schema();
    let candidate = *registry
        .functions
        .named(Role::Gradient, op, &schema.name)
        .first()?;
    let required = schema.outputs.iter().filter(|slot| slot.is_required());
    let given: Vec<_> = required.map(|slot| gradient_of(&slot.saved)).collect();
    let inputs = schema.inputs.iter().map(|slot| &slot.saved).chain(&given);
    let sources: Vec<_> = inputs
        .map(|slot| ArgumentSource::Input(slot))
        .chain(schema.attrs.iter().map(ArgumentSource::Attr))
        .collect();
    let outputs: Vec<_> = schema
        .inputs
        .iter()
        .map(|slot| gradient_of(&slot.saved))
        .collect();
    let outputs: Vec<_> = outputs.iter().map(String::as_str).collect();
    Some(bind(
        op,
        desc,
        Subject::Gradient(schema.saved.clone()),
        candidate,
        &sources,
        &outputs,
    ))
}

pub(super) fn gradient(
    op: &Op,
    mut desc: SavedOp,
    needs_no_gradient: &dyn Fn(&str) -> bool,
) -> Result<Vec<SavedOp>> {
    let (saved, mut given, wanted) = (
        &op.schema().saved,
        gradients(&desc.outputs),
        gradients(&desc.inputs),
    );
    let stem = held(&mut given)
        .next()
        .map(|first| first.name.clone())
        .unwrap_or_default();
    desc.inputs.extend(given);
    desc.outputs.extend(wanted);
    let call = bind_gradient(Registry::try_global()?, op, &desc);
    let call = call.ok_or_else(|| Error::in_op(saved, ErrorDetail::NoGradient))??;
    let operand = |position: &Position| match position {
        Position::Slot { name, index } => desc.input_variables(name)[*index].clone(),
        Position::Variable(name) => Variable::from(name.as_str()),
    };
    let operands: Vec<_> = call.operands().iter().map(operand).collect();
    let mut builder = GradientBuilder {
        ops: Vec::new(),
        stem,
        count: 0,
    };
    let results = call.run(&mut builder, &operands.iter().collect::<Vec<_>>())?;

    let mut needed = HashSet::new();
    for (position, result) in call.results().iter().zip(results) {
        let (Position::Slot { name, index }, Some(result)) = (position, result) else {
            continue;
        };
        let target = &desc.output_variables(name)[*index];
        if needs_no_gradient(target.name.strip_suffix("@GRAD").unwrap_or_default()) {
            continue;
        }
        let is_made = builder
            .ops
            .iter_mut()
            .any(|op| held(&mut op.outputs).any(|it| it.name == result.name));
        if !is_made {
            return Err(Error::in_op(saved, ErrorDetail::GradientNotMade));
        }
        let all = builder
            .ops
            .iter_mut()
            .flat_map(|op| held(&mut op.inputs).chain(held(&mut op.outputs)));
        all.filter(|it| it.name == result.name)
            .for_each(|it| it.clone_from(target));
        needed.insert(target.name.clone());
    }
    builder.ops.reverse();
    builder.ops.retain_mut(|op| {
        let is_needed = held(&mut op.outputs).any(|it| needed.contains(&it.name));
        needed.extend(
            held(&mut op.inputs)
                .filter(|_| is_needed)
                .map(|it| it.name.clone()),
        );
        is_needed
    });
    builder.ops.reverse();
    Ok(builder.ops)
}
