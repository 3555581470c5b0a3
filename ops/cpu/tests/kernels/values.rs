//! The tables' results, which follow from each op's definition.

use std::collections::BTreeSet;

use op_cpu::DynTensor;
use op_registry::{DataType, Registry};

use crate::{
    call::schema,
    table::{Row, row, rows},
};

pub(crate) fn doubles(x: &DynTensor) -> Vec<f64> {
    x.cast(DataType::F64)
        .unwrap()
        .typed()
        .unwrap()
        .data()
        .to_vec()
}

fn is_close(actual: &DynTensor, expected: &DynTensor) -> bool {
    if !matches!(expected.dtype(), DataType::F32 | DataType::F64) {
        return actual == expected;
    }
    let near = |(x, y): (f64, f64)| {
        x == y || (x - y).abs() <= 1e-4 * y.abs().clamp(1.0, 1e30) || (x.is_nan() && y.is_nan())
    };
    actual.dtype() == expected.dtype()
        && actual.shape() == expected.shape()
        && doubles(actual).into_iter().zip(doubles(expected)).all(near)
}

fn fault(row: &Row) -> Option<String> {
    let actual = row.call.run();
    let is_right = match (&actual, &row.expected) {
        (Ok(actual), Ok(expected)) => {
            actual.len() >= expected.len()
                && actual.iter().zip(expected).all(|(x, y)| is_close(x, y))
        }
        (Err(error), Err(words)) => error.to_string().contains(words),
        _ => false,
    };
    (!is_right).then(|| {
        format!(
            "{}\n    gave {:?}",
            row.text,
            actual.map_err(|error| error.to_string())
        )
    })
}

#[test]
fn every_row_gives_its_result() {
    let faults: Vec<_> = rows().iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn every_op_with_a_kernel_has_a_row() {
    let tested: BTreeSet<_> = rows()
        .iter()
        .filter(|row| row.expected.is_ok())
        .map(|row| row.call.op)
        .collect();
    let with_kernel = Registry::global()
        .ops()
        .map(|op| op.schema())
        .filter(|schema| !schema.kernels.is_empty());
    let untested: Vec<_> = with_kernel
        .map(|schema| &*schema.name)
        .filter(|name| !tested.contains(name))
        .collect();
    // An executor feeds the inputs itself.
    assert_eq!(untested, ["feed"]);
}

#[test]
fn shape_functions_give_the_shapes_of_the_results() {
    for Row {
        text,
        call,
        expected,
    } in rows()
    {
        if let (Some(_), Ok(expected), false) =
            (&schema(call.op).infer_meta, expected, text.contains('@'))
        {
            let inferred = call.infer(Some).expect(text);
            let sizes = expected[0].shape();
            // Which sizes only values tell is checked by the example `check_shapes`.
            let fits = |(known, size): (&Option<usize>, _)| known.is_none_or(|it| it == size);
            let is_right = inferred.shape.len() == sizes.len()
                && inferred.shape.iter().zip(sizes.iter().copied()).all(fits);
            assert!(
                is_right && inferred.dtype == expected[0].dtype(),
                "{text}: {inferred:?}"
            );
        }
    }
}

/// In these rows a size of 7 stands for an unknown one.
#[test]
fn shape_functions_keep_what_is_known() {
    for text in [
        "add 7x1:.. 7x1x3:.. -> 7x7x3:..",
        "add 7:.. 4:.. -> 4:..",
        "matmul 7x2x7:.. 3x4:.. -> 7x2x4:..",
        "mean 7x2x7:.. axis=-1 -> 7x2:..",
        "reshape 7x2x3:.. shape=0,-1 -> 7x6:..",
        "reshape 7x2x3:.. shape=-1,3 -> 7x3:..",
        "reshape 2x3:.. shape=@i32:3,2 -> 7x7:..",
        "full shape=@i32:1:2+i32:1:3 -> 7x7:..",
        "concat 1x2:..+1x2:.. axis=@i32:0 -> 7x7:..",
        "slice 3x4:.. axes=1 starts=@i32:1:0 ends=2 -> 3x7:..",
        "flatten 7x2x3:.. start_axis=1 stop_axis=2 -> 7x6:..",
        "transpose 7x2:.. perm=1,0 -> 2x7:..",
        "concat 7x2:..+3x1:.. axis=1 -> 3x3:..",
        "concat 7x2:..+3x2:.. axis=0 -> 7x2:..",
        "slice 7x4:.. axes=0,1 starts=0,1 ends=2,9 -> 7x3:..",
        "slice 7x4:.. axes=0 starts=0 ends=1 decrease_axis=0 -> 4:..",
    ] {
        let known = |size| Some(size).filter(|&size| size != 7);
        let Row { call, expected, .. } = row(text);
        let expected: Vec<_> = expected.unwrap()[0]
            .shape()
            .iter()
            .copied()
            .map(known)
            .collect();
        assert_eq!(call.infer(known).expect(text).shape, expected, "{text}");
    }
}

#[test]
fn random_ops_have_their_mean_and_spread() {
    for (text, mean, spread) in [
        ("gaussian shape=4000 mean=2 std=3 seed=1 -> 0", 2.0, 3.0),
        (
            "uniform shape=4000 min=1 max=5 seed=1 -> 0",
            3.0,
            (16f64 / 12.0).sqrt(),
        ),
        (
            "dropout 4000:.. p=0.25 seed=1 fix_seed=true -> 0",
            1500.0,
            1323.0,
        ),
    ] {
        let values = doubles(&row(text).call.run().unwrap()[0]);
        let average = |f: &dyn Fn(f64) -> f64| values.iter().map(|&x| f(x)).sum::<f64>() / 4000.0;
        assert!((average(&|x| x) - mean).abs() < 0.05 * spread, "{text}");
        assert!(
            (average(&|x| (x - mean).powi(2)).sqrt() / spread - 1.0).abs() < 0.05,
            "{text}"
        );
    }
}
