//! Reading and writing slices.

use super::{creation::from_scalars, prelude::*};
use crate::{
    math::strided::Strided,
    shape::{Backward, Slicing},
};

fn selection(shape: &[usize], slicing: &Slicing<'_>) -> Result<Strided> {
    let spans = slicing.spans(shape)?.into_iter().flatten().enumerate();
    Ok(spans.fold(Strided::whole(shape), |all, (axis, span)| {
        all.sliced(axis, span)
    }))
}

fn read(x: &DynTensor, slicing: &Slicing<'_>) -> Result<DynTensor> {
    let selection = selection(x.shape(), slicing)?;
    x.select(&selection)?
        .reshaped(&slicing.decreased(&selection.shape)?)
}

#[kernel(ops::Slice, backend = Cpu)]
fn slice(
    input: &DynTensor,
    axes: &[i32],
    starts: &IntArray,
    ends: &IntArray,
    _infer_flags: &[i32],
    decrease_axis: &[i32],
) -> Result<DynTensor> {
    let (axes, indexed) = (&widened(axes), &widened(decrease_axis));
    read(
        input,
        &Slicing {
            axes,
            starts,
            ends,
            steps: None,
            indexed,
            backward: Backward::AsPython,
        },
    )
}

macro_rules! strided {
    ($($name:ident: $backward:ident;)*) => {$(
        #[kernel(ops::StridedSlice, backend = Cpu)]
        fn $name(
            x: &DynTensor, axes: &[i32], starts: &IntArray, ends: &IntArray, strides: &IntArray,
            _infer_flags: &[i32], decrease_axis: &[i32],
        ) -> Result<DynTensor> {
            let (axes, indexed) = (&widened(axes), &widened(decrease_axis));
            let (steps, backward) = (Some(&strides[..]), Backward::$backward);
            read(x, &Slicing { axes, starts, ends, steps, indexed, backward })
        }
    )*};
}
strided! {
    strided_slice_raw: Reading;
    strided_slice_python: AsPython;
}

#[kernel(ops::SetValue, backend = Cpu)]
fn set_value(
    x: InPlace<DynTensor>,
    starts: &IntArray,
    ends: &IntArray,
    steps: &IntArray,
    axes: &[i64],
    decrease_axes: &[i64],
    none_axes: &[i64],
    shape: &[i64],
    values: &[Scalar],
) -> Result<DynTensor> {
    let value = from_scalars(x.0.dtype(), &shape::sizes("shape", shape)?, values)?;
    set_value_with_tensor(
        x,
        Some(&value),
        starts,
        ends,
        steps,
        axes,
        decrease_axes,
        none_axes,
    )
}

#[kernel(ops::SetValue, backend = Cpu)]
fn set_value_with_tensor(
    x: InPlace<DynTensor>,
    value: Option<&DynTensor>,
    starts: &IntArray,
    ends: &IntArray,
    steps: &IntArray,
    axes: &[i64],
    decrease_axes: &[i64],
    none_axes: &[i64],
) -> Result<DynTensor> {
    let value = value.ok_or_else(|| error!("`value` is missing"))?;
    // No steps means steps of one.
    let steps = Some(&steps[..]).filter(|steps| !steps.is_empty());
    let (indexed, backward) = (decrease_axes, Backward::Writing);
    write(
        x,
        value,
        &Slicing {
            axes,
            starts,
            ends,
            steps,
            indexed,
            backward,
        },
        none_axes,
    )
}

#[kernel(ops::SetValue, backend = Cpu)]
fn set_value_python(
    x: InPlace<DynTensor>,
    value: Option<&DynTensor>,
    starts: &IntArray,
    ends: &IntArray,
    steps: &IntArray,
    axes: &[i64],
    decrease_axes: &[i64],
    none_axes: &[i64],
    shape: &[i64],
    values: &[Scalar],
) -> Result<DynTensor> {
    let value = match value {
        Some(value) => value,
        None => &from_scalars(x.0.dtype(), &shape::sizes("shape", shape)?, values)?,
    };
    let (steps, indexed, backward) = (Some(&steps[..]), decrease_axes, Backward::AsPython);
    write(
        x,
        value,
        &Slicing {
            axes,
            starts,
            ends,
            steps,
            indexed,
            backward,
        },
        none_axes,
    )
}

fn write(
    x: InPlace<DynTensor>,
    value: &DynTensor,
    slicing: &Slicing<'_>,
    none_axes: &[i64],
) -> Result<DynTensor> {
    // Paddle reads the last element for such a range, but writes none.
    if x.0.shape().contains(&0) || (0..slicing.axes.len()).any(|nth| slicing.is_last(nth)) {
        return Ok(x.0);
    }
    let value = value.cast(x.0.dtype())?;
    let target = selection(x.0.shape(), slicing)?;

    // The value broadcasts to the slice as Python sees it: without the indexed axes, and with
    // one for each `None`.
    let mut seen = Shape::new();
    for axis in 0..=target.shape.len() {
        let is_last = axis == target.shape.len();
        let before = |&&none: &&i64| none == axis as i64 || (is_last && none > axis as i64);
        seen.extend(none_axes.iter().filter(before).map(|_| 1));
        seen.extend(
            target
                .shape
                .get(axis)
                .copied()
                .filter(|&size| size != 1 || !slicing.indexed.contains(&(axis as i64))),
        );
    }
    let ones = value.shape().iter().take_while(|&&size| size == 1).count();
    let held = &value.shape()[ones..];
    let fits = shape::broadcast(held, &seen, -1).is_ok_and(|both| both == seen);
    ensure!(
        fits,
        "a value of the shape {:?} does not fit a slice of {seen:?}",
        value.shape()
    );
    let value = value
        .select(&Strided::broadcast(held, &seen))?
        .reshaped(&target.shape)?;
    x.0.assign(&target, &value)
}
