//! A graph as a reader leaves it, in which a variable may still be written many times.

use super::{prune, ssa};
use crate::{BlockId, Format, Graph, HostTensor, OpRef, Role, VarId, Variable, limits};
use op_registry::{AttrType, DataType, Value};

/// Where a variable of the file keeps its value.
#[derive(Clone, Copy)]
pub(super) struct Storage {
    /// The block that declares it, outside of which it does not live.
    pub(super) owner: BlockId,
    /// The variable that it shares its value with, because an op made it in place; else itself.
    pub(super) place: VarId,
}

#[derive(Default)]
pub(super) struct Draft {
    pub(super) graph: Graph,
    /// By variable.
    pub(super) storage: Vec<Storage>,
    ops: usize,
    references: usize,
}

impl Draft {
    pub(super) fn declare(&mut self, owner: BlockId, variable: Variable) -> Result<VarId, String> {
        limits::check(self.storage.len() + 1, limits::ITEMS, "variables")?;
        limits::check(variable.name().len(), limits::NAME_BYTES, "bytes in a name")?;
        let place = self.graph.add_variable(variable);
        self.storage.push(Storage { owner, place });
        Ok(place)
    }

    /// Makes writing `result` overwrite `operand`.
    pub(super) fn share(&mut self, result: VarId, operand: VarId) {
        self.storage[result.index()].place = self.storage[operand.index()].place;
    }

    pub(super) fn add_block(&mut self) -> Result<BlockId, String> {
        limits::check(self.graph.blocks().len() + 1, limits::ITEMS, "blocks")?;
        Ok(self.graph.add_block())
    }

    #[inline]
    pub(super) fn count_op(&mut self) -> Result<(), String> {
        self.ops += 1;
        limits::check(self.ops, limits::ITEMS, "ops")
    }

    #[inline]
    pub(super) fn count_references(&mut self, count: usize) -> Result<(), String> {
        self.references += count;
        limits::check(self.references, limits::REFERENCES, "uses of variables")
    }

    /// A constant that indexes a tensor array.
    pub(super) fn index(&mut self, index: i64) -> Result<VarId, String> {
        let value = HostTensor::from_elements(DataType::I64, [1], &[index]);
        let value = value.map_err(|mismatch| mismatch.to_string())?;
        self.declare(BlockId::ROOT, Variable::constant("index", value))
    }

    /// The role that picks one of two variables.
    pub(super) fn select(
        &mut self,
        condition: VarId,
        if_true: VarId,
        if_false: VarId,
        result: VarId,
    ) -> Result<Role, String> {
        let (then, otherwise) = (self.add_block()?, self.add_block()?);
        self.graph[then].results.push(if_true);
        self.graph[otherwise].results.push(if_false);
        Ok(Role::If {
            condition,
            then,
            otherwise,
            results: vec![result],
        })
    }

    pub(super) fn finish(self, format: Format) -> Result<Graph, String> {
        let mut graph = ssa::convert(self.graph, &self.storage)?;
        graph.format = Some(format);
        set_boundary(&mut graph)?;
        prune::unused_results(&mut graph);
        Ok(graph)
    }
}

/// Takes the model's inputs and outputs from its `feed` and `fetch` ops.
fn set_boundary(graph: &mut Graph) -> Result<(), String> {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for op in graph.all_ops().filter(|op| op.role == Role::Boundary) {
        let (side, variables) = match op.op_type.as_str() {
            "feed" => (&mut inputs, op.output_variables("Out")),
            _ => (&mut outputs, op.input_variables("X")),
        };
        match *variables {
            _ if op.block() != BlockId::ROOT => return Err(format!("{op}: it is not in block 0")),
            [variable] => side.push((column(op)?, variable)),
            _ => return Err(format!("{op}: it must have one variable")),
        }
    }
    let in_order = |mut side: Vec<(i64, VarId)>| {
        side.sort_by_key(|&(column, _)| column);
        side.into_iter().map(|(_, variable)| variable).collect()
    };
    graph[BlockId::ROOT].arguments = in_order(inputs);
    graph[BlockId::ROOT].results = in_order(outputs);
    Ok(())
}

fn column(op: OpRef) -> Result<i64, String> {
    match op.attrs.get("col").map(|col| col.coerce(AttrType::Long)) {
        Some(Ok(Value::Long(column))) => Ok(column),
        Some(Err(mismatch)) => Err(format!("{op}: attribute `col` {mismatch}")),
        _ => Ok(0),
    }
}
