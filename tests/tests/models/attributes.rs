//! Attributes that are absent, or stored in another form than their op declares.

use crate::pdmodel::{Program, full, op, op_desc, proto};
use crate::support::{assert_close, assert_says, counting, floats, run, try_run, vector};
use op_model::{BlockId, HostTensor};
use op_registry::{DataType, OpDesc, SavedOp, Scalar, Value};

/// The `y` that these ops make of `x`.
#[track_caller]
fn output(x: HostTensor, ops: impl IntoIterator<Item = SavedOp>) -> HostTensor {
    let mut program = Program::new(&vec![-1; x.shape().len()]);
    for op in ops {
        program.push(op);
    }
    run(&program.fetch("y").graph(), x).remove(0)
}

#[test]
fn every_stored_type_reads_back() {
    let names = || vec!["x".to_owned(), "x".to_owned()];
    let scalars = [
        Scalar::Bool(true),
        Scalar::Int(i64::MIN),
        Scalar::Complex(1.0, -2.0),
    ];
    let values: [Value; 18] = [
        (-7).into(),
        1.5f32.into(),
        "né".into(),
        [i32::MIN, 300].into(),
        [0.25f32, f32::INFINITY].into(),
        vec![String::new(), "b".to_owned()].into(),
        true.into(),
        [false, true].into(),
        Value::Block(0),
        i64::MAX.into(),
        Value::Blocks(vec![0, 0].into()),
        [-1i64, 1 << 40].into(),
        [0.1f64].into(),
        Value::Var("x".into()),
        Value::Vars(names().into()),
        0.1f64.into(),
        Scalar::Float(0.1).into(),
        scalars.into(),
    ];
    let with = |op: SavedOp, value: &Value| op.with_attr(value.stored_name(), value.clone());
    let graph = Program::new(&[1])
        .push(values.iter().fold(op("any ->"), with))
        .graph();
    let read = graph.op(BlockId::ROOT, 1);
    for value in &values {
        // A variable that an attribute names is read in a slot of its own.
        let expected = match value {
            Value::Var(_) => Value::Var("VAR#0".into()),
            Value::Vars(_) => Value::Vars(vec!["VARS#0".to_owned(), "VARS#1".to_owned()].into()),
            other => other.clone(),
        };
        assert_eq!(read.attr(value.stored_name()), Some(expected));
    }
    assert_eq!(read.attrs.iter().count(), values.len());
    assert_eq!(read.input_variables("VARS#1"), graph.inputs());
}

#[test]
fn packed_lists_and_unknown_fields_are_read() {
    let packed = proto()
        .bytes(1, "axes")
        .int(2, 3)
        .bytes(6, [1, 0xac, 0x02])
        .int(6, 4)
        .int(99, 1);
    let desc = op_desc(&op("any ->"))
        .bytes(4, packed)
        .bytes(77, "from a later release");
    let graph = Program::new(&[1]).field(4, desc).graph();
    assert_eq!(
        graph.op(BlockId::ROOT, 1).attr("axes"),
        Some([1, 300, 4].into())
    );
}

#[test]
fn a_call_stack_need_not_be_utf8() {
    let stack = proto()
        .bytes(1, "op_callstack")
        .int(2, 5)
        .bytes(8, b"C:\\\xd3\xc3\xbb\xa7");
    let mut program = Program::new(&[1]);
    program
        .variable("y", "float32")
        .field(4, op_desc(&op("relu X=x -> Out=y")).bytes(4, stack));
    assert_close(
        &run(&program.fetch("y").graph(), vector(&[-1.0]))[0],
        &[1],
        &[0.0],
    );
}

#[test]
fn an_axis_may_name_a_variable() {
    let sum = op("reduce_sum X=x -> Out=y").with_attr("dim", Value::Var("axis".into()));
    let ops = [full("axis", DataType::I64, 1.0), sum];
    assert_close(&output(counting(&[2, 3]), ops), &[2], &[3.0, 12.0]);
}

#[test]
fn a_named_variable_has_its_value_at_that_op() {
    let sum =
        op("reduce_sum X=x -> Out=y").with_attr("dim", Value::Vars(vec!["axis".into()].into()));
    let axis = |value| full("axis", DataType::I64, value);
    let ops = [axis(1.0), axis(0.0), sum, axis(1.0)];
    assert_close(&output(counting(&[2, 3]), ops), &[3], &[3.0, 5.0, 7.0]);
}

#[test]
fn an_empty_list_of_booleans_is_any_empty_list() {
    let squeeze = |axes: Vec<bool>| op("squeeze2 X=x -> Out=y").with_attr("axes", axes);
    assert_close(
        &output(counting(&[1, 2, 1]), [squeeze(vec![])]),
        &[2],
        &[0.0, 1.0],
    );
    let graph = Program::new(&[-1])
        .push(squeeze(vec![true]))
        .fetch("y")
        .graph();
    assert_says(
        try_run(&graph, counting(&[1])),
        &["squeeze2", "axes", "BOOLEANS"],
    );
}

#[test]
fn an_int_is_a_bool_and_one_value_a_list() {
    let max = op("reduce_max X=x -> Out=y")
        .with_attr("dim", 0)
        .with_attr("keep_dim", 1);
    assert_close(&output(counting(&[2, 2]), [max]), &[1, 2], &[2.0, 3.0]);
}

#[test]
fn absent_attributes_have_their_defaults() {
    let mut program = Program::new(&[1, 1, 2, 2]);
    program.weight("w", floats(&[1, 1, 1, 2], &[1.0, 10.0]));
    program
        .push(op("conv2d Input=x Filter=w -> Output=y"))
        .fetch("y");
    assert_close(
        &run(&program.graph(), counting(&[1, 1, 2, 2]))[0],
        &[1, 1, 2, 1],
        &[10.0, 32.0],
    );

    let swish = output(vector(&[1.0]), [op("swish X=x -> Out=y")]);
    assert_close(&swish, &[1], &[1.0 / (1.0 + (-1f64).exp())]);
}

#[test]
fn the_version_map_gives_each_ops_version() {
    let mut program = Program::new(&[1]);
    program
        .push(op("leaky_relu X=x -> Out=y"))
        .push(op("relu X=x -> Out=z"));
    let graph = program.version("leaky_relu", 1).graph();
    assert_eq!(graph.op(BlockId::ROOT, 1).version(), Some(1));
    assert_eq!(graph.op(BlockId::ROOT, 2).version(), Some(0));
}

#[test]
fn a_saved_name_is_not_taken_for_a_definition_name() {
    // The first `nearest_interp` has one `scale`, and the first `matmul` an `alpha`.
    let resize = op("nearest_interp X=x -> Out=y").with_attr("scale", 2f32);
    let resize = resize
        .with_attr("interp_method", "nearest")
        .with_attr("align_corners", false);
    let resized = output(counting(&[1, 1, 1, 2]), [resize]);
    assert_close(&resized, &[1, 1, 2, 4], &[0., 0., 1., 1., 0., 0., 1., 1.]);

    let product = op("matmul X=x Y=x -> Out=y").with_attr("alpha", 0.5f32);
    assert_close(
        &output(counting(&[2, 2]), [product]),
        &[2, 2],
        &[1.0, 1.5, 3.0, 5.5],
    );
}

#[test]
fn a_shape_may_be_of_either_width() {
    let fill = full("y", DataType::F32, 7.0).with_attr("shape", [1i32, 2]);
    assert_close(&output(vector(&[0.0]), [fill]), &[1, 2], &[7.0, 7.0]);
    let reshape = op("reshape2 X=x -> Out=y").with_attr("shape", [2i64, 1]);
    assert_close(&output(counting(&[2]), [reshape]), &[2, 1], &[0.0, 1.0]);
}

#[test]
fn a_list_of_tensors_overrides_the_shape() {
    let reshape = op("reshape2 X=x ShapeTensor=rows,rest -> Out=y").with_attr("shape", [-1, -1]);
    let ops = [
        full("rows", DataType::I32, 3.0),
        full("rest", DataType::I64, -1.0),
        reshape,
    ];
    assert_eq!(output(counting(&[6]), ops), counting(&[3, 2]));
}

#[test]
fn softmax_takes_an_inner_axis() {
    let softmax = op("softmax X=x -> Out=y").with_attr("axis", 0);
    let x = floats(&[2, 2], &[0.0, 5.0, 3f32.ln(), 5.0]);
    assert_close(&output(x, [softmax]), &[2, 2], &[0.25, 0.5, 0.75, 0.5]);
}

#[test]
fn values_may_be_scalars_or_a_typed_list() {
    const LARGE: i64 = (1 << 60) + 1;
    let assign = op("assign_value -> Out=y:int64").with_attr("shape", [2]);
    let assign = assign.with_attr("dtype", DataType::I64);
    for op in [
        assign
            .clone()
            .with_attr("values", [Scalar::Int(LARGE), Scalar::Int(-1)]),
        assign.with_attr("int64_values", [LARGE, -1]),
    ] {
        assert_eq!(output(vector(&[0.0]), [op]).to_vec::<i64>(), [LARGE, -1]);
    }
}
