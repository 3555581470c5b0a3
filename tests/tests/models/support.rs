//! Tensors, runs and messages.

use op_cpu::Cpu;
use op_model::{Executor, Graph, HostTensor, RunError};
use op_registry::{DataType, Registry};
use std::fmt::Display;

pub(crate) fn floats(shape: &[usize], elements: &[f32]) -> HostTensor {
    HostTensor::from_elements(DataType::F32, shape, elements).unwrap()
}

pub(crate) fn vector(elements: &[f32]) -> HostTensor {
    floats(&[elements.len()], elements)
}

/// 0, 1, 2... in this shape.
pub(crate) fn counting(shape: &[usize]) -> HostTensor {
    let elements: Vec<_> = (0..shape.iter().product::<usize>())
        .map(|n| n as f32)
        .collect();
    floats(shape, &elements)
}

pub(crate) fn try_run(graph: &Graph, x: HostTensor) -> Result<Vec<HostTensor>, RunError> {
    Executor::<Cpu>::new(Registry::global(), graph)?.run(&mut Default::default(), &[("x", x)])
}

/// The outputs for the input `x`.
#[track_caller]
pub(crate) fn run(graph: &Graph, x: HostTensor) -> Vec<HostTensor> {
    try_run(graph, x).unwrap_or_else(|error| panic!("{error}"))
}

#[track_caller]
pub(crate) fn assert_close(found: &HostTensor, shape: &[usize], elements: &[f64]) {
    let numbers: Vec<_> = found
        .scalars()
        .unwrap()
        .iter()
        .map(|it| it.to_f64())
        .collect();
    assert_eq!((found.shape(), numbers.len()), (shape, elements.len()));
    let close = |(a, b): (&f64, &f64)| a == b || (a - b).abs() < 1e-5;
    assert!(
        numbers.iter().zip(elements).all(close),
        "{numbers:?} is not {elements:?}"
    );
}

/// Asserts an error whose message has all these words.
#[track_caller]
pub(crate) fn assert_says<T>(outcome: Result<T, impl Display>, words: &[&str]) {
    let Err(error) = outcome else {
        panic!("no error, though one should say {words:?}")
    };
    let message = error.to_string();
    assert!(
        words.iter().all(|it| message.contains(it)),
        "{message:?} lacks some of {words:?}"
    );
}
