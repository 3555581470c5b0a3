//! Tells rules that make progress from rules that undo each other.

use crate::{Name, limits};
use std::rc::Rc;

/// How an op came to be. One from the file has the default.
#[derive(Clone, Default)]
pub(super) struct Lineage {
    /// One more than that of the least deep op that it replaces. So a rule that works its way
    /// through a long graph stays shallow, and only one that feeds on its own results goes deep.
    depth: u16,
    /// The rules behind it, each with whether it has been applied more than once.
    rules: Option<Rc<[(Name, bool)]>>,
}

impl Lineage {
    /// That of the ops with which `rule` replaces others. The error names the rules that go round.
    pub(super) fn after<'a>(
        replaced: impl Iterator<Item = &'a Self> + Clone,
        rule: &str,
    ) -> Result<Self, Vec<Name>> {
        let mut rules: Vec<(Name, bool)> = Vec::new();
        for (name, is_repeated) in replaced
            .clone()
            .flat_map(|it| it.rules.as_deref().unwrap_or_default())
        {
            match rules.iter_mut().find(|(known, _)| known == name) {
                Some(known) => known.1 |= is_repeated,
                None => rules.push((name.clone(), *is_repeated)),
            }
        }
        match rules.iter_mut().find(|(known, _)| known == rule) {
            Some(known) => known.1 = true,
            None => rules.push((rule.into(), false)),
        }
        match replaced.map(|it| it.depth).min().unwrap_or_default() + 1 {
            depth @ ..=limits::REWRITE_DEPTH => Ok(Self {
                depth,
                rules: Some(rules.into()),
            }),
            _ => Err(rules
                .into_iter()
                .filter_map(|(name, is_repeated)| is_repeated.then_some(name))
                .collect()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Lineage;

    #[test]
    fn only_rules_that_feed_on_their_own_results_are_stopped() {
        let (original, mut rounds) = (
            Lineage::default(),
            (0..10_000).map(|round| ["a", "b"][round % 2]),
        );
        let first = Lineage::after([&original].into_iter(), "once").unwrap();
        let eating = rounds.clone().try_fold(first.clone(), |last, rule| {
            Lineage::after([&last, &original].into_iter(), rule)
        });
        assert!(eating.is_ok());
        let circling = rounds.try_fold(first, |last, rule| {
            Lineage::after([&last].into_iter(), rule)
        });
        assert_eq!(circling.err().unwrap(), ["a", "b"]);
    }
}
