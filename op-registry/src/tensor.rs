//! The traits through which a runtime brings its tensor type.

use crate::{DataType, Scalar, TensorKind};
use std::ops::{Deref, DerefMut};

/// The tensor that a runtime passes around, of whatever dtype and kind. It is cloned only when a
/// kernel works in place on a tensor that was merely lent to it.
pub trait AnyTensor: Clone + 'static {
    /// What it is, for a message: `float32[2, 3]`.
    fn describe(&self) -> String;

    /// Passes each element to `each`. It is called when this tensor is the operand for a `Scalar` or an
    /// `IntArray`; the error says why the elements cannot be had.
    fn for_each_scalar(&self, each: &mut dyn FnMut(Scalar)) -> Result<(), String> {
        let _ = each;
        Err(
            "its elements are not known, since its type leaves out `AnyTensor::for_each_scalar`"
                .into(),
        )
    }
}

/// A tensor as a kernel takes or gives it, such as one of a single dtype. Every [`AnyTensor`] is
/// one, for kernels that take any dtype.
pub trait Tensor: Sized + 'static {
    /// The backend's tensor, of which this is one case.
    type Any: AnyTensor;

    /// The kind of tensor, which must be the one that the kernel declares. `None` fits every kind.
    const KIND: Option<TensorKind> = Some(TensorKind::Dense);

    /// The tensor inside `any`, if it is of this type.
    fn downcast(any: &Self::Any) -> Option<&Self>;

    /// Like [`Self::downcast`], by value.
    fn from_any(any: Self::Any) -> Option<Self>;

    /// The tensor as the runtime holds it.
    fn into_any(self) -> Self::Any;
}

impl<V: AnyTensor> Tensor for V {
    type Any = V;
    const KIND: Option<TensorKind> = None;

    #[inline]
    fn downcast(any: &V) -> Option<&V> {
        Some(any)
    }
    #[inline]
    fn from_any(any: V) -> Option<V> {
        Some(any)
    }
    #[inline]
    fn into_any(self) -> V {
        self
    }
}

/// A Rust type that `dtypes(...)` can list.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a dtype",
    label = "expected `bool`, an integer, `f32`, `f64`, or a type of yours that implements `Element`"
)]
pub trait Element {
    /// The dtype that it stands for.
    const DTYPE: DataType;
}

macro_rules! elements {
    ($($ty:ty: $dtype:ident),*) => {$(
        impl Element for $ty {
            const DTYPE: DataType = DataType::$dtype;
        }
    )*};
}
elements!(bool: Bool, i8: I8, i16: I16, i32: I32, i64: I64, u8: U8, u16: U16, u32: U32, u64: U64, f32: F32, f64: F64);

/// An input that the kernel owns, and may overwrite and return. The op must declare it `inplace`.
#[derive(Clone, Debug, PartialEq)]
pub struct InPlace<T>(pub T);

impl<T> Deref for InPlace<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for InPlace<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}

/// A `Scalar` or `&IntArray` parameter of a function that can do without the value: a shape
/// function or a lowering rule.
#[derive(Clone, Debug, PartialEq)]
pub enum OrTensor<'a, T, V> {
    /// The value is in the program.
    Value(T),
    /// One tensor holds the value.
    Tensor(&'a V),
    /// Each tensor holds one element.
    Tensors(Vec<&'a V>),
}

/// What a shape function knows of a tensor.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TensorMeta {
    /// The type of its elements.
    pub dtype: DataType,
    /// The size of each dimension, where it is known.
    pub shape: Vec<Option<usize>>,
}

impl AnyTensor for TensorMeta {
    fn describe(&self) -> String {
        let sizes: Vec<_> = self
            .shape
            .iter()
            .map(|size| size.map_or("?".into(), |size| size.to_string()))
            .collect();
        format!("{}[{}]", self.dtype, sizes.join(", "))
    }
}
