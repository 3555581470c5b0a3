//! Builds a [`Graph`], op by op.
//!
//! [`GraphBuilder`] takes the typed calls that `#[ops(PATH, builders)]` generates for any dialect.

use crate::{BlockId, Graph, HostTensor, Name, Op, OpRef, Origin, Slot, VarId, Variable};
use op_registry::{
    Value,
    builder::{Builder, Node},
    spec::Schema,
};
use smol_str::format_smolstr;
use std::sync::Arc;

/// The attributes that say where an op runs. What replaces an op must run in the same place.
pub(crate) const PLACEMENT: [&str; 3] = ["ipu_index", "ipu_stage", "op_device"];

type Placement = Vec<(&'static str, Value<'static>)>;

/// Makes variables and ops, and connects them.
///
/// A name that it makes ends in the variable's position in the graph. So it is unique, and the
/// same on every run.
///
/// ```
/// use op_model::{Op, Variable, builder::GraphBuilder};
/// use op_registry::DataType;
///
/// let mut builder = GraphBuilder::new();
/// let x = builder.input(Variable::tensor("x", DataType::F32, [None, Some(3)]));
/// let y = builder.variable("relu");
/// builder.push(Op::new("relu").with_input("X", [x]).with_output("Out", [y]));
/// let graph = builder.finish([y]);
/// assert_eq!(graph[y].name(), "relu.1");
/// ```
#[derive(Clone, Debug)]
pub struct GraphBuilder {
    graph: Graph,
    block: BlockId,
    origin: Option<Arc<Origin>>,
    placement: Placement,
}

impl Default for GraphBuilder {
    fn default() -> Self {
        Self::new()
    }
}

/// Appends to the root block of a graph that exists.
impl From<Graph> for GraphBuilder {
    fn from(graph: Graph) -> Self {
        Self {
            graph,
            block: BlockId::ROOT,
            origin: None,
            placement: Vec::new(),
        }
    }
}

impl GraphBuilder {
    /// Starts an empty graph.
    pub fn new() -> Self {
        Graph::new().into()
    }

    /// The graph so far.
    pub fn graph(&self) -> &Graph {
        &self.graph
    }

    /// The graph so far, to add blocks or to declare a variable's type.
    pub fn graph_mut(&mut self) -> &mut Graph {
        &mut self.graph
    }

    /// Adds an argument to the current block. Those of the root block are the model's inputs.
    pub fn input(&mut self, variable: Variable) -> VarId {
        let id = self.graph.add_variable(variable);
        self.graph[self.block].arguments.push(id);
        id
    }

    /// Adds a variable of unknown type, with a name that starts with `stem`.
    pub fn variable(&mut self, stem: &str) -> VarId {
        let variable = Variable::new(self.name(stem));
        self.graph.add_variable(variable)
    }

    /// Adds a variable that always has this value.
    pub fn constant(&mut self, value: HostTensor) -> VarId {
        let variable = Variable::constant(self.name("constant"), value);
        self.graph.add_variable(variable)
    }

    /// Says which op the next ones are made from. They record it, and take its placement.
    pub fn set_origin(&mut self, source: Option<OpRef<'_>>) {
        self.placement.clear();
        self.origin = source.map(|source| {
            self.placement = source.placement();
            source.as_origin()
        });
    }

    /// Appends an op to the current block. Its own origin and placement win over inherited ones.
    pub fn push(&mut self, mut op: Op) -> OpRef<'_> {
        op.inherit(self.origin.as_ref(), &self.placement);
        let ops = &mut self.graph[self.block].ops;
        ops.push(op);
        let index = ops.len() - 1;
        self.graph.op(self.block, index)
    }

    /// The block that takes new ops.
    pub fn block(&self) -> BlockId {
        self.block
    }

    /// Makes `block` take the next ops, and gives the one that did until now.
    pub fn enter(&mut self, block: BlockId) -> BlockId {
        std::mem::replace(&mut self.block, block)
    }

    /// The graph, with these as further outputs of the model.
    pub fn finish(mut self, outputs: impl IntoIterator<Item = VarId>) -> Graph {
        self.graph[BlockId::ROOT].results.extend(outputs);
        self.graph
    }

    fn name(&self, stem: &str) -> Name {
        format_smolstr!("{stem}.{}", self.graph.variables().len())
    }
}

impl Builder for GraphBuilder {
    type Value = VarId;

    fn make_output(&mut self, op: &'static Schema) -> VarId {
        self.variable(&op.saved)
    }

    fn add(&mut self, node: Node<VarId>) {
        self.push(Op::from_node(node, |id| id));
    }
}

impl OpRef<'_> {
    pub(crate) fn placement(self) -> Placement {
        let placed = |name| Some((name, self.as_saved().get().attrs.get(name)?.into_owned()));
        PLACEMENT.into_iter().filter_map(placed).collect()
    }

    pub(crate) fn as_origin(self) -> Arc<Origin> {
        let outputs = self
            .writes()
            .into_iter()
            .map(|id| self.graph()[id].name().clone());
        Arc::new(Origin {
            op_type: self.as_saved().op_type.clone(),
            outputs: outputs.collect(),
        })
    }
}

impl Op {
    /// Takes the origin and the placement of the op that it is made from, unless it has its own.
    pub(crate) fn inherit(&mut self, origin: Option<&Arc<Origin>>, placement: &Placement) {
        self.origin = self.origin.take().or_else(|| origin.cloned());
        for (name, value) in placement {
            if self.attrs.get(name).is_none() {
                self.attrs.set(*name, value.borrowed());
            }
        }
    }

    /// The op that a typed call describes. `id` finds the variable behind a builder's handle, and a
    /// `Block` attribute is the [index](BlockId::index) of a block that the op then owns.
    pub fn from_node<V>(node: Node<V>, id: impl Fn(V) -> VarId) -> Self {
        let slot = |(name, values): (&'static str, Vec<V>)| {
            Slot::new(Name::new_static(name), values.into_iter().map(&id))
        };
        let mut op = Self {
            dialect: node.dialect.map(Name::new_static),
            inputs: node.inputs.into_iter().map(slot).collect(),
            outputs: node.outputs.into_iter().map(slot).collect(),
            ..Self::new(Name::new_static(&node.schema.saved))
        };
        for (name, value) in node.attrs {
            let value = match value {
                Value::Block(block) => {
                    op.blocks.push(BlockId::from_index(block));
                    Value::Block(op.blocks.len() as i32 - 1)
                }
                other => other,
            };
            op.attrs.set(Name::new_static(name), value);
        }
        op
    }
}
