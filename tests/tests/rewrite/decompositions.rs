//! A backend or target that lacks an op gets its decomposition.

use crate::{assert_says, own, parse, program, run};
use op_cpu::Cpu;
use op_model::rewrite::{Builder, Val};
use op_model::{Executor, HostTensor, RunError};
use op_registry::{DataType, Registry, decomposition, kernel};
use std::error::Error;

#[decomposition(own::Hen)]
fn hen(g: &mut Builder, x: &Val) -> Val {
    own::build::egg(x).build(g)
}

#[decomposition(own::Egg)]
fn egg(g: &mut Builder, x: &Val) -> Val {
    own::build::hen(x).build(g)
}

#[test]
fn decompositions_apply_to_each_other() {
    let graph = program(
        "2x2",
        "%y = pd.partial_sum(%x, %x, %x) {start_index = 1}\n%y",
    );
    let all = op_model::rewrite::decompose(Registry::global(), &graph, |_| true).unwrap();
    assert_eq!(
        crate::op_names(&all),
        "slice slice slice elementwise_add elementwise_add"
    );
    assert_eq!(run(&all), [(vec![2, 1], vec![-3.0, 3.0])]);
    let model = op_onnx::lower(&graph, &op_onnx::Options::default()).unwrap();
    assert!(model.graph().all_ops().any(|op| op.op_type == "Add"));
}

#[test]
fn a_cycle_is_an_error_that_names_the_ops() {
    let (graph, words) = (
        program("2", "%y = pd.hen(%x)\n%y"),
        ["block 0, op 0", "`hen` and `egg`", "cycle"],
    );
    assert_says(Executor::<Cpu>::new(Registry::global(), &graph), &words);
    assert_says(op_onnx::lower(&graph, &op_onnx::Options::default()), &words);
}

#[test]
fn an_error_leads_to_the_op_of_the_file() {
    let graph = parse(
        "func.func @main(%x: tensor<2xf16>) {\n%y = \"pd.stanh\"(%x) : (tensor<2xf16>) -> tensor<2xf16>\nreturn %y : tensor<2xf16>\n}",
    );
    assert_says(
        Executor::<Cpu>::new(Registry::global(), &graph),
        &["block 0, op 0 (`tanh`, from `stanh`)", "float16"],
    );
}

#[op_registry::ops("tests/rewrite/lab.yaml", dialect = "lab")]
mod lab {}

#[kernel(lab::Parse, backend = Cpu)]
fn parse_text(
    x: &op_cpu::DynTensor,
    text: &str,
) -> Result<op_cpu::DynTensor, std::num::ParseIntError> {
    text.parse::<u8>().map(|_| x.clone())
}

#[test]
fn an_op_of_any_dialect_runs_and_its_kernel_s_error_is_kept_whole() {
    let graph = |text| {
        parse(&format!(
            "func.func @main(%x: tensor<1xf32>) {{\n%y = \"lab.parse\"(%x) {{text = \"{text}\"}} : (tensor<1xf32>) -> tensor<1xf32>\nreturn %y : tensor<1xf32>\n}}"
        ))
    };
    assert_eq!(run(&graph("7")), [(vec![1], vec![-2.0])]);
    let (graph, x) = (
        graph("seven"),
        HostTensor::from_elements(DataType::F32, [1], &[0f32]).unwrap(),
    );
    let error = Executor::<Cpu>::new(Registry::global(), &graph)
        .unwrap()
        .run(&mut (), &[("x", x)])
        .unwrap_err();
    assert!(matches!(&error, RunError::Failed { place, .. } if place.name == "parse"));
    let mut chain = std::iter::successors(Some(&error as &dyn Error), |&it| it.source());
    assert!(chain.any(|cause| cause.is::<std::num::ParseIntError>()));
}
