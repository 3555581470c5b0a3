//! Reading and printing the text form.

use crate::{assert_says, parse, print, program, run};
use op_model::{Graph, limits, text};
use proptest::prelude::*;

const LOOP: &str = include_str!("loop.mlir");

#[test]
fn what_is_printed_reads_back() {
    let graph = parse(LOOP);
    let again = parse(&print(&graph));
    assert_eq!((print(&again), run(&again)), (print(&graph), run(&graph)));
    assert_eq!(again[again.outputs()[0]].name(), "y");
}

#[test]
fn a_file_as_people_save_it_is_the_same_graph() {
    let saved = format!(
        "\u{feff}\n\n{}",
        LOOP.replace('\n', " // 注释\r\n\r\n").replace("  ", "\t")
    );
    assert_eq!(print(&parse(&saved)), print(&parse(LOOP)));
}

#[test]
fn a_mistake_gets_its_line_column_and_cause() {
    for (right, wrong, place, cause) in [
        (
            "(%x) : (!v) -> !v\n  %total",
            "(%y) : (!v) -> !v\n  %total",
            "line 8, column 17",
            "there is no value `%y` here",
        ),
        (
            "%r#0, %r#1, %last",
            "%r#0, %r#1, %next",
            "line 29, column 22",
            "there is no value `%next` here",
        ),
        (
            "%total = ",
            "%e = ",
            "line 9, column 3",
            "`%e` is defined twice",
        ),
        (
            "sum\"(%e)",
            "sum\"(%e) {keep_dims = true}",
            "line 9, column 33",
            "no attribute `keep_dims`; did you mean `keep_dim`",
        ),
        (
            "sum\"(%e)",
            "sum\"(%e) {dim = \"all\"}",
            "line 9, column 39",
            "attribute `dim`",
        ),
        (
            "sum\"(%e) : (!v)",
            "sum\"(%e) : (!b)",
            "line 9, column 35",
            "`%e` is float32[3], not bool[]",
        ),
        (
            "(%total, %limit) : (!n, !n)",
            "(%total) : (!n)",
            "line 10, column 11",
            "lacks the input `Y`",
        ),
        (
            "[20.0]",
            "[20.0, 1.0]",
            "line 7, column 40",
            "each element of a float32[]",
        ),
        (
            "(%on, %next, %either) : (!b, ",
            "(%next, %either) : (",
            "line 11, column 10",
            "2 results in its block, and must have 3",
        ),
        (
            "tensor<i1>",
            "!infrt.tensor<X86, NCHW, F33>",
            "line 5, column 6",
            "unknown precision `F33`",
        ),
        (
            "\"pd.exp\"(%x) : (!v) -> !v\n  %total",
            "\"exp\"(%x) : (!v) -> !v\n  %total",
            "line 8, column 8",
            "starts with its dialect",
        ),
        (
            "graph.if",
            "graph.iff",
            "line 16, column 15",
            "did you mean `if`",
        ),
    ] {
        assert_eq!(LOOP.matches(right).count(), 1, "{right}");
        assert_says(Graph::parse(LOOP.replace(right, wrong)), &[place, cause]);
    }
}

#[test]
fn a_later_version_is_refused() {
    let later = print(&parse(LOOP))
        .replace("graph.version = 1", "graph.version = 2")
        .replace("graph.yield", "graph:yield\" ?");
    assert_says(Graph::parse(later), &["format version is 2"]);
}

#[test]
fn nesting_has_a_limit() {
    let deep = |open: &str| format!("func.func @main() {{ \"a.b\"() {}", open.repeat(100_000));
    for text in [deep("({ \"a.b\"() "), deep("{a = ["), deep("{a = ") + "1"] {
        assert_says(
            Graph::parse(text),
            &["line 1", &format!("more than {}", limits::NESTING)],
        );
    }
}

#[test]
fn weights_go_to_a_file_that_must_fit() {
    let values = |count: usize| {
        format!(
            "%w = {count}: {}\n%y = pd.elementwise_add(%x, %w)\n%y",
            vec!["0.5"; count].join(", ")
        )
    };
    let [(graph, weights), (_, other)] = [100, 101].map(|count| {
        let (graph, mut weights) = (program("1", &values(count)), Vec::new());
        text::write_weights(&graph, &mut weights).unwrap();
        (graph, weights)
    });
    let read = |weights: &[u8]| {
        let mut again = parse(&print(&graph));
        again.read_weights(weights).map(|()| again)
    };
    assert_eq!(run(&read(&weights).unwrap()), run(&graph));
    assert_says(read(&other), &["weight `%w`", "float32[100]", "F32[101]"]);
    assert!((0..weights.len()).all(|end| read(&weights[..end]).is_err()));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1500, rng_seed: proptest::test_runner::RngSeed::Fixed(0), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn damaged_text_never_panics(is_printed: bool, edits in prop::collection::vec((any::<prop::sample::Index>(), 0..12usize, any::<prop::sample::Index>(), 0..12usize), 1..3)) {
        let mut bytes = if is_printed { print(&parse(LOOP)) } else { LOOP.into() }.into_bytes();
        for (at, removed, from, added) in edits {
            let (at, from) = (at.index(bytes.len() - 12), from.index(bytes.len() - 12));
            bytes.splice(at..at + removed, bytes[from..from + added].to_vec());
        }
        if let Ok(mut graph) = Graph::parse(bytes) {
            prop_assert_eq!(print(&parse(&print(&graph))), print(&graph));
            crate::passes().run(&mut graph, &op_model::rewrite::Passes::DEFAULT).unwrap();
            prop_assert_eq!(graph.verify(), Ok(()));
            drop(op_onnx::lower(&graph, &op_onnx::Options::default()));
        }
    }
}

#[test]
fn an_op_under_its_definitions_name_is_told_the_saved_one() {
    let graph = crate::program("2", "%y = pd.add(%x, %x)\n%y");
    let refused = op_model::Executor::<op_cpu::Cpu>::new(op_registry::Registry::global(), &graph);
    let message = refused.err().unwrap().to_string();
    assert!(
        message.contains("a program calls it `elementwise_add`"),
        "{message}"
    );
}

#[test]
fn a_result_must_have_the_type_that_its_op_gives() {
    let relu = |ty| {
        Graph::parse(format!(
            "func.func @main(%x: tensor<?x2xf32>) {{\n%y = \"pd.relu\"(%x) : (tensor<?x2xf32>) -> tensor<{ty}>\nreturn %y : tensor<{ty}>\n}}"
        ))
    };
    for ty in ["?x2xi32", "?x7xf32", "2xf32"] {
        let message = relu(ty).err().unwrap().to_string();
        assert!(
            message.contains("line 2") && message.contains("but the op gives float32[?, 2]"),
            "{message}"
        );
    }
    let graph = relu("5x?xf32").unwrap();
    assert_eq!(graph.outputs(), [graph.find("y").unwrap()]);
}
