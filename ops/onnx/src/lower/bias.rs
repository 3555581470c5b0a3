//! Gives a convolution the bias that is added to its result.

use crate::onnx::{self, build};
use op_model::HostTensor;
use op_model::rewrite::{Builder, Val};
use op_registry::{Matched, Result, rewrite};

/// The pass, which is for graphs of the `onnx` dialect.
pub(super) const PASS: &str = "onnx-bias";

#[rewrite(pass = "onnx-bias", onnx::Add(a = onnx::Conv(x, w, b), b = bias))]
fn conv_bias(
    g: &mut Builder,
    conv: Matched<onnx::Conv>,
    x: &Val,
    w: &Val,
    b: Option<&Val>,
    bias: &Val,
) -> Result<Option<Val>> {
    let per_channel = || {
        let (filter, bias) = (w.known().sizes().filter(|_| b.is_none())?, bias.value()?);
        let wanted = [
            &[1, *filter.first()?],
            &vec![1; filter.len().checked_sub(2)?][..],
        ]
        .concat();
        (bias.shape() == wanted || *bias.shape() == wanted[1..])
            .then(|| HostTensor::new(bias.dtype(), [filter[0]], bias.bytes().clone()).ok())?
    };
    let Some(bias) = per_channel() else {
        return Ok(None);
    };
    let mut call = build::conv(x, w)
        .b(&g.constant(bias))
        .group(conv.group()?)
        .auto_pad(conv.auto_pad()?);
    let setters = [
        build::Conv::dilations,
        build::Conv::kernel_shape,
        build::Conv::pads,
        build::Conv::strides,
    ];
    for (set, list) in setters.into_iter().zip([
        conv.dilations()?,
        conv.kernel_shape()?,
        conv.pads()?,
        conv.strides()?,
    ]) {
        call = list.iter().fold(call, |call, list| set(call, list));
    }
    Ok(Some(call.build(g)))
}
