#![allow(unused)]
use op_catalog::ops::{self, build};
use op_model::rewrite::{Builder, Val};
use op_registry::*;

#[rewrite(ops::Relu(x))]
fn fuse(g: &mut Builder, x: &Val) -> Val {
    todo!()
}

fn main() {}
