//! The values that an attribute can have in a model that was saved with the old definition.

use super::compare::Comparison;
use op_registry::spec::{Action, Attr};
use op_registry::{AttrType, Value};

impl<'a> Comparison<'a> {
    /// What the new definition reads where an old model leaves the attribute out.
    pub(super) fn when_left_out(&self, now: &'a Attr) -> Option<&'a Value<'static>> {
        let added = self.announced(Action::AddAttr, &now.saved);
        let upgraded = added.and_then(|change| change.default.as_ref());
        upgraded.or(now.default.as_ref())
    }
}

/// Every value that the attribute supports, if they can be listed.
pub(super) fn all_values(attr: &Attr) -> Option<Vec<Value<'static>>> {
    match (&attr.only, &attr.choices) {
        (Some(only), _) => Some(only.clone()),
        (_, Some(choices)) => Some(choices.values.iter().cloned().map(Value::from).collect()),
        _ => (attr.ty == AttrType::Bool).then(|| vec![false.into(), true.into()]),
    }
}

/// Whether two values are one, once they are read as `attr`.
pub(super) fn same(attr: &Attr, a: &Value, b: &Value) -> bool {
    match (a.borrowed().coerce(attr.ty), b.borrowed().coerce(attr.ty)) {
        (Ok(Value::Scalar(a)), Ok(Value::Scalar(b))) => a.to_f64() == b.to_f64(),
        (Ok(a), Ok(b)) => a == b,
        _ => false,
    }
}
