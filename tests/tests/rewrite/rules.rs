//! Rules from outside the catalogue, sound and unsound.

use crate::{assert_becomes, assert_says, op_names, own, passes, print, program};
use op_catalog::{Elementwise, ops, ops::build};
use op_model::rewrite::{Builder, RewriteError, RuleError, Val};
use op_registry::{DataType, Matched, Result, decomposition, rewrite};
use std::{cell::RefCell, error::Error};

#[rewrite(pass = "fuse", ops::Relu(x = ops::Add(x, y)))]
fn fuse(g: &mut Builder, add: Matched<ops::Add>, x: &Val, y: &Val) -> Result<Option<Val>> {
    Ok((add.axis()? == -1).then(|| own::build::add_relu(x, y).build(g)))
}

#[decomposition(own::AddRelu)]
fn add_relu(g: &mut Builder, x: &Val, y: &Val) -> Val {
    build::relu(&x.plus(y)).build(g)
}

#[rewrite(pass = "silu", ops::Multiply(x, y = ops::Sigmoid(x)))]
fn silu(g: &mut Builder, x: &Val) -> Val {
    build::silu(x).build(g)
}

#[test]
fn a_rule_fuses_or_declines() {
    let sum = |attrs: &str, outputs: &str| {
        program(
            "3",
            &format!("%a = pd.elementwise_add(%x, %x) {attrs}\n%y = pd.relu(%a)\n{outputs}"),
        )
    };
    let fused = assert_becomes(&sum("", "%y"), &["fuse"], "add_relu");
    assert!(op_onnx::lower(&fused, &op_onnx::Options::default()).is_ok());
    assert_becomes(&sum("{axis = 0}", "%y"), &["fuse"], "elementwise_add relu");
    assert_becomes(&sum("", "%y, %a"), &["fuse"], "elementwise_add relu");
}

#[test]
fn one_name_is_one_tensor_on_either_side() {
    for (operands, expected) in [
        ("%x, %s", "silu"),
        ("%s, %x", "silu"),
        ("%s, %e", "exp sigmoid elementwise_mul"),
    ] {
        let lines = format!(
            "%e = pd.exp(%x)\n%s = pd.sigmoid(%x)\n%y = pd.elementwise_mul({operands})\n%y"
        );
        assert_becomes(&program("3", &lines), &["silu"], expected);
    }
}

#[rewrite(pass = "circle", ops::Sin(x))]
fn there(g: &mut Builder, x: &Val) -> Val {
    build::cos(x).build(g)
}

#[rewrite(pass = "circle", ops::Cos(x))]
fn back(g: &mut Builder, x: &Val) -> Val {
    build::sin(x).build(g)
}

#[rewrite(pass = "grow", ops::Sin(x))]
fn twice(g: &mut Builder, x: &Val) -> Val {
    build::sin(&build::sin(x).build(g)).build(g)
}

#[rewrite(pass = "retype", ops::Sin(x))]
fn retype(g: &mut Builder, x: &Val) -> Val {
    build::cast(x, DataType::I32).build(g)
}

#[rewrite(pass = "overwrite", ops::Sin(x))]
fn overwrite(g: &mut Builder, x: &Val) -> Val {
    build::cos(x).giving_out(x).build(g)
}

#[rewrite(pass = "surplus", ops::Sin(x))]
fn surplus(_: &mut Builder, x: &Val) -> Vec<Val> {
    vec![x.clone(), x.clone()]
}

#[rewrite(pass = "invalid", ops::Sin())]
fn invalid(g: &mut Builder) -> Val {
    build::concat([]).build(g)
}

#[rewrite(pass = "keep", ops::Sin(x))]
fn keep(_: &mut Builder, x: &Val) -> Option<Val> {
    thread_local!(static KEPT: RefCell<Option<Val>> = const { RefCell::new(None) });
    KEPT.replace(Some(x.clone()))
}

#[rewrite(pass = "fail", ops::Sin())]
fn fail(_: &mut Builder) -> Result<Val, std::fmt::Error> {
    Err(std::fmt::Error)
}

#[test]
fn a_bad_rule_is_named_and_leaves_the_graph_as_it_was() {
    let before = program(
        "3",
        "%i = pd.assign(%x)\n%a = pd.sin(%i)\n%y = pd.sin(%a)\n%z = pd.exp(%y)\n%z",
    );
    for (pass, words) in [
        ("circle", &["does not end", "`there` and `back`"][..]),
        ("grow", &["does not end", "`twice`"]),
        (
            "retype",
            &[
                "op 1 (`sin`)",
                "`retype`",
                "rules.rs",
                "int32[?] would take the place of float32[?]",
            ],
        ),
        ("overwrite", &["`overwrite`", "`x` is given a value twice"]),
        ("surplus", &["`surplus`", "2 results"]),
        ("invalid", &["`invalid`", "lacks the input `X`"]),
        ("keep", &["`keep`", "another graph"]),
    ] {
        let mut graph = before.clone();
        assert_says(passes().run(&mut graph, &["identities", pass]), words);
        assert_eq!(print(&graph), print(&before));
    }
}

#[test]
fn a_rule_s_own_error_is_kept_whole() {
    let error = passes()
        .applied(program("3", "%y = pd.sin(%x)\n%y"), &["fail"])
        .unwrap_err();
    assert!(matches!(
        error,
        RewriteError::Rule {
            rule: "fail",
            source: RuleError::Failed(_),
            ..
        }
    ));
    let mut chain = std::iter::successors(Some(&error as &dyn Error), |&it| it.source());
    assert!(chain.any(|cause| cause.is::<std::fmt::Error>()));
}

#[rewrite(pass = "hoist", ops::Abs(x = ops::Tan(x)))]
fn hoist(g: &mut Builder, x: &Val) -> Val {
    build::tan(&build::abs(x).build(g)).build(g)
}

#[test]
fn a_rule_may_work_its_way_through_a_long_graph() {
    let chain: String = (0..2000)
        .map(|index| format!("%{} = pd.tan(%{index})\n", index + 1))
        .collect();
    let graph = program(
        "3",
        &format!("%0 = pd.exp(%x)\n{chain}%y = pd.abs(%2000)\n%y"),
    );
    assert!(op_names(&passes().applied(graph, &["hoist"]).unwrap()).starts_with("exp abs tan"));
}
