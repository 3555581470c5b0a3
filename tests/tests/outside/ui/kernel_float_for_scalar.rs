#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Scale, backend = Cpu)]
fn scale(x: &Any, scale: f32, bias: f32, gain: f32, bias_after_scale: bool) -> Any {
    todo!()
}

fn main() {}
