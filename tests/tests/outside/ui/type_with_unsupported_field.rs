#![allow(unused)]
mod common;
use common::*;

#[derive(Debug, DialectType)]
#[dialect_type("lab.pair")]
struct Pair(i32, f32);

fn main() {}
