use ui::*;

#[kernel(nn::Reshape, backend = Cpu)]
fn reshape(x: Option<&Any>, shape: &IntArray) -> Any {
    todo!()
}

fn main() {}
