//! Reads each op's checkpoints and checks them against its definition.

use super::definition::{Definition, Part};
use super::files::Tier;
use super::node::{Node, Text};
use super::{default, faults::Faults, set::Set};
use crate::{Action, Change, Checkpoint};
use std::collections::HashMap;

pub(super) fn apply(set: &mut Set, versions: &[Node], faults: &mut Faults) {
    for op in &mut set.definitions {
        op.schema.checkpoints = checkpoints(op, op.entry, faults);
    }
    let chosen = set
        .definitions
        .iter()
        .enumerate()
        .filter(|(_, op)| op.chosen);
    let by_saved: HashMap<_, _> = chosen
        .map(|(index, op)| (op.schema.saved.clone(), index))
        .collect();
    let (mut seen, mut strays) = (HashMap::new(), Vec::new());
    for entry in versions {
        let Some(name) = entry.text_of("op") else {
            continue;
        };
        // An entry for an op that only C++ defines is no fault.
        let Some(&index) = set.named(&name).first().or(by_saved.get(&*name)) else {
            strays.push((name, entry));
            continue;
        };
        if let Some(first) = seen.insert(index, name) {
            faults
                .warn(name, format!("`{name}` has a second list of versions"))
                .against(first, "this one is lost");
        }
        let op = &mut set.definitions[index];
        op.schema.checkpoints = checkpoints(op, entry, faults);
        op.schema.checkpoints_overlooked = op.key != *name;
    }
    for (name, entry) in strays {
        let actions = entry
            .items_of("version")
            .iter()
            .flat_map(|checkpoint| checkpoint.items_of("action"));
        let added = actions
            .flat_map(|action| {
                ["add_attr", "add_input", "add_output"].map(|key| action.text_of(key))
            })
            .flatten();
        set.report_if_misspelt(
            name,
            added.collect(),
            &|index, _| !seen.contains_key(&index),
            faults,
        );
    }
}

fn checkpoints(op: &Definition, entry: &Node, faults: &mut Faults) -> Vec<Checkpoint> {
    let nodes = entry.items_of("version");
    let steps: Vec<Vec<_>> = nodes
        .iter()
        .map(|node| {
            node.items_of("action")
                .iter()
                .filter_map(|node| step(node, faults))
                .collect()
        })
        .collect();
    // What a later step deletes need not be in the definition.
    let mut deleted = HashMap::new();
    for (number, step) in steps
        .iter()
        .enumerate()
        .flat_map(|(number, steps)| steps.iter().map(move |step| (number, step)))
    {
        if let (Some(part), true) = (step.part(), step.deletes()) {
            deleted.insert((part.noun(), step.name.as_str()), (number, step.name));
        }
    }
    // A dialect with opsets goes on declaring what its older opsets have.
    if op.tier == Tier::Saved && nodes.iter().all(|node| node.get("opset").is_none()) {
        check_history(op, steps.iter().flatten().collect(), faults);
    }
    let mut last_opset = None;
    let mut result = Vec::new();
    for (number, (node, steps)) in nodes.iter().zip(&steps).enumerate() {
        let opset = node
            .text_of("opset")
            .and_then(|text| Some((text.parse::<u32>().ok()?, text)));
        if let Some(((last, earlier), (_, text))) = last_opset
            .zip(opset)
            .filter(|((last, _), (now, _))| now < last)
        {
            faults
                .error(
                    text,
                    format!("checkpoints go oldest first, but opset {text} follows {last}"),
                )
                .against(earlier, "the one before");
        }
        last_opset = opset.or(last_opset);
        let change = |step: &Step| {
            let deletion = step
                .part()
                .and_then(|part| deleted.get(&(part.noun(), step.name.as_str())));
            step.change(
                op,
                deletion
                    .filter(|(when, _)| *when >= number)
                    .map(|&(when, place)| (when == number, place)),
                faults,
            )
        };
        result.push(Checkpoint {
            changes: steps.iter().map(change).collect(),
            note: node
                .text_of("checkpoint")
                .map_or_else(String::new, |note| note.as_str().into()),
            opset: opset.map(|(opset, _)| opset),
        });
    }
    result
}

/// Reports what is added twice, and what is deleted for good and yet declared.
fn check_history(op: &Definition, steps: Vec<&Step>, faults: &mut Faults) {
    let mut added = HashMap::new();
    let mut ever_added = HashMap::new();
    for step in &steps {
        let Some(part) = step.part().filter(|_| step.action != Action::ModifyAttr) else {
            continue;
        };
        let key = (part.noun(), step.name.as_str());
        if step.deletes() {
            added.remove(&key);
            continue;
        }
        ever_added.insert(key, step.name);
        if let Some(first) = added.insert(key, step.name) {
            faults
                .warn(step.name, format!("`{}` is added twice", step.name))
                .against(first, "first here");
        }
    }
    for step in steps.iter().filter(|step| step.deletes()) {
        let declared = step
            .part()
            .filter(|part| !ever_added.contains_key(&(part.noun(), step.name.as_str())))
            .and_then(|part| op.find(&step.name, &[part]));
        if let Some((part, index)) = declared {
            let message = format!(
                "`{}` is deleted here, but `{}` still has it",
                step.name, op.name
            );
            faults
                .warn(step.name, message)
                .against(part.of(&op.signature)[index].place(), "declared here");
        }
    }
}

struct Step<'a> {
    action: Action,
    name: Text<'a>,
    default: Option<Text<'a>>,
}

fn step<'a>(node: &'a Node, faults: &mut Faults) -> Option<Step<'a>> {
    let action_of = |key: Text| {
        Action::ALL
            .iter()
            .copied()
            .find(|action| action.name() == &*key)
    };
    let mut actions = node
        .entries()
        .filter_map(|(key, value)| Some((action_of(key)?, key, value)));
    let Some((action, key, value)) = actions.next() else {
        // A misspelt action has been reported as an unknown key.
        if node
            .entries()
            .all(|(key, _)| ["name", "comment", "default"].contains(&&*key))
            && matches!(node, Node::Map(..))
        {
            faults.error(
                node.place(),
                "an action needs a key such as `add_attr`".into(),
            );
        }
        return None;
    };
    if let Some((_, second, _)) = actions.find(|(other, ..)| *other != action) {
        faults
            .error(second, format!("`{second}` is a second action in one item"))
            .help("start it with `- `");
    }
    let name = value.text().or(node.text_of("name"));
    if name.is_none() && !matches!(action, Action::AddOp | Action::FixBug) {
        faults.error(key, format!("`{key}` needs a name"));
        return None;
    }
    Some(Step {
        action,
        name: name.unwrap_or(key),
        default: node.text_of("default"),
    })
}

impl Step<'_> {
    fn part(&self) -> Option<Part> {
        match self.action {
            Action::AddInput | Action::DeleteInput => Some(Part::Input),
            Action::AddOutput | Action::DeleteOutput => Some(Part::Output),
            Action::AddAttr | Action::DeleteAttr | Action::ModifyAttr => Some(Part::Attr),
            Action::AddOp | Action::FixBug => None,
        }
    }

    fn deletes(&self) -> bool {
        matches!(
            self.action,
            Action::DeleteInput | Action::DeleteOutput | Action::DeleteAttr
        )
    }

    /// `deletion` is where this or a later checkpoint deletes the name, and whether it is this one.
    fn change(
        &self,
        op: &Definition,
        deletion: Option<(bool, Text)>,
        faults: &mut Faults,
    ) -> Change {
        let Self { action, name, .. } = *self;
        let mut change = Change {
            action,
            name: name.as_str().into(),
            default: None,
        };
        let Some(part) = self.part() else {
            return change;
        };
        let saved_inputs = op.schema.saved_inputs();
        let slots = if part == Part::Input {
            &saved_inputs
        } else {
            &op.schema.outputs
        };
        let attr = op
            .schema
            .all_attrs()
            .find(|attr| attr.saved == *name)
            .or(op.schema.all_attrs().find(|attr| attr.name == *name));
        let slot = slots
            .iter()
            .find(|slot| slot.saved == *name)
            .or(slots.iter().find(|slot| slot.name == *name));
        let saved = if part == Part::Attr {
            attr.map(|attr| &attr.saved)
        } else {
            slot.map(|slot| &slot.saved)
        };
        if self.deletes() {
            return change;
        }
        match (saved, deletion) {
            (Some(saved), _) => change.name.clone_from(saved),
            // Paddle's C++ may give the saved op arguments that no YAML has.
            (None, None) if op.tier == Tier::Saved => op.report_unknown(
                name,
                &[part],
                action.name(),
                faults.warning_severity,
                faults,
            ),
            (None, _) => {}
        }
        let Some((attr, text)) = attr.zip(self.default).filter(|_| part == Part::Attr) else {
            return change;
        };
        match deletion {
            Some((true, place)) if action == Action::AddAttr => {
                let message = format!(
                    "`{name}` is added and deleted in one checkpoint, so this default is not used"
                );
                faults.warn(name, message).against(place, "deleted here");
            }
            Some(_) => {}
            None => {
                change.default =
                    default::of_key("default", text, attr, faults.warning_severity, faults)
            }
        }
        change
    }
}
