//! An op bound to its kernel.

use crate::{OpError, OpRef, Transfer, VarId};
use op_registry::{
    Backend, DataType, ErrorKind, Filled, OpDesc, Position, Prepared, Registry, Target, TensorKind,
    TensorType, Value,
};
use std::sync::OnceLock;

pub(super) struct Call<B: Backend> {
    pub(super) kernel: Prepared<B::Tensor, B::Context>,
    pub(super) operands: Vec<VarId>,
    /// `None` for a result that the op does not keep.
    pub(super) results: Vec<Option<VarId>>,
}

/// The dtype of the first tensor in each input slot.
pub(super) type SlotTypes = smallvec::SmallVec<[Option<DataType>; 8]>;

/// An op's kernel for the dtypes that the program declares, and for others that a run brings.
///
/// Paddle chooses kernels as it runs, so it never notices a wrong declaration, and real programs
/// have some.
pub(super) struct Binding<B: Backend> {
    /// `None` if the program leaves a dtype open.
    pub(super) declared: Option<Call<B>>,
    pub(super) other: OnceLock<Box<(SlotTypes, Call<B>)>>,
}

impl<B: Backend<Tensor: Transfer>> Binding<B> {
    pub(super) fn new(registry: &Registry, op: OpRef) -> Result<Self, OpError> {
        op.definition(registry)
            .ok_or_else(|| OpError::undefined(registry, op))?;
        if let Some(fault) = &op.fault {
            return Err(OpError::Saved(fault.clone()));
        }
        let graph = op.graph();
        let reads = op.reads();
        let is_open = reads.iter().any(|&id| graph[id].dtype.is_none());
        let declared = match Call::bind(registry, op, None) {
            Err(_) if is_open => None,
            outcome => Some(outcome?),
        };
        Ok(Self {
            declared,
            other: OnceLock::new(),
        })
    }
}

impl<B: Backend> Call<B> {
    /// Whether the backend has no kernel for an op, with the dtypes that its program declares.
    pub(super) fn is_lacking(registry: &Registry, op: OpRef) -> bool {
        matches!(Self::bind(registry, op, None), Err(OpError::Registry(error)) if error.kind() == ErrorKind::NoKernel)
    }

    pub(super) fn retyped(
        registry: &Registry,
        op: OpRef,
        types: &SlotTypes,
    ) -> Result<Self, OpError> {
        Self::bind(registry, op, Some(types))
    }

    fn bind(registry: &Registry, op: OpRef, types: Option<&SlotTypes>) -> Result<Self, OpError> {
        let definition = op
            .definition(registry)
            .ok_or_else(|| OpError::undefined(registry, op))?;
        let desc = Placed {
            op,
            target: B::TARGET,
            types,
        };
        let kernel = registry.bind_op::<B>(definition, &desc)?;
        let operand = |position: &Position| {
            let id = op.operand(position).ok_or(OpError::NoOperand)?;
            let variable = &op.graph()[id];
            match variable.kind {
                TensorKind::TensorArray => Err(OpError::ArrayOperand(variable.name().clone())),
                _ if variable.unset => Err(OpError::UnsetOperand(variable.name().clone())),
                _ => Ok(id),
            }
        };
        Ok(Self {
            operands: kernel
                .operands()
                .iter()
                .map(operand)
                .collect::<Result<_, _>>()?,
            results: kernel.results().iter().map(|at| op.result(at)).collect(),
            kernel,
        })
    }
}

/// An op on the executor's backend, which holds every tensor whatever device the program names.
struct Placed<'a> {
    op: OpRef<'a>,
    target: Target,
    /// The dtypes that its tensors turn out to have, if not the declared ones.
    types: Option<&'a SlotTypes>,
}

impl OpDesc for Placed<'_> {
    fn op_type(&self) -> &str {
        self.op.op_type()
    }
    fn input(&self, slot: &str) -> Option<Filled> {
        self.op.input(slot)
    }
    fn output(&self, slot: &str) -> Option<Filled> {
        self.op.output(slot)
    }
    fn attr(&self, name: &str) -> Option<Value<'_>> {
        self.op.attr(name)
    }
    fn input_type(&self, slot: &str) -> Option<TensorType> {
        let Some(types) = self.types else {
            return self.op.input_type(slot);
        };
        let index = self.op.inputs.iter().position(|it| it.name == slot)?;
        types[index].map(TensorType::host)
    }
    fn placement(&self) -> Option<Target> {
        Some(self.target)
    }
    fn version(&self) -> Option<u32> {
        self.op.version
    }
}
