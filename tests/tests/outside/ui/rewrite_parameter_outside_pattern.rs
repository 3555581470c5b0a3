#![allow(unused)]
use op_catalog::ops::{self, build};
use op_model::rewrite::{Builder, Val};
use op_registry::*;

#[rewrite(pass = "fuse", ops::Add(x))]
fn fuse(g: &mut Builder, x: &Val, y: &Val) -> Val {
    todo!()
}

fn main() {}
