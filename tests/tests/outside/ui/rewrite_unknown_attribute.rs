#![allow(unused)]
use op_catalog::ops::{self, build};
use op_model::rewrite::{Builder, Val};
use op_registry::*;

#[rewrite(pass = "fuse", ops::Scale(x))]
fn fuse(g: &mut Builder, scale: Matched<ops::Scale>, x: &Val) -> Result<Option<Val>> {
    Ok((scale.biass()? == 0.0).then(|| x.clone()))
}

fn main() {}
