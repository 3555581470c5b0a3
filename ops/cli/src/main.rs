//! The `opreg` command.

fn main() {}
