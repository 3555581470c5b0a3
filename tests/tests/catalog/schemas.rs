//! Slots, attribute types, defaults, extra attributes and versions.

use crate::differences::DELIBERATE;
use crate::json_lines;
use op_registry::Registry;
use op_registry::spec::{Attr, Schema, Slot, Value};
use op_tests::reference;
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};

/// What is true of each slot and attribute of an op, by saved name and then by aspect.
type Facts = BTreeMap<String, BTreeMap<&'static str, Json>>;

const SLOT_FLAGS: [&str; 4] = ["duplicable", "dispensable", "intermediate", "extra"];

/// Floats are compared as Paddle stores them, in 32 bits.
fn rounded(value: &Json) -> Json {
    match value {
        Json::Array(list) => list.iter().map(rounded).collect(),
        Json::Number(number) if number.is_f64() => json!(number.as_f64().unwrap() as f32),
        other => other.clone(),
    }
}

fn to_json(value: &Value) -> Json {
    match value {
        Value::Bool(truth) => json!(truth),
        Value::Int(number) => json!(number),
        Value::Long(number) => json!(number),
        Value::Float(number) => json!(number),
        Value::Double(number) => json!(*number as f32),
        Value::Str(text) => json!(text),
        list => list.elements().unwrap().iter().map(to_json).collect(),
    }
}

fn our_facts(schema: &Schema) -> Facts {
    let slot = |side: &str, slot: &Slot| {
        let flags = [slot.list, slot.optional, slot.intermediate, slot.extra].map(Json::from);
        let mut facts: BTreeMap<_, _> = SLOT_FLAGS.into_iter().zip(flags).collect();
        facts.insert("side", json!(side));
        (slot.saved.clone(), facts)
    };
    let attr = |attr: &Attr, extra: bool| {
        let facts = [
            ("type", json!(attr.stored.stored_name())),
            ("default", json!(attr.default.as_ref().map(to_json))),
            ("support_tensor", json!(attr.support_tensor)),
            ("extra", json!(extra)),
        ];
        (attr.saved.clone(), facts.into())
    };
    let mut facts = Facts::new();
    facts.extend(schema.saved_inputs().iter().map(|it| slot("inputs", it)));
    facts.extend(schema.outputs.iter().map(|it| slot("outputs", it)));
    facts.extend(schema.attrs.iter().map(|it| attr(it, false)));
    facts.extend(schema.extra_attrs.iter().map(|it| attr(it, true)));
    facts
}

fn paddles_facts(schema: &Json) -> Facts {
    let name = |item: &Json| item["name"].as_str().unwrap().to_owned();
    let mut facts = Facts::new();
    for side in ["inputs", "outputs"] {
        for slot in schema[side].as_array().unwrap() {
            let flags = SLOT_FLAGS.map(|flag| (flag, json!(slot[flag] == true)));
            let known = facts.entry(name(slot)).or_default();
            known.extend(flags);
            known.insert("side", json!(side));
        }
    }
    for attr in schema["attrs"].as_array().unwrap() {
        facts.entry(name(attr)).or_default().extend([
            ("type", attr["type"].clone()),
            ("default", rounded(&attr["default"])),
            ("support_tensor", json!(attr["support_tensor"] == true)),
            ("extra", json!(false)),
        ]);
    }
    for (name, default) in schema["extra_attrs"].as_object().unwrap() {
        let extra = [("default", rounded(default)), ("extra", json!(true))];
        facts.entry(name.clone()).or_default().extend(extra);
    }
    facts
}

/// Each difference as `name: what we say instead`.
fn differences(ours: &Schema, paddles: &Json) -> Vec<String> {
    let (our_facts, paddles_facts) = (our_facts(ours), paddles_facts(paddles));
    let mut found = Vec::new();
    if paddles["version"] != ours.version() {
        found.push(format!("version: {}", ours.version()));
    }
    let added = our_facts.keys().filter(|n| !paddles_facts.contains_key(*n));
    found.extend(added.map(|name| format!("{name}: added")));
    for (name, facts) in &paddles_facts {
        let Some(ours) = our_facts.get(name) else {
            found.push(format!("{name}: missing"));
            continue;
        };
        for (aspect, value) in facts {
            let ours = ours.get(aspect).unwrap_or(&Json::Null);
            if ours != value {
                found.push(format!("{name}: {aspect} {ours}"));
            }
        }
    }
    found
}

#[test]
#[ignore = "needs the reference data"]
fn differs_from_paddle_only_on_purpose() {
    let paddles = json_lines("paddle/2.6.2/schemas.jsonl");
    let mut found = BTreeSet::new();
    let schemas = Registry::global().ops().map(|op| op.schema());
    for schema in schemas.filter(|schema| schema.forward.is_none()) {
        let differences = match paddles.iter().find(|op| op["op"] == schema.saved) {
            Some(paddles) => differences(schema, paddles),
            None => vec!["op: added".into()],
        };
        found.extend(
            differences
                .iter()
                .map(|it| format!("{} {it}", schema.saved)),
        );
    }

    let mut stale = Vec::new();
    for (reason, differences) in DELIBERATE {
        for (ops, what) in *differences {
            for difference in ops.split_whitespace().map(|op| format!("{op} {what}")) {
                if !found.remove(&difference) {
                    stale.push((difference, reason));
                }
            }
        }
    }
    assert!(found.is_empty(), "differences with no reason: {found:#?}");
    assert!(stale.is_empty(), "reasons with no difference: {stale:#?}");
}

#[test]
#[ignore = "needs the reference data"]
fn has_every_inference_op() {
    let names = std::fs::read_to_string(reference("paddle/inference_ops.txt")).unwrap();
    assert_eq!(names.lines().count(), 190);
    for name in names.lines() {
        assert!(Registry::global().get(name).is_some(), "{name} is missing");
    }
}

#[test]
fn every_op_is_documented() {
    let schemas = Registry::global().ops().map(|op| op.schema());
    let forward: Vec<_> = schemas.filter(|schema| schema.forward.is_none()).collect();
    assert!(forward.len() > 190);
    for schema in forward {
        assert!(schema.doc.ends_with('.'), "{}: {}", schema.name, schema.doc);
    }
}
