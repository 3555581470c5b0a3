//! Slices.

use super::*;
use crate::shape::{Backward, Slicing};

fn sliced(
    x: &TensorMeta,
    axes: &[i32],
    bounds: [List<'_>; 3],
    indexed: &[i32],
    backward: Backward,
) -> Result<TensorMeta> {
    let (axes, indexed) = (&widened(axes), &widened(indexed));
    let (mut shape, ones) = (Dims::from(&x.shape[..]), vec![1; axes.len()]);
    let [starts, ends, steps]: [&[i64]; 3] = match bounds {
        [
            OrTensor::Value(starts),
            OrTensor::Value(ends),
            OrTensor::Value(steps),
        ] => [starts, ends, steps],
        _ => {
            // Any bounds leave an unknown size unknown.
            for &axis in axes {
                shape[shape::axis(axis, x.shape.len())?] = None;
            }
            [&ones; 3]
        }
    };
    let slicing = Slicing {
        axes,
        starts,
        ends,
        steps: Some(steps),
        indexed,
        backward,
    };
    let sliced: Dims = slicing
        .spans(&shape)?
        .iter()
        .map(|span| span.map(|span| span.len))
        .collect();
    Ok(meta(x.dtype, slicing.decreased(&sliced)?))
}

#[infer_meta(ops::Slice)]
fn slice(
    input: &TensorMeta,
    axes: &[i32],
    starts: List<'_>,
    ends: List<'_>,
    decrease_axis: &[i32],
) -> Result<TensorMeta> {
    let steps = vec![1; axes.len()].into();
    let steps = OrTensor::Value(&steps);
    sliced(
        input,
        axes,
        [starts, ends, steps],
        decrease_axis,
        Backward::AsPython,
    )
}

#[infer_meta(ops::StridedSlice)]
fn strided_slice(
    x: &TensorMeta,
    axes: &[i32],
    starts: List<'_>,
    ends: List<'_>,
    strides: List<'_>,
    decrease_axis: &[i32],
    python_bounds: bool,
) -> Result<TensorMeta> {
    sliced(
        x,
        axes,
        [starts, ends, strides],
        decrease_axis,
        Backward::Reading.unless(python_bounds),
    )
}
