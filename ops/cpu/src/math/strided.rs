//! Moving elements. Transposes, slices, flips and tiles are all one strided copy.

use crate::{
    DynTensor, Element, Tensor,
    dynamic::with_typed,
    error::Result,
    shape::{self, Shape, Span},
};

/// A selection of a tensor's elements, as a distance for each dimension.
#[derive(Clone)]
pub(crate) struct Strided {
    pub(crate) shape: Shape,
    pub(crate) strides: Shape<isize>,
    pub(crate) offset: usize,
}

impl Strided {
    /// All of a tensor, in order.
    pub(crate) fn whole(shape: &[usize]) -> Self {
        let stride = |axis: usize| shape::product(&shape[axis + 1..]) as isize;
        Self {
            shape: shape.into(),
            strides: (0..shape.len()).map(stride).collect(),
            offset: 0,
        }
    }

    /// A tensor of the shape `from` repeated to fill `to`, which it must broadcast to.
    pub(crate) fn broadcast(from: &[usize], to: &[usize]) -> Self {
        let mut all = Self::whole(&shape::padded(from, to.len() - from.len(), to.len()));
        for (stride, &size) in all.strides.iter_mut().zip(&all.shape) {
            *stride *= isize::from(size != 1);
        }
        Self {
            shape: to.into(),
            ..all
        }
    }

    pub(crate) fn permuted(&self, order: &[usize]) -> Self {
        Self {
            shape: order.iter().map(|&axis| self.shape[axis]).collect(),
            strides: order.iter().map(|&axis| self.strides[axis]).collect(),
            offset: self.offset,
        }
    }

    pub(crate) fn sliced(mut self, axis: usize, span: Span) -> Self {
        self.offset = self
            .offset
            .wrapping_add_signed(span.start as isize * self.strides[axis]);
        self.shape[axis] = span.len;
        self.strides[axis] *= span.step;
        self
    }

    pub(crate) fn narrowed(self, axis: usize, start: usize, len: usize) -> Self {
        self.sliced(
            axis,
            Span {
                start,
                len,
                step: 1,
            },
        )
    }

    /// Calls `visit` with the position of each selected element, in order.
    pub(crate) fn for_each(&self, visit: &mut dyn FnMut(usize)) {
        let rows = Rows::new(self, self);
        rows.for_each(&mut |start, _| {
            (0..rows.len as isize)
                .for_each(|at| visit(start.wrapping_add_signed(at * rows.steps[0])))
        });
    }
}

/// Two selections of one shape, walked together in the longest rows that both allow.
pub(crate) struct Rows {
    /// The outer dimensions: a size, and each selection's stride.
    outer: Shape<(usize, [isize; 2])>,
    offsets: [usize; 2],
    pub(crate) len: usize,
    pub(crate) steps: [isize; 2],
}

impl Rows {
    pub(crate) fn new(first: &Strided, second: &Strided) -> Self {
        let mut outer = Shape::<(usize, [isize; 2])>::new();
        for (axis, &size) in first
            .shape
            .iter()
            .enumerate()
            .filter(|(_, size)| **size != 1)
        {
            let strides = [first.strides[axis], second.strides[axis]];
            match outer.last_mut() {
                Some(last) if last.1 == strides.map(|stride| stride * size as isize) => {
                    *last = (last.0 * size, strides);
                }
                _ => outer.push((size, strides)),
            }
        }
        let (len, steps) = outer.pop().unwrap_or((1, [1, 1]));
        Self {
            outer,
            offsets: [first.offset, second.offset],
            len,
            steps,
        }
    }

    /// Calls `row` with the start of each row in both selections. It is not generic, so that the
    /// walk is compiled once.
    pub(crate) fn for_each(&self, row: &mut dyn FnMut(usize, usize)) {
        fn walk(
            outer: &[(usize, [isize; 2])],
            from: [usize; 2],
            row: &mut dyn FnMut(usize, usize),
        ) {
            let Some((&(size, strides), rest)) = outer.split_first() else {
                return row(from[0], from[1]);
            };
            for at in 0..size as isize {
                let from = [0, 1].map(|side| from[side].wrapping_add_signed(at * strides[side]));
                if rest.is_empty() {
                    row(from[0], from[1])
                } else {
                    walk(rest, from, row)
                }
            }
        }
        if self.len > 0 && self.outer.iter().all(|&(size, _)| size > 0) {
            walk(&self.outer, self.offsets, row);
        }
    }
}

/// Copies the selection `from` of `source` to the selection `to` of `target`.
pub(crate) fn copy<T: Copy>(target: &mut [T], to: &Strided, source: &[T], from: &Strided) {
    let rows = Rows::new(to, from);
    let len = rows.len;
    match rows.steps {
        [1, 1] => rows
            .for_each(&mut |to, from| target[to..][..len].copy_from_slice(&source[from..][..len])),
        [1, 0] => rows.for_each(&mut |to, from| target[to..][..len].fill(source[from])),
        [to_step, from_step] => {
            // Each row of a transpose reads the same cache lines, so a pass takes only a few.
            const PASS: usize = 64;
            for start in (0..len).step_by(PASS) {
                rows.for_each(&mut |to, from| {
                    for at in start as isize..(start + PASS).min(len) as isize {
                        target[to.wrapping_add_signed(at * to_step)] =
                            source[from.wrapping_add_signed(at * from_step)];
                    }
                });
            }
        }
    }
}

fn copy_runs<T: Copy>(
    out: &mut [T],
    source: &[T],
    len: usize,
    starts: impl Iterator<Item = usize>,
) {
    if len == 1 {
        out.iter_mut()
            .zip(starts)
            .for_each(|(out, at)| *out = source[at]);
    } else {
        out.chunks_exact_mut(len)
            .zip(starts)
            .for_each(|(out, at)| out.copy_from_slice(&source[at..][..len]));
    }
}

impl<T: Element> Tensor<T> {
    /// The selected elements, as a tensor of the selection's shape.
    pub(crate) fn select(&self, from: &Strided) -> Result<Self> {
        let count = shape::count(&from.shape)?;
        let to = Strided::whole(&from.shape);
        if count == self.data().len() {
            let rows = Rows::new(&to, from);
            if rows.len == count && rows.steps == [1, 1] {
                return self.clone().reshaped(&from.shape);
            }
        }
        Self::build(&from.shape, |out| {
            copy(out, &to, self.data(), from);
            Ok(())
        })
    }

    pub(crate) fn permuted(&self, order: &[usize]) -> Result<Self> {
        self.select(&Strided::whole(self.shape()).permuted(order))
    }

    /// The same tensor with the dimension `from` at position `to`.
    pub(crate) fn moved(&self, from: usize, to: usize) -> Result<Self> {
        if from == to {
            return Ok(self.clone());
        }
        let mut order: Shape = (0..self.rank()).filter(|&axis| axis != from).collect();
        order.insert(to, from);
        self.permuted(&order)
    }

    /// Repeats the elements to fill `shape`, which they must broadcast to.
    pub(crate) fn expanded(&self, shape: &[usize]) -> Result<Self> {
        self.select(&Strided::broadcast(self.shape(), shape))
    }

    /// A tensor of `shape` made of the `len` elements from each of `starts`.
    pub(crate) fn runs(&self, shape: &[usize], len: usize, starts: &[usize]) -> Result<Self> {
        Self::build(shape, |out| {
            copy_runs(out, self.data(), len, starts.iter().copied());
            Ok(())
        })
    }

    /// The slices at `positions` along an axis. They must be in range.
    pub(crate) fn take(&self, axis: usize, positions: &[usize]) -> Result<Self> {
        let shape::Around { len, inner, .. } = shape::Around::at(self.shape(), axis);
        Self::build(
            &shape::resized(self.shape(), axis, positions.len()),
            |out| {
                let blocks = self.data().chunks_exact(len * inner);
                for (out, block) in out.chunks_exact_mut(positions.len() * inner).zip(blocks) {
                    copy_runs(out, block, inner, positions.iter().map(|at| at * inner));
                }
                Ok(())
            },
        )
    }

    /// Overwrites a selection with `values`, which must broadcast to its shape.
    pub(crate) fn assign(self, to: &Strided, values: &Self) -> Result<Self> {
        self.update(|data| {
            copy(
                data,
                to,
                values.data(),
                &Strided::broadcast(values.shape(), &to.shape),
            );
            Ok(())
        })
    }
}

/// The same moves for any dtype.
impl DynTensor {
    pub(crate) fn select(&self, from: &Strided) -> Result<Self> {
        with_typed!(self, x => x.select(from).map(Self::from))
    }

    pub(crate) fn runs(&self, shape: &[usize], len: usize, starts: &[usize]) -> Result<Self> {
        with_typed!(self, x => x.runs(shape, len, starts).map(Self::from))
    }

    pub(crate) fn take(&self, axis: usize, positions: &[usize]) -> Result<Self> {
        with_typed!(self, x => x.take(axis, positions).map(Self::from))
    }

    pub(crate) fn assign(self, to: &Strided, values: &Self) -> Result<Self> {
        with_typed!(self, x => x.assign(to, values.typed()?).map(Self::from))
    }
}
