//! Changes to an op's inputs and outputs.

use super::compare::{Comparison, by_checkpoint, or_none};
use op_registry::Schema;
use op_registry::spec::{Action, Slot};

impl Comparison<'_> {
    /// Compares the slots of tensors that replace attributes too.
    pub(super) fn inputs(&mut self, old: &[Slot]) {
        let actions = [Action::AddInput, Action::DeleteInput];
        self.slots(
            "input",
            &self.old.saved_inputs(),
            &self.new.saved_inputs(),
            actions,
        );
        self.places("inputs", old, &self.new.inputs);
    }

    pub(super) fn outputs(&mut self, old: &[Slot]) {
        self.slots(
            "output",
            old,
            &self.new.outputs,
            [Action::AddOutput, Action::DeleteOutput],
        );
        self.places("outputs", old, &self.new.outputs);
    }

    fn places(&mut self, noun: &str, old: &[Slot], new: &[Slot]) {
        if old.iter().zip(new).any(|(was, now)| {
            was.saved != now.saved && new.iter().any(|slot| slot.saved == was.saved)
        }) {
            self.by_definition(format!("its {noun} change places"));
        }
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
            self.slot(&format!("the {noun} `{name}`"), was, now);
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

    fn slot(&mut self, subject: &str, was: &Slot, now: &Slot) {
        let Slot {
            name,
            // Slots are paired by it.
            saved: _,
            list,
            optional,
            intermediate,
            extra,
            in_place_of,
            harmless,
            only_empty,
        } = was;
        if was.is_required() != now.is_required() {
            let need = if now.is_required() {
                "required"
            } else {
                "optional"
            };
            self.note(now.is_required(), format!("{subject} becomes {need}"));
        } else {
            self.flag(subject, "optional", *optional, now.optional);
        }
        if *list != now.list {
            let count = if now.list { "a list" } else { "one tensor" };
            self.note(*list, format!("{subject} becomes {count}"));
        }
        match (only_empty, now.only_empty) {
            (false, true) => self.note(true, format!("{subject} is now supported only if empty")),
            (true, false) => self.note(false, format!("{subject} need no longer be empty")),
            _ => {}
        }
        self.flag(subject, "intermediate", *intermediate, now.intermediate);
        self.flag(subject, "extra", *extra, now.extra);
        self.flag(subject, "harmless", *harmless, now.harmless);
        if *name != now.name {
            self.note(
                false,
                format!(
                    "{subject} is now `{}` in the definition, and was `{name}`",
                    now.name
                ),
            );
        }
        let input = |schema: &Schema, index: Option<usize>| {
            or_none(index.map(|at| &schema.inputs[at].saved))
        };
        self.fact(
            &format!("the input whose memory {subject} may take"),
            input(self.old, *in_place_of),
            input(self.new, now.in_place_of),
        );
    }
}
