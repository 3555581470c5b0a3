//! Normalisation.

use ops::DataFormat;

use super::{layout::channels_first, prelude::*};
use crate::math::{
    map,
    reduce::{self},
    simd::{self, vectorised},
};
use crate::shape::channel_axis;

/// The elements of the argument `name`, which must have one for each of `len` channels.
fn each<'a, T: Float>(name: &str, values: &'a Tensor<T>, len: usize) -> Result<&'a [T]> {
    ensure!(
        values.data().len() == len,
        "`{name}` must have {len} elements, but has the shape {:?}",
        values.shape()
    );
    Ok(values.data())
}

/// A `scale` and a `bias` for each channel, of which either may be absent.
struct Affine<'a, T> {
    scale: Option<&'a [T]>,
    bias: Option<&'a [T]>,
}

impl<'a, T: Float> Affine<'a, T> {
    fn new(scale: Option<&'a Tensor<T>>, bias: Option<&'a Tensor<T>>, len: usize) -> Result<Self> {
        let checked = |name, values: Option<&'a Tensor<T>>| {
            values.map(|values| each(name, values, len)).transpose()
        };
        Ok(Self {
            scale: checked("scale", scale)?,
            bias: checked("bias", bias)?,
        })
    }

    /// The line that standardises a channel, then scales and shifts it.
    fn line(&self, channel: usize, (mean, variance): (T, T), epsilon: T) -> Line<T> {
        let slope =
            self.scale.map_or(T::one(), |scale| scale[channel]) / (variance + epsilon).sqrt();
        Line {
            mean,
            slope,
            bias: self.bias.map_or(T::zero(), |bias| bias[channel]),
        }
    }
}

#[derive(Clone, Copy)]
struct Line<T> {
    mean: T,
    slope: T,
    bias: T,
}

impl<T: Float> Line<T> {
    #[inline(always)]
    fn at(self, x: T) -> T {
        (x - self.mean) * self.slope + self.bias
    }

    fn apply(self, data: &mut [T]) {
        vectorised!(T, simd::apply(data, move |x| self.at(x)));
    }
}

/// Applies a line to each channel along `axis`.
fn per_channel<T: Float>(
    x: Tensor<T>,
    axis: usize,
    line: impl Fn(usize) -> Line<T>,
) -> Result<Tensor<T>> {
    let Around { len, inner, .. } = Around::at(x.shape(), axis);
    if x.data().is_empty() {
        return Ok(x);
    }
    let lines: Vec<_> = (0..len).map(line).collect();
    if inner == 1 {
        return map::by_blocks(x, len, &mut |_, row| {
            vectorised!(
                T,
                for (x, line) in row.iter_mut().zip(&lines) {
                    *x = line.at(*x);
                }
            )
        });
    }
    map::by_blocks(x, inner, &mut |nth, plane| lines[nth % len].apply(plane))
}

/// The result, and the running mean and variance.
type Normalized<T> = (Tensor<T>, Tensor<T>, Tensor<T>);

#[kernel(ops::BatchNorm, backend = Cpu, dtypes(f32, f64))]
fn batch_norm_infer<T: Float>(
    x: InPlace<Tensor<T>>,
    mean: &Tensor<T>,
    variance: &Tensor<T>,
    scale: Option<&Tensor<T>>,
    bias: Option<&Tensor<T>>,
    _momentum: f32,
    epsilon: f32,
    data_format: DataFormat,
) -> Result<Normalized<T>> {
    let axis = channel_axis(x.0.shape(), data_format)?;
    let len = x.0.shape()[axis];
    let (means, variances) = (each("mean", mean, len)?, each("variance", variance, len)?);
    let affine = Affine::new(scale, bias, len)?;
    let out = per_channel(x.0, axis, |at| {
        affine.line(at, (means[at], variances[at]), T::of(epsilon))
    })?;
    Ok((out, mean.clone(), variance.clone()))
}

#[kernel(ops::BatchNorm, backend = Cpu, dtypes(f32, f64))]
fn batch_norm<T: Float>(
    x: InPlace<Tensor<T>>,
    mean: &Tensor<T>,
    variance: &Tensor<T>,
    scale: Option<&Tensor<T>>,
    bias: Option<&Tensor<T>>,
    is_test: bool,
    momentum: f32,
    epsilon: f32,
    data_format: DataFormat,
    use_global_stats: bool,
    trainable_statistics: bool,
) -> Result<Normalized<T>> {
    if use_global_stats || (is_test && !trainable_statistics) || x.0.data().is_empty() {
        return batch_norm_infer(
            x,
            mean,
            variance,
            scale,
            bias,
            momentum,
            epsilon,
            data_format,
        );
    }
    let channels = x.0.moved(channel_axis(x.0.shape(), data_format)?, 0)?;
    let len = channels.shape()[0];
    let (means, variances) = channels
        .data()
        .chunks(channels.data().len() / len)
        .map(reduce::moments)
        .unzip();
    let (means, variances) = (
        Tensor::new(mean.shape(), means)?,
        Tensor::new(variance.shape(), variances)?,
    );
    let (out, ..) = batch_norm_infer(
        x,
        &means,
        &variances,
        scale,
        bias,
        momentum,
        epsilon,
        data_format,
    )?;
    let running = |new, old| {
        map::binary(new, old, -1, move |new: T, old| {
            new + (old - new) * T::of(momentum)
        })
    };
    Ok((out, running(means, mean)?, running(variances, variance)?))
}

#[kernel(ops::DataNorm, backend = Cpu, dtypes(f32, f64))]
fn data_norm<T: Float>(
    scale_w: Option<&Tensor<T>>,
    bias: Option<&Tensor<T>>,
    x: &Tensor<T>,
    batch_size: &Tensor<T>,
    batch_sum: &Tensor<T>,
    batch_square_sum: &Tensor<T>,
    _epsilon: f32,
    slot_dim: i32,
    enable_scale_and_shift: bool,
    _data_format: DataFormat,
) -> Result<Tensor<T>> {
    let [_, len] = shape::fixed("x", x.shape())?;
    let (sizes, sums) = (
        each("batch_size", batch_size, len)?,
        each("batch_sum", batch_sum, len)?,
    );
    let squares = each("batch_square_sum", batch_square_sum, len)?;
    let [scale, bias] = [scale_w, bias].map(|values| values.filter(|_| enable_scale_and_shift));
    let affine = Affine::new(scale, bias, len)?;
    let out = per_channel(x.clone(), 1, |at| {
        affine.line(
            at,
            (sums[at] / sizes[at], squares[at] / sizes[at]),
            T::zero(),
        )
    })?;
    let Ok(slot @ 1..) = usize::try_from(slot_dim) else {
        return Ok(out);
    };
    // A slot starts with how often it was seen, and one that never was gives zeros.
    let is_unseen = |at: usize| x.data()[at - at % len % slot].abs() < T::of(1e-7);
    Tensor::from_fn(x.shape(), |at| {
        if is_unseen(at) {
            T::zero()
        } else {
            out.data()[at]
        }
    })
}

#[kernel(ops::LayerNorm, backend = Cpu, dtypes(f32, f64))]
fn layer_norm<T: Float>(
    x: InPlace<Tensor<T>>,
    scale: Option<&Tensor<T>>,
    bias: Option<&Tensor<T>>,
    epsilon: f32,
    begin_norm_axis: i32,
) -> Result<Tensor<T>> {
    let len = shape::product(&x.0.shape()[shape::axis(begin_norm_axis, x.0.rank())?..]);
    let Affine { scale, bias } = Affine::new(scale, bias, len)?;
    map::by_blocks(x.0, len, &mut |_, row| {
        Affine {
            scale: None,
            bias: None,
        }
        .line(0, reduce::moments(row), T::of(epsilon))
        .apply(row);
        vectorised!(T, {
            simd::combine(row, scale.unwrap_or_default(), T::times);
            simd::combine(row, bias.unwrap_or_default(), T::plus);
        });
    })
}

/// Standardises each group of neighbouring channels of each channels-first image.
fn by_groups<T: Float>(
    x: Tensor<T>,
    scale: Option<&Tensor<T>>,
    bias: Option<&Tensor<T>>,
    epsilon: T,
    groups: usize,
) -> Result<Tensor<T>> {
    let Around { len, inner, .. } = Around::at(x.shape(), 1);
    ensure!(
        len % groups == 0,
        "{len} channels cannot be split into {groups} groups"
    );
    let (affine, size) = (Affine::new(scale, bias, len)?, len / groups);
    map::by_blocks(x, size * inner, &mut |nth, group| {
        let moments = reduce::moments(group);
        for (at, plane) in group.chunks_exact_mut(inner).enumerate() {
            affine
                .line(nth % groups * size + at, moments, epsilon)
                .apply(plane);
        }
    })
}

#[kernel(ops::GroupNorm, backend = Cpu, dtypes(f32, f64))]
fn group_norm<T: Float>(
    x: InPlace<Tensor<T>>,
    scale: Option<&Tensor<T>>,
    bias: Option<&Tensor<T>>,
    epsilon: f64,
    groups: i32,
    data_format: DataFormat,
) -> Result<Tensor<T>> {
    let (axis, groups) = (
        channel_axis(x.0.shape(), data_format)?,
        shape::positive("groups", groups)?,
    );
    let x = if axis == 1 { x.0 } else { x.0.moved(axis, 1)? };
    by_groups(x, scale, bias, T::of(epsilon), groups)?.moved(1, axis)
}

#[kernel(ops::InstanceNorm, backend = Cpu, dtypes(f32, f64))]
fn instance_norm<T: Float>(
    x: InPlace<Tensor<T>>,
    scale: Option<&Tensor<T>>,
    bias: Option<&Tensor<T>>,
    epsilon: f32,
) -> Result<Tensor<T>> {
    let channels = x.0.shape()[channel_axis(x.0.shape(), DataFormat::Nchw)?];
    by_groups(x.0, scale, bias, T::of(epsilon), channels.max(1))
}

#[kernel(ops::Lrn, backend = Cpu, dtypes(f32, f64))]
fn lrn<T: Float>(
    x: &Tensor<T>,
    n: i32,
    k: f32,
    alpha: f32,
    beta: f32,
    data_format: DataFormat,
) -> Result<(Tensor<T>, Tensor<T>)> {
    let n = shape::positive("n", n)?;
    let energy = channels_first(x, 2, data_format, |x| {
        let Around { len, inner, .. } = Around::at(x.shape(), 1);
        Tensor::from_fn(x.shape(), |at| {
            let channel = at / inner % len;
            let nearby = channel.saturating_sub((n - 1) / 2)..(channel + n / 2 + 1).min(len);
            let values = nearby.map(|other| x.data()[at - channel * inner + other * inner]);
            values.fold(T::of(k), |sum, x| sum + T::of(alpha) * x * x)
        })
    })?;
    Ok((
        map::binary(x.clone(), &energy, -1, move |x, energy| {
            x * energy.powf(T::of(-beta))
        })?,
        energy,
    ))
}
