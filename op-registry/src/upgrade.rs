//! Brings a saved op up to today's version.

use crate::{Op, Result, SavedOp};
use op_spec::{Action, Change};

impl Op {
    /// The changes that an op saved at `version` has not seen.
    pub(crate) fn changes_since(&self, version: Option<u32>) -> impl Iterator<Item = &Change> {
        let newer = version.and_then(|version| self.schema().checkpoints.get(version as usize..));
        newer
            .unwrap_or_default()
            .iter()
            .flat_map(|checkpoint| &checkpoint.changes)
    }

    /// Rewrites a saved op as today's version, and returns the changes that touched it.
    ///
    /// Attributes that came later get the value that they had in effect; what has been deleted goes.
    /// Accessors read the same values before and after. An op newer than its definition is an error,
    /// and is left as it is.
    pub fn upgrade(&self, saved: &mut SavedOp) -> Result<Vec<&Change>> {
        self.view(saved)?;
        self.check_version(saved)?;
        let schema = self.schema();
        let inputs = schema.saved_inputs();
        let mut applied = Vec::new();
        for change in self.changes_since(saved.version) {
            let name = &change.name;
            let before = saved.attrs.len() + saved.inputs.len() + saved.outputs.len();
            // What the schema declares stays, even if some checkpoint once deleted it.
            match (change.action, &change.default) {
                (Action::AddAttr, Some(value))
                    if saved.attrs.iter().all(|(attr, _)| attr != name) =>
                {
                    saved.attrs.push((name.clone(), value.clone()));
                }
                (Action::DeleteAttr, _) if schema.saved_attr(name).is_none() => {
                    saved.attrs.retain(|(attr, _)| attr != name)
                }
                (Action::DeleteInput, _) if inputs.iter().all(|slot| slot.saved != *name) => {
                    saved.inputs.retain(|(slot, _)| slot != name);
                }
                (Action::DeleteOutput, _)
                    if schema.outputs.iter().all(|slot| slot.saved != *name) =>
                {
                    saved.outputs.retain(|(slot, _)| slot != name);
                }
                _ => {}
            }
            if saved.attrs.len() + saved.inputs.len() + saved.outputs.len() != before {
                applied.push(change);
            }
        }
        saved.version = Some(schema.version());
        Ok(applied)
    }
}
