use ui::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: &Any, shape: Vec<i64>) -> Any {
    todo!()
}

fn main() {}
