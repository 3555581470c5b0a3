#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Conv, backend = Cpu)]
fn conv(input: &Any, bias: Option<&Any>, strides: &[i32], padding: String, groups: i32) -> Any {
    todo!()
}

fn main() {}
