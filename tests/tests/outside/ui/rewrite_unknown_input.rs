#![allow(unused)]
use op_catalog::ops::{self, build};
use op_model::rewrite::{Builder, Val};
use op_registry::*;

#[rewrite(pass = "fuse", ops::Relu(x = ops::Conv2d(input, filtre)))]
fn fuse(g: &mut Builder, input: &Val, filtre: &Val) -> Val {
    todo!()
}

fn main() {}
