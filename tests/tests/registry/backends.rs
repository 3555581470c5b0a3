use crate::dispatch::{Any, floats, scale_op};
use crate::{assert_fails, nn};
use op_registry::*;

macro_rules! backends {
    ($($name:ident { $($item:item)* })*) => {$(
        struct $name;
        impl Backend for $name {
            type Tensor = Any;
            type Context = ();
            const NAME: &str = stringify!($name);
            const VERSION: &str = "1";
            $($item)*
        }
        register_backend!($name);
    )*};
}

backends! {
    Elsewhere { const PLATFORMS: &[&str] = &["plan9-mips"]; }
    Here { const PLATFORMS: &[&str] = &["plan9", std::env::consts::OS]; const NEEDS: &[&str] = &["toy", "text"]; }
    Broken { fn probe() -> Result<(), String> { Err("no device".into()) } }
    Dependent { const NEEDS: &[&str] = &["Broken"]; }
    Lonely { const NEEDS: &[&str] = &["nobody"]; }
    Hen { const NEEDS: &[&str] = &["Egg"]; }
    Egg { const NEEDS: &[&str] = &["Hen"]; }
}

#[kernel(nn::Cast, backend = Broken)]
fn cast(x: &Any, _dtype: Option<DataType>) -> Any {
    x.clone()
}

struct Text;

impl LoweringTarget for Text {
    type Tensor = Any;
    type Context = String;
    const NAME: &str = "text";
}

#[lowering(nn::Scale, target = Text)]
fn write_scale(
    out: &mut String,
    x: &Any,
    scale: OrTensor<'_, Scalar, Any>,
    bias: f32,
    _gain: f32,
    _bias_after_scale: bool,
) -> Any {
    *out += &format!("x * {scale:?} + {bias}");
    x.clone()
}

#[test]
fn a_backend_that_cannot_work_is_off_with_its_reason() {
    let registry = Registry::global();
    let on: Vec<_> = registry
        .backends()
        .filter(|(_, status)| status.is_ok())
        .map(|(backend, _)| backend.name)
        .filter(|name| !name.starts_with("failing_"))
        .collect();
    assert_eq!(on, ["Here", "toy"]);
    assert_fails(registry.backend("Elsewhere"), &["is off", "plan9-mips"]);
    assert_fails(
        registry.backend("Dependent"),
        &["needs `Broken`", "no device"],
    );
    assert_fails(registry.backend("Lonely"), &["`nobody`", "not linked"]);
    assert_fails(registry.backend("Hen"), &["needs it in turn"]);
    assert_fails(registry.backend("tyo"), &["did you mean `toy`"]);
    assert_fails(
        registry.bind::<Broken>(&SavedOp::new("cast").with_input("x", ["x"])),
        &["is off: no device"],
    );
}

#[test]
fn a_lowering_rule_gets_every_argument() {
    let (registry, mut text) = (Registry::global(), String::new());
    registry
        .bind_lowering::<Text>(&scale_op(DataType::F32))
        .unwrap()
        .run(&mut text, &[&floats(&[])])
        .unwrap();
    assert_eq!(text, "x * Value(Int(2)) + 0.5");
    assert!(!registry.has_lowering::<Text>(registry.get("conv").unwrap()));
    assert_fails(
        registry.bind_lowering::<Text>(&SavedOp::new("conv")),
        &["`conv`", "no rule"],
    );
}
