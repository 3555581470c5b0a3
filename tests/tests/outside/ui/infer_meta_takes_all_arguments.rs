use ui::*;

#[infer_meta(nn::Scale)]
fn unchanged(x: &TensorMeta, scale: Scalar) -> TensorMeta {
    todo!()
}

fn main() {}
