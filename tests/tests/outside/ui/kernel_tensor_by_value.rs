use ui::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: Any, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
