//! The JSON Schema of our own YAML form.

use super::keys::{BACKWARD_OP, INCLUDE, OP, Record, Shape};

/// A JSON Schema of a file in our own form, for editors. It is made from the tables that the
/// checker uses.
pub fn json_schema() -> String {
    let mut definitions = Vec::new();
    let entries = [&OP, &BACKWARD_OP, &INCLUDE].map(|record| reference(record, &mut definitions));
    let definitions: Vec<_> = definitions
        .iter()
        .map(|(id, body)| format!("{id:?}: {body}"))
        .collect();
    format!(
        r#"{{"$schema": "http://json-schema.org/draft-07/schema#", "title": "Op definitions", "type": ["array", "null"], "items": {{"anyOf": [{}]}}, "definitions": {{{}}}}}"#,
        entries.join(", "),
        definitions.join(", "),
    )
}

type Definitions = Vec<(&'static str, String)>;

fn reference(record: &'static Record, definitions: &mut Definitions) -> String {
    if definitions.iter().all(|(id, _)| *id != record.id) {
        let index = definitions.len();
        // Claimed first, because a backward op may hold another.
        definitions.push((record.id, String::new()));
        let properties = record.keys().map(|key| {
            let shape = shape(&key.shape, definitions);
            format!(
                r#"{:?}: {{"description": {:?}, "anyOf": [{shape}, {{"type": "null"}}]}}"#,
                key.name, key.doc
            )
        });
        let body = format!(
            r#"{{"type": "object", "additionalProperties": false, "required": {:?}, "properties": {{{}}}}}"#,
            record.required,
            properties.collect::<Vec<_>>().join(", "),
        );
        definitions[index].1 = body;
    }
    format!(r##"{{"$ref": "#/definitions/{}"}}"##, record.id)
}

fn shape(of: &Shape, definitions: &mut Definitions) -> String {
    match of {
        Shape::Text => r#"{"type": ["string", "number", "boolean"]}"#.into(),
        Shape::Flag => r#"{"type": "boolean"}"#.into(),
        Shape::Number => r#"{"type": "integer", "minimum": 0}"#.into(),
        Shape::Null => r#"{"type": "null"}"#.into(),
        Shape::List(item) => format!(
            r#"{{"type": "array", "items": {}}}"#,
            shape(item, definitions)
        ),
        Shape::Map(value) => format!(
            r#"{{"type": "object", "additionalProperties": {}}}"#,
            shape(value, definitions)
        ),
        Shape::Record(record) => reference(record, definitions),
        Shape::AnyOf(shapes) => {
            let shapes: Vec<_> = shapes.iter().map(|one| shape(one, definitions)).collect();
            format!(r#"{{"anyOf": [{}]}}"#, shapes.join(", "))
        }
    }
}
