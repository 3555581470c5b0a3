#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: &Any, shape: &IntArray) -> Option<Any> {
    todo!()
}

fn main() {}
