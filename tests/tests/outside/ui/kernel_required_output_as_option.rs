use ui::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: &Any, shape: &IntArray) -> Option<Any> {
    todo!()
}

fn main() {}
