//! A tensor in the host's memory, for weights, inputs and outputs.

use bytemuck::{NoUninit, Pod};
use bytes::Bytes;
use op_registry::{DataType, Scalar};
use std::fmt;

// Elements are copied to and from their bytes as they lie in memory.
#[cfg(target_endian = "big")]
compile_error!("op-model needs a little-endian target");

/// A dense tensor as little-endian bytes in row-major order. Clones share the bytes.
///
/// It prints as its type: `float32[2, 3]`.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct HostTensor {
    dtype: DataType,
    shape: Vec<usize>,
    bytes: Bytes,
}

/// The bytes given for a tensor are not as many as its dtype and shape need.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{bytes} bytes do not make a {dtype}{shape:?}")]
pub struct SizeMismatch {
    dtype: DataType,
    shape: Vec<usize>,
    bytes: usize,
}

impl HostTensor {
    /// A tensor over these bytes, which need no alignment.
    pub fn new(
        dtype: DataType,
        shape: impl Into<Vec<usize>>,
        bytes: impl Into<Bytes>,
    ) -> Result<Self, SizeMismatch> {
        let (shape, bytes) = (shape.into(), bytes.into());
        if Self::byte_count(dtype, &shape) != Some(bytes.len()) {
            return Err(SizeMismatch {
                dtype,
                shape,
                bytes: bytes.len(),
            });
        }
        Ok(Self {
            dtype,
            shape,
            bytes,
        })
    }

    /// A tensor with a copy of these elements, whose Rust type must be that of `dtype`.
    pub fn from_elements<T: NoUninit>(
        dtype: DataType,
        shape: impl Into<Vec<usize>>,
        elements: &[T],
    ) -> Result<Self, SizeMismatch> {
        Self::new(dtype, shape, bytemuck::cast_slice(elements).to_vec())
    }

    /// As [`from_elements`](Self::from_elements), without a copy.
    pub fn from_vec<T: NoUninit + Send>(
        dtype: DataType,
        shape: impl Into<Vec<usize>>,
        elements: Vec<T>,
    ) -> Result<Self, SizeMismatch> {
        struct Owner<T>(Vec<T>);
        impl<T: NoUninit> AsRef<[u8]> for Owner<T> {
            fn as_ref(&self) -> &[u8] {
                bytemuck::cast_slice(&self.0)
            }
        }
        Self::new(dtype, shape, Bytes::from_owner(Owner(elements)))
    }

    /// A tensor of these numbers, converted as C++ would. There is none if they do not fill the
    /// shape, or if [`scalars`](Self::scalars) could not read the dtype.
    pub fn from_scalars(
        dtype: DataType,
        shape: impl Into<Vec<usize>>,
        values: &[Scalar],
    ) -> Option<Self> {
        let size = dtype.size()?;
        let mut bytes = Vec::with_capacity(size * values.len());
        for value in values {
            use DataType::{Bool, F32, F64, I8, I16, I32, I64, U8, U16, U32, U64};
            match dtype {
                Bool => bytes.push(value.to_bool().into()),
                F32 => bytes.extend((value.to_f64() as f32).to_le_bytes()),
                F64 => bytes.extend(value.to_f64().to_le_bytes()),
                I8 | I16 | I32 | I64 | U8 | U16 | U32 | U64 => {
                    let whole = match *value {
                        Scalar::Uint(large) => large.to_le_bytes(),
                        other => other.to_i64().to_le_bytes(),
                    };
                    bytes.extend(&whole[..size]);
                }
                _ => return None,
            }
        }
        Self::new(dtype, shape, bytes).ok()
    }

    /// The size of such a tensor, unless it overflows or the dtype has no fixed size.
    pub fn byte_count(dtype: DataType, shape: &[usize]) -> Option<usize> {
        // An empty tensor's other dimensions must multiply too, since strides are made of them.
        let mut dimensions = shape.iter().filter(|&&size| size != 0);
        let bytes = dimensions.try_fold(dtype.size()?, |bytes, &size| bytes.checked_mul(size))?;
        Some(if shape.contains(&0) { 0 } else { bytes })
    }

    /// The type of its elements.
    pub fn dtype(&self) -> DataType {
        self.dtype
    }

    /// Its dimensions.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Its elements' bytes, at any alignment. A `bool` is one byte, true unless zero.
    pub fn bytes(&self) -> &Bytes {
        &self.bytes
    }

    /// A copy of its bytes as elements of `T`, which must be the Rust type of its dtype.
    pub fn to_vec<T: Pod>(&self) -> Vec<T> {
        bytemuck::pod_collect_to_vec(&self.bytes)
    }

    /// Its elements as numbers, if they are booleans, integers, `float32` or `float64`.
    pub fn scalars(&self) -> Option<Vec<Scalar>> {
        fn each<T: Pod>(tensor: &HostTensor, wrap: fn(T) -> Scalar) -> Vec<Scalar> {
            tensor.to_vec().into_iter().map(wrap).collect()
        }
        Some(match self.dtype {
            DataType::Bool => each(self, |n: u8| Scalar::Bool(n != 0)),
            DataType::I8 => each(self, |n: i8| Scalar::Int(n.into())),
            DataType::I16 => each(self, |n: i16| Scalar::Int(n.into())),
            DataType::I32 => each(self, |n: i32| Scalar::Int(n.into())),
            DataType::I64 => each(self, Scalar::Int),
            DataType::U8 => each(self, |n: u8| Scalar::Int(n.into())),
            DataType::U16 => each(self, |n: u16| Scalar::Int(n.into())),
            DataType::U32 => each(self, |n: u32| Scalar::Int(n.into())),
            DataType::U64 => each(self, |n| {
                i64::try_from(n).map_or(Scalar::Uint(n), Scalar::Int)
            }),
            DataType::F32 => each(self, |n: f32| Scalar::Float(n.into())),
            DataType::F64 => each(self, Scalar::Float),
            _ => return None,
        })
    }
}

impl fmt::Display for HostTensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{:?}", self.dtype, self.shape)
    }
}

impl fmt::Debug for HostTensor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HostTensor({self})")
    }
}

/// A backend's tensor that can be made from, and turned into, a [`HostTensor`].
///
/// The executor also clones such tensors to pass them between blocks, so a clone should share its
/// elements.
pub trait Transfer: Sized {
    /// The tensor with these elements, or why the backend cannot hold it.
    fn from_host(tensor: &HostTensor) -> Result<Self, String>;

    /// This tensor's elements, or why they cannot be had.
    fn to_host(&self) -> Result<HostTensor, String>;

    /// The type of its elements. Where a program declares another, this one chooses the kernel.
    fn dtype(&self) -> DataType;
}
