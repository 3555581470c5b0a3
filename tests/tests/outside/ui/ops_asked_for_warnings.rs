#![allow(unused)]
#![deny(deprecated)]
mod common;
use common::*;

#[ops("yaml/slipped", warnings)]
mod more {}

fn main() {}
