//! Judges the changes to one op by what they do to a model that was saved before them.
//!
//! Here and in the modules for its parts, a schema is taken apart with no `..`. A new field then
//! does not compile until it is compared.

use op_registry::Schema;
use op_registry::spec::Traits;
use op_registry::spec::{Action, Change};
use std::fmt::Display;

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

pub(super) struct Comparison<'a> {
    pub old: &'a Schema,
    pub new: &'a Schema,
    /// Each change with its verdict.
    pub found: Vec<(Verdict, String)>,
}

impl<'a> Comparison<'a> {
    fn run(mut self) -> Vec<(Verdict, String)> {
        let Self { old, new, .. } = self;
        let Schema {
            name,
            // Ops are paired by it.
            saved: _,
            rust_name,
            doc,
            inputs,
            attrs,
            extra_attrs,
            outputs,
            kernels,
            dtype_from,
            target_from,
            layout_from,
            manual_mapping,
            approximate,
            traits,
            infer_meta,
            forward,
            gradient,
            checkpoints,
            checkpoints_overlooked,
        } = old;
        self.inputs(inputs);
        self.outputs(outputs);
        self.attrs(attrs, extra_attrs);
        self.checkpoints(checkpoints);
        if *name != new.name {
            self.by_definition(format!("the definition `{name}` is now `{}`", new.name));
        } else {
            self.fact("its struct", rust_name, &new.rust_name);
        }
        self.kernels(kernels);
        self.key_sources("dtype", dtype_from, &new.dtype_from);
        self.key_sources("target", target_from, &new.target_from);
        self.key_sources("layout", layout_from, &new.layout_from);
        self.infer_meta(infer_meta.as_ref());
        if *manual_mapping != new.manual_mapping {
            let source = if *manual_mapping {
                "the YAML"
            } else {
                "an `#[arg_map]`"
            };
            let what = format!("{source} now chooses its kernel, and may choose another");
            self.found.push((Verdict::Unsure, what));
        }
        self.flag(
            "it",
            "defined in Paddle's C++",
            *approximate,
            new.approximate,
        );
        self.flag(
            "it",
            "saved at version 0 by Paddle",
            *checkpoints_overlooked,
            new.checkpoints_overlooked,
        );
        let listed = |traits: &Traits| {
            or_none(
                Some(traits.names().join(", "))
                    .filter(|it| !it.is_empty())
                    .as_ref(),
            )
        };
        self.fact("its set of traits", listed(traits), listed(&new.traits));
        self.fact(
            "its forward op",
            or_none(forward.as_ref()),
            or_none(new.forward.as_ref()),
        );
        if *gradient != new.gradient {
            self.note(false, "its gradient changes".into());
        }
        if *doc != new.doc {
            self.note(false, "its description changes".into());
        }
        // What is left is a matter of order, or of an extra attribute that a declared one hides.
        if self.found.is_empty() && old != new {
            self.note(
                false,
                "its definition is rearranged, and means the same".into(),
            );
        }
        self.found
    }

    pub(super) fn note(&mut self, breaks: bool, what: String) {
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
    pub(super) fn announced(&self, action: Action, name: &str) -> Option<&'a Change> {
        let new_checkpoints = self.new.checkpoints.iter().skip(self.old.checkpoints.len());
        new_checkpoints
            .flat_map(|checkpoint| &checkpoint.changes)
            .find(|change| change.action == action && change.name == name)
    }

    /// Notes a change that only an `inference.json` sees.
    pub(super) fn by_definition(&mut self, what: String) {
        self.found
            .push((Verdict::Unsure, format!("{what}; {BY_DEFINITION}")));
    }

    /// Notes a safe change to a value, if there is one.
    pub(super) fn fact<T: PartialEq + Display>(&mut self, subject: &str, was: T, now: T) {
        if was != now {
            self.note(false, format!("{subject} goes from {was} to {now}"));
        }
    }

    /// Notes a safe change to whether `subject` has a quality, if there is one.
    pub(super) fn flag(&mut self, subject: &str, quality: &str, was: bool, now: bool) {
        if was != now {
            let tense = if now { "now" } else { "no longer" };
            self.note(false, format!("{subject} is {tense} {quality}"));
        }
    }
}

pub(super) fn by_checkpoint(announced: bool) -> &'static str {
    if announced { " by a checkpoint" } else { "" }
}

pub(super) fn or_none(value: Option<impl Display>) -> String {
    value.map_or_else(|| "none".into(), |value| format!("`{value}`"))
}

/// Whether the names that both lists have stand in another order.
pub(super) fn is_reordered(old: &[&str], new: &[&str]) -> bool {
    let kept = old.iter().filter(|name| new.contains(name));
    kept.ne(new.iter().filter(|name| old.contains(name)))
}
