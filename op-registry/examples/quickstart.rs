//! Declares an op in YAML, maps a saved one, and runs a kernel that was checked against it.

use op_registry::{AnyTensor, Backend, Registry, Result, SavedOp, Scalar, kernel};

/// A struct for each op of the file. A fault in the YAML is a compile error.
#[op_registry::ops("examples/quickstart.yaml")]
pub mod nn {}

#[derive(Clone, Debug)]
struct Floats(Vec<f32>);

impl AnyTensor for Floats {
    fn describe(&self) -> String {
        format!("float32[{}]", self.0.len())
    }
}

struct Simple;

impl Backend for Simple {
    type Tensor = Floats;
    type Context = ();
    const NAME: &str = "simple";
    const VERSION: &str = "1";
}

/// Rename `bias`, or make it an `f64`, and this does not compile.
#[kernel(nn::Stretch, backend = Simple)]
fn stretch(x: &Floats, gain: Scalar, bias: f32) -> Floats {
    Floats(
        x.0.iter()
            .map(|x| x * gain.to_f64() as f32 + bias)
            .collect(),
    )
}

fn main() -> Result<()> {
    let registry = Registry::global();

    // As a model might hold it: no `bias`, and `gain` stored as an integer.
    let saved = SavedOp::new("stretch2")
        .with_input("X", ["x"])
        .with_attr("gain", 3);
    println!("bias: {}", nn::Stretch::view(&saved)?.bias()?);

    let op = registry.find("stretch2")?;
    for desc in [&saved, &saved.clone().with_input("GainTensor", ["g"])] {
        if let Some(signature) = op.map(desc)? {
            println!("maps to: {signature}");
        }
    }

    let results = registry
        .bind::<Simple>(&saved)?
        .run(&mut (), &[&Floats(vec![1.0, 2.0])])?;
    println!("gives: {results:?}");
    Ok(())
}
