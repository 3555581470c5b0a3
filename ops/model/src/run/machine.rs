//! The state of one run.

use super::call::{Binding, Call, SlotTypes};
use super::cell::{Cell, Cells};
use super::plan::{LastUse, Step};
use super::{Executor, RunError, arrays};
use crate::{BlockId, Graph, HostTensor, OpError, OpRef, Role, Transfer, VarId};
use op_registry::{Backend, Operand};
use smallvec::SmallVec;
use std::mem::take;

pub(super) struct Machine<'a, B: Backend> {
    executor: &'a Executor<'a, B>,
    graph: &'a Graph,
    context: &'a mut B::Context,
    /// By variable.
    cells: Vec<Cell<B::Tensor>>,
    rounds: u64,
}

impl<'a, B: Backend<Tensor: Transfer>> Machine<'a, B> {
    pub(super) fn new(executor: &'a Executor<'a, B>, context: &'a mut B::Context) -> Self {
        Self {
            executor,
            graph: &executor.graph,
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
            let tensor = output
                .into_tensor()
                .and_then(|tensor| tensor.to_host().map_err(OpError::Tensor));
            tensor.map_err(|source| RunError::Output { index, source })
        };
        outputs.enumerate().map(to_host).collect()
    }

    fn block(
        &mut self,
        id: BlockId,
        arguments: Cells<B::Tensor>,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Cells<B::Tensor>, RunError> {
        let (block, plan) = (&self.graph[id], &self.executor.plan.blocks[id.index()]);
        self.store(&block.arguments, arguments);
        self.free(&plan.unread);
        for (index, step) in plan.steps.iter().enumerate() {
            self.step(self.graph.op(id, step.index), step)?;
            self.free(&step.dead);
            progress(index + 1, plan.steps.len());
        }
        Ok(self.fetch_all(&block.results, &plan.last))
    }

    fn step(&mut self, op: OpRef, step: &Step<B>) -> Result<(), RunError> {
        let at = |source| RunError::Failed {
            place: op.place().into(),
            source,
        };
        if let Some(binding) = &step.binding {
            return self.kernel(op, binding, &step.last).map_err(at);
        }
        let holds = |values: &mut Cells<B::Tensor>| {
            Ok(values.remove(0).into_scalar().map_err(at)?.to_bool())
        };
        let (mut values, results) = (self.fetch_all(&op.reads(), &step.last), op.writes());
        match op.role {
            Role::Kernel | Role::Boundary => {}
            Role::If => {
                let branch = op.blocks[usize::from(!holds(&mut values)?)];
                values = self.block(branch, values, &mut |_, _| {})?;
            }
            Role::While => {
                while holds(&mut values)? {
                    self.count_round().map_err(at)?;
                    values = self.block(op.blocks[0], values, &mut |_, _| {})?;
                }
            }
            Role::Array(array_op) => {
                values =
                    arrays::apply(array_op, values, Some(&self.graph[results[0]])).map_err(at)?
            }
        }
        self.store(&results, values);
        Ok(())
    }

    fn count_round(&mut self) -> Result<(), OpError> {
        self.rounds += 1;
        match self.executor.max_rounds {
            limit if self.rounds > limit => Err(OpError::Endless { limit }),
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

    fn kernel(&mut self, op: OpRef, binding: &Binding<B>, last: &LastUse) -> Result<(), OpError> {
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

    fn call(&mut self, op: OpRef, call: &Call<B>, last: &LastUse) -> Result<(), OpError> {
        let give = |&id: &VarId| last.contains(id).then(|| take(&mut self.cells[id.index()]));
        let given: SmallVec<[_; 8]> = call.operands.iter().map(give).collect();
        let mut operands = SmallVec::<[_; 8]>::new();
        for (&id, given) in call.operands.iter().zip(given) {
            let operand = match given {
                Some(Cell::Tensor(tensor)) => Some(Operand::Given(tensor)),
                _ => lend(&self.cells, &self.executor.constants, id).map(Operand::Lent),
            };
            operands
                .push(operand.ok_or_else(|| OpError::EmptyOperand(op.graph()[id].name().clone()))?);
        }
        let mut results: SmallVec<[_; 6]> = call.results.iter().map(|_| None).collect();
        let outcome = call.kernel.call(self.context, &mut operands, &mut results);
        drop(operands);
        outcome?;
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
