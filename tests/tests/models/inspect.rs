//! What an inspection finds and prints.

use crate::pdmodel::{Program, full, op, scale};
use op_model::{Graph, Inspection};
use op_registry::{DataType, Registry};

fn inspect(graph: &Graph) -> Inspection<'_> {
    Inspection::new(Registry::global(), graph)
}

#[test]
fn one_run_tells_everything() {
    let mut program = Program::new(&[-1, 3]);
    program
        .input("flags", DataType::Bool, &[1], 1)
        .push(
            op("reduce_max X=x -> Out=a")
                .with_attr("dim", [0])
                .with_attr("keep_dim", 1),
        )
        .push(op("elementwise_add X=x Y=x -> Out=b"))
        .push(op("leaky_relu X=x -> Out=c"))
        .push(op("roi_align X=x ROIs=x -> Out=c"))
        .push(op("reshape2 X=x Shape=x -> Out=d"))
        .push(op("softmax X=flags -> Out=e"))
        .push(op("frobnicate X=x -> Out=f"))
        .push(op("relu -> Out=g"))
        .push(op("softmax X=x -> Out=h").with_attr("axis", "last"))
        .push(op("tanh X=x -> Out=i"))
        .version("tanh", 9)
        .fetch("a");
    let graph = program.graph();
    let inspection = inspect(&graph);
    let text = inspection.to_string();
    let text = Vec::from_iter(text.split_whitespace()).join(" ");
    for part in [
        "Inputs x float32[?, 3] flags bool[1] Outputs a float32[?] Ops 2 feed 2 softmax softmax",
        "1 elementwise_add add",
        "1 elementwise_add.axis defaulted to -1",
        "1 reduce_max.keep_dim converted from INT",
        "1 roi_align.aligned upgraded to false",
        "1 reshape2.shape taken from a tensor",
        "Ops with no definition 1 frobnicate first at block 0, op 8",
        "Ops with no kernel 1 softmax first at block 0, op 7",
    ] {
        assert!(text.contains(part), "{part:?} is not in {text}");
    }
    let expected = [
        ("op 8 (`frobnicate`)", "defined"),
        ("op 9 (`relu`)", "`X`"),
        ("op 10 (`softmax`)", "STRING"),
        ("op 11 (`tanh`)", "version 9"),
    ];
    assert_eq!(
        inspection.faults().len(),
        expected.len(),
        "{:?}",
        inspection.faults()
    );
    for (fault, (place, cause)) in inspection.faults().iter().zip(expected) {
        assert!(
            fault.to_string().contains(place) && fault.to_string().contains(cause),
            "{fault}"
        );
    }
}

#[test]
fn ops_keep_their_block_and_index() {
    let graph = crate::control_flow::sample().graph();
    let inspection = inspect(&graph);
    let place = |name: &str| {
        let op = inspection
            .ops()
            .iter()
            .find(|it| it.op.op_type == name)
            .unwrap()
            .op;
        (op.block().index(), op.index())
    };
    assert_eq!(
        ["while", "increment", "relu", "fetch"].map(place),
        [(0, 4), (1, 2), (2, 0), (0, 10)]
    );
}

fn branching() -> Graph {
    let mut program = Program::new(&[-1]);
    program.push(full("yes", DataType::Bool, 1.0));
    program.only_if("yes", |then| {
        _ = then.push(scale("x", "x", 1e-7, f32::INFINITY))
    });
    program.fetch("x").graph()
}

#[test]
fn mlir_has_regions_and_infrt_types() {
    let graph = branching();
    let text = inspect(&graph).mlir().to_string();
    let text = text
        .replace("!infrt.tensor<X86, NCHW, F32>", "F")
        .replace("!infrt.tensor<X86, NCHW, BOOL>", "B");
    let expected = r#""builtin.module"() ({
  "func.func"() <{sym_name = "main", function_type = (F) -> (F), arg_attrs = [{graph.name = "x", graph.shape = [-1]}], res_attrs = [{graph.name = "x.6"}]}> ({
  ^bb0(%0: F):
    %1 = "pd.fill_constant"() {dtype = "bool", shape = [1], value = 1.0, graph.operands = [], graph.results = ["Out"], graph.version = 0, graph.shapes = [[-1]]} : () -> (B)
    %2 = "graph.if"(%1) ({
    ^bb0():
      %3 = "pd.scale"(%0) {bias = 0x7F800000 : f32, scale = 1.0000000116860974e-7, graph.operands = ["X"], graph.results = ["Out"], graph.shapes = [[-1]]} : (F) -> (F)
      "graph.yield"(%3) : (F) -> ()
    }, {
    ^bb0():
      "graph.yield"(%0) : (F) -> ()
    }) {graph.shapes = [[-1]]} : (B) -> (F)
    "func.return"(%2) : (F) -> ()
  }) : () -> ()
}) {graph.version = 1} : () -> ()
"#;
    assert_eq!(text, expected);
}

#[test]
fn dot_has_a_frame_for_each_block() {
    let expected = r#"digraph model {
  node [shape=box, style=rounded];
  n1 [label="x", shape=ellipse];
  n2 [label="fill_constant"];
  n3 [label="conditional_block"];
  subgraph cluster_1 {
  label="block 1";
  n4 [label="scale"];
  }
  n5 [label="output 0", shape=ellipse];
  n2 -> n3 [label="bool[?]"];
  n1 -> n4 [label="float32[?]"];
  n4 -> n3 [label="float32[?]"];
  n1 -> n3 [label="float32[?]"];
  n3 -> n5 [label="float32[?]"];
}
"#;
    assert_eq!(inspect(&branching()).dot().to_string(), expected);
}

#[test]
fn names_from_the_file_stay_text() {
    const NAME: &str = "a\"];\n\\N&é\x1b";
    let mut odd = op("any ->").with_input("X", [NAME]).with_attr(NAME, NAME);
    odd.op_type = NAME.into();
    let graph = Program::new(&[1])
        .input(NAME, DataType::F32, &[1], 1)
        .push(odd)
        .graph();
    let inspection = inspect(&graph);
    let for_people = r#"a\"];\n\\N&é\u{1b}"#;
    for (text, escaped, count) in [
        (inspection.to_string(), for_people, 3),
        (
            inspection
                .faults()
                .iter()
                .map(ToString::to_string)
                .collect::<String>(),
            for_people,
            1,
        ),
        (
            inspection.mlir().to_string(),
            r#"a\22];\0A\5CN&\C3\A9\1B""#,
            4,
        ),
        (
            inspection.dot().to_string(),
            r#""a\"];\\n\\N&amp;é\\u{1b}""#,
            2,
        ),
    ] {
        assert_eq!(text.matches(escaped).count(), count, "{text}");
    }
}
