use ui::*;

#[ops("yaml/slipped", deny_warnings)]
mod more {}

fn main() {}
