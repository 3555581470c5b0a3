//! Finds an attribute's value: in a tensor, in the saved op, or among its defaults.

use super::TensorSource;
use crate::error::{AttrProblem, Error, ErrorDetail, Result};
use crate::{AttrType, OpDesc, Value};
use op_spec::{Action, Attr, Schema};

/// An attribute of a saved op, and how it came to have its value.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading<'a> {
    /// The value, converted to the declared type.
    pub value: AttrValue<'a>,
    /// Where it came from.
    pub origin: Origin,
}

/// What an attribute amounts to.
#[derive(Clone, Debug, PartialEq)]
pub enum AttrValue<'a> {
    /// A value of the declared type.
    Value(Value<'a>),
    /// A value that is known only when the op runs.
    Tensor(TensorSource),
    /// Nothing: an optional attribute is absent, or a dtype is undefined.
    None,
}

/// Where the value of an attribute came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The saved op has it, in the type that the definition expects.
    Stored,
    /// The saved op has it in another type, which Paddle calls by this name.
    Converted(&'static str),
    /// It is absent, and has its default.
    Default,
    /// It is absent, and the op is older than the checkpoint that added it.
    Upgraded,
    /// A tensor operand holds it.
    Tensor,
}

pub(crate) fn read<'a>(
    schema: &'a Schema,
    desc: &'a dyn OpDesc,
    attr: &'a Attr,
) -> Result<Reading<'a>> {
    let filled = |slot: &Option<String>| {
        slot.as_ref()
            .filter(|slot| desc.input(slot).is_some())
            .cloned()
    };
    let source = filled(&attr.tensor)
        .map(TensorSource::Slot)
        .or_else(|| filled(&attr.tensor_list).map(TensorSource::SlotList));
    match source {
        Some(source) => Ok(Reading {
            value: AttrValue::Tensor(source),
            origin: Origin::Tensor,
        }),
        None => read_stored(schema, desc, attr),
    }
}

/// Like [`read`], but blind to the attribute's tensor operands.
pub(crate) fn read_stored<'a>(
    schema: &'a Schema,
    desc: &'a dyn OpDesc,
    attr: &'a Attr,
) -> Result<Reading<'a>> {
    let (op, name) = (&schema.saved, &attr.saved);
    let from_tensor = |source| {
        Ok(Reading {
            value: AttrValue::Tensor(source),
            origin: Origin::Tensor,
        })
    };
    let (value, origin) = match (desc.attr(name), attr.ty) {
        (Some(Value::Var(variable)), ty) if ty.may_be_tensor() => {
            return from_tensor(TensorSource::Variable(variable.into()));
        }
        (Some(Value::Vars(variables)), AttrType::IntArray) if !variables.is_empty() => {
            return from_tensor(TensorSource::Variables(variables.into()));
        }
        (Some(value), _) => {
            let stored = value.stored_name();
            let expected = stored == attr.stored.stored_name() || stored == attr.ty.stored_name();
            (
                value,
                if expected {
                    Origin::Stored
                } else {
                    Origin::Converted(stored)
                },
            )
        }
        (None, _) => match default(schema, desc.version(), attr) {
            Some((value, origin)) => (value.borrowed(), origin),
            None if attr.optional => {
                return Ok(Reading {
                    value: AttrValue::None,
                    origin: Origin::Default,
                });
            }
            None => {
                return Err(Error::in_op(
                    op,
                    ErrorDetail::MissingAttr { attr: name.clone() },
                ));
            }
        },
    };
    let value = value
        .coerce(attr.ty)
        .map_err(|why| Error::bad_attr(op, name, AttrProblem::Mismatch(why)))?;
    let value = match (value, &attr.choices) {
        (Value::Int(..0), _) if attr.ty == AttrType::DataType => AttrValue::None,
        (Value::Str(word), Some(choices)) if !choices.values.iter().any(|value| *value == word) => {
            let problem = AttrProblem::not_a_choice(&word, &choices.values);
            return Err(Error::bad_attr(op, name, problem));
        }
        (value, _) => AttrValue::Value(value),
    };
    Ok(Reading { value, origin })
}

fn default<'a>(
    schema: &'a Schema,
    version: Option<u32>,
    attr: &'a Attr,
) -> Option<(&'a Value<'static>, Origin)> {
    let newer = version
        .and_then(|version| schema.checkpoints.get(version as usize..))
        .unwrap_or_default();
    let mut additions = newer
        .iter()
        .flat_map(|checkpoint| &checkpoint.changes)
        .filter(|change| change.action == Action::AddAttr && change.name == attr.saved);
    if let Some(value) = additions.find_map(|change| change.default.as_ref()) {
        return Some((value, Origin::Upgraded));
    }
    let extra = || {
        schema
            .extra_attrs
            .iter()
            .find(|extra| extra.saved == attr.saved)?
            .default
            .as_ref()
    };
    Some((attr.default.as_ref().or_else(extra)?, Origin::Default))
}
