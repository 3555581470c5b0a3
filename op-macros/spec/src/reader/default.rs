//! Gives a default the type of its attribute.

use super::constant::{Constant, Unreadable, evaluate};
use super::{Severity, faults::Faults, node::Text};
use crate::{Attr, AttrType, Choices, Scalar, Value};

/// The value of `text` as `attr` would be stored; messages call it `noun`. One that does not fit is reported with
/// `severity` and gives none.
pub(super) fn typed(
    noun: &str,
    text: Text,
    attr: &Attr,
    severity: Severity,
    faults: &mut Faults,
) -> Option<Value<'static>> {
    let (ty, subject) = (&attr.ty, format!("the {noun} of `{}`", attr.name));
    let constant = match evaluate(&text) {
        Ok(Constant::Nothing) => return None,
        Ok(constant) => constant,
        Err(Unreadable::Foreign(path)) => {
            faults.warn(
                text,
                format!("{subject} needs the value of `{path}`, which is not known"),
            );
            return None;
        }
        Err(Unreadable::Invalid(why)) => {
            let fault = faults.report(severity, text, format!("{subject} cannot be read: {why}"));
            if *ty == AttrType::Str && !text.starts_with('"') {
                fault.help(format!("a string stands in double quotes: `\"{text}\"`"));
            }
            return None;
        }
    };
    let value = match (&constant, ty, attr.stored) {
        (Constant::Bool(truth), AttrType::Int | AttrType::Long, _)
            if severity == Severity::Error =>
        {
            faults.warn(text, format!("{subject} is `{text}`, which is no `{ty}`"));
            fit(&Constant::Int((*truth).into()), *ty)
        }
        (Constant::Str(digits), AttrType::Scalar, _) if digits.parse::<Scalar>().is_err() => {
            Err(None)
        }
        (Constant::Str(digits), AttrType::Scalar, AttrType::Str) => Ok(digits.clone().into()),
        (Constant::Str(digits), AttrType::Scalar, stored) => evaluate(digits)
            .map_err(|_| None)
            .and_then(|number| fit(&number, stored)),
        (number, AttrType::Scalar, AttrType::Str) => {
            let spelled = text
                .parse::<Scalar>()
                .is_ok()
                .then(|| text.as_str().to_owned());
            fit(number, AttrType::Scalar).map(|value| spelled.unwrap_or(value.to_string()).into())
        }
        (Constant::Bool(truth), AttrType::Scalar, stored) if stored != AttrType::Scalar => {
            fit(&Constant::Int((*truth).into()), stored)
        }
        (constant, _, stored) => fit(constant, stored),
    };
    let why = match (&value, &attr.choices) {
        (Ok(Value::Str(word)), Some(choices))
            if !choices.values.iter().any(|value| value == word) =>
        {
            format!("is not one of its choices: {}", choices.values.join(", "))
        }
        (Ok(_), _) => return value.ok(),
        (Err(Some(limit)), _) => format!("does not fit in `{limit}`"),
        (Err(None), _) => format!(
            "is no `{}`",
            if *ty == AttrType::Scalar {
                attr.stored
            } else {
                *ty
            }
        ),
    };
    faults.report(
        severity,
        text,
        format!("{subject} is `{text}`, which {why}"),
    );
    None
}

/// Like [`typed`] for the value of a YAML key, where YAML has taken the quotes off `"NCHW"`.
pub(super) fn of_key(
    noun: &str,
    text: Text,
    attr: &Attr,
    severity: Severity,
    faults: &mut Faults,
) -> Option<Value<'static>> {
    let is_listed = |choices: &Choices| choices.values.iter().any(|value| *value == *text);
    if attr.ty == AttrType::Str
        && (attr.choices.as_ref().is_some_and(is_listed)
            || evaluate(&text).is_err() && !text.contains('"'))
    {
        if let Some(choices) = attr.choices.as_ref().filter(|choices| !is_listed(choices)) {
            let message = format!("`{text}` is not one of the choices of `{}`", attr.name);
            faults
                .report(severity, text, message)
                .suggest(&text, choices.values.iter().map(String::as_str));
            return None;
        }
        return Some(text.as_str().to_owned().into());
    }
    typed(noun, text, attr, severity, faults)
}

/// The constant as a value of `ty`. The error names the type whose range it is out of, if any.
pub(super) fn fit(constant: &Constant, ty: AttrType) -> Result<Value<'static>, Option<AttrType>> {
    let value = match (constant, ty) {
        (Constant::Int(number @ (0 | 1)), AttrType::Bool) => Value::Bool(*number == 1),
        (Constant::Bool(truth), AttrType::Bool | AttrType::Scalar) => Value::Bool(*truth),
        (Constant::Int(number), AttrType::Int | AttrType::Long | AttrType::Scalar) => {
            Value::Long((*number).try_into().map_err(|_| ty)?)
        }
        (Constant::Str(text), AttrType::Str) => text.clone().into(),
        (Constant::DataType(dtype), AttrType::DataType) => {
            Value::Int(dtype.map_or(-1, |dtype| dtype.number()))
        }
        (Constant::Int(number), AttrType::DataType) => {
            Value::Int((*number).try_into().map_err(|_| ty)?)
        }
        (Constant::Place(place), AttrType::Place) => Value::Int(place.0),
        (Constant::List(items), AttrType::Place) if items.is_empty() => Value::Int(0),
        (Constant::List(items), _) => return list(items, ty),
        (number, AttrType::Float | AttrType::Double | AttrType::Scalar) => {
            Value::Double(number.as_f64().ok_or(None)?)
        }
        _ => return Err(None),
    };
    value.coerce(ty).map_err(|_| Some(ty))
}

fn list(items: &[Constant], ty: AttrType) -> Result<Value<'static>, Option<AttrType>> {
    let element = ty.element().ok_or(None)?;
    let values = items
        .iter()
        .map(|item| fit(item, element))
        .collect::<Result<Vec<_>, _>>()?;
    macro_rules! gather {
        ($($variant:ident)*) => {
            match element {
                $(AttrType::$variant => {
                    let unwrap = |value| if let Value::$variant(inner) = value { Some(inner) } else { None };
                    Ok(values.into_iter().filter_map(unwrap).collect::<Vec<_>>().into())
                })*
                _ => Ok(items.iter().filter_map(|item| match item {
                    Constant::Str(text) => Some(text.clone()),
                    _ => None,
                }).collect::<Vec<_>>().into()),
            }
        };
    }
    gather!(Bool Int Long Float Double Scalar)
}
