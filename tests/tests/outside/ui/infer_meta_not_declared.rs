use ui::*;

#[infer_meta(nn::Conv)]
fn conv(input: &TensorMeta) -> TensorMeta {
    todo!()
}

fn main() {}
