#![allow(unused)]
mod common;
use common::*;

#[arg_map(nn::Add)]
fn add(op: nn::Add) -> Result<Mapping> {
    Ok(if input!(Bias).is_some() { Mapping::NO_KERNEL } else { signature!(add(X, Y) -> Out) })
}

fn main() {}
