//! The tensor whose element type is known at run time.

use op_registry::{AnyTensor, DataType, Scalar};

use crate::{
    Element, Tensor,
    error::{Result, ensure, error},
};

/// A [`Tensor`] of any element type: what the [`Cpu`](crate::Cpu) backend's kernels take and give.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum DynTensor {
    /// `bool`
    Bool(Tensor<bool>),
    /// `uint8`
    U8(Tensor<u8>),
    /// `int8`
    I8(Tensor<i8>),
    /// `int32`
    I32(Tensor<i32>),
    /// `int64`
    I64(Tensor<i64>),
    /// `float32`
    F32(Tensor<f32>),
    /// `float64`
    F64(Tensor<f64>),
}

/// Evaluates `$body` with `$typed` bound to the typed tensor inside a [`DynTensor`].
macro_rules! with_typed {
    ($tensor:expr, $typed:ident => $body:expr) => {
        match $tensor {
            $crate::DynTensor::Bool($typed) => $body,
            $crate::DynTensor::U8($typed) => $body,
            $crate::DynTensor::I8($typed) => $body,
            $crate::DynTensor::I32($typed) => $body,
            $crate::DynTensor::I64($typed) => $body,
            $crate::DynTensor::F32($typed) => $body,
            $crate::DynTensor::F64($typed) => $body,
        }
    };
}

/// Makes a [`DynTensor`] of a dtype from `$body`, a `Result<Tensor<_>>` that is generic over it.
macro_rules! of_dtype {
    ($dtype:expr, $body:expr) => {
        match $dtype {
            op_registry::DataType::Bool => $body.map($crate::DynTensor::Bool),
            op_registry::DataType::U8 => $body.map($crate::DynTensor::U8),
            op_registry::DataType::I8 => $body.map($crate::DynTensor::I8),
            op_registry::DataType::I32 => $body.map($crate::DynTensor::I32),
            op_registry::DataType::I64 => $body.map($crate::DynTensor::I64),
            op_registry::DataType::F32 => $body.map($crate::DynTensor::F32),
            op_registry::DataType::F64 => $body.map($crate::DynTensor::F64),
            other => Err($crate::dynamic::unsupported(other)),
        }
    };
}

pub(crate) use {of_dtype, with_typed};

pub(crate) fn unsupported(dtype: DataType) -> crate::Error {
    error!("the CPU backend has no tensors of {dtype}")
}

impl DynTensor {
    /// A tensor of `dtype` whose elements are all `value`.
    pub fn full(dtype: DataType, shape: &[usize], value: Scalar) -> Result<Self> {
        of_dtype!(dtype, Tensor::full(shape, Element::from_scalar(value)))
    }

    /// The type of the elements.
    pub fn dtype(&self) -> DataType {
        fn dtype<T: Element>(_: &Tensor<T>) -> DataType {
            T::DTYPE
        }
        with_typed!(self, x => dtype(x))
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[usize] {
        with_typed!(self, x => x.shape())
    }

    /// The typed tensor. It is an error if the elements are of another type.
    pub fn typed<T: Element>(&self) -> Result<&Tensor<T>> {
        T::peek(self)
            .ok_or_else(|| error!("expected a tensor of {}, not {}", T::DTYPE, self.describe()))
    }

    /// The same elements in another shape, without a copy.
    pub fn reshaped(self, shape: &[usize]) -> Result<Self> {
        with_typed!(self, x => Ok(x.reshaped(shape)?.into()))
    }

    /// The elements converted to `dtype`, as by [`Element::from_scalar`].
    pub fn cast(&self, dtype: DataType) -> Result<Self> {
        if self.dtype() == dtype {
            return Ok(self.clone());
        }
        with_typed!(self, x => of_dtype!(dtype, x.convert(|x| Element::from_scalar(x.to_scalar()))))
    }

    /// The elements converted to `T`.
    pub(crate) fn cast_to<T: Element>(&self) -> Result<Tensor<T>> {
        self.cast(T::DTYPE)?.typed().cloned()
    }

    pub(crate) fn rank(&self) -> usize {
        self.shape().len()
    }

    pub(crate) fn count(&self) -> usize {
        with_typed!(self, x => x.data().len())
    }

    /// The elements of the argument `name`, which must be `int32` or `int64`.
    pub(crate) fn integers(&self, name: &str) -> Result<Tensor<i64>> {
        let is_index = matches!(self, Self::I32(_) | Self::I64(_));
        ensure!(
            is_index,
            "`{name}` must be int32 or int64, but is {}",
            self.describe()
        );
        self.cast_to()
    }

    /// The only element of the argument `name`.
    pub(crate) fn item(&self, name: &str) -> Result<Scalar> {
        with_typed!(self, x => match x.data() {
            [only] => Ok(only.to_scalar()),
            _ => Err(error!("`{name}` must have one element, but is {}", self.describe())),
        })
    }
}

impl<T: Element> From<Tensor<T>> for DynTensor {
    fn from(tensor: Tensor<T>) -> Self {
        T::wrap(tensor)
    }
}

impl AnyTensor for DynTensor {
    fn describe(&self) -> String {
        format!("{}{:?}", self.dtype(), self.shape())
    }

    fn for_each_scalar(&self, each: &mut dyn FnMut(Scalar)) -> Result<(), String> {
        with_typed!(self, x => x.data().iter().for_each(|x| each(x.to_scalar())));
        Ok(())
    }
}
