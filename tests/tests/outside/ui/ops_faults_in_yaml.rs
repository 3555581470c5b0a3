#![allow(unused)]
mod common;
use common::*;

#[ops("yaml/faulty.yaml")]
mod more {}

#[kernel(more::Blend, backend = Cpu)]
fn blend(x: &Any, ratio: f32) -> Any {
    todo!()
}

fn main() {}
