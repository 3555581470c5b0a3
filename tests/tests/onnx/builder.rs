use crate::{apply, graph};
use op_model::{BlockId, Op, builder::GraphBuilder};
use op_registry::{DataType, Registry, Value};

#[op_registry::ops("tests/onnx/accelerator.yaml", dialect = "accelerator", builders)]
pub(crate) mod accelerator {}
use accelerator::build;

#[test]
fn a_typed_call_makes_an_op_that_fits_its_definition() {
    let graph = graph(&[2], |b, x| {
        let call = build::fma(&x).addend(&x).factor(9.0).factor(2.0);
        let (y, flags) = call.rounding(accelerator::Rounding::Down).build(b);
        assert_eq!(flags, None);
        let (z, flags) = build::fma(&y).with_flags().build(b);
        let call = build::r#match([&y, &z], 7, 2).sizes_tensor(&x).tags(&["a"]);
        [call.dtype(DataType::I64).build(b), vec![flags.unwrap()]].concat()
    });
    let dialect = Registry::global().dialect("accelerator").unwrap();
    for op in graph.ops(BlockId::ROOT) {
        assert_eq!(op.dialect.as_deref(), Some("accelerator"));
        assert_eq!(dialect.find(&op.op_type).unwrap().check(&op), []);
    }
    let [first, second, third] = [0, 1, 2].map(|index| graph.op(BlockId::ROOT, index));
    assert_eq!(first.attrs.get("k"), Some(Value::Float(2.0)));
    assert_eq!(first.attrs.get("rounding"), Some("down".into()));
    assert_eq!(second.attrs.iter().count(), 0);
    assert_eq!(second.input_variables("x"), first.output_variables("out"));
    assert_eq!(third.input_variables("SizesTensor"), graph.inputs());
    assert_eq!(
        accelerator::Match::view(&third).unwrap().build_().unwrap(),
        7
    );
    assert_eq!(graph.outputs().len(), 3);
}

#[test]
fn an_output_is_made_only_if_none_is_given() {
    graph(&[2], |b, x| {
        let mine = b.variable("mine");
        assert_eq!(build::fma(&x).giving_out(&mine).build(b).0, mine);
        let other = b.variable("other");
        let parts = build::r#match([&x], 0, 2).giving_out([&other]).build(b);
        assert!(parts[0] == other && parts[1] > other);
        parts
    });
}

#[test]
fn names_are_unique_and_belong_to_the_graph() {
    let names = || {
        let graph = graph(&[2], |b, x| {
            // This is the name that the next output would get.
            b.input(op_model::Variable::new("Fma.2"));
            vec![build::fma(&x).build(b).0, build::fma(&x).build(b).0]
        });
        let names = graph.variables().map(|(_, it)| it.name().to_string());
        names.collect::<Vec<_>>()
    };
    assert_eq!(
        names(),
        ["x", "Fma.2", "Fma.2.2", "Fma.3", "Fma.4", "Fma.5"]
    );
    assert_eq!(names(), names());
}

#[test]
fn a_node_records_its_origin_and_inherits_placement() {
    let placed = Op::new("relu")
        .with_attr("ipu_index", 1)
        .with_attr("ipu_stage", 2);
    let source = graph(&[2], |b, x| vec![apply(b, placed.with_attr("other", 3), x)]);
    let mut builder = GraphBuilder::new();
    let x = builder.variable("x");
    builder.set_origin(Some(source.op(BlockId::ROOT, 0)));
    build::r#match([&x], 0, 1).ipu_stage(5).build(&mut builder);
    builder.set_origin(None);
    build::fma(&x).build(&mut builder);

    let graph = builder.finish([]);
    let [made, plain] = &graph[BlockId::ROOT].ops[..] else {
        panic!("two ops were added");
    };
    let origin = made.origin.as_ref().unwrap();
    assert_eq!((&*origin.op_type, &*origin.outputs[0]), ("relu", "relu.1"));
    let attrs = ["ipu_index", "ipu_stage", "other"].map(|name| made.attrs.get(name));
    assert_eq!(attrs, [Some(1.into()), Some(5.into()), None]);
    assert!(plain.origin.is_none() && plain.attrs.get("ipu_index").is_none());
}
