#![allow(unused)]
use op_catalog::ops::{self, build};
use op_model::rewrite::{Builder, Val};
use op_registry::*;

#[gradient(ops::Relu)]
fn relu(g: &mut GradientBuilder, x: &Variable, out_grad: &Variable) -> Variable {
    todo!()
}

fn main() {}
