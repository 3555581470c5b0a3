//! The arithmetic of folding what follows a convolution or a product into its weights.

use crate::ops::{self, DataFormat};
use crate::{Elementwise, shape::is_channels_last};
use op_model::HostTensor;
use op_model::rewrite::{Builder, Val};
use op_registry::{DataType, Result, Scalar};

/// The axis of the weights that goes with the channels, and the layout of an image. A product has none.
pub(super) type Form = Option<(usize, Option<DataFormat>)>;

/// A convolution or a product, as far as folding cares.
pub(super) struct Layer {
    weights: HostTensor,
    /// The axis of the weights that goes with the channels of the result.
    weight_axis: usize,
    /// How many axes the result has, if that is known.
    rank: Option<usize>,
    /// How many of them come after the channels.
    after_channels: usize,
}

/// `x * factor + shift`. Each is one number, or one for each channel.
pub(super) struct Affine {
    factor: Vec<f64>,
    shift: Vec<f64>,
}

impl Default for Affine {
    fn default() -> Self {
        Self {
            factor: vec![1.0],
            shift: vec![0.0],
        }
    }
}

fn paired(a: &[f64], b: &[f64], apply: impl Fn(f64, f64) -> f64) -> Vec<f64> {
    a.iter()
        .cycle()
        .zip(b.iter().cycle())
        .take(a.len().max(b.len()))
        .map(|(&a, &b)| apply(a, b))
        .collect()
}

impl Affine {
    pub(super) fn then(&self, next: &Self) -> Self {
        let shift = paired(&self.shift, &next.factor, |a, b| a * b);
        Self {
            factor: paired(&self.factor, &next.factor, |a, b| a * b),
            shift: paired(&shift, &next.shift, |a, b| a + b),
        }
    }
}

impl Layer {
    pub(super) fn new(x: &Val, weights: &Val, form: Form) -> Option<Self> {
        // Shared weights would be stored twice, and narrow floats could overflow.
        let is_usable = |it: &HostTensor| {
            matches!(it.dtype(), DataType::F32 | DataType::F64) && !it.bytes().is_empty()
        };
        let (weights, (weight_axis, format)) = (
            weights
                .value()
                .filter(|it| is_usable(it) && !weights.is_shared())?,
            form?,
        );
        let (rank, after_channels) = match (format, weights.shape().len()) {
            (Some(format), rank @ 3..) => (
                Some(rank),
                if is_channels_last(format) {
                    0
                } else {
                    rank - 2
                },
            ),
            (None, 2) => (x.known().shape.map(|shape| shape.len()), 0),
            _ => return None,
        };
        Some(Self {
            weights,
            weight_axis,
            rank,
            after_channels,
        })
    }

    fn channels(&self) -> usize {
        self.weights.shape()[self.weight_axis]
    }

    /// The elements of a constant of the weights' dtype, if it has one of these counts.
    fn numbers(&self, operand: &Val, counts: &[usize]) -> Option<Vec<f64>> {
        let value = operand.value().filter(|it| {
            it.dtype() == self.weights.dtype() && counts.contains(&it.shape().iter().product())
        })?;
        Some(value.scalars()?.into_iter().map(Scalar::to_f64).collect())
    }

    /// The other operand of an op that broadcasts it from `axis`, if it varies only with the channel.
    fn per_channel(&self, operand: &Val, axis: i32) -> Option<Vec<f64>> {
        let sizes = operand.value()?.shape().to_vec();
        let after_last = match axis {
            -1 => (sizes.len() <= self.rank.unwrap_or(1)).then_some(0)?,
            _ => self
                .rank?
                .checked_sub(usize::try_from(axis).ok()? + sizes.len())?,
        };
        let mut from_the_end = sizes.iter().rev().zip(after_last..);
        from_the_end
            .all(|(&size, after)| size == 1 || after == self.after_channels)
            .then(|| self.numbers(operand, &[1, self.channels()]))?
    }

    pub(super) fn norm(
        &self,
        norm: &ops::BatchNorm,
        [mean, variance]: [&Val; 2],
        [scale, bias]: [Option<&Val>; 2],
    ) -> Result<Option<Affine>> {
        let is_fixed =
            norm.use_global_stats()? || norm.is_test()? && !norm.trainable_statistics()?;
        let (is_last, epsilon) = (
            is_channels_last(norm.data_format()?),
            f64::from(norm.epsilon()?),
        );
        let after_channels = if is_last {
            Some(0)
        } else {
            self.rank.and_then(|rank| rank.checked_sub(2))
        };
        let affine = || {
            let each = |part| self.numbers(part, &[self.channels()]);
            let centred = Affine {
                shift: each(mean)?.iter().map(|mean| -mean).collect(),
                ..Affine::default()
            };
            let (scale, shift) = (
                scale.map_or(Some(vec![1.0]), each)?,
                bias.map_or(Some(vec![0.0]), each)?,
            );
            let factor = paired(&scale, &each(variance)?, |scale, variance| {
                scale / (variance + epsilon).sqrt()
            });
            Some(centred.then(&Affine { factor, shift }))
        };
        Ok((is_fixed && after_channels == Some(self.after_channels))
            .then(affine)
            .flatten())
    }

    pub(super) fn scale(&self, op: &ops::Scale) -> Result<Option<Affine>> {
        let (bias, is_after) = (f64::from(op.bias()?), op.bias_after_scale()?);
        let affine = |scale: f64| Affine {
            factor: vec![scale],
            shift: vec![if is_after { bias } else { bias * scale }],
        };
        Ok(op.scale()?.value().map(Scalar::to_f64).map(affine))
    }

    pub(super) fn product(&self, op: &ops::Multiply, y: &Val) -> Result<Option<Affine>> {
        Ok(self.per_channel(y, op.axis()?).map(|factor| Affine {
            factor,
            ..Affine::default()
        }))
    }

    pub(super) fn sum(&self, op: &ops::Add, y: &Val) -> Result<Option<Affine>> {
        Ok(self.per_channel(y, op.axis()?).map(|shift| Affine {
            shift,
            ..Affine::default()
        }))
    }

    /// The layer with `affine` after it, as the layer on other weights and at most one addition.
    /// There is none if a number would not be finite.
    pub(super) fn folded(
        &self,
        g: &mut Builder,
        affine: &Affine,
        rebuild: impl FnOnce(&mut Builder, &Val) -> Val,
    ) -> Option<Val> {
        let weights = match self.weights.dtype() {
            _ if affine.factor == [1.0] => self.weights.clone(),
            DataType::F32 => self.scaled(
                &affine.factor,
                |weight: f32, factor| weight * factor as f32,
                f32::is_finite,
            )?,
            _ => self.scaled(
                &affine.factor,
                |weight: f64, factor| weight * factor,
                f64::is_finite,
            )?,
        };
        let shift: Vec<_> = affine
            .shift
            .iter()
            .map(|&shift| (shift as f32).is_finite().then_some(Scalar::Float(shift)))
            .collect::<Option<_>>()?;
        let shift = HostTensor::from_scalars(
            weights.dtype(),
            [vec![shift.len()], vec![1; self.after_channels]].concat(),
            &shift,
        )?;
        let weights = g.constant(weights);
        let result = rebuild(g, &weights);
        Some(if affine.shift.iter().all(|&shift| shift == 0.0) {
            result
        } else {
            result.plus(&g.constant(shift))
        })
    }

    fn scaled<T: bytemuck::Pod + Send>(
        &self,
        factors: &[f64],
        times: impl Fn(T, f64) -> T,
        is_finite: impl Fn(T) -> bool,
    ) -> Option<HostTensor> {
        let (mut elements, shape) = (self.weights.to_vec::<T>(), self.weights.shape());
        let (run, mut all_finite) = (shape[self.weight_axis + 1..].iter().product(), true);
        for (weights, &factor) in elements.chunks_exact_mut(run).zip(factors.iter().cycle()) {
            for weight in weights {
                *weight = times(*weight, factor);
                all_finite &= is_finite(*weight);
            }
        }
        HostTensor::from_vec(self.weights.dtype(), shape, elements)
            .ok()
            .filter(|_| all_finite)
    }
}
