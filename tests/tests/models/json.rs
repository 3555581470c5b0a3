//! Writes `inference.json` files.

use op_model::Graph;
use serde_json::{Value as Json, json};

pub(crate) fn tensor(dtype: &str, shape: &[i64]) -> Json {
    json!({"#": "0.t_dtensor", "D": [{"#": format!("0.t_{dtype}")}, shape, "NCHW", [], 0]})
}

pub(crate) fn float() -> Json {
    tensor("f32", &[-1])
}

pub(crate) fn attr(tag: &str, data: impl Into<Json>) -> Json {
    json!({"#": tag, "D": data.into()})
}

pub(crate) fn list<T: Copy + Into<Json>>(tag: &str, elements: &[T]) -> Json {
    let elements: Vec<_> = elements.iter().map(|&it| attr(tag, it)).collect();
    attr("0.a_array", elements)
}

pub(crate) fn op(
    name: &str,
    operands: &[i64],
    results: &[(i64, Json)],
    attrs: &[(&str, Json)],
) -> Json {
    let operands: Vec<_> = operands.iter().map(|id| json!({"%": id})).collect();
    let results: Vec<_> = results
        .iter()
        .map(|(id, ty)| json!({"%": id, "TT": ty}))
        .collect();
    let attrs: Vec<_> = attrs
        .iter()
        .map(|(name, it)| json!({"N": name, "AT": it}))
        .collect();
    json!({"#": name, "A": attrs, "I": operands, "O": results, "OA": []})
}

pub(crate) fn region(arguments: &[(i64, Json)], ops: Vec<Json>) -> Json {
    let arguments: Vec<_> = arguments
        .iter()
        .map(|(id, ty)| json!({"#": id, "TT": ty}))
        .collect();
    json!({"#": "region", "blocks": [{"#": "block", "args": arguments, "ops": ops}]})
}

pub(crate) fn with_regions(mut op: Json, regions: Vec<Json>) -> Json {
    op["regions"] = regions.into();
    op
}

pub(crate) fn yields(values: &[i64]) -> Json {
    op("2.yield", values, &[], &[])
}

/// A `full` of one element, as a GPU exports it.
pub(crate) fn full(id: i64, dtype: &str, value: f64) -> Json {
    let attrs = [
        ("shape", attr("1.a_intarray", [1])),
        ("value", attr("0.a_f64", value)),
        (
            "dtype",
            attr(
                "1.a_dtype",
                dtype.parse::<op_registry::DataType>().unwrap().name(),
            ),
        ),
        ("place", attr("1.a_place", json!([2, 0, ""]))),
    ];
    op("1.full", &[], &[(id, tensor(dtype, &[1]))], &attrs)
}

pub(crate) fn int_array(id: i64, values: &[i64]) -> Json {
    let attrs = [
        ("value", list("0.a_i64", values)),
        ("dtype", attr("1.a_dtype", "int64")),
    ];
    op(
        "1.full_int_array",
        &[],
        &[(id, tensor("i64", &[values.len() as i64]))],
        &attrs,
    )
}

pub(crate) fn parameter(id: i64, name: &str, shape: &[i64]) -> Json {
    json!({"#": "p", "A": [0, 1, 1, name], "O": {"%": id, "TT": tensor("f32", shape)}, "OA": [1, 0, 1]})
}

/// A program whose input `x` is the value 1.
pub(crate) fn program(shape: &[i64], ops: Vec<Json>, outputs: &[i64]) -> Json {
    let data = op(
        "1.data",
        &[],
        &[(1, tensor("f32", shape))],
        &[("name", attr("0.a_str", "x"))],
    );
    let fetch = |(&id, column): (&i64, i64)| {
        let attrs = [("col", attr("0.a_i32", column))];
        op("1.fetch", &[id], &[(1_000_000 + column, float())], &attrs)
    };
    let ops = [data]
        .into_iter()
        .chain(ops)
        .chain(outputs.iter().zip(0..).map(fetch));
    let regions = [region(&[], ops.collect())];
    json!({"base_code": {"magic": "pir", "version": 4}, "program": {"regions": regions}})
}

#[track_caller]
pub(crate) fn graph(shape: &[i64], ops: Vec<Json>, outputs: &[i64]) -> Graph {
    Graph::parse(program(shape, ops, outputs).to_string()).unwrap()
}
