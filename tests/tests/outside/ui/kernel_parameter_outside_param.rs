#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Conv, backend = Cpu)]
fn conv(input: &Any, bias: Option<&Any>, strides: &[i32], padding: nn::Padding, groups: i32, tuned: bool) -> Any {
    todo!()
}

fn main() {}
