//! Judges the changes to one op by what they do to a model that was saved before them.

use op_registry::spec::reference::default_text;
use op_registry::spec::{Action, Attr, Change, Kernel, Slot};
use op_registry::{AttrType, Scalar, Schema, TensorKind, Value};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Safe,
    /// It breaks only the models of one format, or would if the YAML told the whole story.
    Unsure,
    Breaks,
}

impl Verdict {
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Safe => "safe",
            Self::Unsure => "unsure",
            Self::Breaks => "breaks",
        }
    }
}

pub(super) fn changes(old: Option<&Schema>, new: Option<&Schema>) -> Vec<(Verdict, String)> {
    let is_approximate = old.iter().chain(&new).any(|schema| schema.approximate);
    let found = match (old, new) {
        (Some(old), Some(new)) => Comparison {
            old,
            new,
            found: Vec::new(),
        }
        .run(),
        (Some(_), None) => vec![(Verdict::Breaks, "the op is removed".into())],
        (None, _) => vec![(Verdict::Safe, "the op is added".into())],
    };
    let worst = if is_approximate {
        Verdict::Unsure
    } else {
        Verdict::Breaks
    };
    found
        .into_iter()
        .map(|(verdict, what)| (verdict.min(worst), what))
        .collect()
}

const BY_DEFINITION: &str = "an inference.json goes by that, and a .pdmodel does not";

struct Comparison<'a> {
    old: &'a Schema,
    new: &'a Schema,
    /// Each change with its verdict.
    found: Vec<(Verdict, String)>,
}

impl<'a> Comparison<'a> {
    fn run(mut self) -> Vec<(Verdict, String)> {
        let Self { old, new, .. } = self;
        self.slots(
            "input",
            &old.saved_inputs(),
            &new.saved_inputs(),
            [Action::AddInput, Action::DeleteInput],
        );
        self.slots(
            "output",
            &old.outputs,
            &new.outputs,
            [Action::AddOutput, Action::DeleteOutput],
        );
        self.attrs();
        if old.version() != new.version() {
            self.note(
                new.version() < old.version(),
                format!(
                    "the version goes from {} to {}",
                    old.version(),
                    new.version()
                ),
            );
        }
        let kept = old.checkpoints.iter().zip(&new.checkpoints).enumerate();
        for (index, _) in kept.filter(|(_, (old, new))| old.changes != new.changes) {
            self.note(
                self.reads_otherwise(index as u32),
                format!("the checkpoint of version {} is rewritten", index + 1),
            );
        }
        if old.name != new.name {
            self.found.push((
                Verdict::Unsure,
                format!(
                    "the definition `{}` is now `{}`; {BY_DEFINITION}",
                    old.name, new.name
                ),
            ));
        }
        for (noun, old, new) in [
            ("inputs", &old.inputs, &new.inputs),
            ("outputs", &old.outputs, &new.outputs),
        ] {
            if old.iter().zip(new).any(|(was, now)| {
                was.saved != now.saved && new.iter().any(|slot| slot.saved == was.saved)
            }) {
                self.found.push((
                    Verdict::Unsure,
                    format!("its {noun} change places; {BY_DEFINITION}"),
                ));
            }
        }
        if kernels(old) != kernels(new) {
            let is_served = |was: &Kernel| {
                new.kernels.iter().any(|now| {
                    now.input_kinds
                        .iter()
                        .zip(&was.input_kinds)
                        .all(|(now, was)| now == was)
                        && (!was.input_kinds.is_empty()
                            || now
                                .input_kinds
                                .iter()
                                .all(|kind| *kind == TensorKind::Dense))
                })
            };
            self.note(
                !old.kernels.iter().all(is_served),
                format!(
                    "the kernels go from [{}] to [{}]",
                    kernels(old),
                    kernels(new)
                ),
            );
        }
        if old.gradient != new.gradient {
            self.note(false, "its gradient changes".into());
        }
        if self.found.is_empty() && old != new {
            self.note(
                false,
                "its definition changes, and its saved form does not".into(),
            );
        }
        self.found
    }

    fn note(&mut self, breaks: bool, what: String) {
        self.found.push((
            if breaks {
                Verdict::Breaks
            } else {
                Verdict::Safe
            },
            what,
        ));
    }

    /// What a checkpoint that is new in this comparison says of `name`.
    fn announced(&self, action: Action, name: &str) -> Option<&'a Change> {
        let new_checkpoints = self.new.checkpoints.iter().skip(self.old.checkpoints.len());
        new_checkpoints
            .flat_map(|checkpoint| &checkpoint.changes)
            .find(|change| change.action == action && change.name == name)
    }

    /// Whether a model from before a checkpoint now gets another value for an attribute that it lacks.
    fn reads_otherwise(&self, version: u32) -> bool {
        let value = |schema: &'a Schema, name: &str| {
            let changes = &schema.checkpoints[version as usize].changes;
            let added = changes
                .iter()
                .find(|change| change.action == Action::AddAttr && change.name == name);
            added
                .and_then(|change| change.default.as_ref())
                .or(schema.saved_attr(name)?.default.as_ref())
        };
        let named = [self.old, self.new]
            .into_iter()
            .flat_map(|schema| &schema.checkpoints[version as usize].changes);
        named
            .filter_map(|change| value(self.old, &change.name).zip(value(self.new, &change.name)))
            .any(|(old, new)| old != new)
    }

    fn slots(&mut self, noun: &str, old: &[Slot], new: &[Slot], [add, delete]: [Action; 2]) {
        let is_required = Slot::is_required;
        for was in old {
            let name = &was.saved;
            let Some(now) = new.iter().find(|slot| slot.saved == *name) else {
                let announced = self.announced(delete, name).is_some();
                self.note(
                    !announced,
                    format!("the {noun} `{name}` is removed{}", by_checkpoint(announced)),
                );
                continue;
            };
            if is_required(was) != is_required(now) {
                self.note(
                    is_required(now),
                    format!(
                        "the {noun} `{name}` becomes {}",
                        if is_required(now) {
                            "required"
                        } else {
                            "optional"
                        }
                    ),
                );
            }
            if was.list != now.list {
                self.note(
                    was.list,
                    format!(
                        "the {noun} `{name}` becomes {}",
                        if now.list { "a list" } else { "one tensor" }
                    ),
                );
            }
        }
        for now in new
            .iter()
            .filter(|now| old.iter().all(|was| was.saved != now.saved))
        {
            // An old model can do without a new output, but has nothing to put in a new input.
            let excused = add == Action::AddOutput && self.announced(add, &now.saved).is_some();
            let need = if is_required(now) {
                "required"
            } else {
                "optional"
            };
            self.note(
                is_required(now) && !excused,
                format!(
                    "the {need} {noun} `{}` is added{}",
                    now.saved,
                    by_checkpoint(excused)
                ),
            );
        }
    }

    fn attrs(&mut self) {
        let Self { old, new, .. } = *self;
        // An extra attribute may repeat a declared one, which then counts.
        let distinct = |schema: &'a Schema| {
            schema.all_attrs().filter(|attr| {
                schema
                    .saved_attr(&attr.saved)
                    .is_some_and(|first| std::ptr::eq(first, *attr))
            })
        };
        for was in distinct(old) {
            let (name, is_extra) = (
                &was.saved,
                old.attrs.iter().all(|attr| attr.saved != was.saved),
            );
            match new.saved_attr(name) {
                Some(now) => self.attr(
                    was,
                    now,
                    is_extra && new.attrs.iter().all(|attr| attr.saved != *name),
                ),
                None if is_extra => {
                    self.note(false, format!("the extra attribute `{name}` is removed"))
                }
                None => {
                    let announced = self.announced(Action::DeleteAttr, name).is_some();
                    self.note(
                        !announced,
                        format!(
                            "the attribute `{name}` is removed{}",
                            by_checkpoint(announced)
                        ),
                    );
                }
            }
        }
        for now in distinct(new).filter(|now| old.saved_attr(&now.saved).is_none()) {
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
        }
    }

    fn attr(&mut self, was: &Attr, now: &Attr, is_extra: bool) {
        let name = &was.saved;
        if was.ty != now.ty {
            self.note(
                hardest_value(was).coerce(now.ty).is_err(),
                format!(
                    "the type of `{name}` goes from `{}` to `{}`",
                    was.ty, now.ty
                ),
            );
        }
        if was.support_tensor && !now.ty.may_be_tensor() {
            self.note(true, format!("`{name}` can no longer be a variable"));
        }
        let announced = [Action::ModifyAttr, Action::AddAttr]
            .into_iter()
            .any(|action| self.announced(action, name).is_some());
        match (default_text(was), default_text(now)) {
            (Some(old), Some(new)) if !same_default(was, now) => {
                let remark = if announced {
                    ", with a checkpoint"
                } else {
                    ", with no checkpoint"
                };
                self.note(
                    !announced && !is_extra,
                    format!("the default of `{name}` goes from {old} to {new}{remark}"),
                );
            }
            (Some(old), None) => self.note(!is_extra, format!("`{name}` loses its default {old}")),
            (None, Some(new)) => {
                self.note(was.optional, format!("`{name}` gets the default {new}"))
            }
            (None, None) if was.optional && !now.optional => {
                self.note(true, format!("`{name}` becomes required"))
            }
            _ => {}
        }
        let Some(choices) = now.choices.as_ref().filter(|choices| {
            was.choices
                .as_ref()
                .is_none_or(|old| old.values != choices.values)
        }) else {
            return;
        };
        let keeps_all = was.choices.as_ref().is_some_and(|old| {
            old.values
                .iter()
                .all(|value| choices.values.contains(value))
        });
        self.note(
            !keeps_all,
            format!("`{name}` must now be one of {}", choices.values.join(", ")),
        );
    }
}

fn by_checkpoint(announced: bool) -> &'static str {
    if announced { " by a checkpoint" } else { "" }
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

fn kernels(schema: &Schema) -> String {
    let describe = |kernel: &Kernel| match kernel
        .input_kinds
        .iter()
        .find(|kind| **kind != TensorKind::Dense)
    {
        Some(kind) => format!("{} for {kind}", kernel.name),
        None => kernel.name.clone(),
    };
    schema
        .kernels
        .iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join(", ")
}
