#![allow(unused)]
mod common;
use common::*;

#[ops("yaml/broken.yaml")]
mod more {}

fn main() {}
