//! A tensor of the ONNX graph, and the helpers that rules are written with.

mod blocks;
mod layers;
mod layout;
mod math;
mod term;

pub use layers::Window;
pub use math::Operand;
pub use term::Term;

use crate::{
    Context,
    infer::{Dim, dims_of},
    problem::{FIX_SHAPES, refuse},
};
use op_model::{HostTensor, VarId, Variable};
use op_registry::{AnyTensor, DataType, Result, Scalar};
use std::cell::Ref;

/// A tensor of the ONNX graph under construction.
///
/// Its methods and the operators `+ - * /` add nodes, in the form that the opset asks for. Its
/// shape is worked out from the model's inputs, and arithmetic on known shapes becomes constants.
#[derive(Clone)]
pub struct Val {
    context: Context,
    pub(crate) id: VarId,
}

impl Val {
    pub(crate) fn new(context: &Context, id: VarId) -> Self {
        Self {
            context: context.clone(),
            id,
        }
    }

    /// The graph that it belongs to.
    pub fn context(&self) -> Context {
        self.context.clone()
    }

    pub(crate) fn variable(&self) -> Ref<'_, Variable> {
        let state = self.context.state();
        Ref::map(state, |state| &state.builder.graph()[self.id])
    }

    /// The type of its elements.
    pub fn dtype(&self) -> DataType {
        self.variable().dtype.unwrap_or(DataType::F32)
    }

    /// Its dimensions, if its rank is known; `None` for one that only a run tells.
    pub fn known_dims(&self) -> Option<Vec<Option<i64>>> {
        dims_of(&self.variable())
    }

    /// Its dimensions. An unknown rank fails the conversion.
    pub fn dims(&self) -> Vec<Option<i64>> {
        self.known_dims().unwrap_or_else(|| {
            self.context.report("the rank of a tensor is not known");
            Vec::new()
        })
    }

    /// Its dimensions, as the functions of [`op_catalog::shape`] take them.
    pub fn sizes(&self) -> Vec<Option<usize>> {
        crate::infer::shape_of(&self.dims())
    }

    /// Its number of axes. An unknown rank fails the conversion.
    pub fn rank(&self) -> i64 {
        self.dims().len() as i64
    }

    /// The size of an axis, if it is known. A negative axis counts from the end.
    pub fn dim(&self, axis: i64) -> Option<i64> {
        let dims = self.known_dims()?;
        dims[crate::infer::position(axis, dims.len())?]
    }

    /// The size of an axis, or an error that says how to make it known.
    pub fn fixed_dim(&self, axis: i64) -> Result<i64> {
        let axis = self.axis(axis)?;
        match self.dim(axis) {
            Some(size) => Ok(size),
            None => refuse!("the size of axis {axis} must be known; {FIX_SHAPES}"),
        }
    }

    /// An axis counted from the front, or an error if there is no such axis.
    pub fn axis(&self, axis: impl Into<i64>) -> Result<i64> {
        axis_of(axis.into(), self.rank())
    }

    /// Several axes counted from the front, or an error if one is missing or named twice.
    pub fn axes(&self, listed: &[impl Copy + Into<i64>]) -> Result<Vec<i64>> {
        let mut axes = Vec::new();
        for &axis in listed {
            match self.axis(axis)? {
                axis if axes.contains(&axis) => refuse!("it names axis {axis} twice"),
                axis => axes.push(axis),
            }
        }
        Ok(axes)
    }

    /// An error, unless it has this many axes.
    pub fn expect_rank(&self, rank: i64) -> Result<()> {
        if self.rank() != rank {
            refuse!("expected {rank} axes, but found {}", self.describe());
        }
        Ok(())
    }

    /// Its value, if it is a constant or a weight.
    pub fn value(&self) -> Option<HostTensor> {
        self.variable().value.clone()
    }

    /// Its elements, if it is a constant of few numbers.
    pub fn scalars(&self) -> Option<Vec<Scalar>> {
        const FEW_BYTES: usize = 1 << 15;
        let value = self.value()?;
        (value.bytes().len() <= FEW_BYTES).then(|| value.scalars())?
    }

    /// What is known of its elements, if it is a short list of integers such as a shape.
    pub(crate) fn elements(&self) -> Option<Vec<Dim>> {
        crate::infer::elements(&self.context.state().known(self.id))
    }

    pub(crate) fn of_any_rank(&self) -> Option<Val> {
        let id = *self.context.state().of_any_rank.get(&self.id)?;
        Some(Val::new(&self.context, id))
    }

    /// Whether it is a constant that holds just this number.
    pub(crate) fn is(&self, number: f64) -> bool {
        matches!(self.scalars().as_deref(), Some([only]) if only.to_f64() == number)
    }

    /// States its dimensions, for a result that the nodes before it do not show.
    pub fn with_dims(self, dims: &[Option<i64>]) -> Self {
        let shape = crate::infer::shape_of(dims);
        let mut state = self.context.state_mut();
        let variable = &mut state.builder.graph_mut()[self.id];
        if variable.value.is_none() {
            variable.shape = Some(shape);
        }
        drop(state);
        self
    }
}

/// An axis of a tensor of this rank, counted from the front.
pub(crate) fn axis_of(axis: i64, rank: i64) -> Result<i64> {
    match crate::infer::position(axis, rank as usize) {
        Some(axis) => Ok(axis as i64),
        None => refuse!("a tensor of rank {rank} has no axis {axis}"),
    }
}

impl AnyTensor for Val {
    fn describe(&self) -> String {
        let Some(dims) = self.known_dims() else {
            return self.dtype().to_string();
        };
        let dims: Vec<_> = dims.iter().map(|dim| dim.unwrap_or(-1)).collect();
        format!("{}{dims:?}", self.dtype())
    }

    fn for_each_scalar(&self, each: &mut dyn FnMut(Scalar)) -> Result<(), String> {
        let unknown =
            || format!("ONNX needs a constant here; if it comes from a shape, {FIX_SHAPES}");
        self.scalars()
            .ok_or_else(unknown)?
            .into_iter()
            .for_each(each);
        Ok(())
    }
}
