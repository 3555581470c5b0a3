#![allow(unused)]
mod common;
use common::*;

#[derive(Op)]
#[op(name = "clip", spec = "yaml/sample.yaml")]
struct Clip { x: Any, min: Scalar, max: Scalar }

fn main() {}
