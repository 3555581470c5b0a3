//! Branches and loops.

use super::{copy, walk::Walk};
use crate::{Val, onnx::build, problem::refuse};
use op_model::{BlockId, OpRef, Role, VarId, Variable};
use op_registry::{Block, DataType, Result, TensorKind};

/// Paddle takes one element of any rank and dtype as a condition; ONNX takes a boolean scalar.
fn truth(value: &Val) -> Val {
    value.reshape(&[]).cast(DataType::Bool)
}

/// The type of a value, as a variable to declare another with.
fn type_of(value: &Val) -> Variable {
    let (variable, mut like) = (value.variable(), Variable::new("carried"));
    (like.kind, like.dtype) = (variable.kind, variable.dtype);
    like.shape = variable.shape.clone();
    like
}

/// What two types have in common: the dimensions on which they agree.
fn merged(mut one: Variable, other: &Variable) -> Variable {
    one.shape = match (one.shape.take(), &other.shape) {
        (Some(a), Some(b)) if a.len() == b.len() => {
            let common = |(a, b): (_, &Option<usize>)| b.filter(|_| a == *b);
            Some(a.into_iter().zip(b).map(common).collect())
        }
        // An array has no rank until something is put into it.
        (a, b) if one.kind == TensorKind::TensorArray => a.or_else(|| b.clone()),
        _ => None,
    };
    one
}

/// Gives a value the dtype of `like`, and its rank too if it has one element.
///
/// Where one path leaves a variable undefined, Paddle fills in a number of no particular type.
fn fitted(value: &Val, like: &Variable) -> Val {
    if like.kind != TensorKind::Dense || value.variable().kind != TensorKind::Dense {
        return value.clone();
    }
    let value = value.cast(like.dtype.unwrap_or(value.dtype()));
    let single = |dims: Vec<_>| dims.iter().all(|&dim| dim == Some(1));
    match &like.shape {
        Some(shape) if value.known_dims().is_some_and(single) => {
            value.reshape(&vec![1; shape.len()])
        }
        _ => value,
    }
}

fn attribute(block: BlockId) -> Block {
    Block(block.index() as i32)
}

impl Walk<'_> {
    pub(super) fn control(&mut self, op: OpRef<'_>) -> Result<Vec<(VarId, Val)>> {
        let (results, values) = match &op.role {
            Role::If {
                condition,
                then,
                otherwise,
                results,
            } => {
                let condition = truth(&self.value(*condition));
                (
                    results,
                    self.branches(op, &condition, [*then, *otherwise], results)?,
                )
            }
            Role::While {
                condition,
                initial,
                body,
                results,
            } => {
                let condition = truth(&self.value(*condition));
                (results, self.repeat(op, &condition, initial, *body)?)
            }
            _ => refuse!("it is no branch or loop"),
        };
        Ok(results.iter().copied().zip(values).collect())
    }

    pub(super) fn new_block(&self) -> BlockId {
        self.g.state_mut().builder.graph_mut().add_block()
    }

    /// Adds what `fill` builds to a block.
    pub(super) fn within<T>(&mut self, block: BlockId, fill: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.g.state_mut().builder.enter(block);
        let filled = fill(self);
        self.g.state_mut().builder.enter(outer);
        filled
    }

    /// Adds a result to the block that is being built.
    fn give(&self, value: &Val) {
        let id = copy(value).id;
        let builder = &mut self.g.state_mut().builder;
        let block = builder.block();
        builder.graph_mut()[block].results.push(id);
    }

    fn declare(&self, value: &Val, like: &Variable) {
        let mut state = self.g.state_mut();
        let variable = &mut state.builder.graph_mut()[value.id];
        (variable.kind, variable.dtype) = (like.kind, like.dtype);
        variable.shape = like.shape.clone();
    }

    /// Lowers a block of `op`, and gives its results.
    fn nested(&mut self, op: OpRef<'_>, block: BlockId) -> Vec<Val> {
        self.flush(&op.op_type, || op.to_string());
        self.block(block);
        self.g.state_mut().builder.set_origin(Some(op));
        let results = self.source[block].results.iter();
        results.map(|&id| self.value(id)).collect()
    }

    fn branches(
        &mut self,
        op: OpRef<'_>,
        condition: &Val,
        sources: [BlockId; 2],
        results: &[VarId],
    ) -> Result<Vec<Val>> {
        let blocks = [self.new_block(), self.new_block()];
        let mut values = [0, 1].map(|i| self.within(blocks[i], |walk| walk.nested(op, sources[i])));
        let mut types = Vec::new();
        for (at, &result) in results.iter().enumerate() {
            let [a, b] = [0, 1].map(|i| type_of(&values[i][at]));
            let unset = sources.map(|block| self.source[self.source[block].results[at]].unset);
            let rank = |like: &Variable| like.shape.as_ref().map(Vec::len);
            let fit = |like: &Variable| (like.dtype == self.source[result].dtype, rank(like));
            let lead = usize::from(unset[0] || !unset[1] && fit(&b) > fit(&a));
            let (like, other) = (if lead == 0 { a } else { b }, 1 - lead);
            values[other][at] = self.within(blocks[other], |walk| match unset[other] {
                true => walk.placeholder(&like),
                false => fitted(&values[other][at], &like),
            });
            let fitted = type_of(&values[other][at]);
            if (fitted.kind, fitted.dtype) != (like.kind, like.dtype) {
                refuse!(
                    "its branches give different types for `{}`",
                    self.source[result].name()
                );
            }
            types.push(if unset[other] {
                like
            } else {
                merged(like, &fitted)
            });
        }
        Ok(self.choose(condition, blocks, &values, &types))
    }

    /// Ends two blocks with their values, and adds the `If` that runs one of them.
    pub(super) fn choose(
        &mut self,
        condition: &Val,
        blocks: [BlockId; 2],
        values: &[Vec<Val>; 2],
        types: &[Variable],
    ) -> Vec<Val> {
        for (block, values) in blocks.into_iter().zip(values) {
            self.within(block, |walk| {
                values.iter().for_each(|value| walk.give(value))
            });
        }
        let [then, otherwise] = blocks.map(attribute);
        let results = build::r#if(condition, then, otherwise, types.len()).build(&mut self.g);
        results
            .iter()
            .zip(types)
            .for_each(|(value, like)| self.declare(value, like));
        results
    }

    /// Lowers the body on the guess that each value keeps its shape, and again where one does not.
    fn repeat(
        &mut self,
        op: OpRef<'_>,
        condition: &Val,
        initial: &[VarId],
        body: BlockId,
    ) -> Result<Vec<Val>> {
        const TRIES: usize = 5;
        let mut initial: Vec<_> = initial.iter().map(|&id| self.value(id)).collect();
        let mut types: Vec<_> = initial.iter().map(type_of).collect();
        self.flush(&op.op_type, || op.to_string());
        let known_problems = self.problems.len();
        for tried in 1..=TRIES {
            let last = tried == TRIES || self.budget == 0;
            if last {
                let shapes = types.iter_mut().filter_map(|like| like.shape.as_mut());
                shapes.for_each(|shape| shape.fill(None));
            }
            let (block, next) = self.loop_body(&types, |walk, _, arguments| {
                let declared = &walk.source[body].arguments;
                declared
                    .iter()
                    .zip(arguments)
                    .for_each(|(&id, value)| walk.define(id, value));
                walk.nested(op, body)
            });
            let mut settled = true;
            for ((start, like), next) in initial.iter_mut().zip(&mut types).zip(&next) {
                let (before, next) = (like.clone(), type_of(next));
                *like = merged(like.clone(), &next);
                if like.dtype != next.dtype || like.shape.is_none() && before.shape.is_some() {
                    *start = self.refitted(start, &next);
                    *like = merged(type_of(start), &next);
                }
                settled &= *like == before && like.dtype == next.dtype && like.kind == next.kind;
            }
            if settled {
                return Ok(self.run_loop(None, condition, &initial, block, &types));
            }
            if last {
                break;
            }
            self.problems.truncate(known_problems);
            self.g.state_mut().causes.clear();
        }
        refuse!("a variable changes its dtype or rank from round to round")
    }

    /// As `fitted`, and an empty array takes any dtype.
    fn refitted(&self, value: &Val, like: &Variable) -> Val {
        match self.is_empty_array(value) {
            true => self.placeholder(like),
            false => fitted(value, like),
        }
    }

    /// Builds a loop's body, and gives the values that it carries on. `fill` takes the round and
    /// the carried values, and gives the next condition and the next values.
    pub(super) fn loop_body(
        &mut self,
        types: &[Variable],
        fill: impl FnOnce(&mut Self, Val, Vec<Val>) -> Vec<Val>,
    ) -> (BlockId, Vec<Val>) {
        let block = self.new_block();
        let next = self.within(block, |walk| {
            let scalar = |name, dtype| walk.argument(Variable::tensor(name, dtype, [0; 0]));
            let round = scalar("round", DataType::I64);
            scalar("goes_on", DataType::Bool);
            let arguments = types
                .iter()
                .map(|like| walk.argument(like.clone()))
                .collect();
            let mut next = fill(walk, round, arguments);
            walk.give(&truth(&next.remove(0)));
            next.iter().for_each(|value| walk.give(value));
            next
        });
        (block, next)
    }

    pub(super) fn run_loop(
        &mut self,
        rounds: Option<&Val>,
        condition: &Val,
        initial: &[Val],
        body: BlockId,
        types: &[Variable],
    ) -> Vec<Val> {
        let call = build::r#loop(attribute(body), types.len()).rounds(rounds);
        let results = call
            .condition(condition)
            .initial(initial)
            .build(&mut self.g);
        results
            .iter()
            .zip(types)
            .for_each(|(value, like)| self.declare(value, like));
        results
    }
}
