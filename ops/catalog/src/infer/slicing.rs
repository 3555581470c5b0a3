//! Slices.

use super::*;

#[infer_meta(ops::Slice)]
fn slice(
    input: &TensorMeta,
    axes: &[i32],
    starts: List<'_>,
    ends: List<'_>,
    decrease_axis: &[i32],
) -> Result<TensorMeta> {
    let (axes, indexed) = (&widened(axes), &widened(decrease_axis));
    let mut shape = Dims::from(&input.shape[..]);
    let (starts, ends) = match (starts, ends) {
        (OrTensor::Value(starts), OrTensor::Value(ends)) => (&starts[..], &ends[..]),
        _ => {
            // Any bounds leave an unknown size unknown.
            for &axis in axes {
                shape[shape::axis(axis, input.shape.len())?] = None;
            }
            (&axes[..], &axes[..])
        }
    };
    let slicing = shape::Slicing {
        axes,
        starts,
        ends,
        steps: None,
        indexed,
    };
    let sliced: Dims = slicing
        .spans(&shape)?
        .iter()
        .map(|span| span.map(|span| span.len))
        .collect();
    Ok(meta(input.dtype, slicing.decreased(&sliced)?))
}
