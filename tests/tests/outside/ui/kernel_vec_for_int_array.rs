#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: &Any, shape: Vec<i64>) -> Any {
    todo!()
}

fn main() {}
