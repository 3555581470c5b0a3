//! One possible signature of an op, and whether it takes a saved op.

use super::{Signature, WrittenSignature};
use crate::desc::{Number, NumberType};
use crate::{AttrType, OpDesc, Result, TensorKind, Value, attr};
use op_spec::{Attr, Kernel, Schema};

/// All of a signature that is known before a saved op is seen.
#[derive(Default)]
pub(crate) struct Form {
    pub kernel: String,
    pub inputs: Vec<String>,
    /// Each attribute, with its index in `tensor_operands`.
    pub attrs: Vec<(String, Option<usize>)>,
    pub outputs: Vec<String>,
    /// The tensor slot and the tensor list slot of each attribute that has either.
    pub tensor_operands: Vec<[Option<String>; 2]>,
    /// The kind that each input must have, and whether it may be absent.
    kinds: Vec<(TensorKind, bool)>,
    conditions: Vec<Condition>,
}

impl Form {
    pub(super) fn declared(schema: &Schema, kernel: &Kernel) -> Self {
        let inputs = || kernel.inputs.iter().map(|&index| &schema.inputs[index]);
        let mut form = Self {
            kernel: kernel.name.clone(),
            inputs: inputs().map(|slot| slot.saved.clone()).collect(),
            outputs: kernel
                .outputs
                .iter()
                .map(|&index| schema.outputs[index].saved.clone())
                .collect(),
            kinds: kernel
                .input_kinds
                .iter()
                .zip(inputs())
                .map(|(&kind, slot)| (kind, slot.optional))
                .collect(),
            conditions: kernel
                .when
                .iter()
                .filter_map(|(index, value)| {
                    Some(Condition::new(
                        schema,
                        schema.all_attrs().nth(*index)?,
                        value,
                    ))
                })
                .collect(),
            ..Self::default()
        };
        for attr in kernel.attrs.iter().map(|&index| &schema.attrs[index]) {
            form.add_attr(&attr.saved, Some(attr));
        }
        form
    }

    pub(super) fn written(schema: &Schema, written: &WrittenSignature) -> Self {
        let owned = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
        let mut form = Self {
            kernel: written.kernel.into(),
            inputs: owned(written.inputs),
            outputs: owned(written.outputs),
            ..Self::default()
        };
        for &(name, replaceable) in written.attrs {
            form.add_attr(name, schema.saved_attr(name).filter(|_| replaceable));
        }
        form
    }

    fn add_attr(&mut self, name: &str, attr: Option<&Attr>) {
        let slots = attr
            .map(|attr| [attr.tensor.clone(), attr.tensor_list.clone()])
            .filter(|slots| *slots != [None, None]);
        let index = slots.map(|slots| {
            self.tensor_operands
                .iter()
                .position(|known| *known == slots)
                .unwrap_or_else(|| {
                    self.tensor_operands.push(slots);
                    self.tensor_operands.len() - 1
                })
        });
        self.attrs.push((name.to_owned(), index));
    }

    #[inline(always)]
    pub(super) fn takes_kinds(&self, desc: &impl OpDesc) -> bool {
        let mut wanted = self.inputs.iter().zip(&self.kinds);
        wanted.all(|(slot, &(kind, optional))| {
            desc.input(slot)
                .map_or(optional, |filled| filled.kind == kind)
        })
    }

    /// Whether its `when` holds.
    #[inline(always)]
    pub(super) fn holds(&self, schema: &Schema, desc: &impl OpDesc) -> Result<bool> {
        for condition in &self.conditions {
            if !condition.holds(schema, desc)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn resolve(&self, desc: &impl OpDesc) -> Signature<'_> {
        let is_filled =
            |slot: &Option<String>| slot.as_ref().is_some_and(|slot| desc.input(slot).is_some());
        let mut filled = 0;
        for (index, [tensor, list]) in self.tensor_operands.iter().enumerate() {
            filled |= if is_filled(tensor) {
                1
            } else {
                u64::from(is_filled(list)) << 1
            } << (2 * index);
        }
        Signature { form: self, filled }
    }
}

/// One entry of a kernel's `when`.
struct Condition {
    /// The value as programs usually store it, which can then be compared by its bits.
    usual_type: Option<NumberType>,
    usual_bits: u64,
    /// Whether it holds for an absent attribute, if that is the same at every version.
    by_default: Option<bool>,
    attr: Attr,
    value: Value<'static>,
}

impl Condition {
    fn new(schema: &Schema, attr: &Attr, value: &Value<'static>) -> Self {
        let mut changes = schema
            .checkpoints
            .iter()
            .flat_map(|checkpoint| &checkpoint.changes);
        let default = attr
            .default
            .as_ref()
            .filter(|_| changes.all(|change| change.name != attr.saved));
        // Zero has two sets of bits, "undefined" has many, and a tensor may replace a Scalar.
        let by_bits = attr.ty != AttrType::DataType
            && !attr.ty.may_be_tensor()
            && ![Value::Float(0.0), Value::Double(0.0)].contains(value);
        let Number(ty, usual_bits) = Number::of(Some(value));
        Self {
            usual_type: Some(ty).filter(|ty| by_bits && *ty != NumberType::Other),
            usual_bits,
            by_default: default
                .filter(|_| !attr.ty.may_be_tensor())
                .map(|default| default == value),
            attr: attr.clone(),
            value: value.clone(),
        }
    }

    #[inline(always)]
    fn holds(&self, schema: &Schema, desc: &impl OpDesc) -> Result<bool> {
        let Number(ty, bits) = desc.number(&self.attr.saved);
        match self.by_default {
            _ if Some(ty) == self.usual_type => Ok(bits == self.usual_bits),
            Some(holds) if ty == NumberType::Absent => Ok(holds),
            _ => self.holds_once_converted(schema, desc),
        }
    }

    #[cold]
    fn holds_once_converted(&self, schema: &Schema, desc: &dyn OpDesc) -> Result<bool> {
        let found = attr::read(schema, desc, &self.attr)?.value;
        Ok(attr::equals(&self.attr, &found, &self.value))
    }
}
