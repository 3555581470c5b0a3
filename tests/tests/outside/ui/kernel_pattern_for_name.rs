use ui::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: &Any, IntArray(sizes): &IntArray) -> Any {
    todo!()
}

fn main() {}
