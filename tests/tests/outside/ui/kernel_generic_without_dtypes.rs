#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape<T>(x: &Dense<T>, shape: &IntArray) -> Dense<T> {
    todo!()
}

fn main() {}
