use ui::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: &TensorMeta, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
