//! Use lists, replacement and the verifier.

use crate::{assert_says, print, program, run};
use op_model::{BlockId, Reader};

#[test]
fn uses_are_listed_and_replaced_only_if_that_is_sound() {
    let mut graph = program(
        "2",
        "%a = pd.relu(%x)\n%b = pd.elementwise_add(%a, %a)\n%c = 3: 1.0, 2.0, 3.0\n%b, %a",
    );
    let [x, a, b, c] = ["x", "a", "b", "%c"].map(|name| graph.find(name).unwrap());
    let second = Reader::Op(BlockId::ROOT, 1);
    assert_eq!(
        graph.uses().of(a),
        [second, second, Reader::Results(BlockId::ROOT)]
    );
    assert_eq!(graph.uses().of(c), []);

    let before = print(&graph);
    assert_says(
        graph.replace_uses(x, b),
        &["op 0 (`relu`)", "`b` is read where it has no value"],
    );
    assert_says(
        graph.replace_uses(x, c),
        &["float32[3] would take the place of float32[2]"],
    );
    assert_eq!(print(&graph), before);
    graph.replace_uses(a, x).unwrap();
    assert_eq!(run(&graph)[0].1, [-4.0, -2.0]);
}

#[test]
fn an_unsound_graph_is_neither_run_nor_converted() {
    let mut graph = program("2", "%a = pd.relu(%x)\n%b = pd.exp(%a)\n%b");
    graph[BlockId::ROOT].ops.swap(0, 1);
    let words = ["op 0 (`exp`)", "`%a` is read where it has no value"];
    assert_says(
        op_model::Executor::<op_cpu::Cpu>::new(op_registry::Registry::global(), &graph),
        &words,
    );
    assert_says(op_onnx::lower(&graph, &op_onnx::Options::default()), &words);
}
