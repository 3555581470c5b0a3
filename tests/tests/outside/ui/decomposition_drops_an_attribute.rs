#![allow(unused)]
use op_catalog::ops::{self, build};
use op_model::rewrite::{Builder, Val};
use op_registry::*;

#[decomposition(ops::Stanh)]
fn stanh(g: &mut Builder, x: &Val, scale_a: f32) -> Val {
    todo!()
}

fn main() {}
