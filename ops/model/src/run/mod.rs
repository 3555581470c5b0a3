//! Runs a graph on any backend.

mod arrays;
mod call;
mod inputs;
mod machine;
mod plan;

use crate::{Graph, HostTensor, Transfer, limits};
use machine::Machine;
use op_registry::{Backend, Registry};
use plan::Plan;

/// Why a graph cannot be run, or a run failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The backend is off, or the model lacks weights, definitions or kernels. It lists them all.
    #[error("the model cannot run on `{backend}`:\n  {}", .reasons.join("\n  "))]
    Unsupported {
        /// The backend's name.
        backend: &'static str,
        /// One for each kind of fault, with its first place.
        reasons: Vec<String>,
    },
    /// The inputs are not those that the model takes.
    #[error("{}", .0.join("\n"))]
    Inputs(Vec<String>),
    /// An op failed, or an output could not be had.
    #[error("{place}: {reason}")]
    Failed {
        /// The op's block, index and name, or the output's number.
        place: String,
        /// What went wrong there.
        reason: String,
    },
}

impl RunError {
    fn at(place: impl ToString, reason: impl ToString) -> Self {
        Self::Failed {
            place: place.to_string(),
            reason: reason.to_string(),
        }
    }
}

/// A graph whose ops are bound to one backend's kernels, ready to run any number of times.
///
/// A run frees each tensor after its last use, and gives it to the kernel that uses it last,
/// which may then work in place. Runs share no state.
pub struct Executor<'g, B: Backend> {
    graph: &'g Graph,
    plan: Plan<'g, B>,
    /// By variable, the weights and constants.
    constants: Vec<Option<B::Tensor>>,
    max_rounds: u64,
}

impl<'g, B: Backend<Tensor: Transfer>> Executor<'g, B> {
    /// Binds every op and hands the weights to the backend.
    pub fn new(registry: &'g Registry, graph: &'g Graph) -> Result<Self, RunError> {
        let unsupported = |reasons| RunError::Unsupported {
            backend: B::NAME,
            reasons,
        };
        (registry.backend(B::NAME)).map_err(|error| unsupported(vec![error.to_string()]))?;
        let (plan, constants) = plan::make(registry, graph).map_err(unsupported)?;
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
        let tensors = ordered.map(B::Tensor::from_host).collect::<Result<_, _>>();
        let tensors = tensors.map_err(|reason| RunError::Inputs(vec![reason]))?;
        (Machine::new(self, context).run(tensors, progress)).map_err(|error| {
            match self.graph.resized_inputs(inputs) {
                causes if causes.is_empty() => error,
                causes => RunError::Inputs([causes, vec![error.to_string()]].concat()),
            }
        })
    }
}
