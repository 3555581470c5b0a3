//! Changes a graph: by passes of `#[rewrite]` rules, and by `#[decomposition]`s.
//!
//! ```no_run
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! use op_model::{Graph, rewrite::Passes};
//!
//! let mut graph = Graph::load("resnet50")?;
//! Passes::new(op_registry::Registry::global()).run(&mut graph, &Passes::DEFAULT)?;
//! # Ok(()) }
//! ```

mod builder;
mod constants;
mod driver;
mod error;
mod lineage;
mod matching;
mod merge;
mod replace;

pub use builder::{Builder, Val};
pub use error::{RewriteError, RuleError};

use crate::{Graph, OpRef, Role, Transfer};
use driver::{Driver, Work};
use op_registry::{__private::Rewrite, __private::inventory, Backend, Registry};
use std::borrow::Cow;
use std::collections::BTreeSet;

/// Runs passes over graphs.
pub struct Passes<'a> {
    registry: &'a Registry,
    evaluate: Option<constants::Evaluate>,
}

impl<'a> Passes<'a> {
    /// Computes ahead each pure op whose operands are constants.
    pub const CONSTANTS: &'static str = "constants";
    /// Merges equal pure ops, and equal small constants.
    pub const CSE: &'static str = "cse";
    /// The passes that suit every backend. The last two are rules that an op set brings.
    pub const DEFAULT: [&'static str; 4] = [Self::CONSTANTS, Self::CSE, "identities", "fold"];

    /// Passes that go by the definitions in `registry`. They compute nothing until they are given
    /// a [backend](Self::computing_on).
    pub fn new(registry: &'a Registry) -> Self {
        Self {
            registry,
            evaluate: None,
        }
    }

    /// Lets constants be computed, with the kernels of `B`.
    pub fn computing_on<B: Backend<Tensor: Transfer, Context: Default>>(self) -> Self {
        Self {
            evaluate: Some(constants::on::<B>),
            ..self
        }
    }

    /// The name of every pass that is linked, in order.
    pub fn names() -> BTreeSet<&'static str> {
        inventory::iter::<Rewrite>()
            .map(|rule| rule.pass)
            .chain(Self::DEFAULT)
            .collect()
    }

    /// Applies the passes of these names together until none changes anything, and removes the pure
    /// ops that nothing reads. After an error the graph is as before.
    pub fn run(&self, graph: &mut Graph, names: &[&str]) -> Result<(), RewriteError> {
        self.applied(graph.clone(), names)
            .map(|changed| *graph = changed)
    }

    /// As [`run`](Self::run), for a graph that is not needed after an error.
    pub fn applied(&self, graph: Graph, names: &[&str]) -> Result<Graph, RewriteError> {
        let known = Self::names();
        if let Some(&name) = names.iter().find(|name| !known.contains(*name)) {
            return Err(RewriteError::UnknownPass {
                name: name.into(),
                known: known.into_iter().collect(),
            });
        }
        let work = Work {
            rules: matching::Rules::new(
                inventory::iter::<Rewrite>().filter(|rule| names.contains(&rule.pass)),
            ),
            evaluate: self.evaluate.filter(|_| names.contains(&Self::CONSTANTS)),
            merges: names.contains(&Self::CSE),
            is_lacking: None,
        };
        let mut graph = Driver::run(self.registry, graph, &work)?;
        graph.prune(|op| op.is_pure(self.registry));
        Ok(graph)
    }
}

/// Replaces each op that has a `#[decomposition]` and `is_lacking`, and likewise the ops that it
/// becomes. A graph with no such op is not copied.
pub fn decompose<'g>(
    registry: &Registry,
    graph: &'g Graph,
    is_lacking: impl Fn(OpRef<'_>) -> bool,
) -> Result<Cow<'g, Graph>, RewriteError> {
    let is_lacking = |op: OpRef<'_>| {
        let definition = op
            .definition(registry)
            .filter(|_| op.role == Role::Kernel && op.fault.is_none());
        definition.is_some_and(|it| registry.has_lowering::<Builder>(it)) && is_lacking(op)
    };
    if !graph.all_ops().any(is_lacking) {
        return Ok(Cow::Borrowed(graph));
    }
    let work = Work {
        is_lacking: Some(&is_lacking),
        ..Work::default()
    };
    Driver::run(registry, graph.clone(), &work).map(Cow::Owned)
}
