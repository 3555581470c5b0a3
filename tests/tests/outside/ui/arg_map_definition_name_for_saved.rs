#![allow(unused)]
mod common;
use common::*;

#[arg_map(nn::Add)]
fn add(op: nn::Add) -> Result<Mapping> {
    Ok(signature!(add(X, Y) -> out))
}

fn main() {}
