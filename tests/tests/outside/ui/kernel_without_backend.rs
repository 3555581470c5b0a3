use ui::*;

#[kernel(nn::Reshape)]
fn reshape(x: &Any, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
