#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Scale, backend = Cpu)]
fn scale(x: &Any, scale: Scalar, bias: f32, gain: f32) -> Any {
    todo!()
}

fn main() {}
