#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Reshape, backend = Cpu, dtypes(f32, char))]
fn reshape<T>(x: &Dense<T>, shape: &IntArray) -> Dense<T> {
    todo!()
}

fn main() {}
