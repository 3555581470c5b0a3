//! The pass `fold`: a batch norm, a factor or a shift after a layer goes into its weights and its bias.

use super::layer::{Affine, Form, Layer};
use crate::ops::{self, DataFormat};
use op_model::rewrite::{Builder, Val};
use op_registry::{Matched, Result, rewrite};

/// The rules for one kind of layer: with and without a bias, under each op that can be folded.
macro_rules! layers {
    ($($module:ident: $op:ident($x:ident, $weights:ident) => $form:expr;)*) => {$(
        mod $module {
            use super::*;

            fn fold(g: &mut Builder, op: &Matched<ops::$op>, [x, weights]: [&Val; 2], bias: Option<(&ops::Add, &Val)>, affine: impl FnOnce(&Layer) -> Result<Option<Affine>>) -> Result<Option<Val>> {
                let form: fn(&ops::$op, &[usize]) -> Result<Form> = $form;
                let form = form(op, &weights.known().sizes().unwrap_or_default())?;
                let Some(layer) = Layer::new(x, weights, form) else { return Ok(None) };
                let bias = bias.map_or(Ok(Some(Affine::default())), |(add, bias)| layer.sum(add, bias))?;
                let Some((bias, affine)) = bias.zip(affine(&layer)?) else { return Ok(None) };
                Ok(layer.folded(g, &bias.then(&affine), |g, new| g.rebuild(op, weights, new)))
            }

            #[rewrite(pass = "fold", ops::BatchNorm(x = ops::$op($x = x, $weights = w), mean, variance, scale, bias))]
            #[allow(clippy::too_many_arguments)]
            fn norm(g: &mut Builder, norm: Matched<ops::BatchNorm>, op: Matched<ops::$op>, x: &Val, w: &Val, mean: &Val, variance: &Val, scale: Option<&Val>, bias: Option<&Val>) -> Result<Option<Vec<Val>>> {
                let y = fold(g, &op, [x, w], None, |layer| layer.norm(&norm, [mean, variance], [scale, bias]))?;
                Ok(y.map(|y| vec![y, mean.clone(), variance.clone()]))
            }

            #[rewrite(pass = "fold", ops::BatchNorm(x = ops::Add(x = ops::$op($x = x, $weights = w), y = b), mean, variance, scale, bias))]
            #[allow(clippy::too_many_arguments)]
            fn bias_and_norm(g: &mut Builder, norm: Matched<ops::BatchNorm>, add: Matched<ops::Add>, op: Matched<ops::$op>, x: &Val, w: &Val, b: &Val, mean: &Val, variance: &Val, scale: Option<&Val>, bias: Option<&Val>) -> Result<Option<Vec<Val>>> {
                let y = fold(g, &op, [x, w], Some((&add, b)), |layer| layer.norm(&norm, [mean, variance], [scale, bias]))?;
                Ok(y.map(|y| vec![y, mean.clone(), variance.clone()]))
            }

            #[rewrite(pass = "fold", ops::Scale(x = ops::$op($x = x, $weights = w)))]
            fn scale(g: &mut Builder, scale: Matched<ops::Scale>, op: Matched<ops::$op>, x: &Val, w: &Val) -> Result<Option<Val>> {
                fold(g, &op, [x, w], None, |layer| layer.scale(&scale))
            }

            #[rewrite(pass = "fold", ops::Scale(x = ops::Add(x = ops::$op($x = x, $weights = w), y = b)))]
            fn bias_and_scale(g: &mut Builder, scale: Matched<ops::Scale>, add: Matched<ops::Add>, op: Matched<ops::$op>, x: &Val, w: &Val, b: &Val) -> Result<Option<Val>> {
                fold(g, &op, [x, w], Some((&add, b)), |layer| layer.scale(&scale))
            }

            #[rewrite(pass = "fold", ops::Multiply(x = ops::$op($x = x, $weights = w), y))]
            fn factor(g: &mut Builder, product: Matched<ops::Multiply>, op: Matched<ops::$op>, x: &Val, w: &Val, y: &Val) -> Result<Option<Val>> {
                fold(g, &op, [x, w], None, |layer| layer.product(&product, y))
            }

            #[rewrite(pass = "fold", ops::Multiply(x = ops::Add(x = ops::$op($x = x, $weights = w), y = b), y))]
            #[allow(clippy::too_many_arguments)]
            fn bias_and_factor(g: &mut Builder, product: Matched<ops::Multiply>, add: Matched<ops::Add>, op: Matched<ops::$op>, x: &Val, w: &Val, b: &Val, y: &Val) -> Result<Option<Val>> {
                fold(g, &op, [x, w], Some((&add, b)), |layer| layer.product(&product, y))
            }

            #[rewrite(pass = "fold", ops::Add(x = ops::Add(x = ops::$op($x = x, $weights = w), y = b), y))]
            #[allow(clippy::too_many_arguments)]
            fn two_biases(g: &mut Builder, sum: Matched<ops::Add>, add: Matched<ops::Add>, op: Matched<ops::$op>, x: &Val, w: &Val, b: &Val, y: &Val) -> Result<Option<Val>> {
                fold(g, &op, [x, w], Some((&add, b)), |layer| layer.sum(&sum, y))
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
