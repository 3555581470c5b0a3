//! Programs, weights and inputs that are at fault.

use crate::control_flow::sample;
use crate::pdmodel::{Program, op, op_desc, proto, saved_tensor, tensor_header};
use crate::support::{assert_says, counting, try_run, vector};
use op_cpu::Cpu;
use op_model::{Executor, Graph, HostTensor};
use op_registry::{DataType, Registry, Value};

pub(crate) const LFS_POINTER: &str =
    "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";

#[test]
fn a_foreign_file_is_named() {
    let files: [(&[u8], &str); 11] = [
        (b"", "empty"),
        (LFS_POINTER.as_bytes(), "Git LFS pointer"),
        (b"<!DOCTYPE html>", "web page"),
        (b"PK\x03\x04", "archive"),
        (b"\x80\x04\x95", "pickle"),
        (b"\x08\x07\x12\x07pytorch", "ONNX"),
        (b"\xff\xfe{\0", "UTF-16"),
        (&saved_tensor(&vector(&[1.0])), "weights"),
        (b"{\"hidden_size\": 768}", "JSON, but not a Paddle program"),
        (b"{\"program\": 1", "not a Paddle program"),
        (b"Global:\n  model_name: x", "not a Paddle program"),
    ];
    for (bytes, words) in files {
        assert_says(Graph::parse(bytes.to_vec()), &[words]);
    }
}

#[test]
fn a_block_of_123_bytes_is_not_taken_for_json() {
    let block = proto().int(1, 0).int(2, -1).bytes(15, [0; 108]);
    let program = proto().bytes(1, block).0;
    assert!(program.starts_with(b"\n{"));
    assert_eq!(Graph::parse(program).unwrap().blocks().len(), 1);
}

#[test]
fn every_truncation_is_refused() {
    let mut program = sample();
    let (whole, weights) = (program.bytes(), program.weight_bytes());
    // Protobuf cannot tell a file that ends between two fields from a whole one, and only the
    // last two fields, the release and the version map, are not needed by the others.
    let accepted = (0..whole.len()).filter(|&end| Graph::parse(whole[..end].to_vec()).is_ok());
    assert_eq!(accepted.count(), 2);
    assert_says(
        Graph::parse(whole[..whole.len() / 2].to_vec()),
        &["cut short"],
    );

    let mut graph = program.fetch("x").graph();
    for end in 0..weights.len() {
        assert_says(graph.read_weights(&weights[..end]), &["`w`", "cut short"]);
    }
    let json = crate::paddle3::sample().to_string();
    for end in (1..json.len()).step_by(7) {
        assert_says(Graph::parse(json[..end].to_owned()), &["cut short"]);
    }
}

#[test]
fn a_size_past_the_end_is_refused() {
    assert_says(
        Graph::parse(proto().claim(1, 1 << 60).0),
        &["claims 1152921504606846976 bytes"],
    );
    let attr = proto().bytes(1, "never_read").int(2, 2).claim(5, u64::MAX);
    let bytes = Program::new(&[1])
        .field(4, op_desc(&op("relu ->")).bytes(4, attr))
        .bytes();
    assert_says(Graph::parse(bytes), &["block 0, op 1 (`relu`)", "claims"]);
}

#[test]
fn a_broken_attribute_is_refused_though_nothing_reads_it() {
    let named = || proto().bytes(1, "spare");
    for (attr, words) in [
        (named().int(2, 18), "`spare` has no type"),
        (named().int(2, 1).int(4, 1), "not of the type"),
        (named().int(2, 4).bytes(7, [0; 3]), "cut short"),
        (
            named().int(2, 16).bytes(20, proto().int(1, 9)),
            "not of the type",
        ),
    ] {
        let bytes = Program::new(&[1])
            .field(4, op_desc(&op("relu ->")).bytes(4, attr))
            .bytes();
        assert_says(Graph::parse(bytes), &["op 1", words]);
    }
}

#[test]
fn a_missing_variable_or_block_is_refused() {
    let repeat = |block| op("while Condition=x ->").with_attr("sub_block", Value::Block(block));
    let sum = op("reduce_sum X=x -> Out=y").with_attr("dim", Value::Var("gone".into()));
    for (op, words) in [
        (op("relu X=gone -> Out=y"), "no variable `gone`"),
        (sum, "no variable `gone`"),
        (repeat(7), "no block 7"),
        (repeat(-1), "no block -1"),
        (repeat(0), "block 0 is the root"),
        (op("while Condition=x ->"), "`sub_block`"),
        (op("while ->"), "`Condition`"),
    ] {
        assert_says(
            Graph::parse(Program::new(&[1]).push(op).bytes()),
            &["block 0, op 1", words],
        );
    }
}

#[test]
fn blocks_form_a_tree() {
    let again = op("while Condition=x ->").with_attr("sub_block", Value::Block(1));
    let bytes = Program::new(&[1])
        .repeat_while("x", |body| _ = body.push(again))
        .bytes();
    assert_says(Graph::parse(bytes), &["block 1, op 0", "another op's"]);

    let own_parent = proto()
        .raw(&Program::new(&[1]).bytes())
        .bytes(1, proto().int(1, 1).int(2, 1));
    assert_says(Graph::parse(own_parent.0), &["block 1", "parent"]);

    let mut program = Program::new(&[1]);
    program
        .only_if("x", |then| _ = then.push(op("relu X=x -> Out=inner")))
        .fetch("inner");
    assert_says(Graph::parse(program.bytes()), &["no variable `inner`"]);
}

#[test]
fn weights_must_fit_the_program() {
    let mut graph = Program::new(&[1]).weight("w", counting(&[2, 3])).graph();
    let right = saved_tensor(&counting(&[2, 3]));
    let doubles = HostTensor::from_elements(DataType::F64, [2, 3], &[0f64; 6]).unwrap();
    let levels = [&[0; 4][..], &u64::MAX.to_le_bytes()].concat();
    let files: [(&[u8], &[&str]); 6] = [
        (
            &saved_tensor(&counting(&[3, 2])),
            &["`w`", "float32[2, 3]", "float32[3, 2]"],
        ),
        (&saved_tensor(&doubles), &["`w`", "float64[2, 3]"]),
        (
            &[&right[..], &right].concat(),
            &["more than the program's weights"],
        ),
        (LFS_POINTER.as_bytes(), &["Git LFS pointer"]),
        (&levels, &["not a saved tensor"]),
        (
            &tensor_header(DataType::F32, &[2, -3]),
            &["not a saved tensor"],
        ),
    ];
    for (bytes, words) in files {
        assert_says(graph.read_weights(bytes), words);
    }
}

#[test]
fn nothing_is_allocated_by_a_size_that_both_files_claim() {
    for (shape, words) in [
        ([1 << 30, 1 << 30], "cut short"),
        ([1 << 40, 1 << 40], "no size"),
    ] {
        let ops = vec![crate::json::parameter(2, "w", &shape)];
        let mut graph = crate::json::graph(&[1], ops, &[2]);
        assert_says(
            graph.read_weights(&tensor_header(DataType::F32, &shape)[..]),
            &["`w`", words],
        );
    }
}

#[test]
fn inputs_must_have_the_right_name_shape_and_dtype() {
    let graph = Program::new(&[-1, 2])
        .input("ids", DataType::I64, &[1], 1)
        .fetch("x")
        .graph();
    let executor = Executor::<Cpu>::new(Registry::global(), &graph).unwrap();
    let run = |inputs: &[(&str, HostTensor)]| executor.run(&mut Default::default(), inputs);
    let ids = || {
        (
            "ids",
            HostTensor::from_elements(DataType::I64, [1], &[0i64]).unwrap(),
        )
    };
    let x = |shape: &[usize]| ("x", counting(shape));

    assert_eq!(run(&[ids(), x(&[3, 2])]).unwrap(), [counting(&[3, 2])]);
    assert_says(
        run(&[ids(), ("y", x(&[1, 2]).1)]),
        &["no input `y`", "`x`, `ids`", "`x` is missing"],
    );
    assert_says(
        run(&[ids(), x(&[2, 3])]),
        &["`x`", "shape", "float32[2, 3]", "float32[?, 2]"],
    );
    assert_says(run(&[ids(), x(&[2])]), &["`x`", "shape"]);
    assert_says(
        run(&[("ids", vector(&[0.0])), x(&[1, 2])]),
        &["`ids`", "dtype", "int64[1]"],
    );
    assert_says(run(&[ids(), ids(), x(&[1, 2])]), &["`ids` is given twice"]);
}

#[test]
fn an_image_may_differ_in_height_and_width() {
    let mut program = Program::new(&[-1, 1, 2, 2]);
    program
        .weight("w", counting(&[1, 1, 1, 1]))
        .push(op("conv2d Input=x Filter=w -> Output=y"));
    let graph = program.fetch("y").graph();
    assert_eq!(
        try_run(&graph, counting(&[1, 1, 3, 5])).unwrap()[0].shape(),
        [1, 1, 3, 5]
    );
    assert_eq!(
        graph
            .resized_inputs(&[("x", counting(&[1, 1, 3, 5]))])
            .len(),
        1
    );
    assert_eq!(
        graph
            .resized_inputs(&[("x", counting(&[7, 1, 2, 2]))])
            .len(),
        0
    );
    assert_says(try_run(&graph, counting(&[1, 3, 2, 2])), &["wrong shape"]);
    assert_says(try_run(&graph, counting(&[1, 1, 2])), &["wrong shape"]);

    let graph = program
        .push(op("reshape2 X=y -> Out=z").with_attr("shape", [4]))
        .graph();
    assert_says(
        try_run(&graph, counting(&[1, 1, 3, 5])),
        &["float32[?, 1, 2, 2]", "reshape2"],
    );
}

#[test]
fn all_that_stops_a_run_is_told_at_once() {
    let mut program = Program::new(&[1]);
    program
        .weight("w", vector(&[1.0]))
        .variable("never", "float32")
        .input("flags", DataType::Bool, &[1], 1)
        .push(op("frobnicate X=x -> Out=a"))
        .push(op("frobnicate X=w -> Out=b"))
        .push(op("softmax X=flags -> Out=c"))
        .push(op("relu X=never -> Out=d"))
        .only_if("x", |then| _ = then.push(op("twiddle ->")))
        .fetch("x");
    let words = [
        "block 0, op 2 (`frobnicate`) and 1 more",
        "block 1, op 0 (`twiddle`)",
        "op 4 (`softmax`)",
        "nothing has written",
        "weights are missing, such as `w`",
    ];
    assert_says(
        try_run(&Graph::parse(program.bytes()).unwrap(), vector(&[0.0])),
        &words,
    );
}

#[test]
fn a_kernels_error_has_the_ops_place() {
    let reshape = op("reshape2 X=x -> Out=y").with_attr("shape", [5]);
    let graph = Program::new(&[-1]).push(reshape).fetch("y").graph();
    assert_says(
        try_run(&graph, counting(&[4])),
        &["block 0, op 1 (`reshape2`)", "5"],
    );
}
