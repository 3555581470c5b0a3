#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(ctx: &mut String, x: &Any, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
