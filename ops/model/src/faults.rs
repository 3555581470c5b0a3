//! What can be wrong with one op of a graph.

use crate::{Name, OpPlace, OpRef};
use indexmap::IndexMap;
use op_registry::Registry;
use std::fmt;

/// Why an op cannot be bound or run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum OpError {
    #[error("no op of this name is defined")]
    Undefined,
    /// It goes by the name of a definition that programs know under another.
    #[error("no op of this name is defined; a program calls it `{}`", .saved.escape_debug())]
    NotSavedName { saved: Name },
    /// The op's [`fault`](crate::Op::fault).
    #[error("{0}")]
    Saved(Name),
    /// It does not fit its definition, has no kernel, or its kernel has failed.
    #[error("{0}")]
    Registry(#[from] op_registry::Error),
    /// What a backend's tensor says when it cannot be made or read.
    #[error("{0}")]
    Tensor(String),
    #[error("an attribute names a variable that the op does not have")]
    NoOperand,
    #[error("`{}` is a tensor array, not a tensor", .0.escape_debug())]
    ArrayOperand(Name),
    #[error("it reads `{}`, which nothing has written", .0.escape_debug())]
    UnsetOperand(Name),
    #[error("it reads `{}`, in which no op has left a tensor", .0.escape_debug())]
    EmptyOperand(Name),
    #[error("a variable is read that nothing has written")]
    Unset,
    #[error("a tensor array stands where a tensor must")]
    NotATensor,
    #[error("a tensor stands where a tensor array must")]
    NotAnArray,
    #[error("a condition or index must have one element, and is {found}")]
    NotOneElement { found: String },
    #[error("index {index} is outside an array of {length} tensors")]
    OutsideArray { index: i64, length: i64 },
    #[error("the tensor array is empty")]
    EmptyArray,
    #[error("{tensors} cannot be joined on axis {axis}")]
    Unjoinable { tensors: String, axis: i32 },
    #[error("the loops have run {limit} rounds, which is the limit; this one may be endless")]
    Endless { limit: u64 },
}

impl OpError {
    /// Why the registry has no definition for this op.
    pub(crate) fn undefined(registry: &Registry, op: OpRef<'_>) -> Self {
        let meant = match &op.dialect {
            Some(dialect) => registry
                .dialect(dialect)
                .and_then(|it| it.definition(&op.op_type)),
            None => registry.definition(&op.op_type),
        };
        meant.map_or(Self::Undefined, |it| Self::NotSavedName {
            saved: (*it.schema().saved).into(),
        })
    }
}

/// What is wrong with an op, and with any number of others of its name.
#[derive(Clone, Debug, PartialEq)]
pub struct Fault {
    /// The first such op.
    pub place: OpPlace,
    /// How many more there are.
    pub more: usize,
    /// What is wrong with each.
    pub source: OpError,
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.more {
            0 => write!(f, "{}: {}", self.place, self.source),
            more => write!(f, "{} and {more} more: {}", self.place, self.source),
        }
    }
}

impl std::error::Error for Fault {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.source)
    }
}

/// Collects faults, so that a thousand that would print alike make one line.
#[derive(Default)]
pub(crate) struct Faults(IndexMap<(Name, String), Fault, foldhash::fast::RandomState>);

impl Faults {
    pub(crate) fn add(&mut self, op: OpRef<'_>, source: OpError) {
        let entry = self.0.entry((op.op_type.clone(), source.to_string()));
        entry
            .and_modify(|fault| fault.more += 1)
            .or_insert_with(|| Fault {
                place: op.place(),
                more: 0,
                source,
            });
    }

    pub(crate) fn into_vec(self) -> Vec<Fault> {
        self.0.into_values().collect()
    }
}
