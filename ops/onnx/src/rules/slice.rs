//! Reading and writing ranges.

use super::{
    creation::{listed, shaped},
    prelude::*,
};

/// The ranges that an op names, with ONNX's meaning of the bounds.
struct Ranges {
    axes: Vec<i64>,
    starts: Val,
    ends: Val,
    steps: Option<Val>,
}

impl Ranges {
    fn new(
        x: &Val,
        axes: &[i64],
        bounds: [&Ints<'_>; 2],
        steps: Option<&Ints<'_>>,
    ) -> Result<Self> {
        let g = x.context();
        let axes = x.axes(axes)?;
        let [starts, ends] = bounds.map(|bound| g.list(bound));
        let steps = steps.map(|steps| g.list(steps));
        for list in [&starts, &ends].into_iter().chain(&steps) {
            if list.dim(0).is_some_and(|count| count != axes.len() as i64) {
                refuse!(
                    "it has {} axes, and bounds of type {}",
                    axes.len(),
                    list.describe()
                );
            }
        }
        let mut ranges = Self {
            axes,
            starts,
            ends,
            steps,
        };
        if let Some(steps) = ranges.steps.as_ref().filter(|_| ranges.has_old_ends()) {
            let open = steps.less(0).and(ranges.ends.equal(-1));
            ranges.ends = open.select(&g.int(i64::MIN), &ranges.ends);
        }
        Ok(ranges)
    }

    /// Going backward, an end of -1 meant "up to the first element" until the betas of Paddle 3.0.
    fn has_old_ends(&self) -> bool {
        let forward = |all: Vec<Scalar>| all.iter().all(|step| step.to_i64() > 0);
        let may_go_back = |steps: &Val| !steps.scalars().is_some_and(forward);
        self.steps.as_ref().is_some_and(may_go_back)
    }

    /// The `index`th range, of the axis `axis` of `x`.
    fn take_one(&self, index: i64, x: &Val, axis: i64) -> Val {
        let part = |list: &Val| list.slice(0, index, index + 1);
        let steps = self.steps.as_ref().map(part);
        x.slice_by(
            &[axis],
            &part(&self.starts),
            &part(&self.ends),
            steps.as_ref(),
        )
    }

    /// Takes the ranges. An axis in `dropped` has a range of one element, and is removed.
    fn take(&self, x: &Val, dropped: &[i32]) -> Result<Val> {
        let g = x.context();
        let mut dropped = x.axes(dropped)?;
        dropped.sort_unstable();
        let kept = (0..)
            .zip(&self.axes)
            .filter(|(_, axis)| !dropped.contains(axis));
        let (indices, axes): (Vec<i64>, Vec<i64>) = kept.unzip();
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
    Ranges::new(input, &widen(axes), [&starts, &ends], None)?.take(input, decrease_axis)
}

#[lowering(ops::StridedSlice, target = Onnx)]
fn strided_slice(
    x: &Val,
    axes: &[i32],
    starts: Ints<'_>,
    ends: Ints<'_>,
    strides: Ints<'_>,
    _infer_flags: &[i32],
    decrease_axis: &[i32],
) -> Result<Val> {
    let ranges = Ranges::new(x, &widen(axes), [&starts, &ends], Some(&strides))?;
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
) -> Result<Val> {
    let value = match value {
        Some(value) => value.cast(x.dtype()),
        None => {
            let (ints, floats) = ([bool_values, int32_values], [fp32_values, fp16_values]);
            let values = listed(values, ints, int64_values, floats, fp64_values);
            shaped(g, x.dtype(), shape, &values)?
        }
    };
    let ranges = Ranges::new(x, axes, [&starts, &ends], Some(&steps))?;
    let dropped = x.axes(decrease_axes)?;

    // Narrow `x` one axis at a time, then put each narrower part back into the wider one.
    let (mut part, mut wider) = (x.clone(), Vec::new());
    for (index, &axis) in (0..).zip(&ranges.axes) {
        let places = match dropped.contains(&axis) {
            true => ranges.starts.slice(0, index, index + 1),
            false => ranges.take_one(index, &x.size_of(axis).iota(), 0),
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
    Ok(wider.into_iter().rev().fold(value, put))
}
