#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Cast, backend = Cpu)]
fn cast(x: &Any, dtype: DataType) -> Any {
    todo!()
}

fn main() {}
