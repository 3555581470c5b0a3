//! What every op of the catalogue must have, and what no kernel or rule may overlook.

use op_registry::{ErrorKind, Registry, SavedOp, Schema, spec::naming};
use op_tests::workspace;
use std::fs;

/// The executor runs these itself, or they give no tensor.
const WITHOUT_SHAPE_FUNCTION: [&str; 4] = ["assert", "conditional_block", "select_output", "while"];

/// Parameters that matter only in a form of the op that this kernel or rule refuses or never gets.
const OF_ANOTHER_FORM: [&str; 9] = [
    "cpu/src/kernels: batch_norm.momentum",
    "onnx/src/rules: batch_norm.momentum",
    "onnx/src/rules: dropout.fix_seed",
    "onnx/src/rules: dropout.seed",
    "onnx/src/rules: dropout.seed_tensor",
    "onnx/src/rules: multiclass_nms3.rois_num",
    // Without it, Paddle stops at a label that is out of range.
    "onnx/src/rules: one_hot.allow_out_of_range",
    "onnx/src/rules: uniform.diag_step",
    "onnx/src/rules: uniform.diag_val",
];

#[test]
fn every_op_has_a_shape_function() {
    let registry = Registry::global();
    let forward = registry.ops().filter(|op| op.schema().forward.is_none());
    let lacking = forward.filter(|op| {
        let outcome = registry.bind_op_infer_meta(op, &SavedOp::new(&*op.schema().saved));
        outcome.is_err_and(|error| error.kind() == ErrorKind::NoKernel)
    });
    let names: Vec<_> = lacking.map(|op| &*op.schema().saved).collect();
    assert_eq!(names, WITHOUT_SHAPE_FUNCTION);
}

fn may_be_unread(schema: &Schema, param: &str) -> bool {
    let is_it = |name: &str| naming::identifier(name) == param;
    let (mut slots, mut attrs) = (schema.inputs.iter(), schema.all_attrs());
    slots.any(|slot| is_it(&slot.name) && (slot.harmless || slot.only_empty))
        || attrs.any(|attr| is_it(&attr.name) && (attr.harmless || attr.only.is_some()))
}

/// The compiler sees to it that a parameter is read, unless its name starts with an underscore.
#[test]
fn what_is_left_unread_is_harmless_or_limited() {
    let schemas = || Registry::global().ops().map(|op| op.schema());
    let mut overlooked = Vec::new();
    for (folder, mark) in [
        ("cpu/src/kernels", "#[kernel("),
        ("onnx/src/rules", "#[lowering("),
    ] {
        for file in fs::read_dir(workspace().join("ops").join(folder)).unwrap() {
            let source = fs::read_to_string(file.unwrap().path()).unwrap();
            for function in source.split(mark).skip(1) {
                let head = &function[..function.find('{').unwrap()];
                let words = || head.split(|c: char| !(c.is_alphanumeric() || "_:".contains(c)));
                let params =
                    || words().filter_map(|word| word.strip_prefix('_')?.strip_suffix(':'));
                let is_named = |schema: &&Schema| {
                    let name = format!("ops::{}", naming::type_name(&schema.name));
                    words().any(|word| word == name)
                };
                for schema in schemas().filter(is_named) {
                    let faults = params().filter(|param| !may_be_unread(schema, param));
                    overlooked
                        .extend(faults.map(|param| format!("{folder}: {}.{param}", schema.name)));
                }
            }
        }
    }
    overlooked.sort();
    assert_eq!(overlooked, OF_ANOTHER_FORM);
}
