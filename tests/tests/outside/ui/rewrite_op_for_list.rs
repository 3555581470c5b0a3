#![allow(unused)]
use op_catalog::ops::{self, build};
use op_model::rewrite::{Builder, Val};
use op_registry::*;

#[rewrite(pass = "fuse", ops::Concat(x = ops::Relu(x)))]
fn fuse(g: &mut Builder, x: &Val) -> Val {
    todo!()
}

fn main() {}
