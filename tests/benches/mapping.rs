//! Times look-up and mapping on the requests of a `signatures.jsonl` that comes on standard input.
//! It prints nanoseconds per op by name and from a kept handle; `tests/peers/bench_registry.py` sets
//! them beside Paddle's.

use op_catalog as _;
use op_registry::{Registry, SavedOp, TensorKind, Value};
use op_tests::nanoseconds_each;
use serde_json::Value as Json;
use std::hint::black_box;

fn attr(json: &Json) -> Option<Value<'static>> {
    let (ty, value) = json.as_object()?.iter().next()?;
    let single = |json: &Json| match json {
        Json::Bool(truth) => Some(Value::Bool(*truth)),
        Json::String(text) => Some(text.clone().into()),
        number => number
            .as_i64()
            .map(Value::Long)
            .or(number.as_f64().map(Value::Double)),
    };
    let stored = match value.as_array() {
        Some(list) if ty.starts_with("FLOAT") => list
            .iter()
            .filter_map(Json::as_f64)
            .collect::<Vec<_>>()
            .into(),
        Some(list) => list
            .iter()
            .filter_map(Json::as_i64)
            .collect::<Vec<_>>()
            .into(),
        None => single(value)?,
    };
    stored
        .coerce(
            *op_registry::AttrType::ALL
                .iter()
                .find(|known| known.stored_name() == ty)?,
        )
        .ok()
}

fn describe(request: &Json) -> SavedOp {
    let entries = |key: &str| request[key].as_object().into_iter().flatten();
    let variables = |kinds: &Json| -> Vec<(&str, TensorKind)> {
        kinds
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|kind| Some(("x", kind.as_str()?.parse().ok()?)))
            .collect()
    };
    let desc = SavedOp::new(request["op"].as_str().expect("a request names its op"));
    let desc = entries("inputs").fold(desc, |desc, (slot, kinds)| {
        desc.with_input(slot, variables(kinds))
    });
    let desc = entries("outputs").fold(desc, |desc, (slot, kinds)| {
        desc.with_output(slot, variables(kinds))
    });
    entries("attrs").fold(desc, |desc, (name, json)| {
        desc.with_attr(name, attr(json).expect("a plain attribute"))
    })
}

fn main() {
    let rows = serde_json::Deserializer::from_reader(std::io::stdin().lock()).into_iter::<Json>();
    let descs: Vec<_> = rows
        .map(|row| describe(&row.expect("a line of JSON")["request"]))
        .collect();
    assert!(
        !descs.is_empty(),
        "give a signatures.jsonl on standard input"
    );
    let by_name = nanoseconds_each(descs.len(), || {
        for desc in black_box(&descs) {
            let op = Registry::global()
                .get(&desc.op_type)
                .expect("the op is in the catalogue");
            black_box(op.map(desc).expect("the op maps"));
        }
    });
    let kept: Vec<_> = descs
        .iter()
        .filter_map(|desc| Some((Registry::global().get(&desc.op_type)?, desc)))
        .collect();
    let from_handle = nanoseconds_each(kept.len(), || {
        for (op, desc) in black_box(&kept) {
            black_box(op.map(*desc).expect("the op maps"));
        }
    });
    println!("{by_name:.2} {from_handle:.2}");
}
