//! The pass `fold`: a batch norm, a factor or a shift after a layer goes into its weights and its bias.
//!
//! The rules only build the arithmetic on the weights. The pass computes it, as it does any new op
//! whose operands are constants.

use crate::ops::{self, DataFormat, build};
use crate::{Elementwise, shape::is_channels_last};
use op_model::rewrite::{Builder, Val};
use op_registry::{DataType, Matched, Result, rewrite};

/// A convolution or a product, as far as folding cares.
struct Layer<'a> {
    weights: &'a Val,
    /// Gives the layer's result with other weights.
    rebuild: &'a dyn Fn(&Val) -> Val,
    weight_shape: Vec<usize>,
    /// The axis of the weights that goes with the channels of the result.
    weight_axis: usize,
    /// How many axes the result has, at least.
    rank: usize,
    /// Whether it has just that many.
    is_rank_known: bool,
    /// How many of its axes come after the channels.
    after_channels: usize,
}

/// The axis of the weights that goes with the channels, and the layout of an image. A product has none.
type Form = Option<(usize, Option<DataFormat>)>;

impl<'a> Layer<'a> {
    fn new(
        x: &Val,
        weights: &'a Val,
        rebuild: &'a dyn Fn(&Val) -> Val,
        form: Form,
    ) -> Option<Self> {
        // Shared weights would be stored twice, and narrow floats could overflow.
        let value = weights.value().filter(|it| {
            matches!(it.dtype(), DataType::F32 | DataType::F64) && !weights.is_shared()
        })?;
        let (weight_shape, (weight_axis, format)) = (value.shape().to_vec(), form?);
        let (rank, after_channels) = match (format, weight_shape.len()) {
            (Some(format), rank @ 3..) => (
                Some(rank),
                if is_channels_last(format) {
                    0
                } else {
                    rank - 2
                },
            ),
            (None, 2) => (
                x.known()
                    .shape
                    .map(|shape| shape.len())
                    .filter(|&rank| rank > 0),
                0,
            ),
            _ => return None,
        };
        Some(Self {
            weights,
            rebuild,
            weight_shape,
            weight_axis,
            rank: rank.unwrap_or(1),
            is_rank_known: rank.is_some(),
            after_channels,
        })
    }

    fn channels(&self) -> usize {
        self.weight_shape[self.weight_axis]
    }

    /// A finite constant of the weights' dtype, with one number or one for each channel, as a list.
    fn list(&self, operand: &Val) -> Option<Val> {
        let value = operand
            .value()
            .filter(|it| Some(it.dtype()) == self.weights.dtype())?;
        let count = value.shape().iter().product();
        let is_usable = [1, self.channels()].contains(&count)
            && value.scalars()?.iter().all(|it| it.to_f64().is_finite());
        let list = op_model::HostTensor::new(value.dtype(), [count], value.bytes().clone()).ok();
        list.filter(|_| is_usable)
            .map(|list| operand.builder().constant(list))
    }

    /// The same for the other operand of an op that broadcasts it from `axis`, if only along the channels.
    fn per_channel(&self, operand: &Val, axis: i32) -> Option<Val> {
        let sizes = operand
            .known()
            .sizes()
            .filter(|sizes| sizes.len() <= self.rank)?;
        let after_last = match axis {
            -1 => 0,
            _ if self.is_rank_known => self
                .rank
                .checked_sub(usize::try_from(axis).ok()? + sizes.len())?,
            _ => return None,
        };
        let mut from_the_end = sizes.iter().rev().zip(after_last..);
        from_the_end
            .all(|(&size, after)| size == 1 || after == self.after_channels)
            .then(|| self.list(operand))?
    }

    /// `(layer + bias) * factor + shift`, as the layer and at most one addition.
    fn folded(&self, g: &mut Builder, bias: Option<Val>, Affine { factor, shift }: Affine) -> Val {
        let mut along = |list: &Val, after: usize| {
            build::reshape(list)
                .shape(&[vec![-1], vec![1; after]].concat())
                .build(g)
        };
        let result = match &factor {
            Some(factor) => (self.rebuild)(&self.weights.times(&along(
                factor,
                self.weight_shape.len() - 1 - self.weight_axis,
            ))),
            None => (self.rebuild)(self.weights),
        };
        let bias = bias.map(|bias| factor.iter().fold(bias, |bias, factor| bias.times(factor)));
        match bias
            .into_iter()
            .chain(shift)
            .reduce(|bias, shift| bias.plus(&shift))
        {
            Some(bias) => result.plus(&along(&bias, self.after_channels)),
            None => result,
        }
    }
}

/// What follows a layer. Each is a list with one number, or one for each channel.
struct Affine {
    factor: Option<Val>,
    shift: Option<Val>,
}

impl Affine {
    fn of_norm(
        layer: &Layer,
        norm: &ops::BatchNorm,
        [mean, variance]: [&Val; 2],
        [scale, bias]: [Option<&Val>; 2],
    ) -> Result<Option<Self>> {
        let is_fixed =
            norm.use_global_stats()? || norm.is_test()? && !norm.trainable_statistics()?;
        let after_channels = if is_channels_last(norm.data_format()?) {
            Some(0)
        } else {
            layer.rank.checked_sub(2).filter(|_| layer.is_rank_known)
        };
        let epsilon = norm.epsilon()?;
        let affine = || {
            variance
                .value()?
                .scalars()?
                .iter()
                .all(|it| it.to_f64() + f64::from(epsilon) > 0.0)
                .then_some(())?;
            let whole = |part: &Val| {
                layer
                    .list(part)
                    .filter(|list| list.known().sizes() == Some(vec![layer.channels()]))
            };
            let optional =
                |part: Option<&Val>| part.map_or(Some(None), |part| whole(part).map(Some));
            let (mean, variance, scale, bias) = (
                whole(mean)?,
                whole(variance)?,
                optional(scale)?,
                optional(bias)?,
            );
            let factor = build::rsqrt(&variance.affine(1, epsilon)).build(&mut mean.builder());
            let factor = scale
                .iter()
                .fold(factor, |factor, scale| factor.times(scale));
            let centre = mean.times(&factor);
            Some(Self {
                shift: Some(
                    bias.map_or_else(|| centre.affine(-1, 0.0), |bias| bias.minus(&centre)),
                ),
                factor: Some(factor),
            })
        };
        Ok((is_fixed && after_channels == Some(layer.after_channels))
            .then(affine)
            .flatten())
    }

    fn of_scale(layer: &Layer, op: &ops::Scale) -> Result<Option<Self>> {
        let (scale, bias, is_after) = (
            op.scale()?.value(),
            f64::from(op.bias()?),
            op.bias_after_scale()?,
        );
        let constant = |number: f64| {
            let value =
                op_model::HostTensor::from_scalars(layer.weights.dtype()?, [1], &[number.into()])?;
            layer.list(&layer.weights.builder().constant(value))
        };
        let unless = |number: f64, neutral: f64| {
            if number == neutral {
                Some(None)
            } else {
                constant(number).map(Some)
            }
        };
        Ok(scale.map(|scale| scale.to_f64()).and_then(|scale| {
            Some(Self {
                factor: unless(scale, 1.0)?,
                shift: unless(if is_after { bias } else { bias * scale }, 0.0)?,
            })
        }))
    }

    fn of_product(layer: &Layer, op: &ops::Multiply, y: &Val) -> Result<Option<Self>> {
        Ok(layer.per_channel(y, op.axis()?).map(|factor| Self {
            factor: Some(factor),
            shift: None,
        }))
    }

    fn of_sum(layer: &Layer, op: &ops::Add, y: &Val) -> Result<Option<Self>> {
        Ok(layer.per_channel(y, op.axis()?).map(|shift| Self {
            factor: None,
            shift: Some(shift),
        }))
    }
}

/// The rules for one kind of layer: with and without a bias, under each op that can be folded.
macro_rules! layers {
    ($($module:ident: $op:ident($x:ident, $weights:ident) => $form:expr;)*) => {$(
        mod $module {
            use super::*;

            fn fold(g: &mut Builder, op: &Matched<ops::$op>, [x, weights]: [&Val; 2], bias: Option<(&ops::Add, &Val)>, affine: impl FnOnce(&Layer) -> Result<Option<Affine>>) -> Result<Option<Val>> {
                let form: fn(&ops::$op, &[usize]) -> Result<Form> = $form;
                let rebuild = |new: &Val| x.builder().rebuild(op, weights, new);
                let form = form(op, &weights.known().sizes().unwrap_or_default())?;
                let Some(layer) = Layer::new(x, weights, &rebuild, form) else { return Ok(None) };
                let bias = match bias.map(|(add, bias)| Affine::of_sum(&layer, add, bias)).transpose()? {
                    Some(None) => return Ok(None),
                    found => found.flatten().and_then(|sum| sum.shift),
                };
                Ok(affine(&layer)?.map(|affine| layer.folded(g, bias, affine)))
            }

            #[rewrite(pass = "fold", ops::BatchNorm(x = ops::$op($x = x, $weights = w), mean, variance, scale, bias))]
            #[allow(clippy::too_many_arguments)]
            fn norm(g: &mut Builder, norm: Matched<ops::BatchNorm>, op: Matched<ops::$op>, x: &Val, w: &Val, mean: &Val, variance: &Val, scale: Option<&Val>, bias: Option<&Val>) -> Result<Option<Vec<Val>>> {
                let y = fold(g, &op, [x, w], None, |layer| Affine::of_norm(layer, &norm, [mean, variance], [scale, bias]))?;
                Ok(y.map(|y| vec![y, mean.clone(), variance.clone()]))
            }

            #[rewrite(pass = "fold", ops::BatchNorm(x = ops::Add(x = ops::$op($x = x, $weights = w), y = b), mean, variance, scale, bias))]
            #[allow(clippy::too_many_arguments)]
            fn bias_and_norm(g: &mut Builder, norm: Matched<ops::BatchNorm>, add: Matched<ops::Add>, op: Matched<ops::$op>, x: &Val, w: &Val, b: &Val, mean: &Val, variance: &Val, scale: Option<&Val>, bias: Option<&Val>) -> Result<Option<Vec<Val>>> {
                let y = fold(g, &op, [x, w], Some((&add, b)), |layer| Affine::of_norm(layer, &norm, [mean, variance], [scale, bias]))?;
                Ok(y.map(|y| vec![y, mean.clone(), variance.clone()]))
            }

            #[rewrite(pass = "fold", ops::Scale(x = ops::$op($x = x, $weights = w)))]
            fn scale(g: &mut Builder, scale: Matched<ops::Scale>, op: Matched<ops::$op>, x: &Val, w: &Val) -> Result<Option<Val>> {
                fold(g, &op, [x, w], None, |layer| Affine::of_scale(layer, &scale))
            }

            #[rewrite(pass = "fold", ops::Scale(x = ops::Add(x = ops::$op($x = x, $weights = w), y = b)))]
            fn bias_and_scale(g: &mut Builder, scale: Matched<ops::Scale>, add: Matched<ops::Add>, op: Matched<ops::$op>, x: &Val, w: &Val, b: &Val) -> Result<Option<Val>> {
                fold(g, &op, [x, w], Some((&add, b)), |layer| Affine::of_scale(layer, &scale))
            }

            #[rewrite(pass = "fold", ops::Multiply(x = ops::$op($x = x, $weights = w), y))]
            fn factor(g: &mut Builder, product: Matched<ops::Multiply>, op: Matched<ops::$op>, x: &Val, w: &Val, y: &Val) -> Result<Option<Val>> {
                fold(g, &op, [x, w], None, |layer| Affine::of_product(layer, &product, y))
            }

            #[rewrite(pass = "fold", ops::Multiply(x = ops::Add(x = ops::$op($x = x, $weights = w), y = b), y))]
            #[allow(clippy::too_many_arguments)]
            fn bias_and_factor(g: &mut Builder, product: Matched<ops::Multiply>, add: Matched<ops::Add>, op: Matched<ops::$op>, x: &Val, w: &Val, b: &Val, y: &Val) -> Result<Option<Val>> {
                fold(g, &op, [x, w], Some((&add, b)), |layer| Affine::of_product(layer, &product, y))
            }

            #[rewrite(pass = "fold", ops::Add(x = ops::Add(x = ops::$op($x = x, $weights = w), y = b), y))]
            #[allow(clippy::too_many_arguments)]
            fn two_biases(g: &mut Builder, sum: Matched<ops::Add>, add: Matched<ops::Add>, op: Matched<ops::$op>, x: &Val, w: &Val, b: &Val, y: &Val) -> Result<Option<Val>> {
                fold(g, &op, [x, w], Some((&add, b)), |layer| Affine::of_sum(layer, &sum, y))
            }
        }
    )*};
}

/// The filter of a transposed convolution has its groups along the first axis, and the channels of
/// one group along the second.
fn transposed(groups: i32, format: DataFormat, filter: &[usize]) -> Form {
    match *filter {
        _ if groups == 1 => Some((1, Some(format))),
        [inputs, 1, ..] if Ok(inputs) == groups.try_into() => Some((0, Some(format))),
        _ => None,
    }
}

layers! {
    conv2d: Conv2d(input, filter) => |op, _| Ok(Some((0, Some(op.data_format()?))));
    depthwise_conv2d: DepthwiseConv2d(input, filter) => |op, _| Ok(Some((0, Some(op.data_format()?))));
    conv3d: Conv3d(input, filter) => |op, _| Ok(Some((0, Some(op.data_format()?))));
    conv2d_transpose: Conv2dTranspose(x, filter) => |op, filter| Ok(transposed(op.groups()?, op.data_format()?, filter));
    depthwise_conv2d_transpose: DepthwiseConv2dTranspose(x, filter) => |op, filter| Ok(transposed(op.groups()?, op.data_format()?, filter));
    conv3d_transpose: Conv3dTranspose(x, filter) => |op, filter| Ok(transposed(op.groups()?, op.data_format()?, filter));
    matmul: Matmul(x, y) => |op, _| Ok(Some((usize::from(!op.transpose_y()?), None)));
    legacy_matmul: LegacyMatmul(x, y) => |op, _| Ok(Some((usize::from(!op.transpose_y()?), None)));
}
