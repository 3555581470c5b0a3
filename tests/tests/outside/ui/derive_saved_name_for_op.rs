#![allow(unused)]
mod common;
use common::*;

#[derive(Op)]
#[op(name = "reshape2", spec = "yaml/sample.yaml")]
struct Reshape { shape: IntArray }

fn main() {}
