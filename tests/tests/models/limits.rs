//! Files at and past the stated limits.

use crate::json;
use crate::pdmodel::{Program, op, proto, scale};
use crate::support::{assert_says, run, vector};
use op_model::{Graph, Inspection, limits};
use op_registry::Registry;

fn nested(program: &mut Program, depth: usize) {
    match depth {
        0 => program.push(scale("x", "x", 2.0, 0.0)),
        _ => program.only_if("x", |inner| nested(inner, depth - 1)),
    };
}

fn nested_pdmodel(depth: usize) -> Vec<u8> {
    let mut program = Program::new(&[1]);
    nested(&mut program, depth);
    program.fetch("x").bytes()
}

fn nested_json(depth: usize) -> String {
    let regions = vec![
        json::region(&[], vec!["INNER".into()]),
        json::region(&[], vec![]),
    ];
    let branch = json::with_regions(json::op("1.if", &[1], &[], &[]), regions).to_string();
    let (open, close) = branch.split_once("\"INNER\"").unwrap();
    let double = json::op("1.add_", &[1, 1], &[(2, json::float())], &[]);
    let ops = format!("{}{double}{}", open.repeat(depth), close.repeat(depth));
    json::program(&[1], vec!["INNER".into()], &[1])
        .to_string()
        .replace("\"INNER\"", &ops)
}

#[test]
fn blocks_nest_up_to_the_limit() {
    for bytes in [
        nested_pdmodel(limits::NESTING),
        nested_json(limits::NESTING).into(),
    ] {
        let graph = Graph::parse(bytes).unwrap();
        assert_eq!(run(&graph, vector(&[3.0])), [vector(&[6.0])]);
        let inspection = Inspection::new(Registry::global(), &graph);
        assert_eq!(
            inspection
                .mlir()
                .to_string()
                .matches("\"graph.if\"")
                .count(),
            limits::NESTING
        );
    }
    let too_deep = limits::NESTING + 1;
    for bytes in [
        nested_pdmodel(too_deep),
        nested_json(too_deep).into(),
        nested_json(2000).into(),
    ] {
        assert_says(Graph::parse(bytes), &["more than 64 nested blocks"]);
    }
}

#[test]
fn deep_json_does_not_overflow_the_stack() {
    let deep = "[".repeat(200_000) + &"]".repeat(200_000);
    let relu = json::op(
        "1.relu",
        &[1],
        &[(2, json::float())],
        &[("a", json::attr("0.a_i32", "DEEP"))],
    );
    let text = json::program(&[1], vec![relu], &[2])
        .to_string()
        .replace("\"DEEP\"", &deep);
    assert_says(Graph::parse(text), &["attribute `a`"]);
}

#[test]
fn too_many_of_anything_are_refused() {
    let block = |field, count| {
        let items = proto().bytes(field, "").0.repeat(count);
        proto().bytes(1, proto().int(1, 0).int(2, -1).raw(&items)).0
    };
    assert_says(
        Graph::parse(block(4, limits::ITEMS + 1)),
        &["more than 1000000 ops"],
    );
    assert_says(
        Graph::parse(block(3, limits::ITEMS + 1)),
        &["more than 1000000 variables"],
    );
    assert_says(
        Graph::parse(Program::new(&[1; limits::RANK + 1]).bytes()),
        &["`x`", "dimensions"],
    );
    let long = "n".repeat(limits::NAME_BYTES + 1);
    assert_says(
        Graph::parse(Program::new(&[1]).variable(&long, "bool").bytes()),
        &["bytes in a name"],
    );
    let large = op("any ->").with_attr("text", "t".repeat(limits::ATTRIBUTE_BYTES));
    assert_says(
        Graph::parse(Program::new(&[1]).push(large).bytes()),
        &["bytes in an attribute"],
    );
    let attrs = 0..=limits::PARTS_OF_AN_OP;
    let wide = attrs.fold(op("any ->"), |op, index| {
        op.with_attr(&index.to_string(), 0)
    });
    assert_says(
        Graph::parse(Program::new(&[1]).push(wide).bytes()),
        &["more than 1024 attributes"],
    );
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file()
        .set_len(limits::PROGRAM_BYTES as u64 + 1)
        .unwrap();
    assert_says(
        Graph::load(file.path()),
        &["bytes in a program, which is the limit"],
    );
}
