#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Scale, backend = Cpu, name = scale_csr)]
fn scale(x: &Any) -> Any {
    todo!()
}

fn main() {}
