#![allow(unused)]
mod common;
use common::*;

#[derive(Op)]
#[op(name = "clip", spec = "yaml/sample.yaml")]
struct Clip { min: Scalar }

fn main() {
    Clip::read(&SavedOp::new("clip"));
}
