//! Normalisation layers.

use super::prelude::*;

/// `x * scale + bias`, with each part that is there shaped by `fit`.
fn scaled(x: Val, scale: Option<&Val>, bias: Option<&Val>, fit: impl Fn(&Val) -> Val) -> Val {
    let dtype = x.dtype();
    let or = |part: Option<&Val>, neutral| part.map_or(x.like(neutral), |v| fit(v).cast(dtype));
    x.affine(or(scale, 1), or(bias, 0))
}

/// Gives `x` a mean of zero and a variance of one along these axes.
fn standardized(x: &Val, axes: &[i64], epsilon: f64) -> Val {
    let centred = x - x.reduce_mean(axes, true);
    let variance = (&centred * &centred).reduce_mean(axes, true);
    centred / (variance + epsilon).sqrt()
}

/// ONNX's layers need a scale and a bias for each of `count` channels.
fn or_neutral(x: &Val, scale: Option<&Val>, bias: Option<&Val>, count: &Val) -> [Val; 2] {
    [(scale, 1), (bias, 0)].map(|(part, neutral)| match part {
        Some(part) => part.cast(x.dtype()),
        None => x.like(neutral).expand(&count.as_list()),
    })
}

#[lowering(ops::BatchNorm, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn batch_norm(
    g: &mut Context,
    x: &Val,
    mean: &Val,
    variance: &Val,
    scale: Option<&Val>,
    bias: Option<&Val>,
    _momentum_tensor: Option<&Val>,
    is_test: bool,
    _momentum: f32,
    epsilon: f32,
    data_format: DataFormat,
    use_global_stats: bool,
    trainable_statistics: bool,
) -> Result<(Val, Val, Val)> {
    let channels = x.axis(data_format.channel_axis())?;
    if !(use_global_stats || is_test && !trainable_statistics) {
        let others: Vec<_> = (0..x.rank()).filter(|&axis| axis != channels).collect();
        let y = standardized(x, &others, epsilon.into());
        let y = scaled(y, scale, bias, |part| data_format.per_channel(part, x));
        let running = g.unavailable("ONNX cannot update a weight");
        return Ok((y, running.clone(), running));
    }
    let [scale, bias] = or_neutral(x, scale, bias, &mean.size());
    let [centre, spread] = [mean, variance].map(|part| part.cast(x.dtype()));
    let call = build::batch_normalization(&data_format.enter(x), &scale, &bias, &centre, &spread);
    let y = call.epsilon(epsilon).build(g);
    Ok((data_format.leave(&y), mean.clone(), variance.clone()))
}

#[lowering(ops::LayerNorm, target = Onnx)]
fn layer_norm(
    g: &mut Context,
    x: &Val,
    scale: Option<&Val>,
    bias: Option<&Val>,
    epsilon: f32,
    begin_norm_axis: i32,
) -> Result<Val> {
    let first = x.axis(begin_norm_axis)?;
    let fit = |part: &Val| match x.rank() - first {
        1 => part.cast(x.dtype()),
        _ => part
            .reshape_to(&x.shape().slice(0, first, i64::MAX))
            .cast(x.dtype()),
    };
    if let (17.., Some(scale)) = (g.opset(), scale) {
        let call = build::layer_normalization(x, &fit(scale)).bias(bias.map(fit).as_ref());
        return Ok(call.axis(first).epsilon(epsilon).build(g));
    }
    let axes: Vec<_> = (first..x.rank()).collect();
    Ok(scaled(
        standardized(x, &axes, epsilon.into()),
        scale,
        bias,
        fit,
    ))
}

#[lowering(ops::InstanceNorm, target = Onnx)]
fn instance_norm(
    g: &mut Context,
    x: &Val,
    scale: Option<&Val>,
    bias: Option<&Val>,
    epsilon: f32,
) -> Result<Val> {
    x.axis(2)?;
    let [scale, bias] = or_neutral(x, scale, bias, &x.size_of(1));
    Ok(build::instance_normalization(x, &scale, &bias)
        .epsilon(epsilon)
        .build(g))
}

#[lowering(ops::GroupNorm, target = Onnx)]
fn group_norm(
    g: &mut Context,
    x: &Val,
    scale: Option<&Val>,
    bias: Option<&Val>,
    epsilon: f64,
    groups: i32,
    data_format: DataFormat,
) -> Result<Val> {
    if groups < 1 {
        refuse!("`groups` is {groups}");
    }
    let image = data_format.enter(x);
    let each = image.shape().slice(0, 1, i64::MAX).reduce_prod(&[0], false) / groups;
    let grouped = image.with_sizes(&g.stack(&[x.size_of(0), g.int(groups.into()), each], 0));
    let y = instance_norm(g, &grouped, None, None, epsilon as f32)?;
    let y = data_format.leave(&y.with_sizes(&image.shape()));
    Ok(scaled(y, scale, bias, |part| {
        data_format.per_channel(part, x)
    }))
}

#[lowering(ops::DataNorm, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn data_norm(
    scale_w: Option<&Val>,
    bias: Option<&Val>,
    x: &Val,
    batch_size: &Val,
    batch_sum: &Val,
    batch_square_sum: &Val,
    _epsilon: f32,
    slot_dim: i32,
    enable_scale_and_shift: bool,
    _data_format: DataFormat,
) -> Result<Val> {
    if slot_dim > 0 {
        refuse!("`slot_dim` is {slot_dim}, and only -1 can be converted");
    }
    let y = (x - batch_sum / batch_size) * (batch_size / batch_square_sum).sqrt();
    Ok(if enable_scale_and_shift {
        scaled(y, scale_w, bias, Val::clone)
    } else {
        y
    })
}

#[lowering(ops::Lrn, target = Onnx)]
fn lrn(
    g: &mut Context,
    x: &Val,
    n: i32,
    k: f32,
    alpha: f32,
    beta: f32,
    data_format: DataFormat,
) -> Result<(Val, Val)> {
    x.expect_rank(4)?;
    if n < 1 || n % 2 == 0 {
        refuse!("`n` is {n}, and must be odd");
    }
    // The channels become the depth of a volume, so that a pool can sum their neighbours.
    let (squares, side) = (
        data_format.enter(&(x * x)).unsqueeze(&[1]),
        i64::from(n / 2),
    );
    let call = build::average_pool(&squares, &[n.into(), 1, 1]).pads(&[side, 0, 0, side, 0, 0]);
    let mean = data_format.leave(&call.count_include_pad(true).build(g).squeeze(&[1]));
    let divisor = mean.affine(alpha * n as f32, k);
    Ok((x * divisor.pow(-beta), divisor))
}
