//! Paddle's recorded answers to mapping requests.

use crate::json_lines;
use op_registry::spec::Value;
use op_registry::{Registry, SavedOp, TensorKind, Variable};
use op_tests::reference;
use serde_json::{Value as Json, from_value, json};

fn attr(stored: &str, value: Json) -> serde_json::Result<Value<'static>> {
    Ok(match stored {
        "BOOLEAN" => from_value::<bool>(value)?.into(),
        "INT" => from_value::<i32>(value)?.into(),
        "LONG" => from_value::<i64>(value)?.into(),
        "FLOAT" => from_value::<f32>(value)?.into(),
        "STRING" => from_value::<String>(value)?.into(),
        "BOOLEANS" => from_value::<Vec<bool>>(value)?.into(),
        "INTS" => from_value::<Vec<i32>>(value)?.into(),
        "LONGS" => from_value::<Vec<i64>>(value)?.into(),
        "FLOATS" => from_value::<Vec<f32>>(value)?.into(),
        "FLOAT64S" => from_value::<Vec<f64>>(value)?.into(),
        "STRINGS" => from_value::<Vec<String>>(value)?.into(),
        other => panic!("no request should store {other}"),
    })
}

/// An op of the reference data. `variable` reads the words in its slots: names or kinds.
pub(crate) fn saved_op(request: &Json, variable: fn(&str) -> Variable) -> SavedOp {
    let entries = |key| request[key].as_object().into_iter().flatten();
    let variable = |word: &Json| variable(word.as_str().unwrap());
    let mut op = SavedOp::new(request["op"].as_str().unwrap());
    for (slot, words) in entries("inputs") {
        op = op.with_input(slot, words.as_array().unwrap().iter().map(variable));
    }
    for (slot, words) in entries("outputs") {
        op = op.with_output(slot, words.as_array().unwrap().iter().map(variable));
    }
    for (name, stored) in entries("attrs") {
        let (stored, value) = stored.as_object().unwrap().iter().next().unwrap();
        op = op.with_attr(name, attr(stored, value.clone()).unwrap());
    }
    op
}

fn expect_answer(line: &Json) {
    let of_kind = |kind: &str| ("v", kind.parse::<TensorKind>().unwrap()).into();
    let desc = saved_op(&line["request"], of_kind);
    let op = Registry::global().find(&desc.op_type).unwrap();
    let answer = op
        .map(&desc)
        .unwrap()
        .map_or(json!({"kernel": null}), |it| {
            json!({
                "kernel": it.kernel(),
                "inputs": it.inputs().collect::<Vec<_>>(),
                "attrs": it.attrs().collect::<Vec<_>>(),
                "outputs": it.outputs().collect::<Vec<_>>(),
            })
        });
    assert_eq!(answer, line["answer"], "{}", line["request"]);
}

#[test]
#[ignore = "needs the reference data"]
fn maps_the_ops_of_published_models() {
    let mut count = 0;
    for model in reference("models").read_dir().unwrap() {
        let path = model.unwrap().path().join("signatures.jsonl");
        if path.exists() {
            let lines = json_lines(path.to_str().unwrap());
            lines.iter().for_each(expect_answer);
            count += lines.len();
        }
    }
    println!("{count} requests");
    assert!(count > 1000);
}

#[test]
#[ignore = "needs the reference data"]
fn maps_as_paddles_generated_functions_do() {
    let mut lines = json_lines("paddle/2.6.2/signatures.jsonl");
    let is_ours = |op: &Json| Registry::global().get(op.as_str().unwrap()).is_some();
    lines.retain(|line| is_ours(&line["request"]["op"]));
    lines.iter().for_each(expect_answer);
    println!("{} requests", lines.len());
    assert!(lines.len() > 200);
}
