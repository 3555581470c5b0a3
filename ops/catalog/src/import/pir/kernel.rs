//! Translates a computing op by its schema: from definition names and positions to saved names.

use super::variants::{self, UNUSED};
use super::{AttrOperand, Group, Reader, Saved};
use crate::import::Result;
use op_model::{BlockId, Name, Op, Slot, limits};
use op_registry::spec::{Attr, Schema};
use smol_str::format_smolstr;

/// These end in an underscore for the statistics that training updates, not for their first result.
const UPDATE_STATISTICS: [&str; 2] = ["batch_norm_", "sync_batch_norm_"];

/// What an operand fills.
enum Target<'s> {
    Input(&'s str),
    Attr(&'s Attr),
    Nothing,
}

impl<'s> Reader<'s> {
    pub(super) fn kernel(&mut self, saved: Saved) -> Result<Op> {
        let results = self.define_results(&saved)?;
        let name = ["pd_op.", "custom_op."]
            .iter()
            .find_map(|it| saved.name.strip_prefix(it));
        let name = name.unwrap_or(&saved.name);
        let plain = name.strip_suffix('_').unwrap_or(name);
        let variant = variants::find(name);
        let definition = |name| self.registry.definition(name).map(|op| op.schema());
        let schema = match variant {
            Some(variant) => definition(variant.definition),
            None => definition(name).or_else(|| definition(plain)),
        };
        let Some(schema) = schema else {
            return Ok(undefined(saved, results));
        };

        if plain != name && !UPDATE_STATISTICS.contains(&name) {
            let declared = || schema.outputs.first()?.in_place_of;
            let overwritten = variant.map(|it| it.overwrites).or_else(declared);
            let operand = saved.operands.get(overwritten.unwrap_or(0));
            let pairs = results.first().zip(operand).into_iter();
            for (&result, &operand) in pairs.flat_map(|(a, b)| a.iter().zip(b)) {
                self.draft.share(result, operand);
            }
        }

        let targets = match variant {
            Some(variant) => named_targets(schema, variant.operands)?,
            None => positional_targets(schema, &saved),
        };
        let mut op = Op::new(schema.saved.as_str());
        op.inputs = self.inputs(saved.block, saved.operands, &targets)?;
        op.outputs = slots(results, |index| match schema.outputs.get(index) {
            Some(output) => output.saved.as_str().into(),
            None => format_smolstr!("result_{index}"),
        });
        for (name, value) in saved.attrs {
            let attr = schema.all_attrs().find(|attr| attr.name == name);
            op.attrs.set(attr.map_or(&*name, |attr| &attr.saved), value);
        }
        if let Some((name, value)) = variant.and_then(|variant| variant.flag) {
            op.attrs.set(name, value);
        }
        Ok(op)
    }

    /// The input slots of the op that comes next in `block`.
    fn inputs(
        &mut self,
        block: BlockId,
        operands: Vec<Group>,
        targets: &[Target<'s>],
    ) -> Result<Vec<Slot>> {
        let mut inputs = Vec::with_capacity(operands.len());
        for (index, variables) in operands.into_iter().enumerate() {
            match targets.get(index) {
                _ if variables.is_empty() => {}
                Some(Target::Nothing) => {}
                Some(&Target::Input(name)) => inputs.push(Slot::new(name, variables)),
                Some(&Target::Attr(attr)) => {
                    let count = variables.len();
                    limits::check(count, limits::PARTS_OF_AN_OP, "variables in attributes")?;
                    let operand = AttrOperand {
                        block,
                        op: self.draft.graph[block].ops.len(),
                        attr,
                    };
                    inputs.push(Slot::new(operand.slot(), variables));
                    self.attr_operands.push(operand);
                }
                None => {
                    return Err(format!("its definition has no place for operand {index}").into());
                }
            }
        }
        Ok(inputs)
    }
}

fn named_targets<'s>(schema: &'s Schema, names: &[&str]) -> Result<Vec<Target<'s>>> {
    let target = |&name: &&str| {
        let input = schema.inputs.iter().find(|input| input.name == name);
        match (input, schema.attrs.iter().find(|attr| attr.name == name)) {
            _ if name == UNUSED => Ok(Target::Nothing),
            (Some(input), _) => Ok(Target::Input(&input.saved)),
            (_, Some(attr)) => Ok(Target::Attr(attr)),
            _ => Err(format!("the definition `{}` has no `{name}`", schema.name).into()),
        }
    };
    names.iter().map(target).collect()
}

/// The operands are the inputs, and then the attributes that may be tensors and are not stored.
fn positional_targets<'s>(schema: &'s Schema, saved: &Saved) -> Vec<Target<'s>> {
    let is_stored = |attr: &Attr| saved.attrs.iter().any(|(name, _)| *name == attr.name);
    let attrs = schema.attrs.iter();
    let attrs = attrs.filter(|attr| attr.ty.may_be_tensor() && !is_stored(attr));
    // A definition may end in optional inputs that only a `.pdmodel` has.
    let required = schema.inputs.iter().rposition(|input| !input.optional);
    let count = saved.operands.len().saturating_sub(attrs.clone().count());
    let count = count.max(required.map_or(0, |last| last + 1));
    let inputs = schema.inputs.iter().take(count);
    let inputs = inputs.map(|input| Target::Input(&input.saved));
    inputs.chain(attrs.map(Target::Attr)).collect()
}

/// An op that has no definition. It keeps its dialect, so that no saved name is taken for it.
fn undefined(saved: Saved, results: Vec<Group>) -> Op {
    let mut op = Op::new(saved.name);
    op.inputs = slots(saved.operands, |index| format_smolstr!("operand_{index}"));
    op.outputs = slots(results, |index| format_smolstr!("result_{index}"));
    for (name, value) in saved.attrs {
        op.attrs.set(name, value);
    }
    op
}

fn slots(groups: Vec<Group>, name: impl Fn(usize) -> Name) -> Vec<Slot> {
    let slot = |(index, group)| Slot::new(name(index), group);
    let mut slots: Vec<_> = groups.into_iter().enumerate().map(slot).collect();
    slots.retain(|slot| !slot.variables.is_empty());
    slots
}
