//! Times a prepared call of a trivial kernel beside a call through a boxed closure.

use op_registry::{AnyTensor, Backend, Operand, Registry, SavedOp, kernel};
use op_tests::nanoseconds_each;
use std::hint::black_box;

#[op_registry::ops("yaml/sample.yaml", only(r#match))]
mod nn {}

#[derive(Clone)]
struct Number(i32);

impl AnyTensor for Number {
    fn describe(&self) -> String {
        "a number".into()
    }
}

struct Plain;

impl Backend for Plain {
    type Tensor = Number;
    type Context = ();
    const NAME: &str = "plain";
    const VERSION: &str = "1";
}

#[kernel(nn::Match, backend = Plain)]
fn sum(self_: &Number, r#type: i32, view: i32, self_count: i32) -> Number {
    Number(self_.0 + r#type + view + self_count)
}

fn main() -> op_registry::Result<()> {
    let (x, [a, b, c]) = (Number(1), black_box([1, 2, 3]));
    let closure: Box<dyn Fn(&Number) -> Number> = black_box(Box::new(move |x| sum(x, a, b, c)));
    let boxed = nanoseconds_each(1, || _ = black_box(closure(black_box(&x))));

    let desc = SavedOp::new("match").with_input("self", ["x"]);
    let call = black_box(Registry::global().bind::<Plain>(&desc)?);
    let prepared = nanoseconds_each(1, || {
        let mut results = [None];
        call.call(&mut (), &mut [Operand::Lent(black_box(&x))], &mut results)
            .expect("the call fits");
        black_box(results);
    });
    let binding = nanoseconds_each(1, || {
        drop(black_box(Registry::global().bind::<Plain>(&desc)))
    });
    println!(
        "prepared call {prepared:.2} ns, boxed closure {boxed:.2} ns: {:.1} times as long",
        prepared / boxed
    );
    println!("binding {binding:.0} ns");
    Ok(())
}
