#![allow(unused)]
mod common;
use common::*;

#[derive(Debug, DialectType)]
#[dialect_type("pair")]
struct Pair(i32, i32);

fn main() {}
