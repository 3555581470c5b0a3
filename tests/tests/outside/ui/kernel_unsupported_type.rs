#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Concat, backend = Cpu)]
fn concat(x: &[&Any], axis: usize) -> Any {
    todo!()
}

fn main() {}
