//! Checks a graph against the registry, and shows it.

mod dot;
mod text;

use crate::faults::Faults;
use crate::{Fault, Graph, OpError, OpRef, Role, rewrite::Builder};
use foldhash::HashMap;
use op_registry::{KernelInfo, Op, Registry, Signature};
use std::fmt::Display;

/// Every op of a graph, checked and mapped. It prints as a summary for people.
pub struct Inspection<'a> {
    registry: &'a Registry,
    graph: &'a Graph,
    ops: Vec<InspectedOp<'a>>,
    faults: Vec<Fault>,
}

/// What the registry says of one op.
#[non_exhaustive]
pub struct InspectedOp<'a> {
    /// The op, as its file has it.
    pub op: OpRef<'a>,
    /// Its definition, if there is one.
    pub definition: Option<&'a Op>,
    /// Its kernel and arguments; `None` if it maps to no kernel; or why it cannot be mapped.
    pub mapping: Result<Option<Signature<'a>>, OpError>,
    /// Whether it can run: some backend has its kernel for its dtype, it has a decomposition, or it needs neither.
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
        let inspect =
            |op: OpRef<'a>| InspectedOp::new(op.as_saved(), registry, &kernels, &mut faults);
        Self {
            registry,
            graph,
            ops: graph.all_ops().map(inspect).collect(),
            faults: faults.into_vec(),
        }
    }

    /// The ops, by block and then in order.
    pub fn ops(&self) -> &[InspectedOp<'a>] {
        &self.ops
    }

    /// One for each way in which ops do not fit their definitions, or have none, with the place
    /// of the first such op. A missing kernel is no fault.
    pub fn faults(&self) -> &[Fault] {
        &self.faults
    }

    /// The graph in its [text form](crate::text), which is MLIR's generic syntax.
    pub fn mlir(&self) -> impl Display + use<'a> {
        crate::text::print(self.registry, self.graph)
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
        registry: &'a Registry,
        kernels: &Kernels<'a>,
        faults: &mut Faults,
    ) -> Self {
        let (needs_kernel, definition) = (op.role == Role::Kernel, op.definition(registry));
        let misfits = definition.map_or_else(Vec::new, |definition| definition.check(&op));
        let mapping = match definition {
            Some(definition) => definition.map(&op).map_err(OpError::from),
            None if needs_kernel => Err(OpError::undefined(registry, op)),
            None => Ok(None),
        };
        match &mapping {
            Err(reason) if misfits.is_empty() => faults.add(op, reason.clone()),
            _ => misfits
                .into_iter()
                .for_each(|misfit| faults.add(op, misfit.into())),
        }
        if let Some(fault) = &op.fault {
            faults.add(op, OpError::Saved(fault.clone()));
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
            is_runnable: !needs_kernel
                || has_kernel().is_some()
                || definition.is_some_and(|it| registry.has_lowering::<Builder>(it)),
            mapping,
        }
    }
}
