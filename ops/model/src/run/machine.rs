//! The state of one run.

use super::call::{Binding, Call, SlotTypes};
use super::plan::{LastUse, Step};
use super::{Executor, RunError, arrays};
use crate::{BlockId, HostTensor, OpRef, Role, Transfer, VarId};
use op_registry::{AnyTensor, Backend, Operand, Scalar};
use smallvec::SmallVec;
use std::{mem::take, rc::Rc};

/// What a variable holds.
#[derive(Clone, Default)]
pub(super) enum Cell<T> {
    #[default]
    Unset,
    Tensor(T),
    Array(Rc<Vec<T>>),
}

impl<T: AnyTensor> Cell<T> {
    pub(super) fn into_tensor(self) -> Result<T, String> {
        match self {
            Self::Tensor(tensor) => Ok(tensor),
            Self::Array(_) => Err("a tensor array stands where a tensor must".into()),
            Self::Unset => Err("a variable is read that nothing has written".into()),
        }
    }

    /// The one element of a condition or an index.
    pub(super) fn into_scalar(self) -> Result<Scalar, String> {
        let tensor = self.into_tensor()?;
        let (mut last, mut count) = (None, 0usize);
        tensor.for_each_scalar(&mut |element| (last, count) = (Some(element), count + 1))?;
        last.filter(|_| count == 1).ok_or_else(|| {
            let found = tensor.describe();
            format!("a condition or index must have one element, and is {found}")
        })
    }
}

pub(super) type Cells<T> = SmallVec<[Cell<T>; 4]>;

pub(super) struct Machine<'a, B: Backend> {
    executor: &'a Executor<'a, B>,
    context: &'a mut B::Context,
    /// By variable.
    cells: Vec<Cell<B::Tensor>>,
    rounds: u64,
}

impl<'a, B: Backend<Tensor: Transfer>> Machine<'a, B> {
    pub(super) fn new(executor: &'a Executor<'a, B>, context: &'a mut B::Context) -> Self {
        Self {
            executor,
            context,
            cells: vec![Cell::Unset; executor.constants.len()],
            rounds: 0,
        }
    }

    pub(super) fn run(
        mut self,
        inputs: Vec<B::Tensor>,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Vec<HostTensor>, RunError> {
        let inputs = inputs.into_iter().map(Cell::Tensor).collect();
        let outputs = self.block(BlockId::ROOT, inputs, progress)?.into_iter();
        let to_host = |(index, output): (usize, Cell<B::Tensor>)| {
            let tensor = output.into_tensor().and_then(|tensor| tensor.to_host());
            tensor.map_err(|reason| RunError::at(format!("output {index}"), reason))
        };
        outputs.enumerate().map(to_host).collect()
    }

    fn block(
        &mut self,
        id: BlockId,
        arguments: Cells<B::Tensor>,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Cells<B::Tensor>, RunError> {
        let (block, plan) = (
            &self.executor.graph[id],
            &self.executor.plan.blocks[id.index()],
        );
        self.store(&block.arguments, arguments);
        self.free(&plan.unread);
        for (index, step) in plan.steps.iter().enumerate() {
            self.step(step)?;
            self.free(&step.dead);
            progress(index + 1, plan.steps.len());
        }
        Ok(self.fetch_all(&block.results, &plan.last))
    }

    fn step(&mut self, step: &Step<B>) -> Result<(), RunError> {
        let Step { op, last, .. } = step;
        let at = |reason| RunError::at(op, reason);
        let holds = |cell: Cell<B::Tensor>| Ok(cell.into_scalar().map_err(at)?.to_bool());
        match (&op.role, &step.binding) {
            (_, Some(binding)) => self.kernel(*op, binding, last).map_err(at)?,
            (Role::Kernel | Role::Boundary, None) => {}
            (
                Role::If {
                    condition,
                    then,
                    otherwise,
                    results,
                },
                _,
            ) => {
                let branch = if holds(self.fetch(*condition, last))? {
                    then
                } else {
                    otherwise
                };
                let values = self.block(*branch, Cells::new(), &mut |_, _| {})?;
                self.store(results, values);
            }
            (
                Role::While {
                    condition,
                    initial,
                    body,
                    results,
                },
                _,
            ) => {
                let mut condition = self.fetch(*condition, last);
                let mut carried = self.fetch_all(initial, last);
                while holds(condition)? {
                    self.count_round().map_err(at)?;
                    carried = self.block(*body, carried, &mut |_, _| {})?;
                    condition = if carried.is_empty() {
                        Cell::Unset
                    } else {
                        carried.remove(0)
                    };
                }
                self.store(results, carried);
            }
            (
                Role::Array {
                    op: array_op,
                    operands,
                    results,
                },
                _,
            ) => {
                let operands = self.fetch_all(operands, last);
                let first = results.first().map(|&id| &self.executor.graph[id]);
                let values = arrays::apply(*array_op, operands, first).map_err(at)?;
                self.store(results, values);
            }
        }
        Ok(())
    }

    fn count_round(&mut self) -> Result<(), String> {
        self.rounds += 1;
        match self.executor.max_rounds {
            limit if self.rounds > limit => Err(format!(
                "the loops have run {limit} rounds, which is the limit; this one may be endless"
            )),
            _ => Ok(()),
        }
    }

    #[inline]
    fn tensor(&self, id: VarId) -> Option<&B::Tensor> {
        lend(&self.cells, &self.executor.constants, id)
    }

    fn fetch(&mut self, id: VarId, last: &LastUse) -> Cell<B::Tensor> {
        match &self.executor.constants[id.index()] {
            Some(constant) => Cell::Tensor(constant.clone()),
            None if last.contains(id) => take(&mut self.cells[id.index()]),
            None => self.cells[id.index()].clone(),
        }
    }

    fn fetch_all(&mut self, ids: &[VarId], last: &LastUse) -> Cells<B::Tensor> {
        ids.iter().map(|&id| self.fetch(id, last)).collect()
    }

    fn store(&mut self, ids: &[VarId], values: Cells<B::Tensor>) {
        for (id, value) in ids.iter().zip(values) {
            self.cells[id.index()] = value;
        }
    }

    #[inline]
    fn free(&mut self, ids: &[VarId]) {
        for id in ids {
            self.cells[id.index()] = Cell::Unset;
        }
    }

    fn kernel(&mut self, op: OpRef, binding: &Binding<B>, last: &LastUse) -> Result<(), String> {
        let dtype = |id| self.tensor(id).map(Transfer::dtype);
        let as_declared = |call: &&Call<B>| {
            let mut operands = call.operands.iter();
            operands.all(|&id| dtype(id) == op.graph()[id].dtype)
        };
        if let Some(call) = binding.declared.as_ref().filter(as_declared) {
            return self.call(op, call, last);
        }
        let firsts = op.inputs.iter().map(|slot| slot.variables.first());
        let types: SlotTypes = firsts
            .map(|first| first.and_then(|&id| dtype(id).or(op.graph()[id].dtype)))
            .collect();
        if let Some(other) = binding.other.get().filter(|other| other.0 == types) {
            return self.call(op, &other.1, last);
        }
        let call = Call::retyped(self.executor.plan.registry, op, &types)?;
        self.call(op, &call, last)?;
        binding.other.get_or_init(|| Box::new((types, call)));
        Ok(())
    }

    fn call(&mut self, op: OpRef, call: &Call<B>, last: &LastUse) -> Result<(), String> {
        let give = |&id: &VarId| last.contains(id).then(|| take(&mut self.cells[id.index()]));
        let given: SmallVec<[_; 8]> = call.operands.iter().map(give).collect();
        let mut operands = SmallVec::<[_; 8]>::new();
        for (&id, given) in call.operands.iter().zip(given) {
            let operand = match given {
                Some(Cell::Tensor(tensor)) => Some(Operand::Given(tensor)),
                _ => lend(&self.cells, &self.executor.constants, id).map(Operand::Lent),
            };
            operands.push(operand.ok_or_else(|| {
                let name = op.graph()[id].name().escape_debug();
                format!("it reads `{name}`, in which no op has left a tensor")
            })?);
        }
        let mut results: SmallVec<[_; 6]> = call.results.iter().map(|_| None).collect();
        let outcome = call.kernel.call(self.context, &mut operands, &mut results);
        drop(operands);
        outcome.map_err(|error| error.to_string())?;
        for (id, result) in call.results.iter().zip(results) {
            if let Some((id, tensor)) = id.zip(result) {
                self.cells[id.index()] = Cell::Tensor(tensor);
            }
        }
        Ok(())
    }
}

#[inline]
fn lend<'a, T>(cells: &'a [Cell<T>], constants: &'a [Option<T>], id: VarId) -> Option<&'a T> {
    match &cells[id.index()] {
        Cell::Tensor(tensor) => Some(tensor),
        _ => constants[id.index()].as_ref(),
    }
}
