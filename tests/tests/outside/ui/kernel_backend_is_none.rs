#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Reshape, backend = Stream)]
fn reshape(x: &Any, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
