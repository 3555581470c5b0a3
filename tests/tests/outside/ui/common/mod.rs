//! Ops and a tensor type, for the mistakes in this folder to be made against.

pub use op_registry::*;

#[ops("yaml/sample.yaml")]
pub mod nn {}

#[derive(Clone)]
pub struct Any;

impl AnyTensor for Any {
    fn describe(&self) -> String {
        "a tensor".into()
    }
}

pub struct Dense<T>(pub Vec<T>);

impl<T: 'static> Tensor for Dense<T> {
    type Any = Any;

    fn downcast(_: &Any) -> Option<&Self> {
        None
    }
    fn from_any(_: Any) -> Option<Self> {
        None
    }
    fn into_any(self) -> Any {
        Any
    }
}

pub struct Cpu;
pub struct Stream;

impl Backend for Cpu {
    type Tensor = Any;
    type Context = Stream;
    const NAME: &str = "cpu";
    const VERSION: &str = "1";
}

pub struct Graph;

impl LoweringTarget for Graph {
    type Tensor = Any;
    type Context = ();
    const NAME: &str = "graph";
}
