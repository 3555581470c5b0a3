#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::ConcatGrad, backend = Cpu)]
fn concat_grad(x: &[&Any], out_grad: &Any, axis: i32) -> Any {
    todo!()
}

fn main() {}
