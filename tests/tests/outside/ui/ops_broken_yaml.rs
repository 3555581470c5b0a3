use ui::*;

#[ops("yaml/broken.yaml")]
mod more {}

fn main() {}
