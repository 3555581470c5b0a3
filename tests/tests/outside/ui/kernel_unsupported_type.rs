use ui::*;

#[kernel(nn::Concat, backend = Cpu)]
fn concat(x: &[&Any], axis: usize) -> Any {
    todo!()
}

fn main() {}
