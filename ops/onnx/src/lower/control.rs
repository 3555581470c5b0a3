//! Branches and loops.

use super::walk::Walk;
use crate::{Val, problem::refuse};
use op_model::{BlockId, OpRef, VarId, Variable};
use op_registry::{Result, TensorKind};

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

impl Walk<'_> {
    pub(super) fn control(&mut self, op: OpRef<'_>) -> Result<Vec<(VarId, Val)>> {
        let (operands, results) = (op.reads(), op.writes());
        let condition = self.value(operands[0]).truth();
        let values = match op.blocks[..] {
            [then, otherwise] => self.branches(op, &condition, [then, otherwise], &results)?,
            _ => self.repeat(op, &condition, &operands[1..], op.blocks[0])?,
        };
        Ok(results.into_iter().zip(values).collect())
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
        let g = self.g.clone();
        let blocks = [g.new_block(), g.new_block()];
        let mut values = [0, 1].map(|i| g.within(blocks[i], || self.nested(op, sources[i])));
        let mut types = Vec::new();
        for (at, &result) in results.iter().enumerate() {
            let [a, b] = [0, 1].map(|i| Val::type_of(&values[i][at]));
            let unset = sources.map(|block| self.source[self.source[block].results[at]].unset);
            let rank = |like: &Variable| like.shape.as_ref().map(Vec::len);
            let fit = |like: &Variable| (like.dtype == self.source[result].dtype, rank(like));
            let lead = usize::from(unset[0] || !unset[1] && fit(&b) > fit(&a));
            let (like, other) = (if lead == 0 { a } else { b }, 1 - lead);
            values[other][at] = g.within(blocks[other], || match unset[other] {
                true => self.placeholder(&like),
                false => fitted(&values[other][at], &like),
            });
            let fitted = Val::type_of(&values[other][at]);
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
        Ok(g.choose(condition, blocks, &values, &types))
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
        let mut types: Vec<_> = initial.iter().map(Val::type_of).collect();
        self.flush(&op.op_type, || op.to_string());
        let known_problems = self.problems.len();
        for tried in 1..=TRIES {
            let last = tried == TRIES || self.budget == 0;
            if last {
                let shapes = types.iter_mut().filter_map(|like| like.shape.as_mut());
                shapes.for_each(|shape| shape.fill(None));
            }
            let (block, next) = self.g.clone().loop_body(&types, |_, arguments| {
                let declared = &self.source[body].arguments;
                declared
                    .iter()
                    .zip(arguments)
                    .for_each(|(&id, value)| self.define(id, value));
                self.nested(op, body)
            });
            let mut settled = true;
            for ((start, like), next) in initial.iter_mut().zip(&mut types).zip(&next) {
                let (before, next) = (like.clone(), Val::type_of(next));
                *like = merged(like.clone(), &next);
                if like.dtype != next.dtype || like.shape.is_none() && before.shape.is_some() {
                    *start = self.refitted(start, &next);
                    *like = merged(Val::type_of(start), &next);
                }
                settled &= *like == before && like.dtype == next.dtype && like.kind == next.kind;
            }
            if settled {
                return Ok(self.g.run_loop(None, condition, &initial, block, &types));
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
}
