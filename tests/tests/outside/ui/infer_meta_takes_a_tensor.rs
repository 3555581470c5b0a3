#![allow(unused)]
mod common;
use common::*;

#[infer_meta(nn::Scale)]
fn unchanged(x: &Any) -> TensorMeta {
    todo!()
}

fn main() {}
