//! The summary of an inspection, for people.

use super::{InspectedOp, Inspection};
use crate::{Graph, OpRef, Role, VarId};
use op_registry::{AttrValue, Origin};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Display, Formatter};

impl Display for Inspection<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let graph = self.graph;
        let format = graph.format.unwrap_or("Graph");
        writeln!(f, "{format} of {} ops", self.ops.len())?;
        weights(f, graph)?;
        section(f, "Inputs", variables(graph, graph.inputs()))?;
        section(f, "Outputs", variables(graph, graph.outputs()))?;
        section(f, "Ops", self.op_counts())?;
        section(f, "Attributes not read as stored", self.attribute_notes())?;
        section(
            f,
            "Ops with no definition",
            self.count(|op| op.definition.is_none()),
        )?;
        section(
            f,
            "Ops with no kernel",
            self.count(|op| op.definition.is_some()),
        )
    }
}

type Rows = Vec<(String, String)>;

fn section(f: &mut Formatter, title: &str, rows: Rows) -> fmt::Result {
    const WIDEST: usize = 48;
    let Some(width) = rows.iter().map(|(left, _)| left.chars().count()).max() else {
        return Ok(());
    };
    writeln!(f, "\n{title}")?;
    rows.iter().try_for_each(|(left, right)| {
        let line = format!("  {left:0$}  {right}", width.min(WIDEST));
        writeln!(f, "{}", line.trim_end())
    })
}

fn weights(f: &mut Formatter, graph: &Graph) -> fmt::Result {
    let weights = graph.variables().filter(|(_, it)| it.persistable);
    let sizes: Vec<_> = weights
        .map(|(_, it)| it.value.as_ref().map(|it| it.bytes().len()))
        .collect();
    match (sizes.len(), sizes.into_iter().sum::<Option<usize>>()) {
        (0, _) => writeln!(f, "No weights"),
        (count, Some(bytes)) => writeln!(f, "{count} weights, {bytes} bytes"),
        (count, None) => writeln!(f, "{count} weights, whose values were not found"),
    }
}

fn variables(graph: &Graph, ids: &[VarId]) -> Rows {
    let row = |&id: &VarId| {
        (
            graph[id].name().escape_debug().to_string(),
            graph[id].type_name(),
        )
    };
    ids.iter().map(row).collect()
}

fn counted(count: usize, name: &str) -> String {
    format!("{count:5}  {}", name.escape_debug())
}

impl Inspection<'_> {
    /// Each op's count and kernels, the most frequent first.
    fn op_counts(&self) -> Rows {
        let mut kinds = BTreeMap::<&str, (usize, BTreeSet<&str>)>::new();
        for InspectedOp { op, mapping, .. } in &self.ops {
            let (count, kernels) = kinds.entry(&op.get().op_type).or_default();
            *count += 1;
            let signature = mapping.iter().flatten().filter(|_| op.role == Role::Kernel);
            kernels.extend(signature.map(|signature| signature.kernel()));
        }
        let mut kinds = Vec::from_iter(kinds);
        kinds.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
        let row =
            |(name, (count, kernels))| (counted(count, name), Vec::from_iter(kernels).join(", "));
        kinds.into_iter().map(row).collect()
    }

    fn attribute_notes(&self) -> Rows {
        let mut notes = BTreeMap::<_, (usize, String)>::new();
        for InspectedOp { op, definition, .. } in &self.ops {
            let Some(definition) = definition else {
                continue;
            };
            for attr in &definition.schema().attrs {
                let Ok(reading) = definition.read(op, attr) else {
                    continue;
                };
                let (how, detail) = match reading.origin {
                    Origin::Stored => continue,
                    Origin::Default => ("defaulted to ", None),
                    Origin::Upgraded => ("upgraded to ", None),
                    Origin::Converted(stored) => ("converted from ", Some(stored)),
                    Origin::Tensor => ("taken from ", Some("a tensor")),
                };
                let note = || match (detail, &reading.value) {
                    (Some(detail), _) => (0, format!("{how}{detail}")),
                    (None, AttrValue::Value(value)) => (0, format!("{how}{value}")),
                    (None, _) => (0, format!("{how}none")),
                };
                let key = (&definition.schema().saved, &attr.saved, how, detail);
                notes.entry(key).or_insert_with(note).0 += 1;
            }
        }
        (notes.into_iter())
            .map(|((op, attr, ..), (count, note))| (counted(count, &format!("{op}.{attr}")), note))
            .collect()
    }

    /// The ops of this sort that cannot run, each with its first place.
    fn count(&self, is_listed: fn(&InspectedOp) -> bool) -> Rows {
        let mut kinds = BTreeMap::new();
        for InspectedOp { op, .. } in self
            .ops
            .iter()
            .filter(|it| !it.is_runnable && is_listed(it))
        {
            kinds.entry(op.get().op_type.as_str()).or_insert((0, *op)).0 += 1;
        }
        let row = |(name, (count, first)): (_, (_, OpRef))| {
            let (block, index) = (first.block().index(), first.index());
            (
                counted(count, name),
                format!("first at block {block}, op {index}"),
            )
        };
        kinds.into_iter().map(row).collect()
    }
}
