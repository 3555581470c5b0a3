//! Checks what a rule or a decomposition has built, and then puts all of it in the graph at once.

use super::builder::{Attempt, Builder, Val};
use super::driver::{Driver, Node, NodeId};
use super::{RewriteError, RuleError, lineage::Lineage};
use crate::{BlockId, Flaw, Name, OpRef, VarId};
use foldhash::{HashMap, HashSet};
use op_registry::{AnyTensor, ErrorKind};
use std::{mem::take, ops::Range};

/// Where an attempt has begun.
pub(super) struct Mark {
    variables: usize,
}

impl Mark {
    pub(super) fn has_made(&self, id: VarId) -> bool {
        id.index() >= self.variables
    }
}

/// Each result of the op that is replaced, with what takes its place.
type Pairs = Vec<(VarId, VarId)>;

impl Driver<'_> {
    /// Starts an attempt on these ops, the one to replace first.
    pub(super) fn begin(&mut self, matched: &[NodeId]) -> Mark {
        let (matched, mut state) = (
            matched.iter().map(|&id| self.node(id).op.clone()).collect(),
            self.state_mut(),
        );
        state.attempt = Attempt {
            number: state.attempt.number + 1,
            matched,
            ..Attempt::default()
        };
        Mark {
            variables: state.known.len(),
        }
    }

    pub(super) fn decompose(&mut self, id: NodeId) -> Result<Range<NodeId>, RewriteError> {
        let (mark, op, place) = (
            self.begin(&[id]),
            self.node(id).op.clone(),
            Box::new(self.viewing(id, |op| op.place())),
        );
        let definition = op
            .definition(self.registry)
            .expect("only an op with a definition has a decomposition");
        let built = self
            .viewing(id, |op| {
                self.registry.bind_op_lowering::<Builder>(definition, &op)
            })
            .and_then(|call| {
                let operands = call.operands().iter().filter_map(|at| op.operand(at));
                let operands: Vec<_> = operands.map(|id| self.builder.val(id)).collect();
                let values = call.run(&mut self.builder.clone(), &Vec::from_iter(&operands))?;
                let pairs = call.results().iter().zip(values);
                Ok(pairs
                    .filter_map(|(at, value)| Some((op.result(at)?, self.builder.id(&value?))))
                    .collect())
            });
        match built
            .map_err(RuleError::Failed)
            .and_then(|pairs| self.checked(&mark, pairs))
        {
            Ok(pairs) => self
                .commit(&[id], &pairs, &op.op_type)
                .map_err(|ops| RewriteError::Cycle { place, ops }),
            Err(source) => Err(RewriteError::Decomposition { place, source }),
        }
    }

    /// Gives a rule's values to the outputs of the op's definition in turn.
    pub(super) fn paired(&self, id: NodeId, values: Vec<Val>) -> Result<Pairs, RuleError> {
        let op = &self.node(id).op;
        let slots = op
            .definition(self.registry)
            .into_iter()
            .flat_map(|it| &it.schema().outputs)
            .filter(|slot| !slot.intermediate);
        let places = slots.flat_map(|slot| match op.output_variables(&slot.saved) {
            [] if !slot.list => vec![None],
            filled => filled.iter().copied().map(Some).collect(),
        });
        let places: Vec<_> = places.collect();
        if values.len() > places.len() {
            return Err(Flaw::Count {
                what: "results",
                found: values.len(),
                wanted: places.len(),
            }
            .into());
        }
        Ok(places
            .into_iter()
            .zip(&values)
            .filter_map(|(old, new)| Some((old?, self.builder.id(new))))
            .collect())
    }

    /// Gives the pairs back if the graph would be sound with them.
    pub(super) fn checked(&self, mark: &Mark, pairs: Pairs) -> Result<Pairs, RuleError> {
        let state = &mut *self.state_mut();
        state.attempt.flaw.take().map_or(Ok(()), Err)?;
        let (root, given): (_, HashSet<_>) = (
            state.attempt.matched[0].clone(),
            pairs.iter().map(|&(old, _)| old).collect(),
        );
        if let Some(&lost) = root
            .writes()
            .iter()
            .find(|id| state.uses[id.index()] > 0 && !given.contains(id))
        {
            return Err(RuleError::Incomplete(state.graph[lost].name().clone()));
        }
        // If nothing follows for the old op, its operands may be at fault and not the rule.
        let was_sound = pairs
            .iter()
            .any(|(old, _)| state.known[old.index()].shape.is_some());
        let (built, mut made) = (take(&mut state.attempt.built), HashSet::default());
        let has_value = |state: &super::builder::State, made: &HashSet<_>, id| match !mark
            .has_made(id)
            || made.contains(&id)
            || state.graph[id].is_given()
        {
            true => Ok(()),
            false => Err(Flaw::NoValue(state.graph[id].name().clone())),
        };
        for op in &built {
            op.reads()
                .into_iter()
                .try_for_each(|id| has_value(state, &made, id))?;
            if let Some(id) = op
                .writes()
                .into_iter()
                .find(|&id| has_value(state, &made, id).is_ok() || !made.insert(id))
            {
                return Err(Flaw::SecondValue(state.graph[id].name().clone()).into());
            }
            if !op.blocks.is_empty() {
                return Err(Flaw::Foreign.into());
            }
            let definition = op
                .definition(self.registry)
                .ok_or_else(|| RuleError::Undefined(op.op_type.clone()))?;
            let mut faults = definition
                .check(&OpRef::new(&state.graph, op, BlockId::ROOT, 0))
                .into_iter();
            // What is only not supported is for whoever runs the op to refuse.
            faults
                .find(|fault| fault.kind() != ErrorKind::Unsupported)
                .map_or(Ok(()), |fault| Err(RuleError::Invalid(fault)))?;
            let is_sized = op
                .reads()
                .iter()
                .all(|id| state.known[id.index()].sizes().is_some());
            state.infer(self.registry, op).or_else(|error| {
                if was_sound && is_sized {
                    Err(RuleError::Invalid(error))
                } else {
                    Ok(())
                }
            })?;
        }
        (state.attempt.inferred, state.attempt.built) = (built.len(), built);
        for &(old, new) in &pairs {
            has_value(state, &made, new)?;
            let (was, now) = (&state.known[old.index()], &state.known[new.index()]);
            if was.contradicts(now) {
                return Err(Flaw::OtherType {
                    found: now.describe(),
                    wanted: was.describe(),
                }
                .into());
            }
        }
        Ok(pairs)
    }

    /// Replaces the first of `matched` with what has been built, and removes the others if nothing
    /// reads them now. The error names the rules that go round.
    pub(super) fn commit(
        &mut self,
        matched: &[NodeId],
        pairs: &Pairs,
        rule: &str,
    ) -> Result<Range<NodeId>, Vec<Name>> {
        let (root, mut built) = (matched[0], take(&mut self.state_mut().attempt.built));
        let variables = self.state().known.len();
        self.links.resize(variables, Default::default());
        // A new op writes the old variable itself, which keeps its name and its declared type.
        let (made, mut renamed): (HashSet<_>, HashMap<_, _>) = (
            built.iter().flat_map(|op| op.writes()).collect(),
            HashMap::default(),
        );
        for &(old, new) in pairs {
            let new = if made.contains(&new) {
                *renamed.entry(new).or_insert(old)
            } else {
                new
            };
            if new != old {
                self.forward(old, new);
            }
        }
        let (origin, placement) = self.viewing(root, |op| {
            (
                op.origin.clone().unwrap_or_else(|| op.as_origin()),
                op.placement(),
            )
        });
        let (block, saved_index) = (self.node(root).block, self.node(root).op.saved_index);
        for op in &mut built {
            op.reads_mut()
                .for_each(|id| *id = *renamed.get(id).unwrap_or(id));
            op.writes_mut()
                .for_each(|id| *id = *renamed.get(id).unwrap_or(id));
            op.reads()
                .iter()
                .for_each(|id| self.state_mut().uses[id.index()] += 1);
            // An op that was built again keeps its place.
            if op.saved_index.is_none() {
                op.inherit(Some(&origin), &placement);
                op.saved_index = saved_index;
            }
        }
        for (&new, &old) in &renamed {
            let known = &mut self.state_mut().known;
            if known[old.index()].sizes().is_none() && known[new.index()].shape.is_some() {
                known.swap(old.index(), new.index());
            }
        }
        let lineages: Vec<_> = matched
            .iter()
            .map(|&id| self.node(id).lineage.clone())
            .collect();
        self.node(root)
            .op
            .writes()
            .iter()
            .for_each(|id| self.links[id.index()].maker = None);
        self.remove(root);
        for &inner in &matched[1..] {
            if self.is_unread(inner) {
                self.remove(inner);
            }
        }
        let replaced = lineages
            .iter()
            .zip(matched)
            .filter(|&(_, &id)| self.nodes[id].is_none())
            .map(|(lineage, _)| lineage);
        let (lineage, first) = (Lineage::after(replaced, rule)?, self.nodes.len());
        for op in built {
            op.writes()
                .iter()
                .for_each(|id| self.links[id.index()].maker = Some(self.nodes.len()));
            self.nodes.push(Some(Node {
                op: op.into(),
                block,
                lineage: lineage.clone(),
                is_inferred: true,
            }));
        }
        Ok(first..self.nodes.len())
    }
}
