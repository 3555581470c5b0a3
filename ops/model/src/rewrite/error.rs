//! Why a graph could not be rewritten.

use crate::{Flaw, Name, OpPlace, Unsound};
use op_registry::spec::naming::suggestion;

/// Why a graph could not be rewritten.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum RewriteError {
    #[error(
        "there is no pass `{}`{}",
        .name.escape_debug(),
        Some(suggestion(.name, .known.iter().copied())).filter(|near| !near.is_empty()).unwrap_or(format!("; there are {}", .known.join(", ")))
    )]
    UnknownPass {
        name: Name,
        known: Vec<&'static str>,
    },
    /// The graph was so before any rule ran.
    #[error(transparent)]
    Unsound(Box<Unsound>),
    /// `written` is the rule's place in its source.
    #[error("{place}: the rule `{rule}` ({written}) {source}")]
    Rule {
        place: Box<OpPlace>,
        rule: &'static str,
        written: &'static str,
        source: RuleError,
    },
    #[error("{place}: its decomposition {source}")]
    Decomposition {
        place: Box<OpPlace>,
        source: RuleError,
    },
    #[error("{place}: rewriting does not end, since {} keep undoing or repeating what they do", quoted(.rules))]
    Endless {
        place: Box<OpPlace>,
        rules: Vec<Name>,
    },
    #[error("{place}: the decompositions of {} form a cycle, so one of those ops needs a kernel or a rule", quoted(.ops))]
    Cycle { place: Box<OpPlace>, ops: Vec<Name> },
}

/// What a rule or a decomposition has done wrong.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum RuleError {
    #[error("fails: {0}")]
    Failed(#[source] op_registry::Error),
    #[error("builds an op that is not valid: {0}")]
    Invalid(#[source] op_registry::Error),
    #[error("builds `{}`, which the registry does not define", .0.escape_debug())]
    Undefined(Name),
    #[error("does not give `{}`, which is read", .0.escape_debug())]
    Incomplete(Name),
    #[error("would leave the graph unsound: {0}")]
    Unsound(#[source] Box<Flaw>),
}

impl From<Flaw> for RuleError {
    fn from(flaw: Flaw) -> Self {
        Self::Unsound(flaw.into())
    }
}

fn quoted(names: &[Name]) -> String {
    names
        .iter()
        .map(|name| format!("`{}`", name.escape_debug()))
        .collect::<Vec<_>>()
        .join(" and ")
}
