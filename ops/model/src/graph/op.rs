//! An op of a graph, and its description for the registry.

use super::{Attributes, BlockId, Graph, Name, Role, VarId};
use op_registry::{Filled, OpDesc, Position, TensorType, Value};
use smallvec::{SmallVec, smallvec};
use std::{fmt, ops::Deref, sync::Arc};

/// An input or output of an op.
#[derive(Clone, Debug, PartialEq)]
pub struct Slot {
    /// Its saved name.
    pub name: Name,
    /// What it holds.
    pub variables: SmallVec<[VarId; 4]>,
}

impl Slot {
    /// A slot that holds these variables.
    pub fn new(name: impl Into<Name>, variables: impl IntoIterator<Item = VarId>) -> Self {
        Self {
            name: name.into(),
            variables: variables.into_iter().collect(),
        }
    }
}

/// The op that another was made from.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    /// Its saved name.
    pub op_type: Name,
    /// The names of its outputs.
    pub outputs: Vec<Name>,
}

/// One op, in the form and under the names of a `.pdmodel`.
#[derive(Clone, Debug, Default)]
pub struct Op {
    /// Its saved name.
    pub op_type: Name,
    /// Its dialect, unless that is the default one.
    pub dialect: Option<Name>,
    /// The input slots that are filled.
    pub inputs: Vec<Slot>,
    /// The output slots that are filled.
    pub outputs: Vec<Slot>,
    /// Its attributes.
    pub attrs: Attributes,
    /// What each name in a [`Value::Var`] or [`Value::Vars`] attribute means at this op.
    pub named_variables: Vec<(Name, VarId)>,
    /// The version at which it was saved. `None` means today's.
    pub version: Option<u32>,
    /// What running it means.
    pub role: Role,
    /// Its position in its block of the file, if it was read from one.
    pub saved_index: Option<u32>,
    /// The op that it was made from, if it was built.
    pub origin: Option<Arc<Origin>>,
    /// What its file asks of it that its definition cannot say. Such an op is neither run nor lowered.
    pub fault: Option<Name>,
}

impl Op {
    /// An op of the default dialect with no slots or attributes.
    pub fn new(op_type: impl Into<Name>) -> Self {
        Self {
            op_type: op_type.into(),
            ..Self::default()
        }
    }

    /// Adds an input slot.
    pub fn with_input(mut self, slot: &str, variables: impl IntoIterator<Item = VarId>) -> Self {
        self.inputs.push(Slot::new(slot, variables));
        self
    }

    /// Adds an output slot.
    pub fn with_output(mut self, slot: &str, variables: impl IntoIterator<Item = VarId>) -> Self {
        self.outputs.push(Slot::new(slot, variables));
        self
    }

    /// Sets an attribute.
    pub fn with_attr<'a>(mut self, name: &str, value: impl Into<Value<'a>>) -> Self {
        self.attrs.set(name, value);
        self
    }

    /// The variables in an input slot; none if it is absent.
    pub fn input_variables(&self, slot: &str) -> &[VarId] {
        variables_in(&self.inputs, slot)
    }

    /// The variables in an output slot; none if it is absent.
    pub fn output_variables(&self, slot: &str) -> &[VarId] {
        variables_in(&self.outputs, slot)
    }

    /// The variable that an attribute means by `name`.
    pub fn named_variable(&self, name: &str) -> Option<VarId> {
        let found = self.named_variables.iter().find(|(known, _)| known == name);
        found.map(|&(_, id)| id)
    }

    /// The variable that a bound function takes at this position.
    pub fn operand(&self, position: &Position) -> Option<VarId> {
        match position {
            Position::Slot { name, index } => self.input_variables(name).get(*index).copied(),
            Position::Variable(name) => self.named_variable(name),
        }
    }

    /// The variable that a bound function gives at this position, if the op keeps it.
    pub fn result(&self, position: &Position) -> Option<VarId> {
        match position {
            Position::Slot { name, index } => self.output_variables(name).get(*index).copied(),
            Position::Variable(_) => None,
        }
    }

    /// The variables that it reads, given its role, but not those that its blocks read.
    pub fn reads(&self) -> SmallVec<[VarId; 8]> {
        match &self.role {
            Role::Kernel => {
                let named = self.named_variables.iter().map(|&(_, id)| id);
                all_variables(&self.inputs).chain(named).collect()
            }
            Role::Boundary => SmallVec::new(),
            Role::If { condition, .. } => smallvec![*condition],
            Role::While {
                condition, initial, ..
            } => [condition].into_iter().chain(initial).copied().collect(),
            Role::Array { operands, .. } => operands.as_slice().into(),
        }
    }

    /// The variables that it makes, given its role.
    pub fn writes(&self) -> SmallVec<[VarId; 8]> {
        match &self.role {
            Role::Kernel => all_variables(&self.outputs).collect(),
            Role::Boundary => SmallVec::new(),
            Role::If { results, .. }
            | Role::While { results, .. }
            | Role::Array { results, .. } => results.as_slice().into(),
        }
    }
}

fn variables_in<'a>(slots: &'a [Slot], name: &str) -> &'a [VarId] {
    let found = slots.iter().find(|slot| slot.name == name);
    found.map_or(&[], |slot| &slot.variables)
}

fn all_variables(slots: &[Slot]) -> impl Iterator<Item = VarId> {
    slots.iter().flat_map(|slot| slot.variables.iter().copied())
}

/// An op together with its graph, which the registry needs for the types of its variables.
///
/// It prints as the op's place, for messages: ``block 0, op 12 (`conv2d`)``.
#[derive(Clone, Copy)]
pub struct OpRef<'a> {
    graph: &'a Graph,
    op: &'a Op,
    block: BlockId,
    index: usize,
}

impl<'a> OpRef<'a> {
    pub(super) fn new(graph: &'a Graph, block: BlockId, index: usize) -> Self {
        let op = &graph[block].ops[index];
        Self {
            graph,
            op,
            block,
            index: op.saved_index.map_or(index, |saved| saved as usize),
        }
    }

    /// The op, for as long as the graph is borrowed.
    pub fn get(self) -> &'a Op {
        self.op
    }

    /// The graph that holds it.
    pub fn graph(self) -> &'a Graph {
        self.graph
    }

    /// The block that holds it.
    pub fn block(self) -> BlockId {
        self.block
    }

    /// Its position in its block: in the file, if it was read from one.
    pub fn index(self) -> usize {
        self.index
    }

    fn filled(&self, variables: &[VarId]) -> Option<Filled> {
        variables.first().map(|&first| Filled {
            count: variables.len(),
            kind: self.graph[first].kind,
        })
    }
}

impl Deref for OpRef<'_> {
    type Target = Op;

    fn deref(&self) -> &Op {
        self.op
    }
}

impl fmt::Display for OpRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (block, name) = (self.block.index(), self.op_type.escape_debug());
        write!(f, "block {block}, op {} (`{name}`)", self.index)
    }
}

impl fmt::Debug for OpRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.op.fmt(f)
    }
}

impl OpDesc for OpRef<'_> {
    fn op_type(&self) -> &str {
        &self.op.op_type
    }
    fn input(&self, slot: &str) -> Option<Filled> {
        self.filled(self.input_variables(slot))
    }
    fn output(&self, slot: &str) -> Option<Filled> {
        self.filled(self.output_variables(slot))
    }
    fn attr(&self, name: &str) -> Option<Value<'_>> {
        self.op.attrs.get(name)
    }
    fn input_type(&self, slot: &str) -> Option<TensorType> {
        let first = *self.input_variables(slot).first()?;
        self.graph[first].dtype.map(TensorType::host)
    }
    fn version(&self) -> Option<u32> {
        self.op.version
    }
}
