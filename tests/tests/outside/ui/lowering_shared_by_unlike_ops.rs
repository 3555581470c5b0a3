use ui::*;

#[lowering(nn::LegacyAdd, nn::Cast, target = Graph)]
fn unary(x: &Any) -> Any {
    todo!()
}

fn main() {}
