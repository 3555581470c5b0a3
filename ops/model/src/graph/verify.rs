//! Checks what every part of this crate assumes of a graph.

use super::{BlockId, Graph, Name, OpPlace, OpRef, Role, VarId};
use crate::limits;
use std::{fmt, mem::replace};

/// Why a graph is not one in which each variable gets its value once, before it is read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsound {
    /// The op at fault, unless it is the model's inputs or outputs.
    pub place: Option<OpPlace>,
    /// What is wrong there.
    pub flaw: Flaw,
}

/// What makes a graph [`Unsound`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Flaw {
    #[error("it names a variable or block of another graph")]
    Foreign,
    #[error("`{}` is read where it has no value", .0.escape_debug())]
    NoValue(Name),
    #[error("`{}` is given a value twice", .0.escape_debug())]
    SecondValue(Name),
    #[error("block {0} is the root, or another op's")]
    SharedBlock(usize),
    #[error("more than {} nested blocks, which is the limit", limits::NESTING)]
    TooDeep,
    #[error("it has {found} {what}, and must have {wanted}")]
    Count {
        what: &'static str,
        found: usize,
        wanted: usize,
    },
    #[error("{found} would take the place of {wanted}")]
    OtherType { found: String, wanted: String },
}

impl fmt::Display for Unsound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.flaw),
            None => self.flaw.fmt(f),
        }
    }
}

impl std::error::Error for Unsound {}

impl Graph {
    /// Checks that each variable gets its value once and before it is read, that each block has one
    /// op, and that branches, loops and array ops have their operands and results.
    ///
    /// [`Inspection`](crate::Inspection) checks the other ops against their definitions.
    pub fn verify(&self) -> Result<(), Unsound> {
        let given = self
            .variables
            .iter()
            .map(|variable| match variable.is_given() {
                true => State::Visible,
                false => State::Unmade,
            });
        let mut verifier = Verifier {
            graph: self,
            states: given.collect(),
            entered: vec![false; self.blocks.len()],
        };
        verifier.block(BlockId::ROOT, None, 0)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Unmade,
    Visible,
    /// Its block has ended.
    Gone,
}

struct Verifier<'a> {
    graph: &'a Graph,
    /// By variable.
    states: Vec<State>,
    /// By block.
    entered: Vec<bool>,
}

fn at(op: Option<OpRef<'_>>) -> impl Fn(Flaw) -> Unsound {
    move |flaw| Unsound {
        place: op.map(OpRef::place),
        flaw,
    }
}

impl Verifier<'_> {
    fn block(
        &mut self,
        id: BlockId,
        owner: Option<OpRef<'_>>,
        depth: usize,
    ) -> Result<(), Unsound> {
        match self
            .entered
            .get_mut(id.index())
            .map(|entered| replace(entered, true))
        {
            None => Err(Flaw::Foreign),
            Some(true) => Err(Flaw::SharedBlock(id.index())),
            _ if depth > limits::NESTING => Err(Flaw::TooDeep),
            _ => self.make(&self.graph[id].arguments),
        }
        .map_err(at(owner))?;
        for op in self.graph.ops(id) {
            self.read(&op.reads()).map_err(at(Some(op)))?;
            for &inner in &op.blocks {
                self.block(inner, Some(op), depth + 1)?;
            }
            op.check_counts()
                .and_then(|()| self.make(&op.writes()))
                .map_err(at(Some(op)))?;
        }
        let block = &self.graph[id];
        self.read(&block.results).map_err(at(owner))?;
        let made = block
            .ops
            .iter()
            .flat_map(|op| op.writes())
            .chain(block.arguments.iter().copied());
        made.filter(|_| depth > 0)
            .for_each(|id| self.states[id.index()] = State::Gone);
        Ok(())
    }

    fn read(&self, ids: &[VarId]) -> Result<(), Flaw> {
        ids.iter()
            .try_for_each(|&id| match self.states.get(id.index()) {
                Some(State::Visible) => Ok(()),
                Some(_) => Err(Flaw::NoValue(self.graph[id].name().clone())),
                None => Err(Flaw::Foreign),
            })
    }

    fn make(&mut self, ids: &[VarId]) -> Result<(), Flaw> {
        ids.iter().try_for_each(|&id| {
            match self
                .states
                .get_mut(id.index())
                .map(|it| replace(it, State::Visible))
            {
                Some(State::Unmade) => Ok(()),
                Some(_) => Err(Flaw::SecondValue(self.graph[id].name().clone())),
                None => Err(Flaw::Foreign),
            }
        })
    }
}

impl OpRef<'_> {
    /// Checks that it has the operands, blocks and results of its role.
    pub(crate) fn check_counts(self) -> Result<(), Flaw> {
        let count = |what, found, wanted| match found == wanted {
            true => Ok(()),
            false => Err(Flaw::Count {
                what,
                found,
                wanted,
            }),
        };
        if self.role == Role::Kernel {
            return Ok(());
        }
        let (operands, results) = (self.reads().len(), self.writes().len());
        // For a block, its arguments and its results.
        let (wanted, blocks, [takes, gives]) = match self.role {
            Role::If => ((1, results), 2, [0, results]),
            Role::While => ((results + 1, results), 1, [results, results + 1]),
            // The sizes may be left out.
            Role::Array(super::ArrayOp::Join { .. }) => ((1, results.clamp(1, 2)), 0, [0; 2]),
            Role::Array(op) => (op.counts(), 0, [0; 2]),
            Role::Boundary | Role::Kernel => ((0, 0), 0, [0; 2]),
        };
        count("operands", operands, wanted.0)?;
        count("results", results, wanted.1)?;
        count("blocks", self.blocks.len(), blocks)?;
        self.blocks
            .iter()
            .map(|&id| &self.graph()[id])
            .try_for_each(|block| {
                count(
                    "slots",
                    self.inputs.len().max(self.outputs.len()) + self.outputs.len(),
                    2,
                )?;
                count("arguments in its block", block.arguments.len(), takes)?;
                count("results in its block", block.results.len(), gives)
            })
    }
}
