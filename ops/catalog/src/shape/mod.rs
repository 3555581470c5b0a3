//! The arithmetic behind the ops: shapes, axes, slices, windows and resampling positions.
//!
//! Kernels, shape functions and lowering rules share it. Shapes are generic over [`Dim`], and
//! formulas over [`Arithmetic`], so that a rule can build them for sizes that only a run tells.

use std::fmt;

use smallvec::SmallVec;

use crate::{ensure, error};
use op_registry::Result;

mod arithmetic;
mod boxes;
mod convolution;
mod einsum;
mod image;
mod indexing;
mod joining;
mod numbers;
mod pooling;
mod resizing;
mod rules;
mod slicing;
mod window;

pub use arithmetic::*;
pub use boxes::*;
pub use convolution::*;
pub use einsum::*;
pub use image::*;
pub use indexing::*;
pub use joining::*;
pub use numbers::*;
pub use pooling::*;
pub use resizing::*;
pub use rules::*;
pub use slicing::*;
pub use window::*;

/// The most elements that a tensor may have. Dimensions of size zero count as one.
pub const MAX_ELEMENTS: usize = 1 << 30;

/// The most dimensions that a tensor may have.
pub const MAX_RANK: usize = 32;

/// Something for each dimension.
pub type Shape<D = usize> = SmallVec<[D; 6]>;

/// The size of a dimension: `usize` in a kernel, `Option<usize>` in a shape function.
pub trait Dim: Copy + PartialEq + From<usize> {
    /// The size, unless only a run tells it.
    fn known(self) -> Option<usize>;

    /// A size computed from others, and so unknown only if one of them is.
    fn derived(size: Option<usize>) -> Self;

    /// `f` of the size, if that is known.
    fn apply(self, f: impl FnOnce(usize) -> usize) -> Self {
        Self::derived(self.known().map(f))
    }

    /// What a formula makes of the size, if that is known. Sizes of 32 bits cannot overflow it.
    fn formula(self, f: impl FnOnce(i64) -> Result<usize>) -> Result<Self> {
        let small = |size| {
            i32::try_from(size).map_err(|_| error!("a dimension of size {size} is too large"))
        };
        Ok(Self::derived(
            self.known()
                .map(|size| f(small(size)?.into()))
                .transpose()?,
        ))
    }

    /// Whether the size is `size`, or might be.
    fn may_be(self, size: usize) -> bool {
        self.known().is_none_or(|known| known == size)
    }

    /// The better known of two sizes that must be equal; `None` if they are not.
    fn unify(self, other: Self) -> Option<Self> {
        match self.known() {
            None => Some(other),
            Some(size) => other.may_be(size).then_some(self),
        }
    }
}

impl Dim for usize {
    fn known(self) -> Option<usize> {
        Some(self)
    }
    fn derived(size: Option<usize>) -> Self {
        size.expect("known sizes give a known size")
    }
}

impl Dim for Option<usize> {
    fn known(self) -> Option<usize> {
        self
    }
    fn derived(size: Option<usize>) -> Self {
        size
    }
}

/// Prints a shape as `[?, 3]`.
pub struct Show<'a, D>(pub &'a [D]);

impl<D: Dim> fmt::Display for Show<'_, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |dim: &D| dim.known().map_or("?".to_owned(), |size| size.to_string());
        write!(
            f,
            "[{}]",
            self.0.iter().map(text).collect::<Vec<_>>().join(", ")
        )
    }
}

/// The number of elements, if the shape is within the limits.
pub fn count(shape: &[usize]) -> Result<usize> {
    let rank = shape.len();
    ensure!(
        rank <= MAX_RANK,
        "a tensor may have {MAX_RANK} dimensions, not {rank}"
    );
    let bound = shape
        .iter()
        .fold(1usize, |all, &size| all.saturating_mul(size.max(1)));
    ensure!(
        bound <= MAX_ELEMENTS,
        "the shape {shape:?} is past the limit of {MAX_ELEMENTS} elements"
    );
    Ok(if shape.contains(&0) { 0 } else { bound })
}

/// The product of sizes. It saturates, and [`count`] then refuses it.
pub fn product<D: Dim>(dims: &[D]) -> D {
    D::derived(
        dims.iter()
            .try_fold(1usize, |all, dim| Some(all.saturating_mul(dim.known()?))),
    )
}

/// The position that `at` names among `len`, counting from the end if it is negative.
pub fn wrapped(at: i64, len: usize) -> Option<usize> {
    let from_start = if at < 0 {
        at.saturating_add_unsigned(len as u64)
    } else {
        at
    };
    usize::try_from(from_start).ok().filter(|&at| at < len)
}

/// The dimension that `axis` names.
pub fn axis(axis: impl Into<i64>, rank: usize) -> Result<usize> {
    let axis = axis.into();
    wrapped(axis, rank).ok_or_else(|| error!("axis {axis} is out of range for {rank} dimensions"))
}

/// The element that `index` names along a dimension of `len`.
pub fn index(index: i64, len: usize) -> Result<usize> {
    wrapped(index, len)
        .ok_or_else(|| error!("index {index} is out of range for a dimension of size {len}"))
}

/// The attribute `name`, which must not be negative.
pub fn size(name: &str, value: impl Into<i64>) -> Result<usize> {
    let value = value.into();
    usize::try_from(value).map_err(|_| error!("`{name}` must not be negative, but has {value}"))
}

/// The attribute `name`, which must be above zero.
pub fn positive(name: &str, value: impl Into<i64>) -> Result<usize> {
    let value = value.into();
    ensure!(value > 0, "`{name}` must be positive, but has {value}");
    size(name, value)
}

/// The list attribute `name`, with no negative element.
pub fn sizes<I: Copy + Into<i64>>(name: &str, values: &[I]) -> Result<Shape> {
    values.iter().map(|&value| size(name, value)).collect()
}

/// A list attribute as an `int64_t[]` one.
pub fn widened<I: Copy + Into<i64>>(values: &[I]) -> Shape<i64> {
    values.iter().map(|&value| value.into()).collect()
}

/// The shape of the argument `name`, which must have `N` dimensions.
pub fn fixed<const N: usize, D: Dim>(name: &str, shape: &[D]) -> Result<[D; N]> {
    let misfit = |_| {
        error!(
            "`{name}` must have {N} dimensions, but has the shape {}",
            Show(shape)
        )
    };
    shape.try_into().map_err(misfit)
}

/// Checks that the argument `name` has the shape `expected`.
pub fn expect<D: Dim>(name: &str, shape: &[D], expected: &[D]) -> Result<()> {
    let fits = |(&dim, &expected): (&D, &D)| dim.unify(expected).is_some();
    ensure!(
        shape.len() == expected.len() && shape.iter().zip(expected).all(fits),
        "`{name}` must have the shape {}, not {}",
        Show(expected),
        Show(shape)
    );
    Ok(())
}

/// `shape` with another size at `axis`.
pub fn resized<D: Dim>(shape: &[D], axis: usize, size: D) -> Shape<D> {
    let mut shape = Shape::from(shape);
    shape[axis] = size;
    shape
}

/// A tensor seen as three dimensions: those before an axis, the axis, and those after it.
#[derive(Clone, Copy)]
pub struct Around {
    /// The axis, counted from the front.
    pub axis: usize,
    /// The product of the sizes before it.
    pub outer: usize,
    /// Its size.
    pub len: usize,
    /// The product of the sizes after it.
    pub inner: usize,
}

impl Around {
    /// A tensor with no dimensions counts as a list of one, as it does in Paddle.
    pub fn new(shape: &[usize], at: impl Into<i64>) -> Result<Self> {
        let shape = if shape.is_empty() { &[1] } else { shape };
        Ok(Self::at(shape, axis(at, shape.len())?))
    }

    /// Around an axis that `shape` has.
    pub fn at(shape: &[usize], axis: usize) -> Self {
        let (outer, inner) = (product(&shape[..axis]), product(&shape[axis + 1..]));
        Self {
            axis,
            outer,
            len: shape[axis],
            inner,
        }
    }

    /// The shape of a result that has `len` elements along the axis.
    pub fn with_len(&self, shape: &[usize], len: usize) -> Shape {
        if shape.is_empty() {
            Shape::new()
        } else {
            resized(shape, self.axis, len)
        }
    }
}
