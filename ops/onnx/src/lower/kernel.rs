//! Applies an op's rule, and checks it against the op's shape function.

use super::walk::Walk;
use crate::{Context, Onnx, Val, problem::refuse};
use op_catalog::shape::{Dim, Show};
use op_model::{BlockId, Known, OpRef, VarId};
use op_registry::{Prepared, Registry, Result, TensorKind, TensorMeta};

impl<'a> Walk<'a> {
    pub(super) fn kernel(&mut self, op: OpRef<'a>) -> Result<Vec<(VarId, Val)>> {
        let registry = self.registry;
        let Some(definition) = op
            .definition(registry)
            .filter(|it| registry.has_lowering::<Onnx>(it))
        else {
            refuse!("there is no ONNX rule for this op");
        };
        if let Some(fault) = &op.fault {
            refuse!("{fault}");
        }
        let call = registry.bind_op_lowering::<Onnx>(definition, &op)?;
        let mut operands = Vec::with_capacity(call.operands().len());
        for position in call.operands() {
            let Some(id) = op.operand(position) else {
                refuse!("it names a variable that the program lacks");
            };
            let kind = self.source[id].kind;
            if kind != TensorKind::Dense {
                refuse!("its rule takes no {kind} tensor");
            }
            operands.push((id, self.value(id)));
        }
        let expected = expected(registry, op, &operands)?;
        let results: Vec<_> = call.results().iter().map(|at| op.result(at)).collect();
        let rank = |id: &Option<VarId>| Some(self.source[(*id)?].shape.as_ref()?.len());
        self.g.state_mut().result_ranks = results.iter().map(rank).collect();
        let first_new = self.g.state().builder.graph().variables().len();
        let operands: Vec<_> = operands.iter().map(|(_, value)| value).collect();
        let values = call.run(&mut self.g, &operands)?;
        self.follow_any_rank(&call, &operands, &values);
        let pairs = results.into_iter().zip(values);
        let pairs: Vec<_> = pairs.filter_map(|(id, value)| id.zip(value)).collect();
        for (id, meta) in expected {
            let is_new =
                |(made, value): &&(VarId, Val)| *made == id && value.id.index() >= first_new;
            pairs
                .iter()
                .find(is_new)
                .map_or(Ok(()), |(_, value)| refine(value, &meta))?;
        }
        Ok(pairs)
    }

    /// Where an operand [may have another rank](crate::context::State::of_any_rank), applies the
    /// rule to that form too, and keeps the results if the rule has not asked for the rank.
    fn follow_any_rank(
        &mut self,
        call: &Prepared<Val, Context>,
        operands: &[&Val],
        values: &[Option<Val>],
    ) {
        if operands.iter().all(|value| value.of_any_rank().is_none()) {
            return;
        }
        let loose = |&value: &&Val| value.of_any_rank().unwrap_or_else(|| value.clone());
        let operands: Vec<_> = operands.iter().map(loose).collect();
        let earlier = std::mem::take(&mut self.g.state_mut().causes);
        let twins = call.run(&mut self.g, &operands.iter().collect::<Vec<_>>());
        let mut state = self.g.state_mut();
        if let (Ok(twins), []) = (twins, &std::mem::replace(&mut state.causes, earlier)[..]) {
            let ids =
                |(value, twin): (&Option<Val>, Option<Val>)| Some((value.as_ref()?.id, twin?.id));
            state
                .of_any_rank
                .extend(values.iter().zip(twins).filter_map(ids));
        }
    }

    /// What an output of the model has become. It is declared as the program would have it.
    pub(super) fn output(&mut self, id: VarId) -> Val {
        let value = self.value(id);
        match value.of_any_rank().zip(value.known_dims()) {
            Some((loose, dims)) => loose.copy().with_dims(&vec![None; dims.len()]),
            None => value,
        }
    }
}

/// What the op's shape function says of its results, if it has one that can tell.
fn expected(
    registry: &Registry,
    op: OpRef<'_>,
    operands: &[(VarId, Val)],
) -> Result<Vec<(VarId, TensorMeta)>> {
    let known = |id| {
        let value = operands
            .iter()
            .find(|(operand, _)| *operand == id)
            .map(|(_, value)| value);
        value
            .map(|value| Known {
                dtype: Some(value.dtype()),
                shape: value.known_dims().as_deref().map(crate::infer::shape_of),
                ..Known::default()
            })
            .unwrap_or_default()
    };
    // An unknown size may be the cause of an error, and a branch may be meant for other shapes.
    let is_sized =
        |(_, value): &(VarId, Val)| value.known_dims().is_some_and(|dims| !dims.contains(&None));
    let is_certain = || op.block() == BlockId::ROOT && operands.iter().all(is_sized);
    match op.infer(registry, known) {
        Err(_) if !is_certain() => Ok(Vec::new()),
        outcome => Ok(outcome?
            .into_iter()
            .filter_map(|(id, known)| Some((id, known.meta()?)))
            .collect()),
    }
}

/// Adds the sizes that the shape function knows to those that the nodes show.
fn refine(value: &Val, expected: &TensorMeta) -> Result<()> {
    let Some(dims) = value
        .known_dims()
        .filter(|dims| dims.len() == expected.shape.len())
    else {
        return Ok(());
    };
    let found = crate::infer::shape_of(&dims);
    let both = found
        .iter()
        .zip(&expected.shape)
        .map(|(&found, &expected)| found.unify(expected));
    let Some(both) = both.collect::<Option<Vec<_>>>() else {
        refuse!(
            "ONNX would give the shape {}, not {}",
            Show(&found),
            Show(&expected.shape)
        );
    };
    let dims: Vec<_> = both.iter().map(|&size| size?.try_into().ok()).collect();
    value.clone().with_dims(&dims);
    Ok(())
}
