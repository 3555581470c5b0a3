//! Shapes, and moving elements about.

use crate::{Context, Operand, Val, onnx::build};
use op_registry::DataType;
use std::borrow::Borrow;

impl Context {
    /// Joins tensors along an axis.
    pub fn concat(&self, parts: &[impl Borrow<Val>], axis: i64) -> Val {
        match parts {
            [only] => only.borrow().clone(),
            _ => build::concat(parts.iter().map(Borrow::borrow), axis).build(&mut self.clone()),
        }
    }

    /// Joins tensors along a new axis.
    pub fn stack(&self, parts: &[impl Borrow<Val>], axis: i64) -> Val {
        let parts = parts.iter().map(|part| part.borrow().unsqueeze(&[axis]));
        self.concat(&parts.collect::<Vec<_>>(), axis)
    }
}

impl Val {
    /// Its dimensions, as a tensor.
    pub fn shape(&self) -> Val {
        build::shape(self).build(&mut self.context())
    }

    /// The size of an axis, as a tensor of rank zero.
    pub fn size_of(&self, axis: i64) -> Val {
        match self.dim(axis) {
            Some(size) => self.context.int(size),
            None => self.shape().at(0, axis),
        }
    }

    /// Its number of elements, as a tensor of rank zero.
    pub fn size(&self) -> Val {
        build::size(self).build(&mut self.context())
    }

    /// The integers from zero up to this one.
    pub fn iota(&self) -> Val {
        let end = self.reshape(&[]);
        build::range(&end.like(0), &end, &end.like(1)).build(&mut self.context())
    }

    /// Gives it another shape, in which 0 keeps a dimension and -1 takes what is left.
    pub fn reshape(&self, shape: &[i64]) -> Val {
        let dims = self.known_dims();
        let kept = |(dim, &size): (&Option<i64>, &i64)| size == 0 || *dim == Some(size);
        match dims {
            Some(dims) if dims.len() == 1 && shape == [-1] => self.clone(),
            Some(dims) if dims.len() == shape.len() && dims.iter().zip(shape).all(kept) => {
                self.clone()
            }
            _ => self.reshape_to(&self.context.ints(shape)),
        }
    }

    /// As [`reshape`](Self::reshape), to a shape that is a tensor.
    pub fn reshape_to(&self, shape: &Val) -> Val {
        build::reshape(self, shape).build(&mut self.context())
    }

    /// Gives it these very sizes, of which any may be zero.
    pub fn with_sizes(&self, sizes: &Val) -> Val {
        let is_positive =
            |all: Vec<Option<i64>>| all.iter().all(|size| size.is_some_and(|size| size > 0));
        let has_elements = self.known_dims().is_some_and(is_positive);
        match (self.context.opset(), sizes.dim(0)) {
            _ if has_elements || sizes.elements().is_some_and(is_positive) => {
                self.reshape_to(sizes)
            }
            (..14, Some(rank @ 1..)) => {
                // A 0 keeps a dimension, so those that it keeps are emptied first.
                let mut line = vec![1; rank as usize];
                line[0] = -1;
                let emptied = self.reshape(&line).expand(&sizes.minimum(1));
                let dims = sizes.elements().unwrap_or_else(|| vec![None; line.len()]);
                emptied.reshape_to(sizes).with_dims(&dims)
            }
            _ => build::reshape(self, sizes)
                .allowzero(true)
                .build(&mut self.context()),
        }
    }

    /// Its elements as a list of `int64`.
    pub fn as_list(&self) -> Val {
        self.reshape(&[-1]).cast(DataType::I64)
    }

    /// Removes axes of size one.
    pub fn squeeze(&self, axes: &[i64]) -> Val {
        let (g, call) = (&mut self.context(), build::squeeze(self));
        match g.opset() {
            _ if axes.is_empty() => self.clone(),
            13.. => call.axes(&g.ints(axes)).build(g),
            _ => call.axes_attr(axes).build(g),
        }
    }

    /// Adds axes of size one, at these positions of the result.
    pub fn unsqueeze(&self, axes: &[i64]) -> Val {
        let (g, call) = (&mut self.context(), build::unsqueeze(self));
        match g.opset() {
            _ if axes.is_empty() => self.clone(),
            13.. => call.axes(&g.ints(axes)).build(g),
            _ => call.axes_attr(axes).build(g),
        }
    }

    /// Adds axes at the end, so that it broadcasts from `axis` on against a tensor of this rank.
    pub fn aligned(&self, axis: i64, rank: i64) -> Val {
        let added: Vec<_> = (self.rank()..rank - axis).collect();
        self.unsqueeze(&added)
    }

    /// Puts its axes in this order.
    pub fn transpose(&self, order: &[i64]) -> Val {
        match order.is_sorted() {
            true => self.clone(),
            false => build::transpose(self)
                .perm(order)
                .build(&mut self.context()),
        }
    }

    /// Moves one axis, and keeps the order of the others. Negative axes count from the end.
    pub fn move_axis(&self, from: i64, to: i64) -> Val {
        let rank = self.rank();
        if rank < 2 {
            return self.clone();
        }
        let mut order: Vec<_> = (0..rank).collect();
        let moved = order.remove(from.rem_euclid(rank) as usize);
        order.insert(to.rem_euclid(rank) as usize, moved);
        self.transpose(&order)
    }

    /// Broadcasts it against a shape.
    pub fn expand(&self, shape: &Val) -> Val {
        let sizes = shape.elements().unwrap_or_default();
        let emptied: Vec<_> = (-(sizes.len() as i64)..)
            .zip(sizes)
            .filter_map(|(axis, size)| (size == Some(0)).then_some(axis))
            .collect();
        let expanded = build::expand(self, shape).build(&mut self.context());
        // ONNX Runtime drops an `Expand` that only takes sizes from one to zero.
        emptied
            .into_iter()
            .fold(expanded, |all, axis| all.slice(axis, 0, 0))
    }

    /// A range of one axis, with Python's meaning of the bounds.
    pub fn slice(&self, axis: i64, start: i64, end: i64) -> Val {
        let g = &self.context;
        self.slice_by(&[axis], &g.ints(&[start]), &g.ints(&[end]), None)
    }

    /// Ranges of several axes, whose bounds are lists of `int64`.
    pub fn slice_by(&self, axes: &[i64], starts: &Val, ends: &Val, steps: Option<&Val>) -> Val {
        let call = build::slice(self, starts, ends).axes(&self.context.ints(axes));
        call.steps(steps).build(&mut self.context())
    }

    /// Picks slices along an axis.
    pub fn gather(&self, axis: i64, indices: &Val) -> Val {
        let call = build::gather(self, indices).axis(axis);
        call.build(&mut self.context())
    }

    /// One slice, without its axis.
    pub fn at(&self, axis: i64, index: i64) -> Val {
        self.gather(axis, &self.context.int(index))
    }

    /// Picks an element along an axis for each index.
    pub fn gather_elements(&self, axis: i64, indices: &Val) -> Val {
        let call = build::gather_elements(self, indices).axis(axis);
        call.build(&mut self.context())
    }

    /// A copy with an element along an axis replaced for each index.
    pub fn scatter_elements(&self, axis: i64, indices: &Val, updates: &Val) -> Val {
        let call = build::scatter_elements(self, indices, updates).axis(axis);
        call.build(&mut self.context())
    }

    /// Cuts an axis into `count` parts of equal size.
    pub fn split(&self, axis: i64, count: usize) -> Vec<Val> {
        let (g, call) = (&mut self.context(), build::split(self, count).axis(axis));
        match g.opset() {
            _ if count == 1 => vec![self.clone()],
            18.. => call.num_outputs(count as i64).build(g),
            _ => call.build(g),
        }
    }

    /// Adds a border of one value. `pads` has the start of each axis, then the ends.
    pub fn pad(&self, pads: &Val, value: impl Operand) -> Val {
        let call = build::pad(self, pads).constant_value(&value.beside(self));
        call.build(&mut self.context())
    }

    /// The coordinates of the elements that are not zero, a column each.
    pub fn non_zero(&self) -> Val {
        build::non_zero(&self.cast(DataType::Bool)).build(&mut self.context())
    }

    /// The `k` largest or smallest elements along an axis, in order, and where they are.
    pub fn top_k(&self, k: &Val, axis: i64, largest: bool) -> (Val, Val) {
        if k.is(0.0) {
            let nothing = self.slice(axis, 0, 0);
            return (nothing.clone(), nothing.cast(DataType::I64));
        }
        let call = build::top_k(self, &k.as_list()).axis(axis).largest(largest);
        call.build(&mut self.context())
    }
}
