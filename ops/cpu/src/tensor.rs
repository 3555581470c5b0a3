//! The tensor whose element type is known at compile time.

use std::{fmt, sync::Arc};

use ndarray::{ArrayD, ArrayViewD};

use crate::{
    DynTensor, Element,
    buffer::Buffer,
    error::{Error, Result, ensure},
    shape,
};

/// A dense tensor in row-major order. Clones and reshapes share its elements.
///
/// ```
/// let x = op_cpu::Tensor::new(&[2, 2], vec![1.0f32, 2.0, 3.0, 4.0])?;
/// assert_eq!(x.view()[[1, 0]], 3.0);
/// assert_eq!(x.reshaped(&[4])?.shape(), [4]);
/// # Ok::<(), op_cpu::Error>(())
/// ```
#[derive(Clone)]
pub struct Tensor<T: Element> {
    /// Has passed [`shape::count`], so no product of its dimensions overflows.
    shape: Arc<[usize]>,
    data: Arc<Buffer<T>>,
}

impl<T: Element> Tensor<T> {
    /// A tensor of these elements. It is an error if their number does not fit the shape.
    pub fn new(shape: &[usize], data: Vec<T>) -> Result<Self> {
        Self::unchecked(&[], data.into()).reshaped(shape)
    }

    /// A tensor with no dimensions and one element.
    pub fn scalar(value: T) -> Self {
        Self::unchecked(&[], vec![value].into())
    }

    /// A tensor whose elements are all `value`.
    pub fn full(shape: &[usize], value: T) -> Result<Self> {
        let data = Buffer::filled(shape::count(shape)?, value)?;
        Ok(Self::unchecked(shape, data))
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The elements, in row-major order.
    pub fn data(&self) -> &[T] {
        &self.data
    }

    /// The elements as an array.
    pub fn view(&self) -> ArrayViewD<'_, T> {
        ArrayViewD::from_shape(self.shape(), self.data()).expect("the shape was checked")
    }

    /// The same elements in another shape, without a copy.
    pub fn reshaped(self, shape: &[usize]) -> Result<Self> {
        let (wanted, held) = (shape::count(shape)?, self.data.len());
        ensure!(
            wanted == held,
            "the shape {shape:?} has {wanted} elements, but there are {held}"
        );
        let shape = shape.into();
        Ok(Self { shape, ..self })
    }

    fn unchecked(shape: &[usize], data: Buffer<T>) -> Self {
        Self {
            shape: shape.into(),
            data: Arc::new(data),
        }
    }

    /// A tensor with one dimension.
    pub(crate) fn list(data: Vec<T>) -> Result<Self> {
        Self::new(&[data.len()], data)
    }

    /// A tensor whose elements are all written by `write`, which is skipped if there are none.
    pub(crate) fn build(
        shape: &[usize],
        write: impl FnOnce(&mut [T]) -> Result<()>,
    ) -> Result<Self> {
        let mut tensor = Self::scratch(shape)?;
        if let Some(data @ [_, ..]) = tensor.unshared() {
            write(data)?;
        }
        Ok(tensor)
    }

    /// Not inlined, like the other parts that hundreds of kernels share, to keep the build short.
    #[inline(never)]
    fn scratch(shape: &[usize]) -> Result<Self> {
        Ok(Self::unchecked(
            shape,
            Buffer::scratch(shape::count(shape)?)?,
        ))
    }

    /// A tensor whose element at each row-major position is `element(position)`.
    pub(crate) fn from_fn(shape: &[usize], mut element: impl FnMut(usize) -> T) -> Result<Self> {
        Self::build(shape, |out| {
            out.iter_mut()
                .enumerate()
                .for_each(|(at, out)| *out = element(at));
            Ok(())
        })
    }

    /// Applies `f` to each element, into a new tensor.
    pub(crate) fn convert<U: Element>(&self, f: impl Fn(T) -> U) -> Result<Tensor<U>> {
        Tensor::build(self.shape(), |out| {
            out.iter_mut()
                .zip(self.data())
                .for_each(|(out, &x)| *out = f(x));
            Ok(())
        })
    }

    pub(crate) fn rank(&self) -> usize {
        self.shape.len()
    }

    /// The elements, if no other tensor shares them.
    #[inline(never)]
    pub(crate) fn unshared(&mut self) -> Option<&mut [T]> {
        Arc::get_mut(&mut self.data).map(|data| &mut **data)
    }

    /// Changes the elements, after copying them if they are shared.
    pub(crate) fn update(mut self, change: impl FnOnce(&mut [T]) -> Result<()>) -> Result<Self> {
        if self.unshared().is_none() {
            self = self.copied()?;
        }
        if let Some(data @ [_, ..]) = self.unshared() {
            change(data)?;
        }
        Ok(self)
    }

    #[inline(never)]
    fn copied(&self) -> Result<Self> {
        Self::build(self.shape(), |out| {
            out.copy_from_slice(self.data());
            Ok(())
        })
    }
}

impl<T: Element> TryFrom<ArrayD<T>> for Tensor<T> {
    type Error = Error;

    fn try_from(array: ArrayD<T>) -> Result<Self> {
        Self::new(
            array.shape(),
            crate::buffer::collect(array.iter().copied())?,
        )
    }
}

impl<T: Element> PartialEq for Tensor<T> {
    fn eq(&self, other: &Self) -> bool {
        self.shape == other.shape && self.data() == other.data()
    }
}

impl<T: Element> fmt::Debug for Tensor<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 32;
        let (shown, rest) = self.data.split_at(self.data.len().min(SHOWN));
        let more = if rest.is_empty() { "" } else { "..." };
        write!(f, "{}{:?} {shown:?}{more}", T::DTYPE, self.shape())
    }
}

impl<T: Element> op_registry::Tensor for Tensor<T> {
    type Any = DynTensor;

    fn downcast(any: &DynTensor) -> Option<&Self> {
        T::peek(any)
    }

    fn from_any(any: DynTensor) -> Option<Self> {
        T::peek(&any).cloned()
    }

    fn into_any(self) -> DynTensor {
        T::wrap(self)
    }
}
