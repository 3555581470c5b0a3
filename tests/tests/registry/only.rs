//! `only` refuses, whoever asks; `harmless` and `only` show in the reference.

use crate::{assert_fails, dispatch::Any, dispatch::Toy};
use op_registry::spec::reference::plain_text;
use op_registry::*;

#[op_registry::ops("yaml/limited.yaml", dialect = "limited")]
mod limited {}

struct Sink;

impl LoweringTarget for Sink {
    type Tensor = Any;
    type Context = ();
    const NAME: &str = "sink";
}

#[kernel(limited::Blur, backend = Toy)]
fn blur(x: &Any) -> Any {
    x.clone()
}

#[lowering(limited::Blur, target = Sink)]
fn lower_blur(
    x: &Any,
    _residual: Option<&Any>,
    _level: Option<i32>,
    _gain: Scalar,
    _mode: &str,
    _is_test: bool,
    _seed: i32,
) -> Any {
    x.clone()
}

fn definition() -> &'static Op {
    let dialect = Registry::global().dialect("limited").unwrap();
    dialect.get("blur").unwrap()
}

fn saved() -> SavedOp {
    let op = SavedOp::new("blur").with_input("X", [("x", DataType::F32)]);
    op.with_output("out", ["y"]).with_attr("is_test", true)
}

/// What checking, mapping, a backend and a lowering target each say.
fn outcomes(desc: &SavedOp) -> [Result<()>; 4] {
    let (registry, op) = (Registry::global(), definition());
    [
        op.check(desc).into_iter().next().map_or(Ok(()), Err),
        op.map_checked(desc).map(drop),
        registry.bind_op::<Toy>(op, desc).map(drop),
        registry.bind_op_lowering::<Sink>(op, desc).map(drop),
    ]
}

#[test]
fn supported_values_pass_after_defaults_and_conversion() {
    for desc in [
        saved(),
        saved().with_attr("mode", "far").with_attr("seed", 7),
        saved().with_attr("is_test", 1).with_attr("gain", 1),
        saved().with_attr("fuse", "").with_attr("scales", [1.0f64]),
    ] {
        assert_eq!(outcomes(&desc), [Ok(()), Ok(()), Ok(()), Ok(())]);
    }
}

#[test]
fn everything_else_is_refused_by_name() {
    let mut training = saved();
    training.attrs.clear();
    for (desc, words) in [
        (training, "`is_test` is false, but only true is supported"),
        (
            saved().with_attr("fuse", "relu"),
            r#"`fuse` is "relu", but only "" is"#,
        ),
        (
            saved().with_attr("mode", "odd"),
            r#"only "near" or "far" is"#,
        ),
        (
            saved().with_attr("scales", [2.0f32]),
            "`scales` is {2.0}, but only {1.0}",
        ),
        (saved().with_attr("level", 3), "`level` is 3, but no value"),
        (saved().with_input("GainTensor", ["g"]), "`gain` comes from"),
        (
            saved().with_input("Residual", ["r"]),
            "`Residual` is not supported",
        ),
    ] {
        for outcome in outcomes(&desc) {
            assert_eq!(outcome.clone().unwrap_err().kind(), ErrorKind::Unsupported);
            assert_fails(outcome, &["op `blur`", words]);
        }
        assert!(definition().map(&desc).unwrap().is_some());
    }
}

#[test]
fn a_limited_attribute_of_another_type_is_refused() {
    for outcome in outcomes(&saved().with_attr("fuse", 3)) {
        assert_fails(outcome, &["`fuse` is stored as INT"]);
    }
}

#[test]
fn the_reference_shows_both_keys() {
    let text = plain_text(definition().schema());
    for words in [
        "`seed`: `int`, by default `0`, harmless",
        r#"supported only as `"near"`, `"far"`"#,
        "optional, supported only if empty",
    ] {
        assert!(text.contains(words), "{text} lacks {words}");
    }
}

#[test]
fn a_rule_that_omits_an_attribute_serves_only_its_default() {
    let bind = |wide: bool| {
        let desc = saved().with_attr("wide", wide);
        Registry::global().bind_op_lowering::<Sink>(definition(), &desc)
    };
    assert!(bind(false).is_ok());
    let error = bind(true).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert!(
        error.to_string().contains("lower_blur leaves out `wide`"),
        "{error}"
    );
}
