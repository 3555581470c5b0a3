//! The value of a variable during a run.

use crate::OpError;
use op_registry::{AnyTensor, Scalar};
use smallvec::SmallVec;
use std::rc::Rc;

/// What a variable holds.
#[derive(Clone, Default)]
pub(super) enum Cell<T> {
    #[default]
    Unset,
    Tensor(T),
    Array(Rc<Vec<T>>),
}

impl<T: AnyTensor> Cell<T> {
    pub(super) fn into_tensor(self) -> Result<T, OpError> {
        match self {
            Self::Tensor(tensor) => Ok(tensor),
            Self::Array(_) => Err(OpError::NotATensor),
            Self::Unset => Err(OpError::Unset),
        }
    }

    /// The one element of a condition or an index.
    pub(super) fn into_scalar(self) -> Result<Scalar, OpError> {
        let tensor = self.into_tensor()?;
        let (mut last, mut count) = (None, 0usize);
        tensor
            .for_each_scalar(&mut |element| (last, count) = (Some(element), count + 1))
            .map_err(OpError::Tensor)?;
        last.filter(|_| count == 1)
            .ok_or_else(|| OpError::NotOneElement {
                found: tensor.describe(),
            })
    }
}

pub(super) type Cells<T> = SmallVec<[Cell<T>; 4]>;
