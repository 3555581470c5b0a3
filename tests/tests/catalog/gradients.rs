//! The gradient ops that Paddle makes for those of our ops that have one.

use crate::json_lines;
use crate::signatures::saved_op;
use op_registry::{Registry, Variable};
use serde_json::{Value as Json, json};

/// The slots that are filled, as an object of lists of names.
fn slots(slots: &[(String, Vec<Variable>)]) -> Json {
    let names = |variables: &[Variable]| variables.iter().map(|it| json!(it.name)).collect();
    let filled = slots.iter().filter(|(_, variables)| !variables.is_empty());
    Json::Object(filled.map(|(slot, it)| (slot.clone(), names(it))).collect())
}

#[test]
#[ignore = "needs the reference data"]
fn gradient_ops_are_paddles() {
    let mut count = 0;
    for line in json_lines("paddle/2.6.2/gradients.jsonl") {
        let op = Registry::global().get(line["forward"]["op"].as_str().unwrap());
        let Some(op) = op.filter(|op| op.schema().gradient.is_some()) else {
            continue;
        };
        let forward = saved_op(&line["forward"], |name| name.into());
        let needs_none = |name: &str| line["no_grad"].as_array().unwrap().contains(&json!(name));
        let ours = op.gradient(&forward, needs_none).unwrap();
        let paddles = line["gradient"].as_array().unwrap();
        assert_eq!(ours.len(), paddles.len(), "{line}");
        for (ours, paddles) in ours.iter().zip(paddles) {
            let paddles = saved_op(paddles, |name| name.into());
            assert_eq!(ours.op_type, paddles.op_type);
            assert_eq!(slots(&ours.inputs), slots(&paddles.inputs), "{line}");
            assert_eq!(slots(&ours.outputs), slots(&paddles.outputs), "{line}");
            for attr in &paddles.attrs {
                assert!(ours.attrs.contains(attr), "{attr:?} in {line}");
            }
        }
        count += 1;
    }
    println!("{count} forward ops");
    assert!(count > 0);
}
