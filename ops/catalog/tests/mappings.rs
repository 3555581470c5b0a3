//! Every choice between the kernels of an op, whether the YAML or an argument map makes it.

use op_catalog as _;
use op_registry::TensorKind::{SelectedRows, SparseCoo, TensorArray};
use op_registry::{Registry, SavedOp, TensorKind};

/// An op with a dense tensor in each of these input slots, and in `Out`.
fn op(name: &str, inputs: &[&str]) -> SavedOp {
    let op = SavedOp::new(name).with_output("Out", ["out"]);
    inputs.iter().fold(op, |op, s| op.with_input(s, ["in"]))
}

fn reading(name: &str, slot: &str, kind: TensorKind) -> SavedOp {
    op(name, &[]).with_input(slot, [("in", kind)])
}

fn writing(name: &str, kind: TensorKind) -> SavedOp {
    op(name, &[]).with_output("Out", [("out", kind)])
}

/// Maps `desc`, and expects the kernel with its arguments, or "none".
#[track_caller]
fn maps(desc: SavedOp, expected: &str) {
    let op = Registry::global().find(&desc.op_type).unwrap();
    let found = op.map(&desc).unwrap().map(|found| found.to_string());
    assert_eq!(found.as_deref().unwrap_or("none"), expected);
}

#[test]
fn an_axis_picks_the_raw_binary_kernel() {
    for (saved, kernel) in [
        ("add", "add"),
        ("sub", "subtract"),
        ("mul", "multiply"),
        ("div", "divide"),
        ("floordiv", "floor_divide"),
        ("mod", "remainder"),
        ("pow", "elementwise_pow"),
        ("max", "maximum"),
        ("min", "minimum"),
    ] {
        let desc = op(&format!("elementwise_{saved}"), &["X", "Y"]);
        maps(desc.clone(), &format!("{kernel}(X, Y) -> Out"));
        let raw = format!("{kernel}_raw(X, Y; axis) -> Out");
        maps(desc.with_attr("axis", 1), &raw);
    }
    let rows = reading("elementwise_mul", "X", SelectedRows);
    maps(rows.clone(), "multiply_sr(X, Y) -> Out");
    maps(
        rows.with_attr("axis", 0),
        "multiply_raw_sr(X, Y; axis) -> Out",
    );
}

#[test]
fn reduce_all_picks_the_raw_reduction() {
    let whole = |name| op(name, &["X"]).with_attr("reduce_all", true);
    for kernel in ["mean", "max", "min", "amax", "amin", "all", "any"] {
        let name = format!("reduce_{kernel}");
        let plain = format!("{kernel}(X; dim, keep_dim) -> Out");
        maps(op(&name, &["X"]), &plain);
        let raw = format!("{kernel}_raw(X; dim, keep_dim, reduce_all) -> Out");
        maps(op(&name, &["X"]).with_attr("reduce_all", true), &raw);
        maps(reading(&name, "X", SparseCoo), "none");
    }
    maps(
        op("reduce_prod", &["X"]),
        "prod_infer(X; dim, keep_dim) -> Out",
    );
    maps(
        whole("reduce_prod"),
        "prod(X; dim, keep_dim, reduce_all) -> Out",
    );
    maps(
        op("reduce_sum", &["X"]),
        "sum(X; dim, out_dtype, keep_dim) -> Out",
    );
    let raw = "sum_raw(X; dim, keep_dim, reduce_all, out_dtype) -> Out";
    maps(whole("reduce_sum"), raw);
    maps(reading("reduce_sum", "X", SelectedRows), "none");
}

#[test]
fn an_attribute_of_another_release_is_never_dropped() {
    for (name, attr, plain, raw) in [
        ("relu6", "threshold", "relu6(X)", "relu6_raw(X; threshold)"),
        ("swish", "beta", "swish(X)", "swish_raw(X; beta)"),
        (
            "round",
            "decimals",
            "round(X)",
            "round_raw(X; decimals, to_even)",
        ),
        (
            "thresholded_relu",
            "value",
            "thresholded_relu(X; threshold)",
            "thresholded_relu_raw(X; threshold, value)",
        ),
        (
            "roll",
            "dims",
            "roll(X; shifts, axis)",
            "roll(X; shifts, dims)",
        ),
    ] {
        maps(op(name, &["X"]), &format!("{plain} -> Out"));
        maps(
            op(name, &["X"]).with_attr(attr, 2),
            &format!("{raw} -> Out"),
        );
    }

    maps(op("hard_swish", &["X"]), "hardswish(X) -> Out");
    for attr in ["threshold", "scale", "offset"] {
        let raw = "hardswish_raw(X; threshold, scale, offset) -> Out";
        maps(op("hard_swish", &["X"]).with_attr(attr, 2.0f32), raw);
    }

    let to_even = op("round", &["X"]).with_attr("to_even", true);
    maps(to_even, "round_raw(X; decimals, to_even) -> Out");

    maps(op("cumprod", &["X"]), "cumprod(X; dim) -> Out");
    for attr in ["exclusive", "reverse"] {
        let raw = "cumprod_raw(X; dim, exclusive, reverse) -> Out";
        maps(op("cumprod", &["X"]).with_attr(attr, true), raw);
    }

    for name in ["max_pool2d_with_index", "max_pool3d_with_index"] {
        let args = "X; ksize, strides, paddings, global_pooling, adaptive";
        maps(op(name, &["X"]), &format!("{name}({args}) -> Out, Mask"));
        let raw = format!("{name}_raw({args}, ceil_mode) -> Out, Mask");
        maps(op(name, &["X"]).with_attr("ceil_mode", true), &raw);
    }

    maps(op("range", &[]), "arange_tensor(Start, End, Step) -> Out");
    let typed = "arange(Start, End, Step; dtype) -> Out";
    maps(op("range", &[]).with_attr("dtype", 3), typed);
}

#[test]
fn only_plain_inference_picks_the_short_batch_norm() {
    let inputs = "X, Mean, Variance, Scale, Bias";
    let short = format!(
        "batch_norm_infer({inputs}; momentum, epsilon, data_layout) -> Y, MeanOut, VarianceOut"
    );
    let long = format!(
        "batch_norm({inputs}; is_test, momentum, epsilon, data_layout, use_global_stats, \
         trainable_statistics) -> Y, MeanOut, VarianceOut, SavedMean, SavedVariance, ReserveSpace"
    );
    let inference = op("batch_norm", &["X"]).with_attr("is_test", true);
    maps(inference.clone(), &short);
    maps(op("batch_norm", &["X"]), &long);
    for attr in ["use_global_stats", "trainable_statistics", "fuse_with_relu"] {
        maps(inference.clone().with_attr(attr, true), &long);
    }
}

#[test]
fn the_output_picks_the_kernel_of_a_source() {
    maps(op("feed", &[]), "feed_dense_tensor(X; col) -> Out");
    maps(
        writing("feed", SparseCoo),
        "feed_sparse_coo_tensor(X; col) -> Out",
    );
    maps(SavedOp::new("feed"), "feed_strings(X; col) -> Out");

    let args = "; shape, dtype, min, max, seed";
    let diagonal = "diag_num, diag_step, diag_val";
    for (desc, suffix) in [
        (op("uniform_random", &[]), ""),
        (writing("uniform_random", SelectedRows), "_sr"),
    ] {
        maps(desc.clone(), &format!("uniform{suffix}({args}) -> Out"));
        let raw = format!("uniform_raw{suffix}({args}, {diagonal}) -> Out");
        maps(desc.with_attr("diag_num", 2), &raw);
    }
    maps(writing("uniform_random", SparseCoo), "none");
}

#[test]
fn a_random_shape_is_a_list_then_a_number_then_a_tensor() {
    let expected = |shape| format!("gaussian(; {shape}, mean, std, seed, dtype) -> Out");
    let desc = op("gaussian_random", &["ShapeTensor"]);
    maps(desc.clone(), &expected("ShapeTensor"));
    let desc = desc.with_attr("shape", [2i64]);
    maps(desc.clone(), &expected("shape"));
    maps(
        desc.with_input("ShapeTensorList", ["n"]),
        &expected("ShapeTensorList"),
    );
}

#[test]
fn a_fill_value_is_a_tensor_then_a_string_then_a_number() {
    for (desc, kernel) in [
        (op("fill_constant", &[]), "full"),
        (writing("fill_constant", SelectedRows), "full_sr"),
    ] {
        let expected = |value| format!("{kernel}(; shape, {value}, dtype) -> Out");
        maps(desc.clone(), &expected("value"));
        let spelled = desc.with_attr("str_value", "1.5");
        maps(spelled.clone(), &expected("str_value"));
        maps(
            spelled.with_input("ValueTensor", ["v"]),
            &expected("ValueTensor"),
        );
    }
    maps(writing("fill_constant", TensorArray), "none");

    let desc = op("fill_constant_batch_size_like", &["Input"]);
    let rest = "dtype, input_dim_idx, output_dim_idx";
    let expected = |value| format!("full_batch_size_like(Input; shape, {value}, {rest}) -> Out");
    maps(desc.clone(), &expected("value"));
    maps(desc.with_attr("str_value", "7"), &expected("str_value"));
}

#[test]
fn constants_come_from_whichever_list_the_release_saved() {
    let assign = |dtype: i32| op("assign_value", &[]).with_attr("dtype", dtype);
    let assigns = |list| format!("assign_value(; shape, dtype, {list}) -> Out");
    let bounds = "starts, ends, steps, axes, decrease_axes, none_axes";
    let set = || op("set_value", &["Input"]);
    let sets = |list| format!("set_value(Input; {bounds}, shape, {list}) -> Out");
    for (dtype, list) in [
        (0, "bool_values"),
        (2, "int32_values"),
        (3, "int64_values"),
        (5, "fp32_values"),
        (6, "fp64_values"),
    ] {
        maps(assign(dtype), &assigns(list));
        maps(assign(dtype).with_attr("values", [1]), &assigns("values"));
        maps(set().with_attr(list, [1]), &sets(list));
    }
    maps(assign(4), "none");
    maps(
        set().with_attr("fp16_values", [1.0f32]),
        &sets("fp16_values"),
    );
    maps(set(), &sets("values"));
    let from_tensor = format!("set_value_with_tensor(Input, ValueTensor; {bounds}) -> Out");
    maps(op("set_value", &["Input", "ValueTensor"]), &from_tensor);
    maps(reading("set_value", "Input", TensorArray), "none");
}

#[test]
fn xshape_picks_the_training_kernel() {
    for (slots, source) in [
        (&["X"][..], "shape"),
        (&["X", "Shape"], "Shape"),
        (&["X", "Shape", "ShapeTensor"], "ShapeTensor"),
    ] {
        let desc = op("reshape2", slots);
        maps(desc.clone(), &format!("reshape_infer(X; {source}) -> Out"));
        let training = format!("reshape(X; {source}) -> Out, XShape");
        maps(desc.with_output("XShape", ["s"]), &training);
    }
    let desc = op("flatten_contiguous_range", &["X"]);
    maps(
        desc.clone(),
        "flatten_infer(X; start_axis, stop_axis) -> Out",
    );
    let training = "flatten(X; start_axis, stop_axis) -> Out, XShape";
    maps(desc.with_output("XShape", ["s"]), training);
}

#[test]
fn ops_with_several_forms_pick_theirs() {
    maps(op("split", &["X"]), "split(X; sections, axis) -> Out");
    let equal = op("split", &["X", "AxisTensor"]).with_attr("num", 2);
    maps(equal, "split_with_num(X; num, AxisTensor) -> Out");

    let fixed = "repeat_interleave(X; Repeats, dim) -> Out";
    maps(op("repeat_interleave", &["X"]), fixed);
    let each = "repeat_interleave_with_tensor_index(X, RepeatsTensor; dim) -> Out";
    maps(op("repeat_interleave", &["X", "RepeatsTensor"]), each);

    let dense = "slice(Input; axes, starts, EndsTensor, infer_flags, decrease_axis) -> Out";
    maps(op("slice", &["Input", "EndsTensor"]), dense);
    let array = reading("slice", "Input", TensorArray);
    maps(array.clone(), "slice_array(Input; starts, ends) -> Out");
    let one = "slice_array_dense(Input; starts) -> Out";
    maps(array.with_attr("decrease_axis", [0]), one);

    let args = "X; return_index, return_inverse, return_counts, axis, dtype";
    let outputs = "Out, Indices, Index, Counts";
    let raw = format!("unique_raw({args}, is_sorted) -> {outputs}");
    maps(op("unique", &["X"]), &raw);
    let sorted = op("unique", &["X"]).with_attr("is_sorted", true);
    maps(sorted, &format!("unique({args}) -> {outputs}"));
}

#[test]
fn every_op_that_needs_an_argument_map_has_one() {
    let manual = Registry::global()
        .ops()
        .filter(|op| op.schema().manual_mapping);
    let mut count = 0;
    for op in manual {
        let desc = SavedOp::new(&op.schema().saved).with_attr("dtype", 5);
        op.map(&desc).unwrap();
        count += 1;
    }
    assert!(count > 0);
}
