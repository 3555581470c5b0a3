//! Finds what a saved op has and its definition lacks, which nothing could honour.

use super::editor::Editor;
use op_model::Op;
use op_registry::{Registry, Value, spec::Schema};

/// The attributes of an `inference.json` that never change a result: where an op came from, where
/// and in which pass it runs, and hints that repeat what its tensors tell.
const BOOKKEEPING: [&str; 14] = [
    "struct_name",
    "stop_gradient",
    "persistable",
    "op_callstack",
    "op_namescope",
    "op_role",
    "chunk_id",
    "origin_id",
    "place",
    "force_backend",
    "use_onednn",
    "onednn_data_type",
    "index",
    "sparse",
];

pub(super) fn check(it: &mut Editor, registry: &Registry) {
    if let Some(definition) = registry.get(&it.op.op_type) {
        let (schema, is_json) = (definition.schema(), it.graph.format == Some(super::JSON));
        let surplus = input(it.op, schema).or_else(|| attribute(it.op, schema, is_json));
        it.op.fault =
            surplus.map(|what| format!("it has {what}, which its definition lacks").into());
    }
}

fn input(op: &Op, schema: &Schema) -> Option<String> {
    let is_declared = |name: &str| {
        let mut for_attrs = schema
            .attrs
            .iter()
            .flat_map(|attr| [&attr.tensor, &attr.tensor_list])
            .flatten();
        schema.inputs.iter().any(|slot| slot.saved == name) || for_attrs.any(|slot| slot == name)
    };
    let slot = op
        .inputs
        .iter()
        .find(|slot| !is_declared(&slot.name) && !slot.name.contains('#'))?;
    Some(format!("the input `{}`", slot.name.escape_debug()))
}

/// A `.pdmodel` has many attributes that tools have left in it, so there only fusions count.
fn attribute(op: &Op, schema: &Schema, is_json: bool) -> Option<String> {
    let suspects = op
        .attrs
        .named(|name| is_json || name.starts_with(b"fuse") || name == b"activation_type");
    let mut unknown = suspects.filter(|(name, _)| schema.saved_attr(name).is_none());
    let (name, value) = unknown.find(|(name, value)| match is_json {
        true => !BOOKKEEPING.contains(name) && !is_neutral(name, value),
        false => is_on(name, value),
    })?;
    Some(format!("the attribute `{}` = {value}", name.escape_debug()))
}

/// Whether a fusion is asked for. The numbers that go with one do nothing by themselves.
fn is_on(name: &str, value: &Value) -> bool {
    match value {
        Value::Bool(is_on) => *is_on,
        Value::Str(text) => !text.is_empty(),
        Value::Ints(list) => !list.is_empty(),
        Value::Float(scale) => name == "fused_output_scale" && *scale != 1.0,
        _ => false,
    }
}

/// Attributes that have no effect at this value.
fn is_neutral(name: &str, value: &Value) -> bool {
    match name {
        // The length of a `repeat_interleave`, if its caller knows it.
        "output_size" => matches!(value, Value::Int(-1) | Value::Long(-1)),
        // What taking a fusion apart leaves.
        "fuse_activation" | "fuse_relu" => !is_on(name, value),
        _ => false,
    }
}
