//! A graph as a reader leaves it, in which a variable may still be written many times.

use super::{ssa, storage::Storage};
use crate::import::Result;
use op_model::load::{ImportError, Part};
use op_model::{BlockId, Graph, HostTensor, Op, OpRef, Role, VarId, Variable, limits};
use op_registry::{AttrType, DataType, Value};

#[derive(Default)]
pub(super) struct Draft {
    pub(super) graph: Graph,
    /// By variable.
    pub(super) storage: Vec<Storage>,
    ops: usize,
    references: usize,
}

impl Draft {
    pub(super) fn declare(&mut self, owner: BlockId, variable: Variable) -> Result<VarId> {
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

    pub(super) fn add_block(&mut self) -> Result<BlockId> {
        limits::check(self.graph.blocks().len() + 1, limits::ITEMS, "blocks")?;
        Ok(self.graph.add_block())
    }

    #[inline]
    pub(super) fn count_op(&mut self) -> Result<()> {
        self.ops += 1;
        limits::check(self.ops, limits::ITEMS, "ops")
    }

    #[inline]
    pub(super) fn count_references(&mut self, count: usize) -> Result<()> {
        self.references += count;
        limits::check(self.references, limits::REFERENCES, "uses of variables")
    }

    /// A constant that indexes a tensor array.
    pub(super) fn index(&mut self, index: i64) -> Result<VarId> {
        let value = HostTensor::from_elements(DataType::I64, [1], &[index])?;
        self.declare(BlockId::ROOT, Variable::constant("index", value))
    }

    /// The op that picks one of two variables.
    pub(super) fn select(
        &mut self,
        condition: VarId,
        if_true: VarId,
        if_false: VarId,
        result: VarId,
    ) -> Result<Op> {
        let (then, otherwise) = (self.add_block()?, self.add_block()?);
        self.graph[then].results.push(if_true);
        self.graph[otherwise].results.push(if_false);
        Ok(Op::built_in(
            Role::If,
            [condition],
            [then, otherwise],
            [result],
        ))
    }

    pub(super) fn finish(self, format: &'static str) -> Result<Graph> {
        let mut graph = ssa::convert(self.graph, &self.storage)?;
        graph.format = Some(format);
        set_boundary(&mut graph)?;
        // A program often declares a sub-block's temporaries outside it. Passing those out would
        // keep them alive, and make a converter find a type and a first value for each.
        if graph.blocks().len() > 1 {
            graph.remove_dead_ops(|_| false);
        }
        Ok(graph)
    }
}

/// `restated` in the place of an op of the file, which it keeps for showing.
pub(super) fn in_place_of(saved: Op, restated: Op) -> Op {
    let (role, saved_index) = (restated.role, saved.saved_index);
    Op {
        saved: Some(Op { role, ..saved }.into()),
        saved_index,
        ..restated
    }
}

/// Makes the op read the variable that an attribute names, in a slot that no definition can have.
/// It gives that slot's name, which is what the attribute must then hold.
pub(super) fn add_attribute_operand(op: &mut Op, attr: &str, index: usize, id: VarId) -> String {
    let slot = format!("{attr}#{index}");
    op.inputs.retain(|other| other.name != slot);
    op.inputs.push(op_model::Slot::new(&*slot, [id]));
    slot
}

/// Takes the model's inputs and outputs from its `feed` and `fetch` ops.
fn set_boundary(graph: &mut Graph) -> Result<()> {
    let (mut inputs, mut outputs) = (Vec::new(), Vec::new());
    for op in graph.all_ops().filter(|op| op.role == Role::Boundary) {
        let at = |reason: &str| ImportError::from(reason).within(Part::Op(op.place()));
        let (side, variables) = match op.op_type.as_str() {
            "feed" => (&mut inputs, op.output_variables("Out")),
            _ => (&mut outputs, op.input_variables("X")),
        };
        match *variables {
            _ if op.block() != BlockId::ROOT => return Err(at("it is not in block 0")),
            [variable] => side.push((column(op)?, variable)),
            _ => return Err(at("it must have one variable")),
        }
    }
    let in_order = |mut side: Vec<(i64, VarId)>| {
        side.sort_by_key(|&(column, _)| column);
        side.into_iter().map(|(_, variable)| variable).collect()
    };
    graph[BlockId::ROOT].arguments = in_order(inputs);
    graph[BlockId::ROOT].results = in_order(outputs);
    for op in graph[BlockId::ROOT]
        .ops
        .iter_mut()
        .filter(|op| op.role == Role::Boundary)
    {
        *op = in_place_of(std::mem::take(op), Op::built_in(Role::Boundary, [], [], []));
    }
    Ok(())
}

fn column(op: OpRef) -> Result<i64> {
    match op.attrs.get("col").map(|col| col.coerce(AttrType::Long)) {
        Some(Ok(Value::Long(column))) => Ok(column),
        Some(Err(mismatch)) => {
            Err(ImportError::from(format!("attribute `col` {mismatch}"))
                .within(Part::Op(op.place())))
        }
        _ => Ok(0),
    }
}
