use ui::*;

#[derive(Op)]
#[op(name = "clip", spec = "yaml/sample.yaml")]
enum Clip {}

fn main() {}
