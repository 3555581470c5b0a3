#![allow(unused)]
mod common;
use common::*;

#[kernel(Stream, backend = Cpu)]
fn reshape(x: &Any, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
