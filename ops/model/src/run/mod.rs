//! Runs a graph on any backend.

mod arrays;
mod call;
mod cell;
mod error;
mod inputs;
mod machine;
mod plan;

pub use error::{InputError, Obstacle, RunError};

use crate::{Graph, HostTensor, Transfer, limits, rewrite};
use call::Call;
use machine::Machine;
use op_registry::{Backend, Registry};
use plan::Plan;
use std::borrow::Cow;

/// A graph whose ops are bound to one backend's kernels, ready to run any number of times.
///
/// A run frees each tensor after its last use, and gives it to the kernel that uses it last,
/// which may then work in place. Runs share no state.
pub struct Executor<'g, B: Backend> {
    graph: Cow<'g, Graph>,
    plan: Plan<'g, B>,
    /// By variable, the weights and constants.
    constants: Vec<Option<B::Tensor>>,
    max_rounds: u64,
}

impl<'g, B: Backend<Tensor: Transfer>> Executor<'g, B> {
    /// Binds every op and hands the weights to the backend. An op for which the backend has no
    /// kernel is replaced by its decomposition.
    pub fn new(registry: &'g Registry, graph: &'g Graph) -> Result<Self, RunError> {
        let unsupported = |reasons| RunError::Unsupported {
            backend: B::NAME,
            reasons,
        };
        let only = |reason| unsupported(vec![reason]);
        registry
            .backend(B::NAME)
            .map_err(|error| only(Obstacle::Backend(error)))?;
        graph
            .verify()
            .map_err(|error| only(Obstacle::Unsound(error)))?;
        let graph = rewrite::decompose(registry, graph, |op| Call::<B>::is_lacking(registry, op));
        let graph = graph.map_err(|error| only(Obstacle::Decomposition(error)))?;
        let (plan, constants) = plan::make(registry, &graph).map_err(unsupported)?;
        Ok(Self {
            graph,
            plan,
            constants,
            max_rounds: limits::LOOP_ROUNDS,
        })
    }

    /// Sets how many rounds all loops of a run may take together, which stops an endless one.
    pub fn with_max_rounds(self, max_rounds: u64) -> Self {
        Self { max_rounds, ..self }
    }

    /// Runs the model on inputs given by name, and gives its outputs in fetch order.
    pub fn run(
        &self,
        context: &mut B::Context,
        inputs: &[(&str, HostTensor)],
    ) -> Result<Vec<HostTensor>, RunError> {
        self.run_with_progress(context, inputs, &mut |_, _| {})
    }

    /// Runs as [`run`](Self::run) does, and tells `progress` how many of the root block's ops are
    /// done, and how many there are.
    pub fn run_with_progress(
        &self,
        context: &mut B::Context,
        inputs: &[(&str, HostTensor)],
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Vec<HostTensor>, RunError> {
        let ordered = self.graph.check_inputs(inputs)?.into_iter();
        let tensors = ordered.zip(self.graph.inputs()).map(|(tensor, &id)| {
            let refused = |reason| InputError::Refused {
                name: self.graph[id].name().clone(),
                reason,
            };
            B::Tensor::from_host(tensor).map_err(|reason| RunError::Inputs(vec![refused(reason)]))
        });
        let outcome = Machine::new(self, context).run(tensors.collect::<Result<_, _>>()?, progress);
        outcome.map_err(|error| match self.graph.resized_inputs(inputs) {
            inputs if inputs.is_empty() => error,
            inputs => RunError::Resized {
                inputs,
                source: error.into(),
            },
        })
    }
}
