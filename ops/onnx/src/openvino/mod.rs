//! OpenVINO as a backend. It takes whole graphs, so it has no kernels: it runs the ONNX lowering.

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

use crate::{Model, Onnx, Val};
use engine::Engine;
use op_model::HostTensor;
use op_registry::{Backend, LoweringTarget, Registry, Result};

/// The backend `openvino`, which runs on the CPU in full precision.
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
        Engine::compile(model).map(Compiled)
    }
}

/// A model that OpenVINO has compiled.
pub struct Compiled(Engine);

impl Compiled {
    /// Runs it on inputs in feed order, and gives the outputs in fetch order.
    pub fn run(&mut self, inputs: &[&HostTensor]) -> Result<Vec<HostTensor>> {
        self.0.run(inputs)
    }
}
