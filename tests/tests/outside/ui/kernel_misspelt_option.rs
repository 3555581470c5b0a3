#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Reshape, backend = Cpu, dtype(f32))]
fn reshape(x: &Any, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
