use ui::*;

#[kernel(nn::Attributes, backend = Cpu)]
fn attributes() {
    todo!()
}

fn main() {}
