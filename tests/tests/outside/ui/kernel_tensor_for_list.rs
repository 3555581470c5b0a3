#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Concat, backend = Cpu)]
fn concat(x: &Any, axis: i32) -> Any {
    todo!()
}

fn main() {}
