//! Changes to an op's attributes.

use super::compare::{Comparison, by_checkpoint, is_reordered};
use op_registry::spec::reference::default_text;
use op_registry::spec::{Action, Attr, Choices};
use op_registry::{AttrType, Scalar, Value};

impl<'a> Comparison<'a> {
    pub(super) fn attrs(&mut self, declared: &'a [Attr], extra: &'a [Attr]) {
        let Self { old, new, .. } = *self;
        let is_among = |attrs: &[Attr], name: &str| attrs.iter().any(|attr| attr.saved == name);
        for was in distinct(declared, extra) {
            let name = &was.saved;
            let was_extra = !is_among(declared, name);
            match new.saved_attr(name) {
                Some(now) => {
                    let is_extra = !is_among(&new.attrs, name);
                    self.flag(
                        &format!("`{name}`"),
                        "an extra attribute",
                        was_extra,
                        is_extra,
                    );
                    self.attr(was, now, was_extra && is_extra);
                }
                None if was_extra => {
                    self.note(false, format!("the extra attribute `{name}` is removed"))
                }
                None => {
                    let announced = self.announced(Action::DeleteAttr, name).is_some();
                    let what = format!(
                        "the attribute `{name}` is removed{}",
                        by_checkpoint(announced)
                    );
                    self.note(!announced, what);
                }
            }
        }
        for now in distinct(&new.attrs, &new.extra_attrs) {
            if old.saved_attr(&now.saved).is_none() {
                self.added_attr(now);
            }
        }
        let [were, are] = [declared, &new.attrs].map(|attrs| names(attrs, |_| true));
        let [old_operands, new_operands] =
            [declared, &new.attrs].map(|attrs| names(attrs, |attr| attr.ty.may_be_tensor()));
        if is_reordered(&old_operands, &new_operands) {
            self.by_definition("its attributes that may be tensors change places".into());
        } else if is_reordered(&were, &are) {
            self.note(false, "its attributes change places".into());
        }
    }

    fn added_attr(&mut self, now: &'a Attr) {
        let name = &now.saved;
        let upgraded = self
            .announced(Action::AddAttr, name)
            .is_some_and(|change| change.default.is_some());
        match default_text(now) {
            Some(default) => self.note(
                false,
                format!("the attribute `{name}` is added, with the default {default}"),
            ),
            None if now.optional => {
                self.note(false, format!("the optional attribute `{name}` is added"))
            }
            None => self.note(
                !upgraded,
                format!(
                    "the required attribute `{name}` is added{}",
                    by_checkpoint(upgraded)
                ),
            ),
        }
        self.limit_of_added(now);
    }

    fn attr(&mut self, was: &'a Attr, now: &'a Attr, is_extra: bool) {
        let Attr {
            name: definition_name,
            saved: name,
            ty,
            stored,
            default,
            optional,
            tensor,
            tensor_list,
            slots_unlisted,
            support_tensor,
            choices,
            harmless,
            omittable,
            only,
        } = was;
        let subject = &format!("`{name}`");
        if *ty != now.ty {
            self.note(
                hardest_value(was).coerce(now.ty).is_err(),
                format!("the type of `{name}` goes from `{ty}` to `{}`", now.ty),
            );
        } else {
            self.fact(&format!("the stored type of `{name}`"), stored, &now.stored);
        }
        if *support_tensor && !now.ty.may_be_tensor() {
            self.note(true, format!("`{name}` can no longer be a variable"));
        } else {
            self.flag(
                subject,
                "declared with `support_tensor`",
                *support_tensor,
                now.support_tensor,
            );
        }
        if default.is_some() || now.default.is_some() {
            self.default(was, now, is_extra);
        } else if *optional != now.optional {
            let need = if *optional { "required" } else { "optional" };
            self.note(*optional, format!("`{name}` becomes {need}"));
        }
        // A slot that is added or removed is reported with the inputs.
        let inputs = self.new.saved_inputs();
        for slot in tensor.iter().chain(tensor_list) {
            let is_still_its = now
                .tensor
                .iter()
                .chain(&now.tensor_list)
                .any(|it| it == slot);
            if !is_still_its && inputs.iter().any(|input| input.saved == *slot) {
                self.note(true, format!("the input `{slot}` no longer gives `{name}`"));
            }
        }
        self.flag(
            subject,
            "described without its input slots",
            *slots_unlisted,
            now.slots_unlisted,
        );
        self.choices(name, choices.as_ref(), now.choices.as_ref());
        self.flag(subject, "harmless", *harmless, now.harmless);
        self.flag(subject, "omittable", *omittable, now.omittable);
        self.limit(was, only.as_deref(), now);
        if *definition_name != now.name {
            self.by_definition(format!(
                "`{name}` is now `{}` in the definition, and was `{definition_name}`",
                now.name
            ));
        }
    }

    fn default(&mut self, was: &Attr, now: &Attr, is_extra: bool) {
        let name = &was.saved;
        let announced = [Action::ModifyAttr, Action::AddAttr]
            .into_iter()
            .any(|action| self.announced(action, name).is_some());
        match (default_text(was), default_text(now)) {
            (Some(old), Some(new)) if !same_default(was, now) => {
                let count = if announced { "a" } else { "no" };
                self.note(
                    !announced && !is_extra,
                    format!(
                        "the default of `{name}` goes from {old} to {new}, with {count} checkpoint"
                    ),
                );
            }
            (Some(old), None) => self.note(!is_extra, format!("`{name}` loses its default {old}")),
            (None, Some(new)) => {
                self.note(was.optional, format!("`{name}` gets the default {new}"))
            }
            _ => {}
        }
    }

    fn choices(&mut self, attr: &str, was: Option<&Choices>, now: Option<&Choices>) {
        let must_be =
            |now: &Choices| format!("`{attr}` must now be one of {}", now.values.join(", "));
        match (was, now) {
            (None, None) => {}
            (None, Some(now)) => self.note(true, must_be(now)),
            (Some(_), None) => self.note(false, format!("`{attr}` may now be any string")),
            (Some(Choices { name, values }), Some(now)) => {
                if *values != now.values {
                    let keeps_all = values.iter().all(|value| now.values.contains(value));
                    self.note(!keeps_all, must_be(now));
                }
                self.fact(&format!("the enum of `{attr}`"), name, &now.name);
            }
        }
    }
}

/// An extra attribute may repeat a declared one, which then counts.
fn distinct<'a>(declared: &'a [Attr], extra: &'a [Attr]) -> impl Iterator<Item = &'a Attr> {
    let mut seen = std::collections::HashSet::new();
    declared
        .iter()
        .chain(extra)
        .filter(move |attr| seen.insert(&attr.saved))
}

fn names(attrs: &[Attr], counts: fn(&Attr) -> bool) -> Vec<&str> {
    let counted = attrs.iter().filter(|attr| counts(attr));
    counted.map(|attr| attr.saved.as_str()).collect()
}

/// Whether two defaults are one value, in the coarser of the types in which they are stored.
fn same_default(a: &Attr, b: &Attr) -> bool {
    let equal_as = |ty| {
        a.default.clone().map(|value| value.coerce(ty))
            == b.default.clone().map(|value| value.coerce(ty))
    };
    let is_lossless =
        |ty: &AttrType| a.stored == b.stored || !matches!(ty, AttrType::Bool | AttrType::Bools);
    let number = |attr: &Attr| match attr.default.clone()?.coerce(AttrType::Scalar) {
        Ok(Value::Scalar(scalar)) if attr.ty != AttrType::Str => Some(scalar.to_f64()),
        _ => None,
    };
    [a.stored, b.stored]
        .into_iter()
        .filter(is_lossless)
        .any(equal_as)
        || a.stored != b.stored && number(a).is_some() && number(a) == number(b)
}

/// The value of an attribute that another type is least likely to hold.
fn hardest_value(attr: &Attr) -> Value<'static> {
    let one = match attr.stored.element().unwrap_or(attr.stored) {
        AttrType::Bool => Value::Bool(true),
        AttrType::Int | AttrType::DataType | AttrType::Place => Value::Int(5),
        AttrType::Long => Value::Long(i64::MAX),
        AttrType::Str if attr.ty == AttrType::Scalar => "0.5".into(),
        AttrType::Str => "text".into(),
        AttrType::Scalar => Scalar::Float(0.5).into(),
        AttrType::Block => Value::Block(1),
        _ => Value::Float(0.5),
    };
    one.clone().coerce(attr.stored).unwrap_or(one)
}
