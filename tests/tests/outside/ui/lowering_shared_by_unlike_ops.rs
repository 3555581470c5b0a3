#![allow(unused)]
mod common;
use common::*;

#[lowering(nn::LegacyAdd, nn::Cast, target = Graph)]
fn unary(x: &Any) -> Any {
    todo!()
}

fn main() {}
