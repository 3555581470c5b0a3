#![allow(unused)]
mod common;
use common::*;

#[lowering(nn::Conv, target = Graph)]
fn conv(input: &Any, bias: Option<&Any>, strides: &[i32], padding: nn::Padding, groups: i32) -> Any {
    todo!()
}

fn main() {}
