//! Times the default passes, printing and reading on graphs of 10,000 and of 100,000 ops.

use op_catalog::ops::{DropoutMode, build};
use op_model::{Graph, HostTensor, VarId, Variable, builder::GraphBuilder, rewrite::Passes, text};
use op_registry::{DataType, Registry};
use std::time::Instant;

/// Ten ops, with work for each default pass.
fn layer(g: &mut GraphBuilder, x: VarId) -> VarId {
    let mut weight = |shape: &[usize]| {
        let elements = vec![0.5f32; shape.iter().product()];
        let id = g.constant(HostTensor::from_elements(DataType::F32, shape, &elements).unwrap());
        g.graph_mut()[id].persistable = true;
        id
    };
    let (filter, [bias, mean, variance]) = (weight(&[4, 4, 1, 1]), [(); 3].map(|()| weight(&[4])));
    let bias = build::reshape(&bias).shape(&[1, 4, 1, 1]).build(g);
    let y = build::add(&build::conv2d(&x, &filter).build(g), &bias).build(g);
    let (y, ..) = build::batch_norm(&y, &mean, &variance)
        .bias(&variance)
        .is_test(true)
        .build(g);
    let y = build::dropout(&y)
        .is_test(true)
        .mode(DropoutMode::UpscaleInTrain)
        .build(g);
    let [a, b] = [(); 2].map(|()| build::sigmoid(&y).build(g));
    build::relu(&build::scale(&build::multiply(&a, &b).build(g)).build(g)).build(g)
}

/// The least of several times, in milliseconds. Each is on a copy of `input`.
fn time<I: Clone, T>(input: &I, work: impl Fn(I) -> T) -> f64 {
    let once = |_| {
        let input = input.clone();
        let (start, _result) = (Instant::now(), work(input));
        start.elapsed().as_secs_f64() * 1e3
    };
    (0..7).map(once).fold(f64::INFINITY, f64::min)
}

fn main() {
    let registry = Registry::global();
    let passes = Passes::new(registry).computing_on::<op_cpu::Cpu>();
    let [small, large] = [10_000, 100_000].map(|ops| {
        let mut g = GraphBuilder::new();
        let x = g.input(Variable::tensor("x", DataType::F32, [1, 4, 8, 8]));
        let y = (0..ops / 10).fold(x, |x, _| layer(&mut g, x));
        let graph = g.finish([y]);
        let optimise = |graph| passes.applied(graph, &Passes::DEFAULT).unwrap();
        assert_eq!(
            [&graph, &optimise(graph.clone())].map(|it| it.all_ops().count()),
            [ops, ops / 2]
        );
        let printed = text::print(registry, &graph).to_string();
        [
            time(&graph, optimise),
            time(&&graph, |graph| text::print(registry, graph).to_string()),
            time(&printed, |text| Graph::parse(text).unwrap()),
        ]
    });
    for (work, (small, large)) in ["passes", "printing", "reading"]
        .into_iter()
        .zip(small.into_iter().zip(large))
    {
        println!(
            "{work}: {small:.1} ms for 10,000 ops, {large:.1} ms for 100,000, {:.1} times",
            large / small
        );
    }
}
