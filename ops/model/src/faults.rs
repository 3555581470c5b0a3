//! Collects what is wrong with a graph's ops, so that a thousand alike make one line.

use crate::{Name, OpRef};
use indexmap::IndexMap;

pub(crate) const UNDEFINED: &str = "no op of this name is defined";

#[derive(Default)]
pub(crate) struct Faults<'g> {
    /// By op name and reason: the first such op, and how many more there are.
    found: IndexMap<(Name, String), (OpRef<'g>, usize), foldhash::fast::RandomState>,
}

impl<'g> Faults<'g> {
    pub(crate) fn add(&mut self, op: OpRef<'g>, reason: impl ToString) {
        let entry = self.found.entry((op.op_type.clone(), reason.to_string()));
        entry.and_modify(|(_, more)| *more += 1).or_insert((op, 0));
    }

    pub(crate) fn into_lines(self) -> Vec<String> {
        let line = |((_, reason), (op, more))| match more {
            0 => format!("{op}: {reason}"),
            _ => format!("{op} and {more} more: {reason}"),
        };
        self.found.into_iter().map(line).collect()
    }
}
