//! The graph: blocks of ops over variables.

mod attributes;
mod dead;
mod op;
mod op_ref;
mod role;
mod uses;
mod variable;
mod verify;

pub use attributes::{Attributes, EncodedAttr};
pub use op::{Op, Origin, Slot};
pub use op_ref::{OpPlace, OpRef};
pub use role::{ArrayOp, Role};
pub use uses::{Reader, Uses};
pub use variable::Variable;
pub use verify::{Flaw, Unsound};

use smol_str::format_smolstr;
use std::ops::{Index, IndexMut};

/// A string that is cheap to clone, and needs no allocation if it is short.
pub type Name = smol_str::SmolStr;

/// A variable of a [`Graph`], which it indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct VarId(u32);

impl VarId {
    /// The position in [`Graph::variables`].
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A block of a [`Graph`], which it indexes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BlockId(u32);

impl BlockId {
    /// The block where a run starts.
    pub const ROOT: Self = Self(0);

    pub(crate) const fn from_index(index: i32) -> Self {
        Self(index as u32)
    }

    /// The position in [`Graph::blocks`]. A block from a file keeps its number.
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// Ops that run in order. They may read any variable that an enclosing block made before.
#[derive(Clone, Debug, Default)]
pub struct Block {
    /// What it is given: the model's inputs, or the variables that a loop carries.
    pub arguments: Vec<VarId>,
    /// The ops.
    pub ops: Vec<Op>,
    /// What it gives back: the model's outputs, or what its op's [`Role`] asks for.
    pub results: Vec<VarId>,
}

/// A program in static single assignment form.
///
/// A variable gets its value once, in one of three ways: it is a weight or constant
/// ([`Variable::value`]), a block's argument, or an op's result. Blocks belong to ops
/// ([`Op::blocks`]). [`verify`](Self::verify) checks all that.
#[derive(Clone, Debug)]
pub struct Graph {
    blocks: Vec<Block>,
    variables: Vec<Variable>,
    names: foldhash::HashMap<Name, VarId>,
    /// The kind of file that it was read from, for people. Its ops mean the same in any.
    pub format: Option<&'static str>,
}

impl Default for Graph {
    fn default() -> Self {
        Self::new()
    }
}

impl Graph {
    /// A graph with an empty root block.
    pub fn new() -> Self {
        Self {
            blocks: vec![Block::default()],
            variables: Vec::new(),
            names: Default::default(),
            format: None,
        }
    }

    /// The model's inputs, in feed order.
    pub fn inputs(&self) -> &[VarId] {
        &self[BlockId::ROOT].arguments
    }

    /// The model's outputs, in fetch order. One may repeat, or be an input or a weight.
    pub fn outputs(&self) -> &[VarId] {
        &self[BlockId::ROOT].results
    }

    /// Every block, the root first.
    pub fn blocks(&self) -> impl ExactSizeIterator<Item = (BlockId, &Block)> {
        let blocks = self.blocks.iter().enumerate();
        blocks.map(|(index, block)| (BlockId(index as u32), block))
    }

    /// Every variable, in the order in which they were added.
    pub fn variables(&self) -> impl ExactSizeIterator<Item = (VarId, &Variable)> {
        let variables = self.variables.iter().enumerate();
        variables.map(|(index, variable)| (VarId(index as u32), variable))
    }

    /// The variable of this name.
    pub fn find(&self, name: &str) -> Option<VarId> {
        self.names.get(name).copied()
    }

    /// The ops of one block, each of which describes itself to the registry.
    pub fn ops(&self, block: BlockId) -> impl ExactSizeIterator<Item = OpRef<'_>> {
        (0..self[block].ops.len()).map(move |index| self.op(block, index))
    }

    /// The ops of all blocks.
    pub fn all_ops(&self) -> impl Iterator<Item = OpRef<'_>> {
        self.blocks().flat_map(|(block, _)| self.ops(block))
    }

    /// The op at `index` of a block's [`ops`](Block::ops).
    ///
    /// # Panics
    ///
    /// If there is none.
    pub fn op(&self, block: BlockId, index: usize) -> OpRef<'_> {
        OpRef::new(self, &self[block].ops[index], block, index)
    }

    /// Adds a variable. If its name is taken, it gets a suffix that is the same on every run.
    pub fn add_variable(&mut self, mut variable: Variable) -> VarId {
        let id = VarId(self.variables.len() as u32);
        variable.name = self.claim(variable.name, id);
        self.variables.push(variable);
        id
    }

    /// Gives a variable another name, with a suffix if it is taken.
    pub fn rename(&mut self, id: VarId, name: Name) {
        self.names.remove(&self.variables[id.index()].name);
        self[id].name = self.claim(name, id);
    }

    fn claim(&mut self, mut name: Name, id: VarId) -> Name {
        while *self.names.entry(name.clone()).or_insert(id) != id {
            name = format_smolstr!("{name}.{}", id.0);
        }
        name
    }

    /// The block at this position.
    pub fn block_id(&self, index: usize) -> Option<BlockId> {
        (index < self.blocks.len()).then_some(BlockId(index as u32))
    }

    /// Makes room for this many more variables.
    pub fn reserve_variables(&mut self, count: usize) {
        self.variables.reserve(count);
        self.names.reserve(count);
    }

    /// Adds an empty block.
    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default());
        BlockId(self.blocks.len() as u32 - 1)
    }
}

macro_rules! index_by {
    ($($id:ty => $field:ident: $item:ty),*) => {$(
        impl Index<$id> for Graph {
            type Output = $item;

            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Graph {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.index()]
            }
        }
    )*};
}
index_by!(VarId => variables: Variable, BlockId => blocks: Block);
