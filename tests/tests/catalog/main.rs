//! The catalogue against what Paddle 2.6.2 says of its ops.

mod completeness;
mod differences;
mod gradients;
mod schemas;
mod signatures;

use op_catalog as _;
use op_tests::reference;
use serde_json::Value as Json;
use std::fs;

/// A file of the reference data with one JSON value a line.
fn json_lines(path: &str) -> Vec<Json> {
    let text = fs::read_to_string(reference(path)).expect(path);
    let parse = |line| serde_json::from_str(line).expect(path);
    text.lines().map(parse).collect()
}
