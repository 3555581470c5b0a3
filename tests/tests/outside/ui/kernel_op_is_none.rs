use ui::*;

#[kernel(Stream, backend = Cpu)]
fn reshape(x: &Any, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
