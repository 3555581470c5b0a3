use crate::{apply, bytes, graph, lower, op_types, output_shape, zeros};
use op_model::{BlockId, Graph, Op, VarId, Variable, builder::GraphBuilder, rewrite::Builder};
use op_onnx::{Onnx, Options};
use op_registry::{DataType, Registry};

fn add(builder: &mut GraphBuilder, x: VarId, y: VarId) -> VarId {
    apply(builder, Op::new("elementwise_add").with_input("Y", [y]), x)
}

fn with_shape(graph: &Graph, name: &str, shape: &[usize]) -> Result<op_onnx::Model, String> {
    let mut options = Options::default();
    options.input_shapes = vec![(name.into(), shape.iter().copied().map(Some).collect())];
    op_onnx::lower(graph, &options).map_err(|error| error.to_string())
}

#[test]
fn softmax_is_transposed_around_the_last_axis_before_opset_13() {
    let softmax = Op::new("softmax").with_attr("axis", -2);
    let graph = graph(&[-1, 3, 4], |b, x| vec![apply(b, softmax, x)]);
    let old = lower(&graph, 12).unwrap();
    assert_eq!(op_types(&old), ["Transpose", "Softmax", "Transpose"]);
    assert_eq!(output_shape(&old, 0), [None, Some(3), Some(4)]);
    let new = lower(&graph, 13).unwrap();
    assert_eq!(op_types(&new), ["Softmax"]);
    let node = new.graph().op(BlockId::ROOT, 0);
    assert_eq!(node.attrs.get("axis"), Some(1i64.into()));
    assert_eq!(node.origin.as_ref().unwrap().op_type, "softmax");
}

#[test]
fn the_default_opset_rises_to_what_the_model_needs() {
    let graph = graph(&[2], |b, x| {
        let whole = apply(b, Op::new("cast").with_attr("out_dtype", DataType::I32), x);
        vec![apply(
            b,
            Op::new("bitwise_and").with_input("Y", [whole]),
            whole,
        )]
    });
    assert_eq!(lower(&graph, None).unwrap().opset(), 18);
    let message = lower(&graph, 17).unwrap_err().to_string();
    assert!(
        message.contains("op 1 (`bitwise_and`): ONNX's `BitwiseAnd` needs opset 18"),
        "{message}"
    );
    assert!(message.contains("pass `--opset 18`"), "{message}");
    for opset in [10, 22] {
        assert!(
            lower(&graph, opset)
                .unwrap_err()
                .to_string()
                .contains("from 11 to 21")
        );
    }
}

#[test]
fn all_problems_come_in_one_message() {
    let graph = graph(&[-1, -1, 2, 2], |b, x| {
        let unknown = apply(b, Op::new("mystery"), x);
        vec![
            apply(b, Op::new("mystery"), unknown),
            apply(b, Op::new("softmax").with_attr("axis", 9), x),
            apply(b, Op::new("dropout"), x),
            apply(b, Op::new("squeeze2"), x),
            apply(b, Op::new("softmax").with_attr("axis", "last"), x),
        ]
    });
    let message = lower(&graph, None).unwrap_err().to_string();
    let expected = [
        "op 0 (`mystery`) and 1 more: there is no ONNX rule",
        "a tensor of rank 4 has no axis 9",
        "saved for training",
        "the rank is unknown",
        "`axis`",
    ];
    let lines: Vec<_> = message.lines().skip(1).collect();
    assert_eq!(lines.len(), expected.len(), "{message}");
    for (line, words) in lines.iter().zip(expected) {
        assert!(line.contains(words), "{message}");
    }
}

#[test]
fn a_given_input_shape_reaches_every_op() {
    let shift = Op::new("temporal_shift").with_attr("seg_num", 2);
    let graph = graph(&[-1, -1, 2, 2], |b, x| {
        let y = apply(b, Op::new("relu"), x);
        // What the program declares is stale now.
        b.graph_mut()[y].shape = Some(vec![Some(9); 4]);
        vec![apply(b, shift, y)]
    });
    let model = with_shape(&graph, "x", &[4, 8, 3, 5]).unwrap();
    assert_eq!(output_shape(&model, 0), [4, 8, 3, 5].map(Some));
    assert!(!op_types(&model).contains(&"Shape"));
    assert!(
        with_shape(&graph, "x", &[4, 8])
            .unwrap_err()
            .contains("it has 4 axes")
    );
    assert!(
        with_shape(&graph, "y", &[])
            .unwrap_err()
            .contains(r#"it has ["x"]"#)
    );
}

#[test]
fn an_input_shape_that_the_model_cannot_take_is_refused() {
    let graph = graph(&[-1, 3], |b, x| {
        let bias = b.constant(zeros(&[3]));
        let reshape = Op::new("reshape2").with_attr("shape", [2, 3]);
        vec![add(b, x, bias), apply(b, reshape, x)]
    });
    let message = with_shape(&graph, "x", &[2, 4]).unwrap_err();
    assert!(
        message.contains("(`elementwise_add`): the shapes [2, 4] and [3] do not broadcast"),
        "{message}"
    );
    assert!(
        message.contains("(`reshape2`): the shape [2, 4] cannot be changed to [2, 3]"),
        "{message}"
    );
}

#[test]
fn outputs_keep_their_order_whatever_they_are() {
    let graph = graph(&[2], |b, x| {
        let (y, weight) = (apply(b, Op::new("relu"), x), b.constant(zeros(&[5])));
        apply(b, Op::new("tanh"), x);
        vec![weight, y, x, y]
    });
    let model = lower(&graph, None).unwrap();
    assert_eq!(
        op_types(&model),
        ["Relu", "Identity", "Identity", "Identity"]
    );
    let lowered = model.graph();
    let name = |&id: &VarId| lowered[id].name().split('.').next().unwrap();
    let names: Vec<_> = lowered.outputs().iter().map(name).collect();
    assert_eq!(names, ["constant", "relu", "x", "relu"]);
    assert_eq!(lowered[lowered.inputs()[0]].name(), "x");
    assert_eq!(bytes(&model), bytes(&lower(&graph, None).unwrap()));
}

#[test]
fn missing_weights_are_named() {
    let graph = graph(&[2], |b, x| {
        let mut weight = Variable::tensor("w", DataType::F32, [2]);
        weight.persistable = true;
        let weight = b.graph_mut().add_variable(weight);
        vec![add(b, x, weight)]
    });
    let message = lower(&graph, None).unwrap_err().to_string();
    assert!(message.contains("weight `w`: it has no value"), "{message}");
}

#[test]
fn an_output_that_no_rule_gives_fails_only_if_it_is_read() {
    let training = |read_mean: bool| {
        let graph = graph(&[2, 1, 5, 5], |b, x| {
            let [y, mean, variance] = ["y", "mean", "variance"].map(|name| b.variable(name));
            let zero = b.constant(zeros(&[1]));
            let norm = Op::new("batch_norm")
                .with_input("X", [x])
                .with_output("Y", [y]);
            let norm = norm
                .with_input("Mean", [zero])
                .with_input("Variance", [zero]);
            b.push(
                norm.with_output("MeanOut", [mean])
                    .with_output("VarianceOut", [variance]),
            );
            vec![if read_mean { mean } else { y }]
        });
        lower(&graph, None)
    };
    assert_eq!(
        output_shape(&training(false).unwrap(), 0),
        [2, 1, 5, 5].map(Some)
    );
    let message = training(true).unwrap_err().to_string();
    assert!(message.contains("`mean.2` cannot be computed"), "{message}");
}

#[test]
#[ignore = "needs the reference data"]
fn every_inference_op_has_a_rule_or_a_decomposition() {
    let names = std::fs::read_to_string(op_tests::reference("paddle/inference_ops.txt")).unwrap();
    let registry = Registry::global();
    let lacks_rule = |name: &&str| {
        let op = registry.find(name).unwrap();
        !registry.has_lowering::<Onnx>(op) && !registry.has_lowering::<Builder>(op)
    };
    let missing: Vec<_> = names.split_whitespace().filter(lacks_rule).collect();
    assert_eq!((names.split_whitespace().count(), missing), (190, vec![]));
}
