//! A mapping as JSON.

use op_registry::Signature;
use serde_json::{Value, json};

pub(crate) fn answer(signature: Option<Signature>) -> Value {
    let Some(signature) = signature else {
        return json!({"kernel": null});
    };
    json!({
        "kernel": signature.kernel(),
        "inputs": Value::from_iter(signature.inputs()),
        "attrs": Value::from_iter(signature.attrs()),
        "outputs": Value::from_iter(signature.outputs()),
    })
}
