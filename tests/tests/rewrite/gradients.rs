//! A gradient in Rust, for an op that another crate declares.

use op_catalog::{ops, ops::build};
use op_registry::{GradientBuilder, Registry, SavedOp, Variable, gradient};

#[gradient(ops::Atan2)]
fn atan2(
    g: &mut GradientBuilder,
    x: &Variable,
    y: &Variable,
    out_grad: &Variable,
) -> (Variable, Variable) {
    let squares = build::add(&build::square(x).build(g), &build::square(y).build(g)).build(g);
    let share = build::divide(out_grad, &squares).build(g);
    let against = build::scale(x).scale(-1.0).build(g);
    (
        build::multiply(&share, y).build(g),
        build::multiply(&share, &against).build(g),
    )
}

#[test]
fn only_the_ops_of_wanted_gradients_are_made() {
    let forward = SavedOp::new("atan2")
        .with_input("X1", ["a"])
        .with_input("X2", ["b"])
        .with_output("Out", ["c"]);
    let made = |unwanted: &str| {
        Registry::global()
            .find("atan2")
            .unwrap()
            .gradient(&forward, |name| name == unwanted)
            .unwrap()
    };
    let gradients = |ops: &[SavedOp]| {
        let results = ops
            .iter()
            .map(|op| op.output_variables("Out")[0].name.clone());
        results
            .filter(|name| name.ends_with("@GRAD"))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        (made("").len(), gradients(&made(""))),
        (7, vec!["a@GRAD".into(), "b@GRAD".into()])
    );
    assert_eq!(
        (made("b").len(), gradients(&made("b"))),
        (5, vec!["a@GRAD".into()])
    );
    assert_eq!(made("")[3].input_variables("X")[0].name, "c@GRAD");
}
