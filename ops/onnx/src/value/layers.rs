//! Matrix products, convolutions and softmax.

use crate::{
    Val,
    onnx::{AutoPad, build},
};

/// How a filter or a pool moves over the axes that follow the batch and the channels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    /// The step along each axis; by default one.
    pub strides: Vec<i64>,
    /// The distance between the filter's elements along each axis; by default one.
    pub dilations: Vec<i64>,
    /// The border at the start of each axis, then at the ends; by default none.
    pub pads: Vec<i64>,
    /// Whether to pad instead so that the result has `ceil(size / stride)` elements.
    pub same: bool,
}

impl Val {
    /// `alpha * self * other + beta * addend` for two matrices, which are transposed first where
    /// `transposed` says so.
    pub fn gemm(
        &self,
        other: &Val,
        transposed: [bool; 2],
        alpha: f32,
        addend: Option<(&Val, f32)>,
    ) -> Val {
        let call = build::gemm(self, other).alpha(alpha);
        let mut call = call.trans_a(transposed[0]).trans_b(transposed[1]);
        if let Some((addend, beta)) = addend {
            call = call.c(addend).beta(beta);
        }
        call.build(&mut self.context())
    }

    /// Convolves an image whose channels come first.
    pub fn conv(&self, filter: &Val, bias: Option<&Val>, window: &Window, groups: i64) -> Val {
        let mut call = build::conv(self, filter).b(bias).group(groups);
        let kernel = filter.dims().into_iter().skip(2);
        if let Some(kernel) = kernel.collect::<Option<Vec<_>>>() {
            call = call.kernel_shape(&kernel);
        }
        if !window.strides.is_empty() {
            call = call.strides(&window.strides);
        }
        if !window.dilations.is_empty() {
            call = call.dilations(&window.dilations);
        }
        if window.same {
            call = call.auto_pad(AutoPad::SameUpper);
        } else if !window.pads.is_empty() {
            call = call.pads(&window.pads);
        }
        call.build(&mut self.context())
    }

    /// The softmax along any one axis.
    pub fn softmax(&self, axis: i64) -> Val {
        self.along(axis, |x, axis| {
            build::softmax(x, axis).build(&mut x.context())
        })
    }

    /// The logarithm of the softmax along any one axis.
    pub fn log_softmax(&self, axis: i64) -> Val {
        self.along(axis, |x, axis| {
            build::log_softmax(x, axis).build(&mut x.context())
        })
    }

    /// Before opset 13 these ops take all axes from theirs on as one, so it must be the last.
    fn along(&self, axis: i64, apply: fn(&Val, i64) -> Val) -> Val {
        match self.context.opset() {
            13.. => apply(self, axis),
            _ => apply(&self.move_axis(axis, -1), -1).move_axis(-1, axis),
        }
    }
}
