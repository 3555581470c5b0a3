//! All definitions of an op set, and the choice among those of one op.

use super::definition::{ALL_PARTS, Definition};
use super::faults::Faults;
use super::files::{Entries, FAMILIES, Family, Tier};
use super::node::{Node, Text};
use crate::{Schema, naming, sort};
use std::collections::{HashMap, HashSet};

/// No real op has more than four orders of gradient, and a cycle must end somewhere.
const LONGEST_CHAIN: usize = 16;

pub(super) struct Set<'a> {
    pub definitions: Vec<Definition<'a>>,
    /// The definitions of each op, best first.
    by_key: HashMap<String, Vec<usize>>,
    /// Whether a name may be missing only because something could not be read.
    pub incomplete: bool,
    /// The attributes that only Paddle's oneDNN variant of each op has.
    pub onednn_attrs: &'a [Node],
}

impl<'a> Set<'a> {
    pub(super) fn declare(entries: &'a Entries, faults: &mut Faults) -> Self {
        let mut set = Self {
            definitions: Vec::new(),
            by_key: HashMap::new(),
            incomplete: entries.incomplete,
            onednn_attrs: &entries.onednn_attrs,
        };
        for (family, entry) in &entries.definitions {
            set.add(entry, family, faults);
        }
        let excluded = entries.excluded.iter().filter_map(Node::text);
        set.index(&excluded.map(Text::as_str).collect(), faults);
        set
    }

    /// Adds an entry and the backward ops that it holds.
    fn add(
        &mut self,
        entry: &'a Node,
        family: &'static Family,
        faults: &mut Faults,
    ) -> Option<usize> {
        let Some(definition) = Definition::declare(entry, family, faults) else {
            self.incomplete = true;
            return None;
        };
        let index = self.definitions.len();
        self.definitions.push(definition);
        if let Some(nested @ Node::Map(..)) = entry.get("backward") {
            self.definitions[index].backward = self.add(nested, family, faults);
        }
        Some(index)
    }

    fn index(&mut self, excluded: &HashSet<&str>, faults: &mut Faults) {
        let names: HashSet<_> = self
            .definitions
            .iter()
            .map(|op| (op.family, op.name.as_str()))
            .collect();
        for op in &mut self.definitions {
            // `adam_` is `adam`, but `full_` beside `full` is another op.
            let plain = op.name.strip_suffix('_');
            let has_twin = plain.is_some_and(|plain| names.contains(&(op.family, plain)));
            if plain.is_some() && !has_twin {
                op.key.pop();
            }
            op.schema.rust_name =
                naming::type_name(&op.key) + if has_twin { "InPlace" } else { "" };
            if op.schema.saved.is_empty() {
                op.schema.saved = op.key.clone();
            }
            // A higher-order gradient is not always listed with the op that it belongs to.
            let forward = op.restated.as_ref().map(|(name, _)| *name);
            if *op.family == FAMILIES[0]
                && [op.name]
                    .iter()
                    .chain(&forward)
                    .any(|name| excluded.contains(&**name))
            {
                op.tier = Tier::Excluded;
            }
        }
        for (index, op) in self.definitions.iter().enumerate() {
            let all = self.by_key.entry(op.key.clone()).or_default();
            let same_tier = all
                .iter()
                .map(|&other| &self.definitions[other])
                .find(|other| other.tier == op.tier);
            if let Some(first) = same_tier {
                let message = format!("`{}` is defined twice", op.schema.name);
                let fault = if first.family == op.family {
                    faults.error(op.name, message)
                } else {
                    faults.warn(op.name, message)
                };
                fault.against(first.name, "first here");
                continue;
            }
            let rank = all.partition_point(|&other| self.definitions[other].tier < op.tier);
            all.insert(rank, index);
        }
    }

    /// The definitions of the op that `name` means, best first.
    pub(super) fn named(&self, name: &str) -> &[usize] {
        let found = self
            .by_key
            .get(name)
            .or_else(|| self.by_key.get(name.strip_suffix('_')?));
        found.map_or(&[], Vec::as_slice)
    }

    /// The definition that `from` means by `name`: the one in its own files, or else the best.
    pub(super) fn named_by(&self, from: &Definition, name: &str) -> Option<usize> {
        let all = self.named(&format!("{}{name}", from.family.prefix));
        all.iter()
            .find(|&&index| self.definitions[index].family == from.family)
            .or(all.first())
            .copied()
    }

    /// An op, then its backward ops by order.
    pub(super) fn chain(&self, index: usize) -> Vec<usize> {
        let mut chain = vec![index];
        let mut next = self.definitions[index].backward;
        while let Some(index) =
            next.filter(|index| !chain.contains(index) && chain.len() < LONGEST_CHAIN)
        {
            chain.push(index);
            next = self.definitions[index].backward;
        }
        chain
    }

    /// Whether a definition says that it is a gradient of `op`, of any order.
    pub(super) fn derives_from(&self, gradient: usize, op: &Definition) -> bool {
        let forward = |&index: &usize| self.definitions[index].forward;
        let mut ancestors = std::iter::successors(forward(&gradient), forward).take(LONGEST_CHAIN);
        ancestors.any(|index| self.definitions[index].key == op.key)
    }

    /// Reports an entry for an unknown op, which is usually one that only C++ defines, if it is one
    /// letter from an op that `is_free` and that has all the `arguments` which the entry names.
    pub(super) fn report_if_misspelt(
        &self,
        name: Text,
        arguments: Vec<Text>,
        is_free: &dyn Fn(usize, &Definition) -> bool,
        faults: &mut Faults,
    ) {
        let without_digits = |name: &str| name.replace(|c: char| c.is_ascii_digit(), "");
        let meant = self.definitions.iter().enumerate().find(|(index, op)| {
            op.key.len().abs_diff(name.len()) <= 1
            && op.tier == Tier::Saved
            && op.key.as_bytes()[0] == name.bytes().next().unwrap_or(0)
            && is_free(*index, op)
            && arguments.iter().all(|argument| op.find(argument, &ALL_PARTS).is_some())
            && strsim::osa_distance(&op.key, &name) == 1
            // `conv3d` is no misspelling of `conv2d`.
            && without_digits(&op.key) != without_digits(&name)
        });
        if let Some((_, op)) = meant.filter(|_| !arguments.is_empty() && !self.incomplete) {
            faults
                .warn(
                    name,
                    format!("no op `{name}` is defined, so this entry is not used"),
                )
                .help(format!("did you mean `{}`?", op.key));
        }
    }

    pub(super) fn names(&self, backward: bool) -> impl Iterator<Item = &'a str> {
        self.definitions
            .iter()
            .filter(move |op| op.is_backward == backward)
            .map(|op| op.name.as_str())
    }

    /// Picks each op's definition, and checks that no two ops share a saved name or a struct.
    pub(super) fn choose(&mut self, faults: &mut Faults) {
        let mut best: Vec<_> = self.by_key.values().map(|all| all[0]).collect();
        sort::sort_by(&mut best, |&a, &b| {
            (self.definitions[a].tier, a).cmp(&(self.definitions[b].tier, b))
        });
        let (mut saved, mut structs) = (HashMap::new(), HashMap::new());
        for index in best {
            let op = &self.definitions[index];
            let owner = *saved.entry(op.schema.saved.clone()).or_insert(index);
            let namesake = *structs.entry(op.schema.rust_name.clone()).or_insert(index);
            if owner != index && op.tier == Tier::Saved {
                // The one that was renamed is the more likely to be at fault.
                let mut pair = [op, &self.definitions[owner]];
                pair.sort_by_key(|op| op.schema.saved == op.key);
                let [op, other] = pair;
                let message = format!(
                    "`{}` is the saved name of both `{}` and `{}`",
                    op.schema.saved, other.schema.name, op.schema.name
                );
                faults
                    .error(op.saved_at, message)
                    .against(other.saved_at, "also given here");
            } else if namesake != index {
                let other = &self.definitions[namesake];
                let message = format!(
                    "`{}` and `{}` would both be the struct `{}`",
                    other.schema.name, op.schema.name, op.schema.rust_name
                );
                faults
                    .error(op.name, message)
                    .against(other.name, "the other op");
            }
            let op = &mut self.definitions[index];
            op.chosen = true;
            op.schema.approximate = op.tier != Tier::Saved;
            // Paddle has no C++ mapping for its strings ops, so there the YAML is all there is.
            op.schema.manual_mapping |= op.schema.approximate && op.family.prefix.is_empty();
            if owner != index {
                // Saved programs mean the other op, so this one is known by its definition alone.
                op.schema.saved = format!("{}.{}", "definition", op.key);
            }
        }
    }

    pub(super) fn chosen(&self) -> impl Iterator<Item = &Definition<'a>> {
        self.definitions.iter().filter(|op| op.chosen)
    }

    pub(super) fn into_schemas(self) -> Vec<Schema> {
        let mut schemas: Vec<_> = self
            .definitions
            .into_iter()
            .filter(|op| op.chosen)
            .map(|op| op.schema)
            .collect();
        sort::sort_by(&mut schemas, |a, b| a.name.cmp(&b.name));
        schemas
    }
}
