//! Convolutions, pools, resizing and recurrence.

use super::*;
use onnx::AutoPad;

type List<'a> = Option<&'a [i64]>;

/// A tensor like the images `x`, with changes to its channels and to the sizes after them.
fn image(x: &Known, edit: impl FnOnce(&mut Dim, &mut [Dim]) -> Option<()>) -> Known {
    edited(x, |dims| match &mut dims[..] {
        [_, channels, sizes @ ..] => edit(channels, sizes),
        _ => None,
    })
}

#[derive(Default)]
struct Window<'a> {
    kernel: List<'a>,
    dilations: List<'a>,
    pads: List<'a>,
    strides: List<'a>,
}

impl Window<'_> {
    /// Changes each size by `apply`, which also gets the axis, the stride, and by how much the
    /// window is larger than the padding.
    fn slide(&self, sizes: &mut [Dim], apply: impl Fn(i64, usize, i64, i64) -> Dim) -> Option<()> {
        let count = sizes.len();
        for (axis, dim) in sizes.iter_mut().enumerate() {
            *dim = dim.and_then(|size| {
                let reach = (setting(Some(self.kernel?), axis, 1)? - 1)
                    * setting(self.dilations, axis, 1)?
                    + 1;
                let pads = setting(self.pads, axis, 0)? + setting(self.pads, count + axis, 0)?;
                apply(
                    size,
                    axis,
                    setting(self.strides, axis, 1).filter(|&stride| stride > 0)?,
                    reach - pads,
                )
            });
        }
        Some(())
    }

    fn shrink(&self, sizes: &mut [Dim], auto_pad: AutoPad, ceil: bool) -> Option<()> {
        self.slide(sizes, |size, _, stride, excess| {
            let (room, round_up) = match auto_pad {
                AutoPad::SameUpper => (size - 1, 0),
                _ => (size - excess, if ceil { stride - 1 } else { 0 }),
            };
            (room >= 0).then(|| (room + round_up) / stride + 1)
        })
    }
}

fn setting(list: List<'_>, index: usize, default: i64) -> Dim {
    list.map_or(Some(default), |list| {
        list.get(index)
            .copied()
            .filter(|&it| i32::try_from(it).is_ok())
    })
}

fn dim(x: &Known, axis: usize) -> Option<Dim> {
    dims(x)?.get(axis).copied()
}

#[infer_meta(onnx::Conv, over = Known)]
#[allow(clippy::too_many_arguments)]
fn conv(
    x: &Known,
    w: &Known,
    dilations: List<'_>,
    kernel_shape: List<'_>,
    pads: List<'_>,
    strides: List<'_>,
    auto_pad: AutoPad,
    group: i64,
) -> Result<Known> {
    let result = image(x, |channels, sizes| {
        *channels = dim(w, 0)?;
        Window {
            kernel: kernel_shape,
            dilations,
            pads,
            strides,
        }
        .shrink(sizes, auto_pad, false)
    });
    let conflict = dim(x, 1)
        .zip(dim(w, 1))
        .map(|(all, each)| differ(all, product(&[each, Some(group)])));
    unless(conflict, &[x, w], result)
}

#[infer_meta(onnx::ConvTranspose, over = Known)]
#[allow(clippy::too_many_arguments)]
fn conv_transpose(
    x: &Known,
    w: &Known,
    dilations: List<'_>,
    kernel_shape: List<'_>,
    output_padding: List<'_>,
    pads: List<'_>,
    strides: List<'_>,
    group: i64,
) -> Known {
    image(x, |channels, sizes| {
        *channels = product(&[dim(w, 1)?, Some(group)]);
        let window = Window {
            kernel: kernel_shape,
            dilations,
            pads,
            strides,
        };
        window.slide(sizes, |size, axis, stride, excess| {
            Some((size - 1) * stride + excess + setting(output_padding, axis, 0)?)
        })
    })
}

#[infer_meta(onnx::AveragePool, over = Known)]
fn pool(
    x: &Known,
    kernel_shape: &[i64],
    pads: List<'_>,
    strides: List<'_>,
    auto_pad: AutoPad,
    ceil_mode: bool,
) -> Known {
    let window = Window {
        kernel: Some(kernel_shape),
        pads,
        strides,
        ..Window::default()
    };
    image(x, |_, sizes| window.shrink(sizes, auto_pad, ceil_mode))
}

#[infer_meta(onnx::MaxPool, over = Known)]
fn max_pool(
    x: &Known,
    kernel_shape: &[i64],
    pads: List<'_>,
    strides: List<'_>,
    auto_pad: AutoPad,
    ceil_mode: bool,
) -> (Known, Known) {
    let values = pool(x, kernel_shape, pads, strides, auto_pad, ceil_mode);
    let indices = longs(dims(&values));
    (values, indices)
}

#[infer_meta(onnx::GlobalMaxPool, over = Known)]
fn global_pool(x: &Known) -> Known {
    image(x, |_, sizes| {
        sizes.fill(Some(1));
        Some(())
    })
}

#[infer_meta(onnx::DepthToSpace, over = Known)]
fn depth_to_space(x: &Known, blocksize: i64) -> Known {
    image(x, |channels, sizes| {
        *channels = channels.and_then(|all| all.checked_div(blocksize.checked_pow(2)?));
        sizes
            .iter_mut()
            .for_each(|dim| *dim = product(&[*dim, Some(blocksize)]));
        Some(())
    })
}

#[infer_meta(onnx::GridSample, over = Known)]
fn grid_sample(x: &Known, grid: &Known) -> Known {
    image(x, |_, sizes| {
        dims(grid)?
            .get(1..=sizes.len())
            .map(|points| sizes.copy_from_slice(points))
    })
}

#[infer_meta(onnx::RoiAlign, over = Known)]
fn roi_align(x: &Known, rois: &Known, output_height: i64, output_width: i64) -> Known {
    like(
        x,
        dim(rois, 0).zip(dim(x, 1)).map(|(count, channels)| {
            vec![count, channels, Some(output_height), Some(output_width)]
        }),
    )
}

#[infer_meta(onnx::NonMaxSuppression, over = Known)]
fn suppression(_boxes: &Known) -> Known {
    longs(Some(vec![None, Some(3)]))
}

#[infer_meta(onnx::Resize, over = Known)]
fn resize(x: &Known, scales: Option<&Known>, sizes: Option<&Known>) -> Known {
    let scales = scales.and_then(|scales| scales.value.as_ref()?.scalars());
    let scaled = |(axis, size): (usize, Dim)| {
        Some((size? as f32 * scales.as_ref()?.get(axis)?.to_f64() as f32) as i64)
    };
    like(
        x,
        sizes
            .and_then(elements)
            .or_else(|| Some(dims(x)?.into_iter().enumerate().map(scaled).collect())),
    )
}

#[infer_meta(onnx::Rnn, over = Known)]
fn rnn(x: &Known, r: &Known) -> (Known, Known) {
    let [steps, ways, batch, hidden] =
        [dim(x, 0), dim(r, 0), dim(x, 1), dim(r, 2)].map(Option::flatten);
    (
        like(x, Some(vec![steps, ways, batch, hidden])),
        like(x, Some(vec![ways, batch, hidden])),
    )
}

#[infer_meta(onnx::Lstm, over = Known)]
fn lstm(x: &Known, r: &Known) -> (Known, Known, Known) {
    let (all, last) = rnn(x, r);
    (all, last.clone(), last)
}
