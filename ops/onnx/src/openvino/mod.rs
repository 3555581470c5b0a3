//! OpenVINO as a backend. It takes whole graphs, so it has no kernels: it runs the ONNX lowering.

mod adapt;
#[cfg(feature = "openvino")]
mod engine;
#[cfg(feature = "openvino")]
mod library;

/// What stands in without the feature: the backend is there, and says why it is off.
#[cfg(not(feature = "openvino"))]
mod engine {
    use super::{HostTensor, Model, Result};

    pub(super) enum Engine {}

    impl Engine {
        pub(super) fn load() -> Result<(), String> {
            Err("this build lacks it; build with `--features openvino`".into())
        }

        pub(super) fn compile(_: &Model) -> Result<Self> {
            unreachable!("the backend is off")
        }

        pub(super) fn run(&mut self, _: &[&HostTensor]) -> Result<Vec<HostTensor>> {
            match *self {}
        }
    }
}

use crate::{Model, Onnx, Val, problem::refuse};
use adapt::LARGEST_INTEGER;
use engine::Engine;
use op_model::{HostTensor, Variable};
use op_registry::{Backend, DataType, LoweringTarget, Registry, Result};

/// The backend `openvino`, which runs on the CPU in `float32`.
pub struct OpenVino;

impl Backend for OpenVino {
    type Tensor = Val;
    type Context = ();

    const NAME: &'static str = "openvino";
    const VERSION: &'static str = env!("CARGO_PKG_VERSION");
    const PLATFORMS: &'static [&'static str] =
        &["linux-x86_64", "linux-aarch64", "macos", "windows-x86_64"];
    const NEEDS: &'static [&'static str] = &[Onnx::NAME];

    fn probe() -> Result<(), String> {
        Engine::load()
    }
}

op_registry::register_backend!(OpenVino);

impl OpenVino {
    /// Compiles a converted model. If the backend is off, the error says why.
    pub fn compile(model: &Model) -> Result<Compiled> {
        Registry::try_global()?.backend(Self::NAME)?;
        let graph = model.graph();
        for &id in graph.inputs().iter().chain(graph.outputs()) {
            if graph[id].dtype == Some(DataType::F64) {
                refuse!(
                    "`{}` is float64, and OpenVINO computes in float32",
                    graph[id].name().escape_debug()
                );
            }
        }
        let has = |names: &[&str]| graph.all_ops().any(|op| names.contains(&&*op.op_type));
        Ok(Compiled {
            engine: Engine::compile(&adapt::adapt(model)?)?,
            outputs: graph
                .outputs()
                .iter()
                .map(|&id| graph[id].clone())
                .collect(),
            drops_nan: has(&DROP_NAN),
            drops_infinity: has(&["Erf", "Gelu", "Log"]),
        })
    }
}

/// The nodes that OpenVINO may give a number for where they are given NaN.
const DROP_NAN: [&str; 7] = [
    "Clip",
    "HardSigmoid",
    "HardSwish",
    "Max",
    "Min",
    "Sign",
    "TopK",
];

/// A model that OpenVINO has compiled.
pub struct Compiled {
    engine: Engine,
    outputs: Vec<Variable>,
    drops_nan: bool,
    drops_infinity: bool,
}

impl Compiled {
    /// Runs it on inputs in feed order, and gives the outputs in fetch order.
    ///
    /// It is an error if an integer reaches 2^24, or if a NaN or an infinity in an input could be lost.
    pub fn run(&mut self, inputs: &[&HostTensor]) -> Result<Vec<HostTensor>> {
        let is_large = |tensor: &&HostTensor| match tensor.dtype() {
            DataType::I32 | DataType::I64 => tensor
                .scalars()
                .iter()
                .flatten()
                .any(|it| it.to_f64().abs() >= LARGEST_INTEGER as f64),
            _ => false,
        };
        let is_lost =
            |x: f32| self.drops_nan && x.is_nan() || self.drops_infinity && x.is_infinite();
        let loses = |tensor: &&HostTensor| {
            tensor.dtype() == DataType::F32 && tensor.to_vec().into_iter().any(is_lost)
        };
        if (self.drops_nan || self.drops_infinity) && inputs.iter().any(loses) {
            refuse!("an input holds NaN or infinity, which OpenVINO would not keep");
        }
        let mut outputs = self.engine.run(inputs)?;
        let too_large = outputs
            .pop()
            .is_some_and(|count| count.bytes().iter().any(|&byte| byte != 0));
        if too_large || inputs.iter().any(is_large) {
            refuse!(
                "an integer reaches {LARGEST_INTEGER}, from where OpenVINO does not compute exactly"
            );
        }
        outputs.truncate(self.outputs.len());
        for (output, declared) in outputs.iter().zip(&self.outputs) {
            // It loses an axis of some empty tensors. Only a `squeeze` leaves the rank to a run.
            let is_empty = declared.shape.iter().flatten().any(|&size| size == Some(0));
            if is_empty && !declared.admits(output.shape()) {
                refuse!("OpenVINO cannot give the empty {}", declared.type_name());
            }
        }
        Ok(outputs)
    }
}
