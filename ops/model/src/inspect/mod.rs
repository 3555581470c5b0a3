//! Holds a graph against the registry, and shows it.

mod dot;
mod mlir;
mod text;

use crate::faults::Faults;
use crate::{Graph, OpRef, Role};
use foldhash::HashMap;
use op_registry::{KernelInfo, Op, Registry, Signature};
use std::fmt::Display;

/// Every op of a graph, checked and mapped. It prints as a summary for people.
pub struct Inspection<'a> {
    registry: &'a Registry,
    graph: &'a Graph,
    ops: Vec<InspectedOp<'a>>,
    faults: Vec<String>,
}

/// What the registry says of one op.
#[non_exhaustive]
pub struct InspectedOp<'a> {
    /// The op.
    pub op: OpRef<'a>,
    /// Its definition, if there is one.
    pub definition: Option<&'a Op>,
    /// Its kernel and arguments; `None` if it maps to no kernel; or why it cannot be mapped.
    pub mapping: Result<Option<Signature<'a>>, String>,
    /// Whether it can run: some backend has its kernel for its dtype, or it needs none.
    pub is_runnable: bool,
}

impl<'a> Inspection<'a> {
    /// Checks and maps every op, in every block.
    pub fn new(registry: &'a Registry, graph: &'a Graph) -> Self {
        let mut kernels = Kernels::default();
        for kernel in registry.kernels() {
            (kernels.entry((kernel.dialect, kernel.name)).or_default()).push(kernel);
        }
        let mut faults = Faults::default();
        let inspect = |op| InspectedOp::new(op, definition(registry, op), &kernels, &mut faults);
        Self {
            registry,
            graph,
            ops: graph.all_ops().map(inspect).collect(),
            faults: faults.into_lines(),
        }
    }

    /// The ops, by block and then in order.
    pub fn ops(&self) -> &[InspectedOp<'a>] {
        &self.ops
    }

    /// A line for each way in which ops do not fit their definitions, or have none, with the place
    /// of the first such op. A missing kernel is no fault.
    pub fn faults(&self) -> &[String] {
        &self.faults
    }

    /// The graph in MLIR's generic syntax.
    pub fn mlir(&self) -> impl Display + use<'a> {
        mlir::Mlir {
            registry: self.registry,
            graph: self.graph,
        }
    }

    /// The graph in Graphviz's language.
    pub fn dot(&self) -> impl Display + use<'a> {
        dot::Dot(self.graph)
    }
}

/// By dialect and name.
type Kernels<'a> = HashMap<(&'a str, &'a str), Vec<KernelInfo>>;

impl<'a> InspectedOp<'a> {
    fn new(
        op: OpRef<'a>,
        definition: Option<&'a Op>,
        kernels: &Kernels<'a>,
        faults: &mut Faults<'a>,
    ) -> Self {
        let needs_kernel = op.role == Role::Kernel;
        let misfits = definition.map_or_else(Vec::new, |definition| definition.check(&op));
        let mapping = match definition {
            Some(definition) => definition.map(&op).map_err(|error| error.to_string()),
            None if needs_kernel => Err(crate::faults::UNDEFINED.to_owned()),
            None => Ok(None),
        };
        match &mapping {
            Err(reason) if misfits.is_empty() => faults.add(op, reason),
            _ => misfits.iter().for_each(|misfit| faults.add(op, misfit)),
        }
        if let Some(fault) = &op.fault {
            faults.add(op, fault);
        }
        let has_kernel = || {
            let (definition, signature) = definition.zip(*mapping.as_ref().ok()?)?;
            let dtype = definition.kernel_key(&op).ok().and_then(|key| key.dtype);
            let fits = |kernel: &KernelInfo| kernel.dtype.zip(dtype).is_none_or(|(a, b)| a == b);
            kernels
                .get(&(definition.dialect(), signature.kernel()))?
                .iter()
                .find(|it| fits(it))
        };
        Self {
            op,
            definition,
            is_runnable: !needs_kernel || has_kernel().is_some(),
            mapping,
        }
    }
}

fn definition<'a>(registry: &'a Registry, op: OpRef) -> Option<&'a Op> {
    match &op.dialect {
        Some(dialect) => registry.dialect(dialect)?.get(&op.op_type),
        None => registry.get(&op.op_type),
    }
}
