//! Losses.

use super::{activation::log_softmax, binary::multiply, prelude::*};
use crate::math::reduce::Reduction;

#[kernel(ops::CrossEntropyWithSoftmax, backend = Cpu, dtypes(f32, f64))]
fn cross_entropy_with_softmax<T: Float>(
    input: InPlace<Tensor<T>>,
    label: &DynTensor,
    soft_label: bool,
    use_softmax: bool,
    _numeric_stable_mode: bool,
    ignore_index: i32,
    axis: i32,
) -> Result<(Tensor<T>, Tensor<T>)> {
    let (probabilities, logarithms) = if use_softmax {
        let logarithms = log_softmax(input, axis)?;
        (logarithms.convert(T::fast_exp)?, logarithms)
    } else {
        (
            input.0.clone(),
            input.0.convert(|p| p.ln().at_least(T::of(-1e20)))?,
        )
    };
    let shape = probabilities.shape();
    if soft_label {
        shape::expect("label", label.shape(), shape)?;
        let weighted = multiply(InPlace(logarithms), label.typed()?)?;
        let loss = Reduction::new(shape.len(), &[axis.into()], true, false)?
            .sum(&weighted)?
            .convert(|sum| -sum)?;
        return Ok((probabilities, loss));
    }
    let around @ Around { len, inner, .. } = Around::new(shape, axis)?;
    shape::expect("label", label.shape(), &around.with_len(shape, 1))?;
    let labels = label.integers("label")?;
    let loss = Tensor::build(label.shape(), |losses| {
        for (at, (loss, &label)) in losses.iter_mut().zip(labels.data()).enumerate() {
            *loss = T::zero();
            if label != i64::from(ignore_index) {
                ensure!(
                    (0..len as i64).contains(&label),
                    "the label {label} is not among {len} classes"
                );
                *loss =
                    -logarithms.data()[(at / inner * len + label as usize) * inner + at % inner];
            }
        }
        Ok(())
    })?;
    Ok((probabilities, loss))
}
