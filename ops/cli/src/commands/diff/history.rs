//! Changes to an op's checkpoints.

use super::compare::{Comparison, or_none};
use super::values::same;
use op_registry::Schema;
use op_registry::spec::{Action, Checkpoint};

impl<'a> Comparison<'a> {
    pub(super) fn checkpoints(&mut self, old: &[Checkpoint]) {
        let new = &self.new.checkpoints;
        if old.len() != new.len() {
            let what = format!("the version goes from {} to {}", old.len(), new.len());
            self.note(new.len() < old.len(), what);
        }
        for (index, (was, now)) in old.iter().zip(new).enumerate() {
            let Checkpoint {
                note,
                opset,
                changes,
            } = was;
            let subject = format!("the checkpoint of version {}", index + 1);
            if *changes != now.changes {
                self.note(
                    self.reads_otherwise(index as u32),
                    format!("{subject} is rewritten"),
                );
            }
            if *note != now.note {
                self.note(false, format!("{subject} has another text"));
            }
            self.fact(
                &format!("the opset of {subject}"),
                or_none(*opset),
                or_none(now.opset),
            );
        }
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
        let differs = |name: &str| {
            let (was, now) = value(self.old, name).zip(value(self.new, name))?;
            // The two may be stored in different types.
            let is_same = self
                .new
                .saved_attr(name)
                .is_some_and(|it| same(it, was, now));
            Some(was != now && !is_same)
        };
        named
            .filter_map(|change| differs(&change.name))
            .any(|differs| differs)
    }
}
