//! Checks a YAML tree against the key tables: unknown, repeated and missing keys, and values of the
//! wrong shape. Later passes skip what has the wrong shape without another word.

use super::faults::Faults;
use super::keys::{Record, Shape};
use super::node::{Node, Text};
use crate::naming::nearest;
use std::collections::HashMap;

/// Checks one entry of a file.
pub(super) fn entry(node: &Node, record: &'static Record, faults: &mut Faults) {
    match node {
        Node::Map(..) => check_record(node, record, None, faults),
        _ => drop(faults.error(
            node.place(),
            format!(
                "expected {}, with the key `{}`",
                record.what, record.required[0]
            ),
        )),
    }
}

fn check(node: &Node, shape: &Shape, key: Text, outer: &'static Record, faults: &mut Faults) {
    if matches!(node, Node::Null(_)) {
        return;
    }
    match (fitting(node, shape), node) {
        (Some(Shape::List(item)), Node::List(_, items)) => {
            items
                .iter()
                .for_each(|node| check_present(node, item, key, outer, faults));
        }
        (Some(Shape::Map(value)), _) => {
            check_repeats(node, faults);
            node.entries()
                .for_each(|(key, node)| check_present(node, value, key, outer, faults));
        }
        (Some(Shape::Record(record)), _) => check_record(node, record, Some(outer), faults),
        (Some(_), _) => {}
        (None, _) => {
            let message = format!("`{key}` takes {}", describe(shape));
            // Only Paddle's optional parts are ever written in the wrong shape.
            let fault = if &*key == "extra" {
                faults.warn(key, message)
            } else {
                faults.error(key, message)
            };
            if &*key == "outputs" && node.text().is_some() {
                fault.help("did you mean `output`?");
            }
        }
    }
}

/// A known key may be left empty, but an item or a user's key with no value would be lost.
fn check_present(
    node: &Node,
    shape: &Shape,
    key: Text,
    outer: &'static Record,
    faults: &mut Faults,
) {
    match node {
        Node::Null(_) if fitting(node, shape).is_none() => drop(
            faults
                .warn(key, format!("`{key}` has an empty value"))
                .help("YAML reads `null` and `~` as nothing; put them in quotes"),
        ),
        _ => check(node, shape, key, outer, faults),
    }
}

/// The alternative of `shape` that has the node's outer form.
fn fitting<'s>(node: &Node, shape: &'s Shape) -> Option<&'s Shape> {
    let fits = match (shape, node) {
        (Shape::AnyOf(shapes), _) => return shapes.iter().find_map(|shape| fitting(node, shape)),
        (Shape::Flag, Node::Text(leaf)) => leaf.text.to_ascii_lowercase().parse::<bool>().is_ok(),
        (Shape::Number, Node::Text(leaf)) => leaf.text.parse::<u32>().is_ok(),
        (Shape::Text, Node::Text(_)) | (Shape::List(_), Node::List(..)) => true,
        (Shape::Map(_) | Shape::Record(_), Node::Map(..)) | (Shape::Null, Node::Null(_)) => true,
        _ => false,
    };
    fits.then_some(shape)
}

fn describe(shape: &Shape) -> String {
    match shape {
        Shape::Text => "text".into(),
        Shape::Flag => "`true` or `false`".into(),
        Shape::Number => "a whole number".into(),
        Shape::Null => "`null`".into(),
        Shape::List(_) => "a list".into(),
        Shape::Map(_) => "a map".into(),
        Shape::Record(record) => {
            let example = record.keys().next().map_or("", |key| key.name);
            format!("a map with keys such as `{example}`")
        }
        Shape::AnyOf(shapes) => shapes
            .iter()
            .map(describe)
            .collect::<Vec<_>>()
            .join(", or "),
    }
}

fn check_record(node: &Node, record: &'static Record, outer: Option<&Record>, faults: &mut Faults) {
    check_repeats(node, faults);
    let names = || record.keys().map(|key| key.name);
    let is_missing = |name: &&str| record.required.contains(name) && node.get(name).is_none();
    let mut explained = Vec::new();
    for (name, value) in node.entries() {
        if let Some(key) = record.keys().find(|key| key.name == &*name) {
            check(value, &key.shape, name, record, faults);
            continue;
        }
        let message = format!("`{name}` is not a key of {}", record.what);
        let meant = nearest(&name, names()).filter(is_missing);
        explained.extend(meant);
        let fault = if meant.is_some() {
            faults.error(name, message)
        } else {
            faults.warn(name, message)
        };
        if outer.is_some_and(|outer| outer.keys().any(|key| key.name == &*name)) {
            fault.help(format!(
                "it belongs beside {}, so indent it less",
                record.what
            ));
        } else if let Some(owner) = owner_within(record, &name) {
            fault.help(format!("it belongs under `{owner}`, so indent it more"));
        } else {
            fault.suggest(&name, names());
        }
    }
    for name in record.required.iter().copied().filter(is_missing) {
        if !explained.contains(&name) {
            faults.error(
                node.place(),
                format!("{} needs a value for `{name}`", record.what),
            );
        }
    }
}

/// The key of `record` under which `name` would be known.
fn owner_within(record: &Record, name: &str) -> Option<&'static str> {
    fn knows(shape: &Shape, name: &str) -> bool {
        match shape {
            Shape::Record(inner) => {
                inner.id != "backward_op" && inner.keys().any(|key| key.name == name)
            }
            Shape::AnyOf(shapes) => shapes.iter().any(|shape| knows(shape, name)),
            _ => false,
        }
    }
    record
        .keys()
        .find(|key| knows(&key.shape, name))
        .map(|key| key.name)
}

fn check_repeats(node: &Node, faults: &mut Faults) {
    let mut seen = HashMap::new();
    for (key, _) in node.entries() {
        if let Some(first) = seen.insert(key.as_str(), key) {
            faults
                .warn(key, format!("the key `{key}` is repeated"))
                .against(first, "this value is lost");
        }
    }
}
