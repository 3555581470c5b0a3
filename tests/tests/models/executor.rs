//! What the executor does for a backend, seen by one that watches its tensors.

use crate::pdmodel::{Program, full, op, scale};
use crate::support::{assert_close, run, vector};
use op_catalog::ops;
use op_model::{Executor, Graph, HostTensor, Transfer};
use op_registry::{AnyTensor, Backend, DataType, InPlace, Registry, kernel, register_backend};
use std::rc::Rc;

thread_local! {
    /// Every buffer holds a clone, so its count tells how many are alive.
    static ALIVE: Rc<()> = Rc::new(());
}

#[derive(Clone)]
struct Number(Rc<(f32, Rc<()>)>);

impl Number {
    fn new(value: f32) -> Self {
        Self(Rc::new((value, ALIVE.with(Rc::clone))))
    }
}

impl AnyTensor for Number {
    fn describe(&self) -> String {
        "a number".into()
    }
}

impl Transfer for Number {
    fn from_host(tensor: &HostTensor) -> Result<Self, String> {
        Ok(Self::new(tensor.to_vec()[0]))
    }
    fn to_host(&self) -> Result<HostTensor, String> {
        Ok(vector(&[self.0.0]))
    }
    fn dtype(&self) -> DataType {
        DataType::F32
    }
}

#[derive(Default)]
struct Log {
    /// For each `relu`, whether it could have worked in place.
    owned: Vec<bool>,
    most_alive: usize,
}

struct Watcher;

impl Backend for Watcher {
    type Tensor = Number;
    type Context = Log;
    const NAME: &'static str = "watcher";
    const VERSION: &'static str = "1";
}

register_backend!(Watcher);

#[kernel(ops::Relu, backend = Watcher)]
fn relu(ctx: &mut Log, x: InPlace<Number>) -> Number {
    ctx.owned.push(Rc::strong_count(&x.0.0) == 1);
    Number::new(x.0.0.0.max(0.0))
}

#[kernel(ops::Add, backend = Watcher)]
fn add(ctx: &mut Log, x: &Number, y: &Number) -> Number {
    ctx.most_alive = ctx.most_alive.max(ALIVE.with(Rc::strong_count) - 1);
    Number::new(x.0.0 + y.0.0)
}

fn watch(graph: &Graph, x: f32) -> (Vec<HostTensor>, Log) {
    let (executor, mut log) = (
        Executor::<Watcher>::new(Registry::global(), graph),
        Log::default(),
    );
    let outputs = executor
        .unwrap()
        .run(&mut log, &[("x", vector(&[x]))])
        .unwrap();
    (outputs, log)
}

#[test]
fn only_the_last_use_of_a_tensor_owns_it() {
    let mut program = Program::new(&[1]);
    program.weight("w", vector(&[1.0]));
    for text in [
        "X=x -> Out=a",
        "X=x -> Out=b",
        "X=w -> Out=c",
        "X=a -> Out=d",
        "X=b -> Out=e",
    ] {
        program.push(op(&format!("relu {text}")));
    }
    let (_, log) = watch(&program.fetch("b").graph(), 1.0);
    assert_eq!(log.owned, [false, true, false, true, false]);
}

#[test]
fn tensors_are_freed_after_their_last_use() {
    let mut program = Program::new(&[1]);
    for _ in 0..10 {
        program.push(op("elementwise_add X=x Y=x -> Out=unread"));
        program.push(op("elementwise_add X=x Y=x -> Out=x"));
    }
    let (outputs, log) = watch(&program.fetch("x").graph(), 1.0);
    assert_eq!((outputs, log.most_alive), (vec![vector(&[1024.0])], 1));
}

#[test]
fn inputs_and_outputs_follow_their_columns() {
    let mut program = Program::new(&[1]);
    program
        .input("first", DataType::F32, &[1], -1)
        .push(scale("x", "y", 2.0, 0.0));
    for (name, column) in [("x", 2), ("y", 0), ("y", 1)] {
        program.push(op(&format!("fetch X={name} -> Out=fetch")).with_attr("col", column));
    }
    let graph = program.graph();
    let names = |ids: &[_]| {
        Vec::from_iter(
            ids.iter()
                .map(|&id: &op_model::VarId| graph[id].name().as_str()),
        )
    };
    assert_eq!(
        (names(graph.inputs()), names(graph.outputs())),
        (vec!["first", "x"], vec!["y", "y", "x"])
    );
}

#[test]
fn runs_share_no_state() {
    let mut program = Program::new(&[1]);
    program
        .weight("w", vector(&[1.0]))
        .push(op("elementwise_add X=w Y=x -> Out=w"));
    let graph = program.fetch("w").fetch("w").graph();
    let executor = Executor::<op_cpu::Cpu>::new(Registry::global(), &graph).unwrap();
    for _ in 0..2 {
        let outputs = executor.run(&mut (), &[("x", vector(&[5.0]))]).unwrap();
        assert_eq!(outputs, [vector(&[6.0]), vector(&[6.0])]);
    }
}

#[test]
fn a_wrongly_declared_dtype_does_not_choose_the_kernel() {
    let mut program = Program::new(&[1]);
    program
        .variable("n", "float32")
        .push(full("n", DataType::I64, 3.0));
    program.push(op("elementwise_mul X=n Y=n -> Out=square"));
    let outputs = run(&program.fetch("square").graph(), vector(&[0.0]));
    assert_eq!(outputs[0].dtype(), DataType::I64);
    assert_close(&outputs[0], &[1], &[9.0]);
}

#[test]
fn progress_counts_the_root_blocks_ops() {
    let mut program = Program::new(&[1]);
    let graph = program
        .push(op("relu X=x -> Out=y"))
        .push(op("relu X=y -> Out=z"))
        .fetch("z")
        .graph();
    let (executor, mut seen) = (
        Executor::<Watcher>::new(Registry::global(), &graph),
        Vec::new(),
    );
    let inputs = [("x", vector(&[1.0]))];
    let mut note = |done, total| seen.push((done, total));
    executor
        .unwrap()
        .run_with_progress(&mut Log::default(), &inputs, &mut note)
        .unwrap();
    assert_eq!(seen, [(1, 2), (2, 2)]);
}
