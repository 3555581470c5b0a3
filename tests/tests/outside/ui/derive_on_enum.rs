#![allow(unused)]
mod common;
use common::*;

#[derive(Op)]
#[op(name = "clip", spec = "yaml/sample.yaml")]
enum Clip {}

fn main() {}
