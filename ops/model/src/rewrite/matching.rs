//! Finds where a rule's pattern fits, and calls the rule.

use super::driver::{Driver, NodeId};
use super::{Builder, RewriteError, RuleError, Val};
use crate::{Name, Op, OpRef, Role, VarId};
use foldhash::HashMap;
use op_registry::__private::{Found, Pattern, Rewrite, RunRewrite};
use op_registry::{DEFAULT_DIALECT, Filled, OpDesc, Schema, TensorKind, Value};
use smallvec::SmallVec;
use std::{ops::Range, rc::Rc};

/// By the saved name of the outermost op, in the order of their places.
#[derive(Default)]
pub(super) struct Rules(HashMap<&'static str, Vec<&'static Rewrite>>);

impl Rules {
    pub(super) fn new(rules: impl Iterator<Item = &'static Rewrite>) -> Self {
        let mut rules: Vec<_> = rules.collect();
        rules.sort_by_key(|rule| (rule.pass, rule.place));
        let mut by_name = HashMap::<_, Vec<_>>::default();
        rules.into_iter().for_each(|rule| {
            by_name
                .entry(&*rule.pattern.schema().saved)
                .or_default()
                .push(rule)
        });
        Self(by_name)
    }
}

/// Whether the op's first two inputs may change places.
pub(super) fn commutes(op: OpRef<'_>, schema: &Schema) -> bool {
    let dtype = |index: usize| match *op.input_variables(&schema.inputs.get(index)?.saved) {
        [only] => op.graph()[only].dtype,
        _ => None,
    };
    schema.traits.commutative && dtype(0).is_some() && dtype(0) == dtype(1)
}

/// One way in which a pattern fits.
#[derive(Default)]
struct Fit {
    nodes: SmallVec<[NodeId; 4]>,
    /// By name.
    tensors: SmallVec<[Option<SmallVec<[VarId; 2]>>; 8]>,
    /// A bit for each commutative op that is met, set where its inputs are to be swapped.
    swaps: u32,
    commutative: u32,
}

/// A matched op, apart from the graph that the rule is adding to.
struct Snapshot(Rc<Op>);

impl OpDesc for Snapshot {
    fn op_type(&self) -> &str {
        &self.0.op_type
    }
    fn input(&self, slot: &str) -> Option<Filled> {
        dense(self.0.input_variables(slot))
    }
    fn output(&self, slot: &str) -> Option<Filled> {
        dense(self.0.output_variables(slot))
    }
    fn attr(&self, name: &str) -> Option<Value<'_>> {
        self.0.attrs.get(name)
    }
    fn version(&self) -> Option<u32> {
        self.0.version
    }
}

fn dense(variables: &[VarId]) -> Option<Filled> {
    variables.first().map(|_| Filled {
        count: variables.len(),
        kind: TensorKind::Dense,
    })
}

impl Driver<'_> {
    /// Applies the first rule that fits and does not decline, and gives the ops that it has built.
    pub(super) fn apply_rules(
        &mut self,
        id: NodeId,
    ) -> Result<Option<Range<NodeId>>, RewriteError> {
        let work = self.work;
        for &rule in work
            .rules
            .0
            .get(&*self.node(id).op.op_type)
            .into_iter()
            .flatten()
        {
            let (mut swaps, mut ways) = (0, 1);
            while swaps < ways {
                let mut fit = Fit {
                    swaps,
                    ..Fit::default()
                };
                if self.fits(&rule.pattern, id, &mut fit)
                    && let Some(built) = self.apply(rule, &fit)?
                {
                    return Ok(Some(built));
                }
                (swaps, ways) = (swaps + 1, ways.max(1 << fit.commutative));
            }
        }
        Ok(None)
    }

    fn fits(&self, pattern: &Pattern, id: NodeId, fit: &mut Fit) -> bool {
        let (node, schema) = (self.node(id), pattern.schema());
        let op = &node.op;
        let is_plain = op.role == Role::Kernel && op.blocks.is_empty() && !fit.nodes.contains(&id);
        if op.op_type != *schema.saved
            || op.dialect.as_deref().unwrap_or(DEFAULT_DIALECT) != pattern.dialect()
            || !is_plain
        {
            return false;
        }
        fit.nodes.push(id);
        let commutes = fit.commutative < 16 && self.viewing(id, |op| commutes(op, schema));
        let is_swapped = commutes && fit.swaps >> fit.commutative & 1 == 1;
        fit.commutative += u32::from(commutes);
        pattern.inputs.iter().all(|input| {
            let slot = if is_swapped && input.slot < 2 {
                1 - input.slot
            } else {
                input.slot
            };
            let variables = op.input_variables(&schema.inputs[slot].saved);
            if let Some(name) = input.name {
                fit.tensors.resize(fit.tensors.len().max(name + 1), None);
                if **fit.tensors[name].get_or_insert_with(|| variables.into()) != *variables {
                    return false;
                }
            }
            input.maker.as_ref().is_none_or(|inner| {
                self.sole_maker(variables, inner.schema(), id)
                    .is_some_and(|maker| self.fits(inner, maker, fit))
            })
        })
    }

    /// The op beside `reader` whose first result is this one variable, if nothing else reads any.
    fn sole_maker(&self, variables: &[VarId], schema: &Schema, reader: NodeId) -> Option<NodeId> {
        let id = self.links[variables.first()?.index()].maker?;
        let (maker, uses) = (self.nodes[id].as_ref()?, &self.state().uses);
        let readers: u32 = maker.op.writes().iter().map(|id| uses[id.index()]).sum();
        let is_first = maker
            .op
            .output_variables(&schema.outputs.first()?.saved)
            .first()
            == variables.first();
        (readers == 1 && is_first && maker.block == self.node(reader).block).then_some(id)
    }

    fn apply(
        &mut self,
        rule: &'static Rewrite,
        fit: &Fit,
    ) -> Result<Option<Range<NodeId>>, RewriteError> {
        let Some(run) = rule.run.downcast_ref::<RunRewrite<Val, Builder>>() else {
            return Ok(None);
        };
        let attempt = self.begin(&fit.nodes);
        let ops: Vec<_> = fit
            .nodes
            .iter()
            .map(|&id| Snapshot(self.node(id).op.clone()))
            .collect();
        let tensors: Vec<Vec<_>> = fit
            .tensors
            .iter()
            .map(|ids| {
                ids.iter()
                    .flatten()
                    .map(|&id| self.builder.val(id))
                    .collect()
            })
            .collect();
        let found = Found {
            ops: ops.iter().map(|op| op as _).collect(),
            tensors: tensors.iter().map(Vec::from_iter).collect(),
        };
        let outcome = run(&found, &mut self.builder.clone());
        // Most calls decline, so this comes late. An op at fault is left for a run to refuse.
        if matches!(outcome, Ok(None))
            || !fit
                .nodes
                .iter()
                .all(|&id| self.is_valid(id) && self.reads_dense(id))
        {
            return Ok(None);
        }
        let place = Box::new(self.viewing(fit.nodes[0], |op| op.place()));
        let pairs = outcome
            .map_err(RuleError::Failed)
            .and_then(|values| self.paired(fit.nodes[0], values.unwrap_or_default()));
        let blame = |source| RewriteError::Rule {
            place: place.clone(),
            rule: rule.name,
            written: rule.place,
            source,
        };
        match pairs.and_then(|pairs| self.checked(&attempt, pairs)) {
            // The rule cannot stand for an op of which more is read than it gives.
            Err(RuleError::Incomplete(_)) => Ok(None),
            Err(source) => Err(blame(source)),
            Ok(pairs)
                if !pairs
                    .iter()
                    .all(|&(old, new)| attempt.has_made(new) || self.can_forward(old, new)) =>
            {
                Ok(None)
            }
            Ok(pairs) => {
                let endless = |rules: Vec<Name>| RewriteError::Endless {
                    place: place.clone(),
                    rules,
                };
                self.commit(&fit.nodes, &pairs, rule.name)
                    .map(Some)
                    .map_err(endless)
            }
        }
    }

    fn reads_dense(&self, id: NodeId) -> bool {
        self.viewing(id, |op| {
            op.reads()
                .iter()
                .all(|&id| op.graph()[id].kind == TensorKind::Dense && !op.graph()[id].unset)
        })
    }
}
