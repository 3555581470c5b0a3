//! Gives each parameter of a function its argument out of a saved op.

use super::Candidate;
use super::prepared::{Bound, Plan, Position, Prepared, Run};
use crate::error::{AttrProblem, Error, ErrorDetail, Result, Subject};
use crate::param_type::{Base, ParamType};
use crate::{AttrType, AttrValue, IntArray, Op, OpDesc, TensorSource, Value, attr};
use op_spec::{Attr, Slot, naming};
use std::ops::Range;

/// Where an argument comes from. Names are saved names.
pub(crate) enum ArgumentSource<'a> {
    Input(&'a str),
    /// An attribute, or its tensor operand.
    Attr(&'a Attr),
    /// What a signature names among its attributes: an attribute or a slot, and nothing else.
    Mapped(&'a str),
    Literal(&'a Value<'static>),
}

pub(crate) fn bind<V: 'static, C: 'static>(
    op: &Op,
    desc: &dyn OpDesc,
    subject: Subject,
    candidate: Candidate,
    sources: &[ArgumentSource],
    outputs: &[&str],
) -> Result<Prepared<V, C>> {
    let plan = Binder {
        op,
        desc,
        plan: Plan::new(subject, candidate.0.param_names),
    }
    .plan(candidate, sources, outputs)?;
    match candidate.1.run.downcast_ref::<Run<V, C>>() {
        Some(&run) => Ok(Prepared { run, plan }),
        None => Err(Error::about(
            &plan.subject,
            ErrorDetail::WrongHost {
                place: candidate.0.place,
            },
        )),
    }
}

struct Binder<'a> {
    op: &'a Op,
    desc: &'a dyn OpDesc,
    plan: Plan,
}

impl Binder<'_> {
    fn plan(
        mut self,
        (function, instance): Candidate,
        sources: &[ArgumentSource],
        outputs: &[&str],
    ) -> Result<Plan> {
        let place = function.place;
        self.op.check_version(self.desc)?;
        // A function was checked against one op's YAML, but serves every op and mapping that names it.
        if self.op.has_arg_map() || !std::ptr::eq((function.op)().schema(), self.op.schema()) {
            self.check_order(sources, place)?;
        }
        if sources.len() != instance.params.len() {
            return Err(self.error(ErrorDetail::ArgumentCount {
                passed: sources.len(),
                taken: instance.params.len(),
                place,
            }));
        }
        for (index, (source, ty)) in sources.iter().zip(instance.params).enumerate() {
            let bound = self.argument(index, source, ty)?;
            self.plan.params.push(bound);
        }
        for (index, ty) in instance.outputs.iter().enumerate() {
            let results = outputs
                .get(index)
                .map_or(Ok(0..0), |slot| self.output(slot, ty))?;
            self.plan.outputs.push(results);
        }
        let is_required = |name: &&&str| {
            self.op
                .schema()
                .outputs
                .iter()
                .any(|slot| slot.saved == **name && slot.is_required())
        };
        if let Some(slot) = outputs
            .iter()
            .skip(instance.outputs.len())
            .find(is_required)
        {
            return Err(self.error(ErrorDetail::OutputNotGiven {
                slot: slot.to_string(),
                place,
            }));
        }
        if self.plan.in_place.len() > self.plan.results.len() {
            return Err(self.error(ErrorDetail::NoOutputForInPlace));
        }
        Ok(self.plan)
    }

    /// Refuses an op that passes an argument at one place where the function names it at another.
    fn check_order(&self, sources: &[ArgumentSource], place: &'static str) -> Result<()> {
        let schema = self.op.schema();
        for (index, source) in sources.iter().enumerate() {
            let name = match source {
                ArgumentSource::Input(saved) => schema
                    .inputs
                    .iter()
                    .find(|slot| slot.saved == *saved)
                    .map(|slot| &slot.name),
                ArgumentSource::Mapped(saved) => schema.saved_attr(saved).map(|attr| &attr.name),
                ArgumentSource::Attr(attr) => Some(&attr.name),
                ArgumentSource::Literal(_) => None,
            };
            let Some(name) = name.map(|name| naming::identifier(name)) else {
                continue;
            };
            if self
                .plan
                .param_names
                .iter()
                .position(|param| *param == name)
                .is_some_and(|at| at != index)
            {
                return Err(self.error(ErrorDetail::ArgumentOrder {
                    argument: name,
                    place,
                }));
            }
        }
        Ok(())
    }

    fn argument(&mut self, index: usize, source: &ArgumentSource, ty: &ParamType) -> Result<Bound> {
        let (schema, desc) = (self.op.schema(), self.desc);
        let (name, value) = match *source {
            ArgumentSource::Input(slot) => return self.input(index, slot, ty),
            ArgumentSource::Attr(attr) => (&*attr.saved, attr::read(schema, desc, attr)?.value),
            ArgumentSource::Literal(value) => ("", AttrValue::Value(value.borrowed())),
            ArgumentSource::Mapped(name) => match (schema.saved_attr(name), desc.input(name)) {
                (Some(attr), _) => (name, attr::read_stored(schema, desc, attr)?.value),
                (None, Some(filled)) => {
                    let is_list = filled.count > 1
                        || schema
                            .attrs
                            .iter()
                            .any(|attr| attr.tensor_list.as_deref() == Some(name));
                    let source = if is_list {
                        TensorSource::SlotList
                    } else {
                        TensorSource::Slot
                    };
                    (name, AttrValue::Tensor(source(name.into())))
                }
                (None, None) => (
                    name,
                    desc.attr(name).map_or(AttrValue::None, AttrValue::Value),
                ),
            },
        };
        let wanted = match ty.base {
            Base::Attr(wanted) => wanted,
            Base::Choice(..) => AttrType::Str,
            _ => return Err(self.mismatch(index, false)),
        };
        let bad = |problem| Error::bad_attr(&schema.saved, name, problem);
        // Old programs store "undefined" for a dtype that has a real default.
        let default = || {
            schema
                .saved_attr(name)?
                .default
                .as_ref()
                .map(|value| AttrValue::Value(value.borrowed()))
        };
        let value = if value == AttrValue::None && !ty.optional {
            default().unwrap_or(value)
        } else {
            value
        };
        match value {
            AttrValue::None if ty.optional => Ok(Bound::Absent),
            AttrValue::None => Err(bad(AttrProblem::NoValue)),
            AttrValue::Tensor(source) => self
                .tensor_operands(&source, wanted)
                .ok_or_else(|| bad(AttrProblem::BadSource(source)))?,
            AttrValue::Value(value) => {
                match (
                    value
                        .coerce(wanted)
                        .map_err(|why| bad(AttrProblem::Mismatch(why)))?,
                    ty.base,
                ) {
                    (Value::Str(word), Base::Choice(_, values)) => {
                        let found = values
                            .iter()
                            .position(|value| *value == word)
                            .map(Bound::Choice);
                        found.ok_or_else(|| bad(AttrProblem::not_a_choice(&word, values)))
                    }
                    (Value::Longs(values), Base::Attr(AttrType::IntArray)) => {
                        Ok(Bound::IntArray(IntArray(values.into())))
                    }
                    (Value::Int(..0), Base::Attr(AttrType::DataType)) if ty.optional => {
                        Ok(Bound::Absent)
                    }
                    (Value::Int(..0), Base::Attr(AttrType::DataType)) => {
                        Err(bad(AttrProblem::NotADtype))
                    }
                    (value, _) => Ok(Bound::Value(value.into_owned())),
                }
            }
        }
    }

    /// The tensor operands of an attribute, if a `wanted` can come from them.
    fn tensor_operands(
        &mut self,
        source: &TensorSource,
        wanted: AttrType,
    ) -> Option<Result<Bound>> {
        let operands = &mut self.plan.operands;
        let start = operands.len();
        Some(Ok(match (source, wanted) {
            (_, wanted) if !wanted.may_be_tensor() => return None,
            (TensorSource::Slot(slot), _) => {
                let single = self.op.check_single(slot, self.desc.input(slot));
                return Some(single.map(|()| Bound::Tensors(positions(operands, slot, 1))));
            }
            (TensorSource::Variable(name), _) => {
                operands.push(Position::Variable(name.clone()));
                Bound::Tensors(start..start + 1)
            }
            (_, AttrType::Scalar) => return None,
            (TensorSource::SlotList(slot), _) => {
                Bound::Elements(positions(operands, slot, self.desc.input(slot)?.count))
            }
            (TensorSource::Variables(names), _) => {
                operands.extend(names.iter().cloned().map(Position::Variable));
                Bound::Elements(start..operands.len())
            }
        }))
    }

    fn input(&mut self, index: usize, slot: &str, ty: &ParamType) -> Result<Bound> {
        let Base::Tensor(kind) = ty.base else {
            return Err(self.mismatch(index, true));
        };
        let filled = match self.desc.input(slot) {
            Some(filled) => filled,
            None if ty.optional => return Ok(Bound::Absent),
            None => return Err(self.error(ErrorDetail::MissingInput { slot: slot.into() })),
        };
        if let Some(kind) = kind.filter(|kind| *kind != filled.kind) {
            return Err(self.error(ErrorDetail::WrongTensorKind {
                slot: slot.into(),
                found: filled.kind,
                wanted: kind,
            }));
        }
        if !ty.list {
            self.op.check_single(slot, Some(filled))?;
        }
        let operands = positions(&mut self.plan.operands, slot, filled.count);
        if !ty.in_place {
            return Ok(Bound::Tensors(operands));
        }
        let start = self.plan.in_place.len();
        self.plan.in_place.extend(operands);
        Ok(Bound::InPlace(start..self.plan.in_place.len()))
    }

    fn output(&mut self, slot: &str, ty: &ParamType) -> Result<Range<usize>> {
        let declared = self
            .op
            .schema()
            .outputs
            .iter()
            .find(|declared| declared.saved == slot);
        let is_required = declared.is_some_and(Slot::is_required);
        let count = match self.desc.output(slot) {
            Some(filled) if ty.list => filled.count,
            Some(filled) => self.op.check_single(slot, Some(filled)).map(|()| 1)?,
            None if is_required && ty.list => {
                return Err(self.error(ErrorDetail::MissingOutput { slot: slot.into() }));
            }
            None => is_required.into(),
        };
        Ok(positions(&mut self.plan.results, slot, count))
    }

    fn mismatch(&self, index: usize, is_tensor: bool) -> Error {
        let param = self.plan.param_names[index];
        self.error(ErrorDetail::ArgumentType { param, is_tensor })
    }

    fn error(&self, detail: ErrorDetail) -> Error {
        Error::about(&self.plan.subject, detail)
    }
}

/// Appends the tensors of a slot, and gives their range.
fn positions(all: &mut Vec<Position>, slot: &str, count: usize) -> Range<usize> {
    all.extend((0..count).map(|index| Position::Slot {
        name: slot.to_owned(),
        index,
    }));
    all.len() - count..all.len()
}
