//! An op of a graph.

use super::{Attributes, BlockId, Name, Role, VarId};
use op_registry::{Position, Registry, Value};
use smallvec::SmallVec;
use std::sync::Arc;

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

/// One op, under its saved names.
#[derive(Clone, Debug, Default)]
pub struct Op {
    /// Its saved name.
    pub op_type: Name,
    /// Its dialect, unless that is the default one.
    pub dialect: Option<Name>,
    /// The input slots that are filled. A [`Value::Var`] among its attributes is the name of one.
    pub inputs: Vec<Slot>,
    /// The output slots that are filled.
    pub outputs: Vec<Slot>,
    /// Its attributes.
    pub attrs: Attributes,
    /// The blocks that it runs. A [`Value::Block`] among its attributes is a position in this list.
    pub blocks: Vec<BlockId>,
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
    /// The op as its file has it, where the importer has given it a [`Role`]. It is only for showing.
    pub saved: Option<Box<Op>>,
}

impl Op {
    /// An op of the default dialect with no slots or attributes.
    pub fn new(op_type: impl Into<Name>) -> Self {
        Self {
            op_type: op_type.into(),
            ..Self::default()
        }
    }

    /// An op that the graph itself defines. Its [`Role`] says what it reads, runs and makes.
    pub fn built_in(
        role: Role,
        operands: impl IntoIterator<Item = VarId>,
        blocks: impl IntoIterator<Item = BlockId>,
        results: impl IntoIterator<Item = VarId>,
    ) -> Self {
        let op = Self {
            role,
            dialect: Some(Name::new_static(Role::DIALECT)),
            blocks: blocks.into_iter().collect(),
            ..Self::new(Name::new_static(role.name()))
        };
        op.with_input("operands", operands)
            .with_output("results", results)
    }

    /// Its definition, in its own dialect.
    pub fn definition<'r>(&self, registry: &'r Registry) -> Option<&'r op_registry::Op> {
        match &self.dialect {
            Some(dialect) => registry.dialect(dialect)?.get(&self.op_type),
            None => registry.get(&self.op_type),
        }
    }

    /// Whether it computes its results from its operands and has no other effect, not counting its blocks.
    pub fn is_pure(&self, registry: &Registry) -> bool {
        self.role != Role::Kernel
            || self
                .definition(registry)
                .is_some_and(|it| it.schema().traits.pure)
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

    /// The variable that a bound function takes at this position.
    pub fn operand(&self, position: &Position) -> Option<VarId> {
        match position {
            Position::Slot { name, index } => self.input_variables(name).get(*index).copied(),
            Position::Variable(name) => self.input_variables(name).first().copied(),
        }
    }

    /// The variable that a bound function gives at this position, if the op keeps it.
    pub fn result(&self, position: &Position) -> Option<VarId> {
        match position {
            Position::Slot { name, index } => self.output_variables(name).get(*index).copied(),
            Position::Variable(_) => None,
        }
    }

    /// The variables that it reads, but not those that its blocks read.
    pub fn reads(&self) -> SmallVec<[VarId; 8]> {
        all_variables(&self.inputs).collect()
    }

    /// The variables that it makes.
    pub fn writes(&self) -> SmallVec<[VarId; 8]> {
        all_variables(&self.outputs).collect()
    }

    /// [`Self::reads`], to change them.
    pub fn reads_mut(&mut self) -> impl Iterator<Item = &mut VarId> {
        self.inputs.iter_mut().flat_map(|slot| &mut slot.variables)
    }

    /// [`Self::writes`], to change them.
    pub fn writes_mut(&mut self) -> impl Iterator<Item = &mut VarId> {
        self.outputs.iter_mut().flat_map(|slot| &mut slot.variables)
    }
}

fn variables_in<'a>(slots: &'a [Slot], name: &str) -> &'a [VarId] {
    let found = slots.iter().find(|slot| slot.name == name);
    found.map_or(&[], |slot| &slot.variables)
}

fn all_variables(slots: &[Slot]) -> impl Iterator<Item = VarId> {
    slots.iter().flat_map(|slot| slot.variables.iter().copied())
}
