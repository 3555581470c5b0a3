//! Compiles and runs a model through OpenVINO's C interface.

use crate::{Model, problem::refuse};
use op_model::{HostTensor, Name, Variable};
use op_registry::{DataType, Error, Result};
use openvino::{
    Core, DeviceType, ElementType, InferRequest, InferenceError, RwPropertyKey, Shape, Tensor,
};
use std::fmt::Display;

const DTYPES: [(DataType, ElementType); 13] = [
    (DataType::Bool, ElementType::Boolean),
    (DataType::I8, ElementType::I8),
    (DataType::I16, ElementType::I16),
    (DataType::I32, ElementType::I32),
    (DataType::I64, ElementType::I64),
    (DataType::U8, ElementType::U8),
    (DataType::U16, ElementType::U16),
    (DataType::U32, ElementType::U32),
    (DataType::U64, ElementType::U64),
    (DataType::F16, ElementType::F16),
    (DataType::BF16, ElementType::Bf16),
    (DataType::F32, ElementType::F32),
    (DataType::F64, ElementType::F64),
];

fn failed<E: Display>(step: &'static str) -> impl Fn(E) -> Error {
    move |error| Error::other(format_args!("OpenVINO cannot {step}: {error}"))
}

pub(super) struct Engine {
    request: InferRequest,
    inputs: Vec<Name>,
    outputs: Vec<Variable>,
    /// It owns the plug-in that the request runs in, so it is dropped last.
    _core: Core,
}

impl Engine {
    pub(super) fn load() -> Result<(), String> {
        super::library::load()
    }

    pub(super) fn compile(model: &Model) -> Result<Self> {
        let mut bytes = Vec::new();
        model
            .encode()
            .write(&mut bytes)
            .map_err(failed("take the model"))?;
        let mut core = Core::new().map_err(failed("start"))?;
        // On a processor with bfloat16 it would otherwise compute in that.
        core.set_property(
            &DeviceType::CPU,
            &RwPropertyKey::HintInferencePrecision,
            "f32",
        )
        .map_err(failed("use the CPU"))?;
        let read = core
            .read_model_from_buffer(&bytes, None)
            .map_err(failed("read the model"))?;
        let compiled = core.compile_model(&read, DeviceType::CPU).or_else(|_| {
            // Its fusion of elementwise nodes runs out of registers on long formulas.
            let fusion = RwPropertyKey::Other("SNIPPETS_MODE".into());
            core.set_property(&DeviceType::CPU, &fusion, "DISABLE")?;
            core.compile_model(&read, DeviceType::CPU)
        });
        let request = compiled
            .and_then(|compiled| compiled.create_infer_request())
            .map_err(failed("compile the model"))?;
        let graph = model.graph();

        Ok(Self {
            request,
            inputs: graph
                .inputs()
                .iter()
                .map(|&id| graph[id].name().clone())
                .collect(),
            outputs: graph
                .outputs()
                .iter()
                .map(|&id| graph[id].clone())
                .collect(),
            _core: core,
        })
    }

    pub(super) fn run(&mut self, inputs: &[&HostTensor]) -> Result<Vec<HostTensor>> {
        if inputs.len() != self.inputs.len() {
            refuse!(
                "the model has {} inputs, and {} were given",
                self.inputs.len(),
                inputs.len()
            );
        }
        for (name, input) in self.inputs.iter().zip(inputs) {
            upload(&mut self.request, name, input)?;
        }
        self.request.infer().map_err(failed("run the model"))?;
        // The C interface has no shape of rank zero, and no empty constant.
        let output = |(index, declared): (usize, &Variable)| {
            let shape = declared
                .shape
                .iter()
                .flatten()
                .copied()
                .collect::<Option<Vec<_>>>();
            if let (Some(dtype), Some(shape)) = (declared.dtype, shape.filter(|it| it.contains(&0)))
            {
                return HostTensor::new(dtype, shape, Vec::new()).map_err(Error::other);
            }
            let tensor = self.request.get_output_tensor_by_index(index);
            download(
                &tensor.map_err(failed("give an output"))?,
                declared.admits(&[]),
            )
        };
        self.outputs.iter().enumerate().map(output).collect()
    }
}

fn upload(request: &mut InferRequest, name: &str, host: &HostTensor) -> Result<()> {
    let Some(&(_, element)) = DTYPES.iter().find(|(dtype, _)| *dtype == host.dtype()) else {
        refuse!("OpenVINO takes no {}", host.dtype());
    };
    let sizes: Vec<_> = host.shape().iter().map(|&size| size as i64).collect();
    let mut copy = || -> Result<bool, InferenceError> {
        let mut tensor = match sizes[..] {
            // It cannot make a tensor of rank zero, but the request has one.
            [] => request.get_tensor(name)?,
            _ => Tensor::new(element, &Shape::new(&sizes)?)?,
        };
        if (tensor.get_element_type()?, tensor.get_byte_size()?) != (element, host.bytes().len()) {
            return Ok(false);
        }
        // An empty tensor has no address to make a slice from.
        if !host.bytes().is_empty() {
            tensor.get_raw_data_mut()?.copy_from_slice(host.bytes());
        }
        request.set_tensor(name, &tensor).map(|()| true)
    };
    if !copy().map_err(failed("take an input"))? {
        refuse!("the input `{}` cannot be {host}", name.escape_debug());
    }
    Ok(())
}

fn download(tensor: &Tensor, scalar: bool) -> Result<HostTensor> {
    let read = || -> Result<_, InferenceError> {
        let shape = (!scalar).then(|| tensor.get_shape()).transpose()?;
        let sizes = shape.iter().flat_map(Shape::get_dimensions);
        let sizes: Vec<_> = sizes.map(|&size| size as usize).collect();
        let bytes = if sizes.contains(&0) {
            &[]
        } else {
            tensor.get_raw_data()?
        };
        Ok((tensor.get_element_type()?, sizes, bytes.to_vec()))
    };
    let (element, shape, bytes) = read().map_err(failed("give an output"))?;
    let Some(&(dtype, _)) = DTYPES.iter().find(|(_, known)| *known == element) else {
        refuse!("OpenVINO gave an output of type {element}");
    };
    HostTensor::new(dtype, shape, bytes).map_err(Error::other)
}
