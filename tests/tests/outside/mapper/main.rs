//! Answers each line of `requests.txt`, which is `OP SLOT=KIND...`, in JSON.

#![deny(warnings)]

use op_registry::{Registry, SavedOp, TensorKind};

#[op_registry::ops("yaml")]
mod nn {}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for line in std::fs::read_to_string("requests.txt")?.lines() {
        let mut words = line.split(' ');
        let mut desc = SavedOp::new(words.next().ok_or("an empty line")?);
        for (slot, kind) in words.filter_map(|word| word.split_once('=')) {
            desc = desc.with_input(slot, [("x", kind.parse::<TensorKind>()?)]);
        }
        match Registry::global().get(&desc.op_type).ok_or(line)?.map(&desc)? {
            None => println!(r#"{{"kernel": null}}"#),
            Some(found) => println!(
                r#"{{"kernel": {:?}, "inputs": {:?}, "attrs": {:?}, "outputs": {:?}}}"#,
                found.kernel(),
                Vec::from_iter(found.inputs()),
                Vec::from_iter(found.attrs()),
                Vec::from_iter(found.outputs()),
            ),
        }
    }
    Ok(())
}
