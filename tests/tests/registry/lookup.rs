use crate::{assert_fails, nn};
use op_registry::{ErrorKind, Mapping, Registry, Result, SavedOp, TensorKind, arg_map};

#[op_registry::ops("yaml/sample.yaml", dialect = "other", only(scale, reshape))]
mod other {}

#[arg_map(nn::Add)]
fn add(op: nn::Add<'_>) -> Result<Mapping> {
    Ok(match op.axis()? {
        _ if input!(X).is_some_and(|x| x.kind != TensorKind::Dense) => Mapping::NO_KERNEL,
        -1 => signature!(add(X, Y) -> Out),
        _ => signature!(add_raw(X, Y; axis) -> Out),
    })
}

#[arg_map(other::Reshape, undeclared(reshape_infer))]
fn reshape(_: other::Reshape<'_>) -> Result<Mapping> {
    Ok(match (input!(ShapeTensor), output!(XShape)) {
        (Some(_), _) => signature!(reshape(X; ShapeTensor) -> Out, XShape),
        (None, Some(_)) => signature!(reshape(X; shape) -> Out, XShape),
        (None, None) => signature!(reshape_infer(X; plain(shape)) -> Out),
    })
}

fn mapped(desc: &SavedOp) -> Option<String> {
    Registry::global()
        .find(&desc.op_type)
        .unwrap()
        .map(desc)
        .unwrap()
        .map(|signature| signature.to_string())
}

#[test]
fn saved_names_and_definition_names_are_apart() {
    let registry = Registry::global();
    assert_eq!(registry.get("add").unwrap().schema().name, "legacy_add");
    assert_eq!(
        registry.definition("add").unwrap().schema().saved,
        "elementwise_add"
    );
    assert!(
        registry.get("reshape").is_none()
            && registry.definition("reshape2").is_none()
            && registry.get("").is_none()
    );
    assert_fails(registry.find("reshape"), &["saved as `reshape2`"]);
    assert_fails(
        registry.find("concta"),
        &["`concta`", "did you mean `concat`"],
    );
}

#[test]
fn ops_iterate_by_saved_name_and_equal_registrations_are_one() {
    let names: Vec<_> = Registry::global()
        .ops()
        .map(|op| &op.schema().saved)
        .collect();
    assert!(names.is_sorted_by(|a, b| a < b), "{names:?}");
    assert_eq!(names.len(), 15);
}

#[test]
fn a_dialect_holds_its_own_subset() {
    let dialect = Registry::global().dialect("other").unwrap();
    assert_eq!(
        dialect
            .ops()
            .map(|op| &op.schema().saved)
            .collect::<Vec<_>>(),
        ["reshape2", "scale"]
    );
    assert_fails(dialect.resolve("conv"), &["unknown op"]);
}

#[test]
fn kinds_choose_the_kernel_and_filled_slots_the_attributes() {
    let scale = |kind| SavedOp::new("scale").with_input("X", [("x", kind)]);
    assert_eq!(
        mapped(&scale(TensorKind::Dense)).unwrap(),
        "scale(X; scale, bias, gain, bias_after_scale) -> Out"
    );
    let rows = scale(TensorKind::SelectedRows).with_input("ScaleTensor", ["s"]);
    assert_eq!(
        mapped(&rows).unwrap(),
        "scale_sr(X; ScaleTensor, bias, gain, bias_after_scale) -> Out"
    );
    assert_eq!(mapped(&scale(TensorKind::SparseCoo)), None);

    let reshape = SavedOp::new("reshape2")
        .with_input("X", ["x"])
        .with_input("ShapeTensor", ["a", "b"]);
    assert_eq!(
        mapped(&reshape).unwrap(),
        "reshape(X; ShapeTensor) -> Out, XShape"
    );
    assert_eq!(
        mapped(&reshape.with_input("Shape", ["s"])).unwrap(),
        "reshape(X; Shape) -> Out, XShape"
    );
}

#[test]
fn conditions_see_defaults_conversions_and_versions() {
    let pool = || SavedOp::new("pool").with_input("x", ["x"]);
    let cases = [
        (pool(), "max_pool"),
        (
            pool().with_attr("axis", -1).with_attr("bias", -0.0f32),
            "max_pool",
        ),
        (
            pool().with_attr("axis", -1i64).with_attr("bias", 0),
            "max_pool",
        ),
        (pool().with_attr("mode", "avg"), "last_pool"),
        (pool().with_attr("bias", 0.5), "last_pool"),
        (pool().with_attr("axis", 1), "pool"),
        (pool().with_version(0), "pool"),
    ];
    let op = Registry::global().get("pool").unwrap();
    for (desc, kernel) in cases {
        assert_eq!(op.map(&desc).unwrap().unwrap().kernel(), kernel, "{desc:?}");
    }
    assert_fails(
        op.map(&pool().with_attr("axis", "last")),
        &["`axis`", "STRING"],
    );
}

#[test]
fn a_written_mapping_decides_and_a_missing_one_is_asked_for() {
    let add = SavedOp::new("elementwise_add")
        .with_input("X", ["x"])
        .with_input("Y", ["y"]);
    assert_eq!(mapped(&add).unwrap(), "add(X, Y) -> Out");
    assert_eq!(
        mapped(&add.clone().with_attr("axis", 1i64)).unwrap(),
        "add_raw(X, Y; axis) -> Out"
    );
    assert_eq!(
        mapped(&add.with_input("X", [("x", TensorKind::SparseCsr)])),
        None
    );
    assert_fails(
        Registry::global()
            .get("add")
            .unwrap()
            .map(&SavedOp::new("add")),
        &["#[arg_map(LegacyAdd)]"],
    );
}

#[test]
fn a_written_mapping_takes_tensor_operands_unless_it_says_plain() {
    let op = Registry::global()
        .dialect("other")
        .unwrap()
        .get("reshape2")
        .unwrap();
    let mapped = |desc: &SavedOp| op.map(desc).unwrap().unwrap().to_string();
    let desc = SavedOp::new("reshape2").with_input("Shape", ["s"]);
    assert_eq!(mapped(&desc), "reshape_infer(X; shape) -> Out");
    assert_eq!(
        mapped(&desc.with_output("XShape", ["xs"])),
        "reshape(X; Shape) -> Out, XShape"
    );
}

#[test]
fn a_check_finds_every_fault_of_a_saved_op() {
    let op = Registry::global().get("conv").unwrap();
    let desc = SavedOp::new("conv")
        .with_input("bias", ["a", "b"])
        .with_attr("groups", "two")
        .with_version(9);
    let kinds: Vec<_> = op.check(&desc).iter().map(|fault| fault.kind()).collect();
    use ErrorKind::*;
    assert_eq!(
        kinds,
        [TooNew, MissingInput, BadTensor, MissingOutput, BadAttr]
    );
    assert_fails(
        op.map_checked(&SavedOp::new("conv")),
        &["`conv`", "lacks the input `input`"],
    );
}

#[test]
fn a_loaded_set_equals_the_compiled_one() {
    let loaded = Registry::load(op_tests::workspace().join("tests/yaml/sample.yaml")).unwrap();
    let describe = |registry: &Registry| {
        registry
            .ops()
            .map(|op| (op.schema().clone(), op.is_mappable()))
            .collect::<Vec<_>>()
    };
    assert_eq!(describe(&loaded), describe(Registry::global()));
    assert_fails(
        Registry::load("no/such.yaml"),
        &["cannot read no/such.yaml"],
    );
}

#[test]
fn long_names_that_differ_only_inside_are_told_apart() {
    let name = |index| format!("a_long_prefix_{index:04}_and_a_long_suffix");
    let yaml: String = (0..2000)
        .step_by(2)
        .map(|index| format!("- {{op: {}, args: ()}}\n", name(index)))
        .collect();
    let registry = Registry::from_report(crate::read(yaml)).unwrap();
    for index in 0..2000 {
        assert_eq!(
            registry
                .get(&name(index))
                .map(|op| op.schema().name.clone()),
            (index % 2 == 0).then(|| name(index))
        );
    }
}
