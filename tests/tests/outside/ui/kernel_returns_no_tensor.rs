use ui::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: &Any, shape: &IntArray) -> Vec<f32> {
    todo!()
}

fn main() {}
