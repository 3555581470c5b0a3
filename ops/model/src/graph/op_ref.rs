//! An op with its graph: its place for messages, and its description for the registry.

use super::{BlockId, Graph, Name, Op, VarId};
use op_registry::{Filled, OpDesc, TensorType, Value};
use std::{fmt, ops::Deref};

/// Where an op is. It prints as ``block 0, op 12 (`conv2d`)``.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpPlace {
    /// The number of its block.
    pub block: usize,
    /// Its position in that block: in the file, if it was read from one.
    pub index: usize,
    /// Its saved name.
    pub name: Name,
    /// The name of the op at that position, if this one was made from it.
    pub made_from: Option<Name>,
}

impl fmt::Display for OpPlace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "block {}, op {} (`{}`",
            self.block,
            self.index,
            self.name.escape_debug()
        )?;
        match &self.made_from {
            Some(source) => write!(f, ", from `{}`)", source.escape_debug()),
            None => f.write_str(")"),
        }
    }
}

/// An op together with its graph, which the registry needs for the types of its variables.
///
/// It prints as its [`OpPlace`].
#[derive(Clone, Copy)]
pub struct OpRef<'a> {
    graph: &'a Graph,
    op: &'a Op,
    block: BlockId,
    index: usize,
}

impl<'a> OpRef<'a> {
    pub(crate) fn new(graph: &'a Graph, op: &'a Op, block: BlockId, index: usize) -> Self {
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

    /// The op as its file has it.
    pub fn as_saved(self) -> Self {
        Self {
            op: self.op.saved.as_deref().unwrap_or(self.op),
            ..self
        }
    }

    /// Where it is, to keep.
    pub fn place(self) -> OpPlace {
        let name = self.as_saved().op_type.clone();
        let source = self.origin.as_ref().map(|origin| origin.op_type.clone());
        OpPlace {
            block: self.block.index(),
            index: self.index,
            made_from: source.filter(|source| *source != name),
            name,
        }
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
        self.place().fmt(f)
    }
}

impl fmt::Debug for OpRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.op, f)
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
