use ui::*;

#[ops]
mod more {}

fn main() {}
