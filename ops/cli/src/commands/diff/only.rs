//! Changes to the values that `only` allows an attribute.

use super::compare::Comparison;
use super::values::{all_values, same};
use op_registry::spec::Attr;
use op_registry::{AttrType, Value};

impl<'a> Comparison<'a> {
    pub(super) fn limit(&mut self, was: &Attr, old_limit: Option<&[Value]>, now: &'a Attr) {
        let name = &was.saved;
        let Some(limit) = now.only.as_deref() else {
            if old_limit.is_some() {
                self.note(false, format!("every value of `{name}` is now supported"));
            }
            return;
        };
        let keeps_all = all_values(was).is_some_and(|old| old.iter().all(|it| allows(now, it)));
        let adds_none = old_limit.is_some() && limit.iter().all(|it| allows(was, it));
        if !(keeps_all && adds_none) {
            self.note(
                !keeps_all,
                format!("`{name}` is now {}", supported(now, limit)),
            );
        }
        let could_be_left_out = was
            .default
            .as_ref()
            .map_or(was.optional, |it| allows(was, it));
        if keeps_all && could_be_left_out {
            self.refused_if_left_out(now);
        }
    }

    /// An old model lacks the attribute, so only what it then reads as matters.
    pub(super) fn limit_of_added(&mut self, now: &'a Attr) {
        if let Some(limit) = &now.only {
            self.note(
                false,
                format!("`{}` is {}", now.saved, supported(now, limit)),
            );
            self.refused_if_left_out(now);
        }
    }

    fn refused_if_left_out(&mut self, now: &'a Attr) {
        if let Some(value) = self.when_left_out(now).filter(|value| !allows(now, value)) {
            let (name, value) = (&now.saved, now.text_of(value));
            let what =
                format!("`{name}` is {value} in a model that lacks it, which is not supported");
            self.note(true, what);
        }
    }
}

fn allows(attr: &Attr, value: &Value) -> bool {
    let is_undefined = attr.ty == AttrType::DataType && matches!(value, Value::Int(..0));
    let is_listed = |only: &Vec<Value>| only.iter().any(|it| same(attr, it, value));
    is_undefined || attr.only.as_ref().is_none_or(is_listed)
}

fn supported(attr: &Attr, limit: &[Value]) -> String {
    let values: Vec<_> = limit.iter().map(|value| attr.text_of(value)).collect();
    match values.is_empty() {
        true => "supported only if absent".into(),
        false => format!("supported only as {}", values.join(" or ")),
    }
}
