use ui::*;

#[ops("yaml/sample.yaml")]
struct More;

fn main() {}
