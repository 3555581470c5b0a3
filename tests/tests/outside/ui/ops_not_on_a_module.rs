#![allow(unused)]
mod common;
use common::*;

#[ops("yaml/sample.yaml")]
struct More;

fn main() {}
