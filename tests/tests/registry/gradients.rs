use crate::assert_fails;
use op_registry::{NO_GRADIENT, Registry, Result, SavedOp};

fn gradient(forward: &SavedOp, no_grad: &[&str]) -> Result<Vec<SavedOp>> {
    Registry::global()
        .find(&forward.op_type)?
        .gradient(forward, |name| no_grad.contains(&name))
}

#[test]
fn gradients_go_to_any_declared_order() {
    let concat = SavedOp::new("concat")
        .with_input("x", ["a", "b"])
        .with_output("out", ["y"]);
    let first = SavedOp::new("concat_grad")
        .with_input("x", ["a", "b"])
        .with_input("out@GRAD", ["y@GRAD"])
        .with_attr("axis", 0);
    assert_eq!(
        gradient(&concat, &["a"]).unwrap(),
        [first.clone().with_output("x@GRAD", [NO_GRADIENT, "b@GRAD"])]
    );

    let first = first.with_output("x@GRAD", ["a@GRAD", "b@GRAD"]);
    let second = SavedOp::new("concat")
        .with_input("x", ["a@GRAD@GRAD", "b@GRAD@GRAD"])
        .with_output("out", ["y@GRAD@GRAD"]);
    assert_eq!(
        gradient(&first, &[]).unwrap(),
        [second.with_attr("axis", 0)]
    );
}

#[test]
fn an_invoked_op_gets_attributes_tensors_and_constants() {
    let scale = SavedOp::new("scale")
        .with_input("X", ["x"])
        .with_input("ScaleTensor", ["s"])
        .with_output("Out", ["y"]);
    let expected = SavedOp::new("scale")
        .with_input("X", ["y@GRAD"])
        .with_input("ScaleTensor", ["s"])
        .with_output("Out", ["x@GRAD"]);
    let forward = scale.with_attr("scale", 3.0f32).with_attr("bias", 1.0f32);
    assert_eq!(
        gradient(&forward, &[]).unwrap(),
        [expected
            .with_attr("scale", 3.0f32)
            .with_attr("bias", 0.0f32)]
    );
}

#[test]
fn a_faulty_or_underivable_op_is_an_error() {
    assert_fails(
        gradient(&SavedOp::new("concat"), &[]),
        &["lacks the input `x`"],
    );
    assert_fails(
        gradient(&SavedOp::new("concat").with_input("x", ["a"]), &[]),
        &["lacks the output `out`"],
    );
    assert_fails(
        gradient(
            &SavedOp::new("cast")
                .with_input("x", ["a"])
                .with_output("out", ["b"]),
            &[],
        ),
        &["no gradient op for `cast`"],
    );
}
