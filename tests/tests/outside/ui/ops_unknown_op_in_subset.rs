use ui::*;

#[ops("yaml/sample.yaml", only(scael))]
mod more {}

fn main() {}
