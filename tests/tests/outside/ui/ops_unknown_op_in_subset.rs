#![allow(unused)]
mod common;
use common::*;

#[ops("yaml/sample.yaml", only(scael))]
mod more {}

fn main() {}
