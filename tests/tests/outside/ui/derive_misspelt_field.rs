#![allow(unused)]
mod common;
use common::*;

#[derive(Op)]
#[op(name = "clip", spec = "yaml/sample.yaml")]
struct Clip { min: Scalar, mxa: Scalar }

fn main() {}
