use ui::*;

#[ops("yaml/nowhere.yaml")]
mod more {}

fn main() {}
