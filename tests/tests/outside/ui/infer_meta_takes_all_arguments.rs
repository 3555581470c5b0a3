#![allow(unused)]
mod common;
use common::*;

#[infer_meta(nn::Scale)]
fn unchanged(x: &TensorMeta, scale: Scalar) -> TensorMeta {
    todo!()
}

fn main() {}
