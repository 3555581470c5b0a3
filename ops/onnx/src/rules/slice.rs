//! Reading and writing ranges.

use super::{
    creation::{listed, shaped},
    prelude::*,
};

use shape::Backward;

/// The ranges that an op names.
struct Ranges {
    axes: Vec<i64>,
    starts: Val,
    ends: Val,
    steps: Option<Val>,
    backward: Backward,
}

impl Ranges {
    fn new(
        x: &Val,
        axes: &[i64],
        bounds: [&Ints<'_>; 2],
        steps: Option<&Ints<'_>>,
        backward: Backward,
    ) -> Result<Self> {
        let g = x.context();
        let axes = x.axes(axes)?;
        let [starts, ends] = bounds.map(|bound| g.list(bound));
        // No steps means steps of one.
        let steps = steps
            .map(|steps| g.list(steps))
            .filter(|steps| steps.dim(0) != Some(0));
        for list in [&starts, &ends].into_iter().chain(&steps) {
            if list.dim(0).is_some_and(|count| count != axes.len() as i64) {
                refuse!(
                    "it has {} axes, and bounds of type {}",
                    axes.len(),
                    list.describe()
                );
            }
        }
        Ok(Self {
            axes,
            starts,
            ends,
            steps,
            backward,
        })
    }

    /// The positions in the `index`th range, of a dimension of this size.
    fn places(&self, index: i64, size: &Val) -> Val {
        let g = &mut size.context();
        let step = self
            .steps
            .as_ref()
            .map_or(g.int(1), |steps| steps.at(0, index));
        let [size, start, end, by] = [
            size,
            &self.starts.at(0, index),
            &self.ends.at(0, index),
            &step,
        ]
        .map(|it| g.term(it));
        let [first, stop] = self
            .backward
            .bounds(size, start, end, by)
            .map(|bound| bound.val());
        // ONNX Runtime turns a `Gather` of a plain `Range` into a `Slice`, where -1 means the last.
        build::range(&(first + 1), &(stop + 1), &step).build(g) - 1
    }

    /// Takes the ranges. An axis in `dropped` has a range of one element, and is removed.
    fn take(&self, x: &Val, dropped: &[i32]) -> Result<Val> {
        let g = x.context();
        let mut dropped = x.axes(dropped)?;
        dropped.sort_unstable();
        // Only going forward do ONNX's bounds mean the same.
        let goes_forward = |&(index, _): &(i64, i64)| {
            let step = |steps: &Val| *steps.elements()?.get(index as usize)?;
            self.steps
                .as_ref()
                .is_none_or(|steps| step(steps).is_some_and(|step| step > 0))
        };
        let kept = (0..)
            .zip(self.axes.iter().copied())
            .filter(|(_, axis)| !dropped.contains(axis));
        let (forward, others): (Vec<_>, Vec<_>) = kept.partition(goes_forward);
        let (indices, axes): (Vec<i64>, Vec<i64>) = forward.into_iter().unzip();
        let pick = |list: &Val| list.gather(0, &g.ints(&indices));
        let steps = self.steps.as_ref().map(pick);
        let mut x = match axes[..] {
            [] => x.clone(),
            _ => x.slice_by(
                &axes,
                &pick(&self.starts),
                &pick(&self.ends),
                steps.as_ref(),
            ),
        };
        for (index, axis) in others {
            x = x.gather(axis, &self.places(index, &x.size_of(axis)));
        }
        // The end is of no use here: for the index -1 it is 0.
        for axis in dropped.into_iter().rev() {
            x = match self.axes.iter().position(|&named| named == axis) {
                Some(index) => x.gather(axis, &self.starts.at(0, index as i64)),
                None => x.squeeze(&[axis]),
            };
        }
        Ok(x)
    }
}

#[lowering(ops::Slice, target = Onnx)]
fn slice(
    input: &Val,
    axes: &[i32],
    starts: Ints<'_>,
    ends: Ints<'_>,
    _infer_flags: &[i32],
    decrease_axis: &[i32],
) -> Result<Val> {
    Ranges::new(
        input,
        &widen(axes),
        [&starts, &ends],
        None,
        Backward::AsPython,
    )?
    .take(input, decrease_axis)
}

#[lowering(ops::StridedSlice, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn strided_slice(
    x: &Val,
    axes: &[i32],
    starts: Ints<'_>,
    ends: Ints<'_>,
    strides: Ints<'_>,
    _infer_flags: &[i32],
    decrease_axis: &[i32],
    python_bounds: bool,
) -> Result<Val> {
    let backward = Backward::Reading.unless(python_bounds);
    let ranges = Ranges::new(x, &widen(axes), [&starts, &ends], Some(&strides), backward)?;
    ranges.take(x, decrease_axis)
}

/// The axes that `None` in an index adds to a slice of this rank whose `dropped` axes are gone.
fn added_axes(rank: i64, dropped: &[i64], none_axes: &[i64]) -> Vec<i64> {
    let kept_before = |axis: i64| {
        (0..axis.min(rank))
            .filter(|at| !dropped.contains(at))
            .count()
    };
    let position = |(earlier, &axis): (i64, &i64)| earlier + kept_before(axis) as i64;
    (0..).zip(none_axes).map(position).collect()
}

#[lowering(ops::SetValue, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn set_value(
    g: &mut Context,
    x: &Val,
    value: Option<&Val>,
    axes: &[i64],
    starts: Ints<'_>,
    ends: Ints<'_>,
    steps: Ints<'_>,
    decrease_axes: &[i64],
    none_axes: &[i64],
    shape: &[i64],
    values: &[Scalar],
    bool_values: &[i32],
    fp32_values: &[f32],
    fp64_values: &[f64],
    int32_values: &[i32],
    int64_values: &[i64],
    fp16_values: &[f32],
    python_bounds: bool,
) -> Result<Val> {
    if x.dims().contains(&Some(0)) {
        return Ok(x.clone());
    }
    let value = match value {
        Some(value) => value.cast(x.dtype()),
        None => {
            let (ints, floats) = ([bool_values, int32_values], [fp32_values, fp16_values]);
            let values = listed(values, ints, int64_values, floats, fp64_values);
            shaped(g, x.dtype(), shape, &values)?
        }
    };
    let ranges = Ranges::new(
        x,
        axes,
        [&starts, &ends],
        Some(&steps),
        Backward::Writing.unless(python_bounds),
    )?;
    let dropped = x.axes(decrease_axes)?;

    // Narrow `x` one axis at a time, then put each narrower part back into the wider one.
    let (mut part, mut wider) = (x.clone(), Vec::new());
    let mut is_skipped = g.scalar(DataType::Bool, false);
    for (index, &axis) in (0..).zip(&ranges.axes) {
        if dropped.contains(&axis) {
            // Paddle reads the last element for the range `-1:0`, but writes none.
            let [start, end] = [&ranges.starts, &ranges.ends].map(|bound| bound.at(0, index));
            is_skipped = is_skipped.or(start.equal(-1).and(end.equal(0)));
        }
        let places = match dropped.contains(&axis) {
            true => ranges.starts.slice(0, index, index + 1),
            false => ranges.places(index, &x.size_of(axis)),
        };
        let narrower = part.gather(axis, &places);
        let places = places.aligned(axis, x.rank()).expand(&narrower.shape());
        wider.push((std::mem::replace(&mut part, narrower), axis, places));
    }
    let added = added_axes(x.rank(), &dropped, none_axes);
    let target = part.squeeze(&dropped).unsqueeze(&added);
    let leading: Vec<_> = (0..value.rank() - target.rank()).collect();
    let value = value.squeeze(&leading).expand(&target.shape());
    let value = value.squeeze(&added).unsqueeze(&dropped);
    let put =
        |part, (whole, axis, places): (Val, i64, Val)| whole.scatter_elements(axis, &places, &part);
    let written = wider.into_iter().rev().fold(value, put);
    Ok(match is_skipped.is(0.0) {
        true => written,
        false => is_skipped.select(x, written),
    })
}
