//! Tensors to and from the form that models and `.npy` files are read into.

use op_model::{HostTensor, Transfer};
use op_registry::DataType;

use crate::{DynTensor, Tensor, dynamic::with_typed};

impl Transfer for DynTensor {
    fn from_host(host: &HostTensor) -> Result<Self, String> {
        let shape = host.shape();
        let tensor = match host.dtype() {
            DataType::Bool => {
                Tensor::new(shape, host.bytes().iter().map(|&byte| byte != 0).collect())
                    .map(Self::Bool)
            }
            DataType::U8 => Tensor::new(shape, host.to_vec()).map(Self::U8),
            DataType::I8 => Tensor::new(shape, host.to_vec()).map(Self::I8),
            DataType::I32 => Tensor::new(shape, host.to_vec()).map(Self::I32),
            DataType::I64 => Tensor::new(shape, host.to_vec()).map(Self::I64),
            DataType::F32 => Tensor::new(shape, host.to_vec()).map(Self::F32),
            DataType::F64 => Tensor::new(shape, host.to_vec()).map(Self::F64),
            other => Err(crate::dynamic::unsupported(other)),
        };
        tensor.map_err(|error| error.to_string())
    }

    fn dtype(&self) -> DataType {
        self.dtype()
    }

    fn to_host(&self) -> Result<HostTensor, String> {
        with_typed!(self, x => HostTensor::from_elements(self.dtype(), x.shape(), x.data()))
            .map_err(|error| error.to_string())
    }
}
