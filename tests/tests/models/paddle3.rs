//! What an `inference.json` becomes.

use crate::control_flow::assert_single_assignment;
use crate::json::{
    attr, float, full, graph, int_array, list, op, parameter, program, region, tensor,
    with_regions, yields,
};
use crate::pdmodel::saved_tensor;
use crate::support::{assert_close, assert_says, counting, floats, run, try_run, vector};
use op_model::{BlockId, Graph};
use op_registry::OpDesc;
use serde_json::{Value as Json, json};

fn op_types(graph: &Graph) -> Vec<&str> {
    graph
        .all_ops()
        .map(|op| op.as_saved().get().op_type.as_str())
        .collect()
}

fn unary(name: &str, x: i64, out: i64) -> Json {
    op(name, &[x], &[(out, float())], &[])
}

fn binary(name: &str, x: i64, y: i64, out: i64) -> Json {
    op(name, &[x, y], &[(out, float())], &[])
}

fn less(x: i64, y: i64, out: i64) -> Json {
    op("1.less_than", &[x, y], &[(out, tensor("bool", &[1]))], &[])
}

fn vec_of(count: usize) -> Json {
    attr("0.t_vec", vec![float(); count])
}

/// Adds `w` to `x` three times in a loop, and then takes a branch.
pub(crate) fn sample() -> Json {
    let body = vec![
        binary("1.add", -2, 2, 7),
        op(
            "1.increment",
            &[-1],
            &[(8, float())],
            &[("value", attr("0.a_f32", 1))],
        ),
        less(8, 4, 9),
        yields(&[9, 8, 7]),
    ];
    let repeat = op("1.while", &[5, 3, 1], &[(10, float()), (11, float())], &[]);
    let branches = vec![
        region(&[], vec![unary("1.relu", 11, 12), yields(&[12])]),
        region(&[], vec![yields(&[11])]),
    ];
    let ops = vec![
        parameter(2, "w", &[2]),
        full(3, "f32", 0.0),
        full(4, "f32", 3.0),
        less(3, 4, 5),
        with_regions(repeat, vec![region(&[(-1, float()), (-2, float())], body)]),
        with_regions(unary("1.if", 5, 13), branches),
        int_array(14, &[-1, 1]),
        binary("1.reshape", 13, 14, 15),
    ];
    program(&[-1], ops, &[15])
}

#[test]
fn regions_run_in_every_format_version() {
    for version in 1..=4 {
        let mut program = sample();
        program["base_code"]["version"] = version.into();
        let mut graph = Graph::parse(program.to_string()).unwrap();
        graph
            .read_weights(&saved_tensor(&vector(&[1.0, -1.0]))[..])
            .unwrap();
        assert_eq!(graph.format, Some("Paddle JSON program"));
        assert_single_assignment(&graph);
        assert_close(&run(&graph, vector(&[1.0, 1.0]))[0], &[2, 1], &[4.0, 0.0]);
    }
}

#[test]
fn an_attribute_reads_the_same_before_and_after_it_was_widened() {
    for tag in ["0.a_f32", "0.a_f64"] {
        let relu = op(
            "1.leaky_relu",
            &[1],
            &[(2, float())],
            &[("negative_slope", attr(tag, 0.25))],
        );
        assert_close(
            &run(&graph(&[1], vec![relu], &[2]), vector(&[-2.0]))[0],
            &[1],
            &[-0.5],
        );
    }
}

#[test]
fn ops_get_their_saved_names_and_constants_become_attributes() {
    let attrs = [("keepdim", attr("0.a_bool", true))];
    let ops = vec![
        int_array(2, &[1]),
        op("1.sum", &[1, 2], &[(3, float())], &attrs),
    ];
    let graph = graph(&[2, 2], ops, &[3]);
    assert_eq!(op_types(&graph), ["feed", "reduce_sum", "fetch"]);
    let sum = graph.op(BlockId::ROOT, 1);
    assert_eq!(
        (sum.attr("dim"), sum.attr("keep_dim")),
        (Some([1i64].into()), Some(true.into()))
    );
    assert_eq!(sum.index(), 2, "an op keeps its place in the file");
    assert_close(&run(&graph, counting(&[2, 2]))[0], &[2, 1], &[1.0, 5.0]);
}

#[test]
fn a_constant_that_is_also_a_tensor_stays() {
    let ops = vec![
        full(2, "f32", 3.0),
        binary("1.scale", 1, 2, 3),
        binary("1.add", 3, 2, 4),
    ];
    assert_close(
        &run(&graph(&[1], ops, &[4]), vector(&[2.0]))[0],
        &[1],
        &[9.0],
    );
}

#[test]
fn a_computed_operand_stays_a_tensor() {
    let shape = op("1.shape64", &[1], &[(2, tensor("i64", &[1]))], &[]);
    let fill = op(
        "1.full_with_tensor",
        &[3, 2],
        &[(4, float())],
        &[("dtype", attr("1.a_dtype", "float32"))],
    );
    let graph = graph(&[-1], vec![shape, full(3, "f32", 7.0), fill], &[4]);
    assert_close(&run(&graph, counting(&[3]))[0], &[3], &[7.0; 3]);
}

#[test]
fn lists_vanish_into_slots() {
    let ops = vec![
        full(2, "i32", 0.0),
        op(
            "1.split_with_num",
            &[1, 2],
            &[(3, vec_of(2))],
            &[("num", attr("0.a_i32", 2))],
        ),
        op("0.split", &[3], &[(4, float()), (5, float())], &[]),
        op(
            "0.slice",
            &[3],
            &[(6, float())],
            &[("index", attr("0.a_i32", 1))],
        ),
        op("0.combine", &[5, 4, 6], &[(7, vec_of(3))], &[]),
        binary("1.concat", 7, 2, 8),
    ];
    let graph = graph(&[2], ops, &[8]);
    assert_eq!(op_types(&graph), ["feed", "split", "concat", "fetch"]);
    assert_close(&run(&graph, counting(&[2]))[0], &[3], &[1.0, 0.0, 1.0]);
}

#[test]
fn a_loop_may_overwrite_outer_values_in_place() {
    // The factor is a `full`, and yet no constant.
    let step = op(
        "1.increment_",
        &[2],
        &[(7, float())],
        &[("value", attr("0.a_f32", 1))],
    );
    let body = vec![
        binary("1.scale_", 1, 2, 6),
        step,
        less(2, 3, 8),
        op("1.assign_out_", &[8, 4], &[(9, tensor("bool", &[1]))], &[]),
        yields(&[4]),
    ];
    let repeat = with_regions(op("1.while", &[4], &[], &[]), vec![region(&[], body)]);
    let ops = vec![
        full(2, "f32", 2.0),
        full(3, "f32", 5.0),
        less(2, 3, 4),
        repeat,
    ];
    assert_close(
        &run(&graph(&[1], ops, &[1]), vector(&[1.0]))[0],
        &[1],
        &[24.0],
    );
}

#[test]
fn arrays_change_in_place() {
    let array = || {
        attr(
            "1.t_dense_tensor_array",
            json!([{"#": "0.t_f32"}, [1], "NCHW"]),
        )
    };
    let ops = vec![
        op(
            "1.create_array",
            &[],
            &[(2, array())],
            &[("dtype", attr("1.a_dtype", "Undefined(ALL_DTYPE)"))],
        ),
        full(3, "i64", 0.0),
        op("1.array_write_", &[2, 1, 3], &[(4, array())], &[]),
        op("1.array_length", &[2], &[(5, tensor("i64", &[1]))], &[]),
        unary("1.relu", 1, 6),
        op("1.array_write_", &[2, 6, 5], &[(7, array())], &[]),
        op(
            "1.array_pop",
            &[2],
            &[(8, array()), (9, float())],
            &[("index", attr("0.a_i32", 0))],
        ),
        binary("1.array_read", 2, 3, 10),
    ];
    let outputs = run(&graph(&[1], ops, &[9, 10]), vector(&[-1.0]));
    assert_eq!(outputs, [vector(&[-1.0]), vector(&[0.0])]);
}

#[test]
fn infinity_and_exact_integers_survive() {
    let mut infinite = full(2, "f32", 0.0);
    infinite["A"][1]["AT"] = json!({"#": "0.a_f64", "VD": "-INF"});
    let attrs = [
        ("shape", list("0.a_i32", &[1])),
        ("dtype", attr("1.a_dtype", "int64")),
        (
            "values",
            attr(
                "0.a_array",
                [attr("1.a_scalar", json!(["int64", i64::MAX - 1]))],
            ),
        ),
    ];
    let exact = op("1.assign_value_", &[3], &[(4, tensor("i64", &[1]))], &attrs);
    let graph = graph(&[1], vec![infinite, full(3, "i64", 0.0), exact], &[2, 4]);
    let outputs = run(&graph, vector(&[0.0]));
    assert_eq!(outputs[0], vector(&[f32::NEG_INFINITY]));
    assert_eq!(outputs[1].to_vec::<i64>(), [i64::MAX - 1]);
}

#[test]
fn only_persistable_values_are_in_the_weights_file() {
    let mut state = parameter(2, "a_state", &[1]);
    state["OA"][0] = 0.into();
    let mut buffer = op(
        "1.data",
        &[],
        &[(3, float())],
        &[("name", attr("0.a_str", "buffer"))],
    );
    buffer["OA"] = json!([{"N": "persistable", "AT": list("0.a_bool", &[true])}]);
    let mut graph = graph(&[1], vec![state, buffer], &[3]);
    graph
        .read_weights(&saved_tensor(&vector(&[5.0]))[..])
        .unwrap();
    assert_eq!(run(&graph, vector(&[0.0])), [vector(&[5.0])]);
}

#[test]
fn ops_that_a_pdmodel_saves_otherwise_keep_their_meaning() {
    let attrs = [
        ("is_sorted", attr("0.a_bool", false)),
        ("dtype", attr("1.a_dtype", "int64")),
    ];
    let outputs = [4, 5, 6, 7].map(|id| (id, float()));
    let ops = vec![
        unary("1.tril", 1, 2),
        unary("1.triu", 1, 3),
        op("1.unique", &[2], &outputs, &attrs),
    ];
    let outputs = run(
        &graph(&[2, 2], ops, &[2, 3, 4]),
        floats(&[2, 2], &[4.0, 3.0, 2.0, 1.0]),
    );
    assert_close(&outputs[0], &[2, 2], &[4.0, 0.0, 2.0, 1.0]);
    assert_close(&outputs[1], &[2, 2], &[4.0, 3.0, 0.0, 1.0]);
    assert_close(&outputs[2], &[4], &[0.0, 1.0, 2.0, 4.0]);
}

#[test]
fn an_op_without_a_definition_loads_and_is_named() {
    // `reshape2` is a saved name, which this format does not use.
    let graph = graph(
        &[1],
        vec![unary("1.reshape2", 1, 2), unary("3.mine", 2, 3)],
        &[3],
    );
    let words = ["op 1 (`pd_op.reshape2`)", "op 2 (`custom_op.mine`)"];
    assert_says(try_run(&graph, vector(&[0.0])), &words);
}

#[test]
fn ordinary_spellings_of_the_file_give_the_same_graph() {
    let clean = sample().to_string();
    let pretty = serde_json::to_string_pretty(&sample()).unwrap();
    let expected = format!(
        "{:?}",
        Graph::parse(clean.clone())
            .unwrap()
            .all_ops()
            .collect::<Vec<_>>()
    );
    for text in [
        format!("\u{feff}{clean}"),
        format!("\n{}\r\n", pretty.replace('\n', "\r\n")),
        clean.replace("1.add", "1.\\u0061dd"),
    ] {
        let graph = Graph::parse(text).unwrap();
        assert_eq!(
            format!("{:?}", graph.all_ops().collect::<Vec<_>>()),
            expected
        );
    }
}

#[test]
fn faults_are_told_with_their_place() {
    let branch = |then: Vec<Json>| {
        with_regions(
            unary("1.if", 1, 3),
            vec![region(&[], then), region(&[], vec![yields(&[1])])],
        )
    };
    let inner = || branch(vec![unary("1.relu", 1, 2), yields(&[2])]);
    let bad_dtype = [("dtype", attr("1.a_dtype", "float7"))];
    let cases: [(Vec<Json>, &[&str]); 9] = [
        (
            vec![unary("1.relu", 9, 2)],
            &["block 0, op 1 (`pd_op.relu`)", "no value %9"],
        ),
        (
            vec![inner(), unary("1.relu", 2, 4)],
            &["op 2", "no value %2"],
        ),
        (
            vec![branch(vec![yields(&[3])])],
            &["block 1, op 0", "no value %3"],
        ),
        (
            vec![branch(vec![yields(&[1, 1])])],
            &["pd_op.if", "2 values in its `yield`"],
        ),
        (vec![unary("1.if", 1, 2)], &["pd_op.if", "2 region"]),
        (vec![unary("1.relu", 1, 1)], &["%1 is defined twice"]),
        (vec![binary("1.relu", 1, 1, 2)], &["no place for operand 1"]),
        (
            vec![op("1.cast", &[1], &[(2, float())], &bad_dtype)],
            &["`dtype`", "float7"],
        ),
        (vec![json!({"#": "1.relu"})], &["op 1", "missing field"]),
    ];
    for (ops, words) in cases {
        assert_says(Graph::parse(program(&[1], ops, &[1]).to_string()), words);
    }
    let mut newer = sample();
    newer["base_code"]["version"] = 5.into();
    assert_says(Graph::parse(newer.to_string()), &["version is 5", "1 to 4"]);
}

#[test]
fn halves_and_backward_ends_follow_the_release() {
    let axes = [("axes", list("0.a_i32", &[0]))];
    let ops = vec![
        op(
            "1.round",
            &[1],
            &[(2, float())],
            &[("decimals", attr("0.a_i32", 0))],
        ),
        int_array(3, &[1]),
        int_array(4, &[-1]),
        int_array(5, &[-1]),
        op("1.strided_slice", &[1, 3, 4, 5], &[(6, float())], &axes),
    ];
    let mut program = program(&[-1], ops, &[2, 6]);
    for (version, rounded) in [(1, [1.0, 3.0]), (2, [0.0, 2.0])] {
        program["base_code"]["version"] = version.into();
        let outputs = run(
            &Graph::parse(program.to_string()).unwrap(),
            vector(&[0.5, 2.5]),
        );
        assert_eq!(outputs, [vector(&rounded), vector(&[])]);
    }
}
