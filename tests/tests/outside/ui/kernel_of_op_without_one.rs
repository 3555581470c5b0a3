#![allow(unused)]
mod common;
use common::*;

#[kernel(nn::Attributes, backend = Cpu)]
fn attributes() {
    todo!()
}

fn main() {}
