use ui::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: &Any, shape: &IntArray, copy: bool) -> Any {
    todo!()
}

fn main() {}
