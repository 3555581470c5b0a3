//! Refuses a saved op that asks for more than the `only` of its definition allows.

use super::{AttrValue, Sourced, read};
use crate::error::{Error, ErrorDetail};
use crate::{AttrType, OpDesc, Value};
use op_spec::{Attr, Schema};

/// An error for each input and attribute that `only` limits, and that is not within its limit.
pub(crate) fn unsupported<'a>(
    schema: &'a Schema,
    desc: &'a dyn OpDesc,
) -> impl Iterator<Item = Error> + 'a {
    let op = &schema.saved;
    let inputs = schema.inputs.iter();
    let filled = inputs.filter(|slot| slot.only_empty && desc.input(&slot.saved).is_some());
    let inputs = filled.map(move |slot| {
        let slot = slot.saved.clone();
        Error::in_op(op, ErrorDetail::UnsupportedInput { slot })
    });
    let attrs = schema.all_attrs().filter_map(move |attr| {
        let allowed = attr.only.as_ref()?;
        let found = match read(schema, desc, attr).map(|reading| reading.value) {
            Err(unreadable) => return Some(unreadable),
            Ok(AttrValue::None) => return None,
            Ok(found) if allowed.iter().any(|value| equals(attr, &found, value)) => return None,
            Ok(AttrValue::Value(value)) => Sourced::Value(attr.text_of(&value)),
            Ok(AttrValue::Tensor(source)) => Sourced::Tensor(source),
        };
        let allowed = allowed.iter().map(|it| attr.text_of(it)).collect();
        Some(Error::in_op(
            op,
            ErrorDetail::UnsupportedAttr {
                attr: attr.saved.clone(),
                found,
                allowed,
            },
        ))
    });
    inputs.chain(attrs)
}

/// Refuses any value but the default for an attribute that the function at `place` does not take.
pub(crate) fn check_omitted(
    schema: &Schema,
    desc: &dyn OpDesc,
    attr: &Attr,
    place: &'static str,
) -> Result<(), Error> {
    let (found, op, name) = (read(schema, desc, attr)?.value, &schema.saved, &attr.saved);
    match attr
        .default
        .as_ref()
        .filter(|default| equals(attr, &found, default))
    {
        Some(_) if attr.omittable => Ok(()),
        _ => Err(Error::in_op(
            op,
            ErrorDetail::OmittedAttr {
                attr: name.clone(),
                place,
            },
        )),
    }
}

/// Whether what was read for `attr` is the value that its YAML writes as `written`.
pub(crate) fn equals(attr: &Attr, found: &AttrValue, written: &Value) -> bool {
    match (found, written.borrowed().coerce(attr.ty).ok()) {
        (AttrValue::Value(Value::Scalar(a)), Some(Value::Scalar(b))) => a.to_f64() == b.to_f64(),
        (AttrValue::Value(found), written) => Some(found) == written.as_ref(),
        (AttrValue::None, written) => {
            attr.ty == AttrType::DataType && matches!(written, Some(Value::Int(..0)))
        }
        (AttrValue::Tensor(_), _) => false,
    }
}
