#![allow(unused)]
mod common;
use common::*;

#[infer_meta(nn::Conv)]
fn conv(input: &TensorMeta) -> TensorMeta {
    todo!()
}

fn main() {}
