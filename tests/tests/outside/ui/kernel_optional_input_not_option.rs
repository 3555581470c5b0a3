#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Conv, backend = Cpu)]
fn conv(input: &Any, bias: &Any, strides: &[i32], padding: nn::Padding, groups: i32) -> Any {
    todo!()
}

fn main() {}
