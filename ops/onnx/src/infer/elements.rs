//! Follows the elements of shapes and other short lists of integers through the graph.

use super::{Dim, Seen, dims_of, position, product, shapes};
use op_model::{Graph, VarId};
use op_registry::DataType;
use std::collections::HashMap;

/// Longer lists are data, not shapes.
const LONGEST: i64 = 64;

/// The lists of which some elements are known.
#[derive(Default)]
pub(crate) struct Elements(HashMap<VarId, Vec<Dim>>);

impl Elements {
    pub(super) fn insert(&mut self, id: VarId, elements: Vec<Dim>) {
        self.0.insert(id, elements);
    }

    /// The elements of a short list or a single integer, each if it is known.
    pub(crate) fn of(&self, graph: &Graph, id: VarId) -> Option<Vec<Dim>> {
        let variable = &graph[id];
        if !matches!(variable.dtype?, DataType::I32 | DataType::I64) {
            return None;
        }
        let count = match dims_of(variable)?[..] {
            [] => 1,
            [Some(count @ ..=LONGEST)] => count as usize,
            _ => return None,
        };
        Some(match (&variable.value, self.0.get(&id)) {
            (Some(value), _) => value.scalars()?.iter().map(|n| Some(n.to_i64())).collect(),
            (None, Some(known)) if known.len() == count => known.clone(),
            (None, _) => vec![None; count],
        })
    }
}

/// The elements of a node's only output.
pub(super) fn evaluate(seen: &Seen<'_>) -> Option<Vec<Dim>> {
    let arithmetic = |apply: fn(i64, i64) -> Dim| {
        let (a, b) = (seen.elements("a")?, seen.elements("b")?);
        let count = if a.len() == 1 { b.len() } else { a.len() };
        let pairs = a.iter().cycle().zip(b.iter().cycle()).take(count);
        Some(pairs.map(|(&a, &b)| apply(a?, b?)).collect())
    };
    match seen.op.op_type.as_str() {
        "Shape" => seen.dims(0),
        "Size" => Some(vec![product(&seen.dims(0)?)]),
        "Cast" if !matches!(seen.dtype(0)?, DataType::I32 | DataType::I64) => None,
        "Cast" | "Reshape" | "Squeeze" | "Unsqueeze" => seen.elements("x"),
        "ReduceProd" => Some(vec![product(&seen.elements("x")?)]),
        "Abs" => Some(
            seen.elements("x")?
                .iter()
                .map(|&x| x?.checked_abs())
                .collect(),
        ),
        "Add" => arithmetic(i64::checked_add),
        "Sub" => arithmetic(i64::checked_sub),
        "Mul" => arithmetic(i64::checked_mul),
        "Div" => arithmetic(i64::checked_div),
        "Mod" => arithmetic(|a, b| (b > 0).then(|| a.rem_euclid(b))),
        "Concat" => {
            let parts = seen.op.reads().into_iter();
            let parts = parts.map(|id| seen.known.of(seen.op.graph(), id));
            Some(parts.collect::<Option<Vec<_>>>()?.concat())
        }
        "Gather" => {
            let (x, indices) = (seen.elements("x")?, seen.elements("indices")?);
            let pick = |index: Dim| x[position(index?, x.len())?];
            Some(indices.into_iter().map(pick).collect())
        }
        "Slice" => {
            let x = seen.elements("x")?;
            let (first, count, step) = shapes::slice_range(seen, 0, x.len() as i64)?;
            let picked = (0..count).map(|i| x.get((first + i * step) as usize).copied());
            picked.collect()
        }
        _ => None,
    }
}
