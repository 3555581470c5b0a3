//! A function bound to one saved op, ready to be called.

use crate::error::{Error, ErrorDetail, OperandProblem, OwnError, Result, Subject};
use crate::{AnyTensor, Choice, IntArray, Tensor, Value};
use std::{cell::Cell, fmt, ops::Range};

/// The adapter that a macro writes around a function.
pub type Run<V, C> = fn(&CallFrame<'_, V>, &mut C) -> Result<()>;

/// Where one tensor of a call stands in the saved op.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Position {
    /// In an input or output slot.
    Slot {
        /// The slot's saved name.
        name: String,
        /// Which of its tensors.
        index: usize,
    },
    /// In the variable that an attribute names.
    Variable(String),
}

/// A tensor that is passed to a call.
#[derive(Debug)]
pub enum Operand<'a, V> {
    /// The caller keeps it. A kernel that works in place gets a clone.
    Lent(&'a V),
    /// The caller has no more use for it, so a kernel that works in place may take it.
    Given(V),
    /// What is left where a kernel has taken a given tensor.
    Taken,
}

impl<'a, V> From<&'a V> for Operand<'a, V> {
    #[inline]
    fn from(tensor: &'a V) -> Self {
        Self::Lent(tensor)
    }
}

/// The argument of one parameter, as far as it is known before the call: a converted attribute, or
/// the positions at which the call will find its tensors.
pub(crate) enum Bound {
    Absent,
    Value(Value<'static>),
    IntArray(IntArray),
    Choice(usize),
    /// These operands; an input, or the one tensor operand of an attribute.
    Tensors(Range<usize>),
    /// These operands, each one element of an attribute.
    Elements(Range<usize>),
    /// The tensors that wait in these results.
    InPlace(Range<usize>),
}

/// All of a prepared call that does not depend on the tensor type.
pub(crate) struct Plan {
    /// What its errors are about.
    pub subject: Subject,
    pub params: Vec<Bound>,
    pub param_names: &'static [&'static str],
    /// The results that each output fills.
    pub outputs: Vec<Range<usize>>,
    pub operands: Vec<Position>,
    pub results: Vec<Position>,
    /// The operands that the function takes by value.
    pub in_place: Vec<usize>,
}

/// A kernel, shape function or lowering rule, bound to one saved op. Its attributes are read and
/// converted already, so a call repeats no look-up. A call allocates only for a list of tensors or
/// an `IntArray` that comes from tensors.
pub struct Prepared<V, C> {
    pub(crate) run: Run<V, C>,
    pub(crate) plan: Plan,
}

impl<V: AnyTensor, C> Prepared<V, C> {
    /// The tensors that a call takes, in order.
    pub fn operands(&self) -> &[Position] {
        &self.plan.operands
    }

    /// The tensors that a call gives, in order.
    pub fn results(&self) -> &[Position] {
        &self.plan.results
    }

    /// Calls the function. `operands` and `results` go by [`Self::operands`] and [`Self::results`];
    /// an optional result that the function does not give is `None`.
    #[inline]
    pub fn call(
        &self,
        context: &mut C,
        operands: &mut [Operand<'_, V>],
        results: &mut [Option<V>],
    ) -> Result<()> {
        let plan = &self.plan;
        if operands.len() != plan.operands.len() || results.len() != plan.results.len() {
            return Err(self.miscounted(operands.len(), results.len()));
        }
        if !plan.in_place.is_empty() {
            park_in_place(plan, operands, results);
        }
        let results = Cell::from_mut(results).as_slice_of_cells();
        (self.run)(
            &CallFrame {
                plan,
                operands,
                results,
            },
            context,
        )
    }

    /// Like [`Self::call`], for a caller that keeps its tensors and does not mind allocating.
    pub fn run(&self, context: &mut C, operands: &[&V]) -> Result<Vec<Option<V>>> {
        let mut operands: Vec<_> = operands
            .iter()
            .map(|&tensor| Operand::Lent(tensor))
            .collect();
        let mut results = vec![None; self.plan.results.len()];
        self.call(context, &mut operands, &mut results)?;
        Ok(results)
    }

    #[cold]
    fn miscounted(&self, operands: usize, results: usize) -> Error {
        let (takes, gives) = (self.plan.operands.len(), self.plan.results.len());
        Error::about(
            &self.plan.subject,
            ErrorDetail::OperandCount {
                operands,
                results,
                takes,
                gives,
            },
        )
    }
}

/// Moves the tensors that the function will own into the results, where it can take them while it
/// borrows the other operands.
fn park_in_place<V: Clone>(
    plan: &Plan,
    operands: &mut [Operand<'_, V>],
    results: &mut [Option<V>],
) {
    for (&index, result) in plan.in_place.iter().zip(results) {
        *result = match std::mem::replace(&mut operands[index], Operand::Taken) {
            Operand::Given(tensor) => Some(tensor),
            Operand::Taken => None,
            Operand::Lent(tensor) => {
                operands[index] = Operand::Lent(tensor);
                Some(tensor.clone())
            }
        };
    }
}

impl<V, C> fmt::Debug for Prepared<V, C> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Prepared({})", self.plan.subject)
    }
}

/// One call, as the adapter around a function sees it.
pub struct CallFrame<'a, V> {
    pub(super) plan: &'a Plan,
    operands: &'a [Operand<'a, V>],
    pub(super) results: &'a [Cell<Option<V>>],
}

impl<'a, V: AnyTensor> CallFrame<'a, V> {
    #[inline]
    pub(super) fn param(&self, param: usize) -> &'a Bound {
        &self.plan.params[param]
    }

    /// The tensor at `operand`, for the parameter `param`.
    #[inline]
    pub(super) fn tensor<T: Tensor<Any = V>>(&self, param: usize, operand: usize) -> Result<&'a T> {
        let any = match &self.operands[operand] {
            Operand::Lent(tensor) => *tensor,
            Operand::Given(tensor) => tensor,
            Operand::Taken => return Err(self.taken(param)),
        };
        T::downcast(any).ok_or_else(|| self.wrong_tensor::<T>(param, any))
    }

    #[inline]
    pub fn choice<E: Choice>(&self, param: usize) -> Result<E> {
        match self.param(param) {
            Bound::Choice(index) => Ok(E::ALL[*index]),
            _ => Err(self.plan.unbound(param)),
        }
    }

    #[cold]
    pub(super) fn taken(&self, param: usize) -> Error {
        self.plan.refuse(param, OperandProblem::Taken)
    }

    #[cold]
    pub(super) fn wrong_tensor<T>(&self, param: usize, found: &V) -> Error {
        self.plan.refuse(
            param,
            OperandProblem::WrongType {
                tensor: found.describe(),
                wanted: std::any::type_name::<T>(),
            },
        )
    }
}

impl Plan {
    pub(super) fn new(subject: Subject, param_names: &'static [&'static str]) -> Self {
        Self {
            subject,
            params: Vec::new(),
            param_names,
            outputs: Vec::new(),
            operands: Vec::new(),
            results: Vec::new(),
            in_place: Vec::new(),
        }
    }

    /// The function itself returned an error.
    #[cold]
    pub(super) fn failed(&self, error: OwnError) -> Error {
        Error::about(&self.subject, ErrorDetail::Other(error))
    }

    #[cold]
    pub(super) fn refuse(&self, param: usize, problem: OperandProblem) -> Error {
        let param = self.param_names[param];
        Error::about(&self.subject, ErrorDetail::BadOperand { param, problem })
    }

    /// Binding matches every parameter to its type, so no call comes here.
    #[cold]
    pub(super) fn unbound(&self, param: usize) -> Error {
        self.refuse(param, OperandProblem::Unbound)
    }
}
