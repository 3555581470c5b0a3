//! Inputs that are long enough for the vector loops, the tiles and recycled memory, against the
//! plainest formula.

use fastrand::Rng;
use op_cpu::{
    DynTensor, Tensor,
    ndarray::{Array4, Axis, Ix2},
};

use crate::{table::row, values::doubles};

fn noise(random: &mut Rng, shape: &[usize]) -> Tensor<f32> {
    let values = (0..shape.iter().product()).map(|_: usize| random.f32() * 2.0 - 1.0);
    Tensor::new(shape, values.collect()).unwrap()
}

/// Runs a table's row on other inputs, with some attributes added.
fn run(
    text: &'static str,
    inputs: &[&Tensor<f32>],
    attrs: &[(&'static str, &[usize])],
) -> DynTensor {
    let mut call = row(text).call;
    for ((_, slot), &x) in call.inputs.iter_mut().zip(inputs) {
        *slot = vec![x.clone().into()];
    }
    for &(name, values) in attrs {
        call.attrs.push(match *values {
            [only] => (name, (only as i32).into()),
            _ => (
                name,
                values
                    .iter()
                    .map(|&value| value as i32)
                    .collect::<Vec<_>>()
                    .into(),
            ),
        });
    }
    call.run().unwrap().remove(0)
}

#[track_caller]
fn assert_close(actual: &DynTensor, expected: impl IntoIterator<Item = f32>) {
    let (actual, expected) = (doubles(actual), Vec::from_iter(expected));
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.into_iter().zip(expected) {
        assert!(
            (actual - f64::from(expected)).abs() < 1e-3,
            "{actual} is not {expected}"
        );
    }
}

#[test]
fn convolutions_match_their_definition() {
    let random = &mut Rng::with_seed(0);
    for round in 0..60 {
        let mut pair = |most: usize| [random.usize(1..=most), random.usize(1..=most)];
        let ([groups, outputs], kernel, strides, dilations) = (pair(3), pair(4), pair(3), pair(2));
        let (paddings, size) = (pair(3).map(|n| n - 1), pair(14).map(|n| n + 7));
        let (depth, outputs, size) = match round % 20 {
            0 => (24, 2, [40, 30]),
            1 => (9, 13 * outputs, size),
            _ => (1 + round % 2, outputs, size),
        };
        let x = noise(random, &[2, groups * depth, size[0], size[1]]);
        let filter = noise(random, &[groups * outputs, depth, kernel[0], kernel[1]]);
        let attrs: [(_, &[_]); 4] = [
            ("groups", &[groups]),
            ("strides", &strides),
            ("paddings", &paddings),
            ("dilations", &dilations),
        ];
        let actual = run("conv2d 0 0 -> 0", &[&x, &filter], &attrs);

        let [height, width] = [0, 1].map(|at| {
            (size[at] + 2 * paddings[at] - (kernel[at] - 1) * dilations[at] - 1) / strides[at] + 1
        });
        let expected = Array4::from_shape_fn(
            [2, groups * outputs, height, width],
            |(image, output, row, column)| {
                let taps = depth * kernel[0] * kernel[1];
                let term = |tap: usize| {
                    let channel =
                        (image * groups + output / outputs) * depth + tap / (kernel[0] * kernel[1]);
                    let y = (row * strides[0] + tap / kernel[1] % kernel[0] * dilations[0])
                        .checked_sub(paddings[0])?;
                    let at = (column * strides[1] + tap % kernel[1] * dilations[1])
                        .checked_sub(paddings[1])?;
                    (y < size[0] && at < size[1]).then(|| {
                        x.data()[(channel * size[0] + y) * size[1] + at]
                            * filter.data()[output * taps + tap]
                    })
                };
                (0..taps).filter_map(term).sum()
            },
        );
        assert_eq!(actual.shape(), expected.shape());
        assert_close(&actual, expected);
    }
}

#[test]
fn products_with_a_vector_match_ndarray() {
    let random = &mut Rng::with_seed(0);
    for [rows, depth, columns] in [[1, 70, 90], [90, 70, 1], [3, 70, 45]] {
        let (x, y) = (
            noise(random, &[rows, depth]),
            noise(random, &[depth, columns]),
        );
        let [a, b] = [&x, &y].map(|side| side.view().into_dimensionality::<Ix2>().unwrap());
        let [xt, yt] = [a, b].map(|side| Tensor::try_from(side.t().to_owned().into_dyn()).unwrap());
        assert_close(&run("matmul 0 0 -> 0", &[&x, &y], &[]), a.dot(&b));
        assert_close(
            &run(
                "matmul 0 0 transpose_x=true transpose_y=true -> 0",
                &[&xt, &yt],
                &[],
            ),
            a.dot(&b),
        );
    }
}

#[test]
fn long_rows_broadcast_transpose_and_reduce() {
    let random = &mut Rng::with_seed(0);
    let (x, column, line) = (
        noise(random, &[3, 5001]),
        noise(random, &[3, 1]),
        noise(random, &[5001]),
    );
    for (left, right) in [(&x, &column), (&column, &x), (&x, &line), (&line, &column)] {
        assert_close(
            &run("subtract 0 0 -> 0", &[left, right], &[]),
            &left.view() - &right.view(),
        );
    }
    assert_close(
        &run("transpose 0 -> 0", &[&x], &[("axis", &[1, 0])]),
        x.view().t().iter().copied(),
    );
    let tall = Tensor::try_from(x.view().t().to_owned()).unwrap();
    assert_close(
        &run("transpose 0 -> 0", &[&tall], &[("axis", &[1, 0])]),
        x.data().iter().copied(),
    );
    for axis in 0..2 {
        let powers = x.view().exp();
        let totals = powers.sum_axis(Axis(axis)).insert_axis(Axis(axis));
        assert_close(
            &run("log_softmax 0 -> 0", &[&x], &[("axis", &[axis])]),
            (powers / totals).ln(),
        );
        assert_close(
            &run("sum 0 -> 0", &[&x], &[("dim", &[axis])]),
            x.view().sum_axis(Axis(axis)),
        );
    }
}

#[test]
fn fast_functions_are_within_a_millionth() {
    let sweep = (-8600..8800).flat_map(|step| [0.01, 1e-4, 1e-9].map(|unit| step as f32 * unit));
    let x = Tensor::new(&[17400 * 3], sweep.collect()).unwrap();
    let exact = [
        ("exp 0 -> 0", f64::exp as fn(f64) -> f64),
        ("tanh 0 -> 0", f64::tanh),
        ("erf 0 -> 0", libm::erf),
    ];
    for (text, exact) in exact {
        for (actual, &x) in doubles(&run(text, &[&x], &[])).into_iter().zip(x.data()) {
            let expected = exact(x.into());
            assert!(
                (actual - expected).abs() <= 1e-6 * expected.abs(),
                "{text}: {actual} at {x}"
            );
        }
    }
}
