use ui::*;

#[infer_meta(nn::Scale)]
fn unchanged(x: &Any) -> TensorMeta {
    todo!()
}

fn main() {}
