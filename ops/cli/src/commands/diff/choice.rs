//! Finds the saved ops that now get another kernel, or none, by trying each case that `when` tells
//! apart.

use super::compare::{Comparison, Verdict};
use super::kernels::{special_kind, takes_kinds_of};
use super::values::{all_values, same};
use op_registry::spec::{Attr, Kernel};
use op_registry::{Schema, Value};
use std::collections::HashSet;

/// Cases multiply with every attribute that a `when` names. Real ops have a few.
const MOST_CASES: usize = 4096;

/// One way in which an old model can give an attribute.
struct Setting {
    text: String,
    /// What the old definition reads, and what the new one does. `None` meets no condition.
    values: [Option<Value<'static>>; 2],
}

/// A setting for each attribute, by saved name.
type Case<'a> = [(&'a str, &'a Setting)];

impl<'a> Comparison<'a> {
    pub(super) fn choice_of_kernel(&mut self) {
        let Self { old, new, .. } = *self;
        if old.manual_mapping || new.manual_mapping || old == new {
            return;
        }
        let mut names: Vec<_> = all_conditions(old, new)
            .map(|(attr, _)| &*attr.saved)
            .collect();
        names.sort_unstable();
        names.dedup();
        let settings: Vec<_> = names.iter().map(|name| self.settings(name)).collect();
        let count = settings
            .iter()
            .try_fold(1, |count: usize, it| count.checked_mul(it.len()));
        let Some(count) =
            count.filter(|count| count.saturating_mul(old.kernels.len()) <= MOST_CASES)
        else {
            let what = "another kernel may now be chosen; `when` has too many cases to try";
            return self.found.push((Verdict::Unsure, what.into()));
        };
        let mut reported = HashSet::new();
        for mut number in 0..count {
            let mut case = Vec::new();
            for (name, settings) in names.iter().zip(&settings) {
                case.push((*name, &settings[number % settings.len()]));
                number /= settings.len();
            }
            for kinds in &old.kernels {
                let (was, now) = (chosen(old, 0, kinds, &case), chosen(new, 1, kinds, &case));
                // Kinds that no kernel takes any more are reported with the list of kernels.
                let is_taken = new.kernels.iter().any(|it| takes_kinds_of(it, kinds));
                if let Some(was) = was.filter(|&was| is_taken && reported.insert((was, now))) {
                    self.other_choice(was, now, &describe(kinds, &case));
                }
            }
        }
    }

    fn other_choice(&mut self, was: &str, now: Option<&str>, case: &str) {
        let has = |schema: &Schema, name| schema.kernels.iter().any(|it| it.name == name);
        let is_renamed = |now| !has(self.new, was) && !has(self.old, now);
        match now {
            Some(now) if now == was || is_renamed(now) => {}
            // Whether the two compute the same is not in the YAML.
            Some(now) => self.found.push((
                Verdict::Unsure,
                format!("another kernel is now chosen{case}: `{now}` in place of `{was}`"),
            )),
            None => self.note(
                true,
                format!("no kernel is now chosen{case}, and `{was}` was"),
            ),
        }
    }

    /// One setting for each outcome of the conditions on an attribute, and one for leaving it out.
    fn settings(&self, name: &str) -> Vec<Setting> {
        let (was, now) = (self.old.saved_attr(name), self.new.saved_attr(name));
        let left_out = Setting {
            text: format!("`{name}` is left out"),
            values: [
                was.and_then(|was| was.default.clone()),
                now.and_then(|now| self.when_left_out(now).cloned()),
            ],
        };
        let Some(was) = was else {
            return vec![left_out];
        };
        let given = |value: Value<'static>| Setting {
            text: format!("`{name}` is {}", was.text_of(&value)),
            values: [Some(value.clone()), Some(value)],
        };
        let mut settings: Vec<_> = match all_values(was) {
            Some(values) => values.into_iter().map(given).collect(),
            None => {
                let named =
                    all_conditions(self.old, self.new).filter(|(attr, _)| attr.saved == name);
                let other = Setting {
                    text: format!("`{name}` has a value that no `when` names"),
                    values: [None, None],
                };
                let mut values: Vec<_> = named.map(|(_, value)| value.clone()).collect();
                values.dedup();
                values.into_iter().map(given).chain([other]).collect()
            }
        };
        if was.default.is_some() || was.optional {
            settings.push(left_out);
        }
        settings
    }
}

fn conditions<'a>(
    schema: &'a Schema,
    kernel: &'a Kernel,
) -> impl Iterator<Item = (&'a Attr, &'a Value<'static>)> {
    let condition = |(index, value): &'a (usize, _)| Some((schema.all_attrs().nth(*index)?, value));
    kernel.when.iter().filter_map(condition)
}

fn all_conditions<'a>(
    old: &'a Schema,
    new: &'a Schema,
) -> impl Iterator<Item = (&'a Attr, &'a Value<'static>)> {
    let of = |schema: &'a Schema| {
        schema
            .kernels
            .iter()
            .flat_map(|kernel| conditions(schema, kernel))
    };
    of(old).chain(of(new))
}

/// The kernel that the old (0) or the new (1) definition picks for the tensors that `kinds` takes.
fn chosen<'a>(schema: &'a Schema, side: usize, kinds: &Kernel, case: &Case) -> Option<&'a str> {
    let holds = |(attr, wanted): (&Attr, &Value)| {
        let setting = case.iter().find(|(name, _)| *name == attr.saved);
        let value = setting.and_then(|(_, setting)| setting.values[side].as_ref());
        value.is_some_and(|value| same(attr, value, wanted))
    };
    let mut kernels = schema.kernels.iter();
    let found = kernels.find(|it| takes_kinds_of(it, kinds) && conditions(schema, it).all(holds));
    found.map(|kernel| kernel.name.as_str())
}

fn describe(kinds: &Kernel, case: &Case) -> String {
    let kind = special_kind(kinds).map_or_else(String::new, |kind| format!(" for {kind}"));
    let settings: Vec<_> = case.iter().map(|(_, it)| it.text.as_str()).collect();
    match settings.is_empty() {
        true => kind,
        false => format!("{kind} when {}", settings.join(" and ")),
    }
}
