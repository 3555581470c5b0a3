//! What a release of Paddle computes differently ends at the importer. The expected values are
//! those of the releases that are named.

use crate::json::{self, attr, float};
use crate::pdmodel::{Program, op};
use crate::support::{assert_close, assert_says, counting, floats, run, try_run, vector};
use op_model::{Graph, HostTensor};
use op_registry::{DataType, SavedOp};

const PADDLE_2_4: i64 = 2_004_002;
const PADDLE_2_6: i64 = 2_006_002;
const PADDLE_3_0: i64 = 3_000_000;
const PADDLE_3_3: i64 = 3_003_001;

/// A program of one op, which gives `y`.
fn saved_by(release: i64, op: &SavedOp, shape: &[i64], weights: &[(&str, HostTensor)]) -> Graph {
    let mut program = Program::new(shape);
    for (name, value) in weights {
        program.weight(name, value.clone());
    }
    program.push(op.clone()).fetch("y").release(release).graph()
}

#[test]
fn halves_round_as_in_the_release() {
    let (round, x) = (op("round X=x -> Out=y"), vector(&[0.5, 1.5, -2.5]));
    for (release, expected) in [
        (0, [1., 2., -3.]),
        (PADDLE_3_0, [1., 2., -3.]),
        (PADDLE_3_3, [0., 2., -2.]),
    ] {
        assert_close(
            &run(&saved_by(release, &round, &[3], &[]), x.clone())[0],
            &[3],
            &expected,
        );
    }
}

#[test]
fn equal_has_a_tolerance_until_3_1() {
    let (equal, zero) = (op("equal X=x Y=w -> Out=y:bool"), [("w", vector(&[0.]))]);
    for (release, expected) in [(PADDLE_2_6, 1.), (PADDLE_3_0, 1.), (PADDLE_3_3, 0.)] {
        let graph = saved_by(release, &equal, &[1], &zero);
        assert_close(&run(&graph, vector(&[1e-9]))[0], &[1], &[expected]);
    }
}

#[test]
fn a_backward_slice_ends_as_in_the_release() {
    let slice = |end: i32| {
        op("strided_slice Input=x -> Out=y")
            .with_attr("axes", [0])
            .with_attr("starts", [3])
            .with_attr("ends", [end])
            .with_attr("strides", [-1])
    };
    for (release, end, expected) in [
        (PADDLE_2_6, -1, &[3., 2., 1., 0.][..]),
        (PADDLE_3_3, -1, &[]),
        (PADDLE_3_3, -9, &[3., 2., 1., 0.]),
    ] {
        let graph = saved_by(release, &slice(end), &[4], &[]);
        assert_close(&run(&graph, counting(&[4]))[0], &[expected.len()], expected);
    }
}

#[test]
fn a_scale_is_a_double_since_3_3() {
    let resize = op("nearest_interp_v2 X=x -> Out=y").with_attr("scale", [0.29f64, 0.29]);
    for (release, side) in [(PADDLE_2_6, 29), (PADDLE_3_3, 28)] {
        let graph = saved_by(release, &resize, &[1, 1, 100, 100], &[]);
        assert_eq!(
            run(&graph, counting(&[1, 1, 100, 100]))[0].shape(),
            [1, 1, side, side]
        );
    }
}

/// `-2 * x` for an image of two pixels, with a bias of 1 beside it.
fn fused(release: i64, name: &str, change: impl Fn(SavedOp) -> SavedOp) -> Graph {
    let conv = op(&format!("{name} Input=x Filter=w Bias=b -> Output=y"));
    let weights = [("b", vector(&[1.])), ("w", floats(&[1, 1, 1, 1], &[-2.]))];
    saved_by(
        release,
        &change(conv.with_attr("use_mkldnn", true)),
        &[1, 1, 1, 2],
        &weights,
    )
}

fn pixels() -> HostTensor {
    floats(&[1, 1, 1, 2], &[-4., 3.])
}

#[test]
fn fused_ops_are_taken_apart() {
    for (release, name, activation, alpha, expected) in [
        (PADDLE_2_4, "conv2d", "", 0f32, [9., -5.]),
        (PADDLE_2_4, "conv2d", "relu", 0., [9., 0.]),
        (PADDLE_2_6, "conv2d", "relu", 0., [8., 0.]),
        (PADDLE_2_6, "conv2d", "relu6", 6., [6., 0.]),
        (PADDLE_2_6, "conv2d", "leaky_relu", 0.5, [8., -3.]),
        (PADDLE_2_6, "conv2d_transpose", "relu", 0., [9., 0.]),
    ] {
        let graph = fused(release, name, |op| {
            op.with_attr("fuse_activation", activation)
                .with_attr("fuse_alpha", alpha)
        });
        assert_close(&run(&graph, pixels())[0], &[1, 1, 1, 2], &expected);
    }
}

#[test]
fn a_fusion_that_is_not_known_is_refused() {
    let graph = fused(PADDLE_2_6, "conv2d", |op| {
        op.with_attr("fuse_activation", "wobble")
    });
    assert_says(
        try_run(&graph, pixels()),
        &["`conv2d`", "`fuse_activation`", "wobble"],
    );
    let graph = fused(PADDLE_2_6, "conv2d", |op| {
        op.with_attr("fuse_everything", true)
    });
    assert_says(
        try_run(&graph, pixels()),
        &["`conv2d`", "`fuse_everything`", "lacks"],
    );
}

#[test]
fn what_a_definition_lacks_is_refused() {
    let graph = saved_by(0, &op("relu X=x Gate=x -> Out=y"), &[1], &[]);
    assert_says(
        try_run(&graph, vector(&[1.])),
        &["`relu`", "the input `Gate`"],
    );

    let relu = |name| {
        let relu = json::op(
            "1.relu",
            &[1],
            &[(2, float())],
            &[(name, attr("0.a_str", "a"))],
        );
        json::graph(&[1], vec![relu], &[2])
    };
    assert_eq!(
        run(&relu("struct_name"), vector(&[1.]))[0].dtype(),
        DataType::F32
    );
    assert_says(
        try_run(&relu("slope"), vector(&[1.])),
        &["`relu`", "the attribute `slope`"],
    );
    let converted = op_onnx::lower(&relu("slope"), &op_onnx::Options::default());
    assert_says(converted, &["`relu`", "the attribute `slope`"]);
}
