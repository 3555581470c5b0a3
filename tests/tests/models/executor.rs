//! What the executor does for a backend, seen by one that watches its tensors.

use crate::pdmodel::{Program, full, op, scale};
use crate::support::{assert_close, assert_says, run, vector};
use op_catalog::ops;
use op_model::{Executor, Graph, HostTensor, RunError, Transfer};
use op_registry::{
    AnyTensor, Backend, DataType, InPlace, Place, Registry, SavedOp, Target, kernel,
    register_backend,
};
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

/// A device whose kernels each say that they ran.
struct Gpu;

impl Backend for Gpu {
    type Tensor = Number;
    type Context = Vec<&'static str>;
    const NAME: &'static str = "gpu";
    const VERSION: &'static str = "1";
    const TARGET: Target = Target::Cuda;
}

#[op_registry::ops("yaml/placed.yaml")]
mod placed {}

macro_rules! telling_kernels {
    ($(#[$kernel:meta] $name:ident($($parameter:ident: $ty:ty),*);)*) => {$(
        #[$kernel]
        #[allow(clippy::too_many_arguments)]
        fn $name(ctx: &mut Vec<&'static str>, $($parameter: $ty),*) -> Number {
            ctx.push(stringify!($name));
            Number::new(0.0)
        }
    )*};
}

telling_kernels! {
    #[kernel(ops::Relu, backend = Gpu, dtypes(f32))]
    gpu_relu(_x: &Number);
    #[kernel(placed::Blank, backend = Gpu)]
    gpu_blank(_place: Place);
    #[kernel(ops::PixelShuffle, backend = Gpu, layout = NCHW)]
    channels_first(_x: &Number, _upscale_factor: i32, _data_format: &str);
    #[kernel(ops::PixelShuffle, backend = Gpu, layout = NHWC)]
    channels_last(_x: &Number, _upscale_factor: i32, _data_format: &str);
    #[kernel(ops::PixelUnshuffle, backend = Gpu)]
    any_layout(_x: &Number, _downscale_factor: i32, _data_format: &str);
    #[kernel(ops::Conv2d, backend = Gpu, layout = NCHW)]
    nchw_conv2d(
        _input: &Number, _filter: &Number, _strides: &[i32], _paddings: &[i32],
        _padding_algorithm: &str, _dilations: &[i32], _groups: i32, _data_format: &str
    );
}

/// The kernels that run for a program of these ops, from `x` to `y`.
fn kernels_on_gpu<const N: usize>(ops: [SavedOp; N]) -> Result<Vec<&'static str>, RunError> {
    let (mut program, mut kernels) = (Program::new(&[1]), Vec::new());
    for op in ops {
        program.push(op);
    }
    let graph = program.fetch("y").graph();
    Executor::<Gpu>::new(Registry::global(), &graph)?
        .run(&mut kernels, &[("x", vector(&[1.0]))])?;
    Ok(kernels)
}

#[test]
fn a_cuda_backend_runs_every_op_wherever_it_was_saved() {
    let relu = op("relu X=x -> Out=y");
    assert_eq!(kernels_on_gpu([relu]), Ok(vec!["gpu_relu"]));
    for place in [Place::CPU, Place::GPU] {
        let blank = op("blank -> out=y").with_attr("place", place.0);
        assert_eq!(kernels_on_gpu([blank]), Ok(vec!["gpu_blank"]));
    }
}

#[test]
fn the_data_format_chooses_the_kernel() {
    let kernels = |name: &str, format: &str| {
        kernels_on_gpu([op(&format!("{name} X=x -> Out=y")).with_attr("data_format", format)])
    };
    for (formats, kernel) in [
        (["NCHW", "NCDHW", "NCL", "AnyLayout"], "channels_first"),
        (["NHWC", "NDHWC", "NLC", "NWC"], "channels_last"),
    ] {
        for format in formats {
            assert_eq!(kernels("pixel_shuffle", format), Ok(vec![kernel]));
            assert_eq!(kernels("pixel_unshuffle", format), Ok(vec!["any_layout"]));
        }
    }
}

#[test]
fn target_and_layout_hold_where_a_dtype_is_wrongly_declared() {
    let shuffle = op("pixel_shuffle X=n -> Out=y").with_attr("data_format", "NHWC");
    assert_eq!(
        kernels_on_gpu([op("relu X=x -> Out=n:int64"), shuffle]),
        Ok(vec!["gpu_relu", "channels_last"])
    );
}

#[test]
fn an_nhwc_op_is_refused_where_there_is_only_an_nchw_kernel() {
    let conv2d = op("conv2d Input=x Filter=x -> Output=y");
    assert_eq!(kernels_on_gpu([conv2d.clone()]), Ok(vec!["nchw_conv2d"]));
    assert_says(
        kernels_on_gpu([conv2d.with_attr("data_format", "NHWC")]),
        &[
            "no kernel `conv2d` for gpu<CUDA, NHWC, float32>",
            "gpu<CUDA, NCHW, any dtype>",
        ],
    );
}
