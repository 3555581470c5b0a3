#![allow(unused)]
mod common;
use common::*;

#[ops("yaml/slipped", deny_warnings)]
mod more {}

fn main() {}
