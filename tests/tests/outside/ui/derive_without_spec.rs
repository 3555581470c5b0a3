use ui::*;

#[derive(Op)]
#[op(name = "clip")]
struct Clip { min: Scalar, max: Scalar }

fn main() {}
