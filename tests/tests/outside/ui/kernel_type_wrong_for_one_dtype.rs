#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Scale, backend = Cpu, dtypes(f32, f64))]
fn scale<T>(x: &Dense<T>, scale: Scalar, bias: T, gain: f32, bias_after_scale: bool) -> Dense<T> {
    todo!()
}

fn main() {}
