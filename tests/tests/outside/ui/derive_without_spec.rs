#![allow(unused)]
mod common;
use common::*;

#[derive(Op)]
#[op(name = "clip")]
struct Clip { min: Scalar, max: Scalar }

fn main() {}
