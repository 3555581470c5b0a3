#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Reshape, backend = Cpu, layout = Nwhc)]
fn reshape(x: &Any, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
