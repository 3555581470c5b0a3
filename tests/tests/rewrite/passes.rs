//! The default passes.

use crate::{assert_becomes, assert_says, op_names, parse, passes, program};
use op_model::rewrite::Passes;

const NORM: &str = "%m = 2: 0.5, -1.0
    %v = 2: 4.0, 0.25
    %s = 2: 2.0, -3.0
    %t = 2: 1.0, 7.0
    %w = 2x2x1x1: 1.0, 2.0, -3.0, 4.0";

#[test]
fn constants_are_computed_unless_they_grow_or_are_random() {
    let ones = |size: &str| {
        format!(
            "%c = pd.fill_constant() {{shape = [{size}], value = 4.0}}\n%r = pd.sqrt(%c)\n%y = pd.elementwise_add(%x, %r)\n%y"
        )
    };
    assert_becomes(&program("1", &ones("3")), &["constants"], "elementwise_add");
    assert_becomes(
        &program("1", &ones("300, 300")),
        &["constants"],
        "fill_constant sqrt elementwise_add",
    );
    let mut random = program(
        "1",
        "%a = pd.uniform_random() {shape = [1]}\n%b = pd.uniform_random() {shape = [1]}\n%a, %b",
    );
    passes().run(&mut random, &Passes::DEFAULT).unwrap();
    assert_eq!(op_names(&random), "uniform_random uniform_random");
}

#[test]
fn the_declared_size_of_an_input_is_no_constant() {
    let graph = program(
        "3",
        "%s = pd.shape(%x)\n%y = pd.cast(%s) {out_dtype = \"float32\"}\n%y",
    );
    assert_becomes(&graph, &Passes::DEFAULT, "shape cast");
}

#[test]
fn equal_ops_are_merged() {
    for (lines, expected) in [
        (
            "%a = pd.exp(%x)\n%b = pd.sin(%a)\n%c = pd.exp(%x)\n%d = pd.sin(%c)\n%y = pd.elementwise_sub(%b, %d)",
            "exp sin elementwise_sub",
        ),
        (
            "%e = pd.exp(%x)\n%a = pd.elementwise_mul(%x, %e)\n%b = pd.elementwise_mul(%e, %x)\n%y = pd.elementwise_sub(%a, %b)",
            "exp elementwise_mul elementwise_sub",
        ),
        (
            "%e = pd.exp(%x)\n%a = pd.elementwise_sub(%x, %e)\n%b = pd.elementwise_sub(%e, %x)\n%y = pd.elementwise_mul(%a, %b)",
            "exp elementwise_sub elementwise_sub elementwise_mul",
        ),
        (
            "%a = pd.elu(%x) {alpha = 2.0}\n%b = pd.elu(%x) {alpha = 3.0}\n%y = pd.elementwise_sub(%a, %b)",
            "elu elu elementwise_sub",
        ),
        (
            "%c = 1: 2.0\n%d = 1: 2.0\n%a = pd.elementwise_div(%x, %c)\n%b = pd.elementwise_div(%x, %d)\n%y = pd.elementwise_sub(%a, %b)",
            "elementwise_div elementwise_sub",
        ),
    ] {
        assert_becomes(&program("3", &format!("{lines}\n%y")), &["cse"], expected);
    }
}

#[test]
fn outputs_keep_their_names() {
    let graph = program(
        "3",
        "%a = pd.exp(%x)\n%b = pd.exp(%x)\n%c = pd.assign(%x)\n%d = pd.sin(%x)\n%e = pd.assign(%d)\n%a, %b, %c, %e",
    );
    let after = assert_becomes(&graph, &Passes::DEFAULT, "exp exp assign sin");
    assert_eq!(
        Vec::from_iter(after.outputs().iter().map(|&id| after[id].name())),
        ["a", "b", "c", "e"]
    );
}

#[test]
fn identities_go() {
    for (line, expected) in [
        ("pd.scale(%a)", "exp sin"),
        ("pd.scale(%a) {bias = 1.0}", "exp scale sin"),
        ("pd.cast(%a) {out_dtype = \"float32\"}", "exp sin"),
        (
            "pd.dropout(%a) {is_test = true, dropout_implementation = \"upscale_in_train\"}",
            "exp sin",
        ),
        (
            "pd.dropout(%a) {is_test = true, dropout_prob = 0.25}",
            "exp scale sin",
        ),
        ("pd.concat(%a)", "exp sin"),
        ("pd.transpose2(%a) {axis = [0, 1, 2]}", "exp sin"),
        (
            "pd.transpose2(%a) {axis = [1, 2, 0]}\n%c = pd.transpose2(%b) {axis = [2, 0, 1]}",
            "exp sin",
        ),
        (
            "pd.transpose2(%a) {axis = [1, 2, 0]}\n%c = pd.transpose2(%b) {axis = [0, 2, 1]}",
            "exp transpose2 sin",
        ),
        ("1x1: 1.0\n%c = pd.elementwise_mul(%b, %a)", "exp sin"),
        (
            "1x1x1x1: 1.0\n%c = pd.elementwise_mul(%b, %a)",
            "exp elementwise_mul sin",
        ),
    ] {
        let last = if line.contains("%c") { "%c" } else { "%b" };
        assert_becomes(
            &program(
                "2x3x1",
                &format!("%a = pd.exp(%x)\n%b = {line}\n%y = pd.sin({last})\n%y"),
            ),
            &["identities"],
            expected,
        );
    }
}

#[test]
fn what_follows_a_layer_goes_into_its_weights() {
    let norm = |x: &str, more: &str| {
        format!("%y, %m2, %v2 = pd.batch_norm({x}, %m, %v, %s, %t) {{is_test = true{more}}}")
    };
    let (conv, bias) = (
        "%c = pd.conv2d(%x, %w)",
        "%b = pd.elementwise_add(%c, %t) {axis = 1}",
    );
    let last = ", data_layout = \"NHWC\"";
    for (lines, expected) in [
        (format!("{conv}\n{}", norm("%c", "")), "conv2d elementwise_add"),
        (format!("{conv}\n{bias}\n{}", norm("%b", "")), "conv2d elementwise_add"),
        (format!("%c = pd.conv2d(%x, %w) {{data_format = \"NHWC\"}}\n{}", norm("%c", last)), "conv2d elementwise_add"),
        (format!("%c = pd.conv2d_transpose(%x, %w)\n{}", norm("%c", "")), "conv2d_transpose elementwise_add"),
        (format!("%d = 2x1x1x1: 2.0, 3.0\n%c = pd.conv2d_transpose(%x, %d) {{groups = 2}}\n{}", norm("%c", "")), "conv2d_transpose elementwise_add"),
        (format!("{conv}\n{bias}\n%e = pd.scale(%b) {{scale = 3.0, bias = 1.0, bias_after_scale = false}}\n%f = 2x1x1: 5.0, 6.0\n%y = pd.elementwise_mul(%f, %e)"), "conv2d elementwise_add"),
        ("%k = 2x2: 1.0, 2.0, 3.0, 4.0\n%c = pd.matmul_v2(%x, %k) {trans_y = true}\n%y = pd.elementwise_mul(%c, %s)".into(), "matmul_v2"),
        // These are along another axis than the channels, or depend on the batch.
        (format!("{conv}\n{}", norm("%c", last)), "conv2d batch_norm"),
        (format!("{conv}\n%y = pd.elementwise_mul(%c, %s)"), "conv2d elementwise_mul"),
        (format!("%k = 2x2: 1.0, 2.0, 3.0, 4.0\n%c = pd.matmul_v2(%x, %k)\n{}", norm("%c", "")), "matmul_v2 batch_norm"),
        (format!("{conv}\n{}", norm("%c", ", trainable_statistics = true")), "conv2d batch_norm"),
    ] {
        assert_becomes(&program("2x2x2x2", &format!("{NORM}\n{lines}\n%y")), &["fold"], expected);
    }
}

#[test]
fn a_value_that_something_else_reads_is_kept() {
    let lines = format!(
        "{NORM}\n%c = pd.conv2d(%x, %w)\n%y, %m2, %v2 = pd.batch_norm(%c, %m, %v, %s, %t) {{is_test = true}}"
    );
    assert_becomes(
        &program("1x2x1x1", &format!("{lines}\n%y, %c")),
        &["fold"],
        "conv2d batch_norm",
    );
    assert_becomes(
        &program("1x2x1x1", &format!("{lines}\n%z = pd.exp(%m2)\n%y, %z")),
        &["fold"],
        "conv2d elementwise_add exp",
    );
}

#[test]
fn passes_work_in_loops_and_branches() {
    let graph = parse(include_str!("loop.mlir"));
    assert_becomes(
        &graph,
        &Passes::DEFAULT,
        "exp reduce_sum less_than graph.while elementwise_add graph.if sin sin reduce_sum less_than sin",
    );
}

#[test]
fn an_op_at_fault_is_left_for_a_run_to_refuse() {
    let mut graph = program(
        "1x2x1x1",
        &format!(
            "{NORM}\n%c = pd.conv2d(%x, %w) {{fuse_activation = \"relu\"}}\n%y = pd.scale(%c) {{scale = 2.0}}\n%y"
        ),
    );
    passes().run(&mut graph, &Passes::DEFAULT).unwrap();
    assert_eq!(op_names(&graph), "conv2d scale");
    assert!(crate::print(&graph).contains("fuse_activation = \"relu\""));
}

#[test]
fn an_unknown_pass_is_an_error() {
    assert_says(
        passes().run(&mut program("1", "%x"), &["flod"]),
        &["no pass `flod`", "`fold`"],
    );
}
