#![allow(unused)]
use op_catalog::ops::{self, build};
use op_model::rewrite::{Builder, Val};
use op_registry::*;

#[rewrite(pass = "fuse", ops::Add(x, axis))]
fn fuse(g: &mut Builder, x: &Val, axis: &Val) -> Val {
    todo!()
}

fn main() {}
