//! This crate is outside `op-onnx`, and adds a rule and a whole target.

use crate::{apply, builder::accelerator, graph, lower, op_types};
use op_catalog::ops;
use op_model::{BlockId, Op, VarId, builder::GraphBuilder};
use op_onnx::{Context, Onnx, Val, onnx::build};
use op_registry::{AnyTensor, LoweringTarget, Registry, Scalar, lowering};

#[op_registry::ops("tests/onnx/private.yaml")]
mod private {}

#[lowering(private::LeakyGate, target = Onnx)]
fn leaky_gate(g: &mut Context, x: &Val, slope: f32) -> Val {
    build::leaky_relu(x).alpha(slope).build(g) * x.sigmoid()
}

#[test]
fn a_private_op_gets_an_onnx_rule() {
    let graph = graph(&[2], |b, x| vec![apply(b, Op::new("leaky_gate"), x)]);
    let model = lower(&graph, None).unwrap();
    assert_eq!(op_types(&model), ["LeakyRelu", "Sigmoid", "Mul"]);
    let first = model.graph().op(BlockId::ROOT, 0);
    assert_eq!(first.attrs.get("alpha"), Some(0.25f32.into()));
}

#[op_registry::ops("tests/onnx/more_onnx.yaml", dialect = "onnx", builders)]
mod more_onnx {}

#[lowering(private::Shrunk, target = Onnx)]
fn shrunk(g: &mut Context, x: &Val, on_device: bool) -> Val {
    match on_device {
        true => accelerator::build::fma(x).build(g).0,
        false => more_onnx::build::shrink(x).lambd(2.0).build(g),
    }
}

#[test]
fn a_rule_can_declare_an_onnx_op_but_not_use_another_dialect_s() {
    let convert = |on_device: bool| {
        let op = Op::new("shrunk").with_attr("on_device", on_device);
        let graph = graph(&[2], |b, x| {
            let y = apply(b, op, x);
            b.graph_mut()[y].shape = Some(vec![None]);
            vec![y]
        });
        lower(&graph, None)
    };
    let written = crate::bytes(&convert(false).unwrap());
    assert!(written.windows(5).any(|bytes| bytes == b"lambd"));
    assert!(
        convert(true)
            .unwrap_err()
            .to_string()
            .contains("`Fma`, which is no ONNX op")
    );
}

struct Accelerator;

#[derive(Clone)]
struct Register(VarId);

impl AnyTensor for Register {
    fn describe(&self) -> String {
        format!("register {}", self.0.index())
    }
}

impl LoweringTarget for Accelerator {
    type Tensor = Register;
    type Context = GraphBuilder;
    const NAME: &'static str = "accelerator";
}

#[lowering(ops::Scale, target = Accelerator)]
fn scale(
    builder: &mut GraphBuilder,
    x: &Register,
    scale: Scalar,
    bias: f32,
    _bias_after_scale: bool,
) -> Result<Register, &'static str> {
    if bias != 0.0 {
        return Err("the device cannot add a bias");
    }
    let call = accelerator::build::fma(&x.0).factor(scale.to_f64() as f32);
    Ok(Register(call.build(builder).0))
}

#[test]
fn a_new_target_has_rules_of_its_own() {
    let source = graph(&[2], |b, x| {
        let y = apply(b, Op::new("scale").with_attr("scale", 3f32), x);
        vec![apply(b, Op::new("scale").with_attr("bias", 1f32), y)]
    });
    let (registry, mut builder) = (Registry::global(), GraphBuilder::new());
    let x = Register(builder.variable("x"));
    let outcomes: Vec<_> = (source.ops(BlockId::ROOT))
        .map(|op| {
            registry
                .bind_lowering::<Accelerator>(&op)?
                .run(&mut builder, &[&x])
        })
        .collect();
    let made = builder.graph().op(BlockId::ROOT, 0);
    assert_eq!(made.attrs.get("k"), Some(3f32.into()));
    assert!(outcomes[0].is_ok());
    assert!(
        outcomes[1]
            .as_ref()
            .is_err_and(|e| e.to_string().contains("cannot add a bias"))
    );

    let relu = registry.find("relu").unwrap();
    assert!(registry.has_lowering::<Onnx>(relu) && !registry.has_lowering::<Accelerator>(relu));
}
