//! Why a graph cannot be run, or a run failed.

use crate::{Fault, Name, OpError, OpPlace, Unsound, rewrite::RewriteError};
use std::fmt::Display;

/// Why a graph cannot be run, or a run failed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The backend is off, or the model lacks weights, definitions or kernels. It lists them all.
    #[error("the model cannot run on `{backend}`:\n  {}", joined(.reasons, "\n  "))]
    Unsupported {
        /// The backend's name.
        backend: &'static str,
        /// One for each kind of fault, with its first place.
        reasons: Vec<Obstacle>,
    },
    /// The inputs are not those that the model takes.
    #[error("{}", joined(.0, "\n"))]
    Inputs(Vec<InputError>),
    /// An op failed.
    #[error("{place}: {source}")]
    Failed {
        /// Which op.
        place: Box<OpPlace>,
        /// What went wrong there.
        source: OpError,
    },
    /// An output could not be had.
    #[error("output {index}: {source}")]
    Output {
        /// Its position among the outputs.
        index: usize,
        /// Why not.
        source: OpError,
    },
    /// A run failed on inputs of other sizes than the declared ones, which is the likely cause.
    #[error("{}\n{source}", joined(.inputs, "\n"))]
    Resized {
        /// Those inputs.
        inputs: Vec<InputError>,
        /// How it failed.
        source: Box<Self>,
    },
}

/// One thing that keeps a model from running.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Obstacle {
    /// The backend is unknown or off.
    #[error(transparent)]
    Backend(op_registry::Error),
    #[error(transparent)]
    Unsound(Unsound),
    #[error(transparent)]
    Decomposition(RewriteError),
    #[error(transparent)]
    Op(Fault),
    #[error("the program has no `fetch` op or other output, so it gives nothing")]
    NoOutputs,
    #[error("weight `{}`: {reason}", .name.escape_debug())]
    Weight { name: Name, reason: String },
    #[error(
        "{} of its weights are missing, such as `{}`: no file with them lies beside the program",
        .0.len(), joined(&.0[..1], "").escape_debug()
    )]
    MissingWeights(Vec<Name>),
}

/// What is wrong with one input of a run. `found` and `declared` are types, as people read them.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum InputError {
    #[error("the model has no input `{}`; it has {}", .name.escape_debug(), quoted(.known))]
    Unknown { name: Name, known: Vec<Name> },
    #[error("input `{}` is given twice", .name.escape_debug())]
    Repeated { name: Name },
    #[error("input `{}` is missing; the model takes {declared}", .name.escape_debug())]
    Missing { name: Name, declared: String },
    #[error("input `{}` has the wrong dtype, being {found}; the model takes {declared}", .name.escape_debug())]
    Dtype {
        name: Name,
        found: String,
        declared: String,
    },
    #[error("input `{}` has the wrong shape, being {found}; the model takes {declared}", .name.escape_debug())]
    Shape {
        name: Name,
        found: String,
        declared: String,
    },
    /// It differs along axes that may be resized, which alone is no error.
    #[error("input `{}` has the shape of {found}, but is declared as {declared}", .name.escape_debug())]
    Resized {
        name: Name,
        found: String,
        declared: String,
    },
    /// The backend cannot hold it.
    #[error("input `{}`: {reason}", .name.escape_debug())]
    Refused { name: Name, reason: String },
}

fn joined(items: &[impl Display], separator: &str) -> String {
    items
        .iter()
        .map(ToString::to_string)
        .collect::<Vec<_>>()
        .join(separator)
}

fn quoted(names: &[Name]) -> String {
    let names: Vec<_> = names
        .iter()
        .map(|name| format!("`{}`", name.escape_debug()))
        .collect();
    if names.is_empty() {
        "none".into()
    } else {
        names.join(", ")
    }
}
