#![allow(unused)]
mod common;
use common::*;

#[rewrite(pass = "fold", nn::Scale)]
fn fold(g: &mut Graph) -> Result<f32, String> {
    todo!()
}

fn main() {}
