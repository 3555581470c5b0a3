use ui::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: &mut Any, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
