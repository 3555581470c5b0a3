#![allow(unused)]
mod common;
use common::*;

#[ops("/nowhere/ops.yaml")]
mod more {}

fn main() {}
