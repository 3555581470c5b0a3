use ui::*;

#[kernel(nn::Reshape, backend = Stream)]
fn reshape(x: &Any, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
