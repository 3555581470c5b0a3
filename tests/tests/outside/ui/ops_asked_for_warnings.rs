use ui::*;

#[ops("yaml/slipped", warnings)]
mod more {}

fn main() {}
