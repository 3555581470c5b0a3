#![allow(unused)]
mod common;
use common::*;

#[ops]
mod more {}

fn main() {}
