use ui::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: &Any, shape: &IntArray) {
    todo!()
}

fn main() {}
