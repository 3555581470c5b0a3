//! Pooling.

use super::{convolution::window, prelude::*};
use crate::Window;
use ops::{PaddingAlgorithm, PoolingType};
use shape::{Bin, Bins, Pooling, Sweep};

/// A pool that one of ONNX's computes alike, at every size that its image may have.
struct Regular {
    kernel: Vec<i64>,
    window: Window,
    counts_padding: bool,
}

impl Regular {
    fn new(x: &Val, bins: &[Bins], is_mean: bool) -> Option<Self> {
        let counts_padding = is_mean && bins.iter().any(|bins| {
            matches!(bins, Bins::Sliding { sweep, exclusive: false } if sweep.fixed_padding != Some([0, 0]))
        });
        let sweep = |(axis, bins)| regular_sweep(bins, x.dim(axis), counts_padding);
        let sweeps: Vec<_> = (2..).zip(bins).map(sweep).collect::<Option<_>>()?;
        Some(Self {
            kernel: sweeps.iter().map(|sweep| sweep.kernel).collect(),
            window: window(x, &sweeps),

            counts_padding,
        })
    }

    fn max(&self, x: &Val) -> build::MaxPool<Val> {
        let call = build::max_pool(x, &self.kernel).strides(&self.window.strides);
        match self.window.same {
            true => call.auto_pad(onnx::AutoPad::SameUpper),
            false => call.pads(&self.window.pads),
        }
    }

    fn mean(&self, x: &Val) -> build::AveragePool<Val> {
        let call = build::average_pool(x, &self.kernel).strides(&self.window.strides);
        match self.window.same {
            true => call.auto_pad(onnx::AutoPad::SameUpper),
            false => call
                .pads(&self.window.pads)
                .count_include_pad(self.counts_padding),
        }
    }
}

/// The sweep that gives these bins in ONNX, where no bin may be empty or hold only padding.
fn regular_sweep(bins: &Bins, size: Option<i64>, counts_padding: bool) -> Option<Sweep> {
    let sweep = match *bins {
        Bins::Sliding { sweep, .. } => sweep,
        Bins::Adaptive(count) => {
            let width = size.filter(|size| size % count == 0)? / count;
            return Some(Sweep {
                kernel: width,
                stride: width,
                dilation: 1,
                fixed_padding: Some([0, 0]),
                ceil: false,
            });
        }
        Bins::Unadapted(_) => return None,
    };
    let Some([before, after]) = sweep.fixed_padding.or(size.map(|size| sweep.padding(size))) else {
        return (sweep.kernel >= sweep.stride && !sweep.ceil && !counts_padding).then_some(sweep);
    };
    let is_filled = match size {
        Some(size) => {
            let (count, fits) = (sweep.positions(size), sweep.kernel <= before + size + after);
            fits && (count - 1) * sweep.stride < before + size
        }
        None => !sweep.ceil || after + sweep.stride <= sweep.kernel,
    };
    // Paddle divides by less than a window that is larger than its padded image.
    let fits = size.is_some() || sweep.stride == 1 || sweep.kernel <= before + 1 + after;
    let counts_alike = !counts_padding || before == after && !sweep.ceil && fits;
    // ONNX's `ceil_mode` gives no position where the image is much smaller than the window.
    let fixed_padding = Some([before, (after + sweep.stride).min(sweep.kernel) - 1]);
    let sweep = if sweep.ceil {
        Sweep {
            fixed_padding,
            ceil: false,
            ..sweep
        }
    } else {
        sweep
    };
    (is_filled && counts_alike && before.max(after) < sweep.kernel).then_some(sweep)
}

/// The elements of each bin along one axis, as two axes in its place.
struct Gathered {
    axis: i64,
    places: Val,
    /// Which of the places are in their bin.
    inside: Val,
    divisors: Val,
}

impl Gathered {
    fn new(x: &Val, axis: i64, bins: &Bins) -> Self {
        let (g, rank) = (x.context(), x.rank());
        let size = g.term(&x.size_of(axis));
        let at = bins.count(size).val().iota().unsqueeze(&[1]);
        let Bin {
            start,
            end,
            divisor,
        } = bins.bin(size, g.term(&at));
        let places = start.val() + bins.widest(size).val().iota();
        Self {
            axis,
            inside: places.less(end.val()).aligned(axis, rank + 1),
            places: places.minimum(size.val() - 1),
            divisors: divisor
                .val()
                .squeeze(&[1])
                .cast(x.dtype())
                .aligned(axis, rank),
        }
    }

    fn of(&self, x: &Val, outside: impl Into<Scalar>) -> Val {
        self.inside
            .select(&x.gather(self.axis, &self.places), outside.into())
    }
}

/// Any pool is one axis after the other.
fn gathered(x: &Val, bins: &[Bins]) -> Vec<Gathered> {
    (2..)
        .zip(bins)
        .map(|(axis, bins)| Gathered::new(x, axis, bins))
        .collect()
}

fn pooled(x: &Val, pooling: &Pooling<'_>) -> Result<Val> {
    let (g, is_mean) = (
        &mut x.context(),
        pooling.pooling_type == Some(PoolingType::Avg),
    );
    let bins = pooling.bins(x.sizes().get(2..).unwrap_or_default())?;
    let has_op = x.dtype() != DataType::F64;
    let is_global = has_op && bins.iter().all(|bins| matches!(bins, Bins::Adaptive(1)));
    Ok(
        match (is_mean, Regular::new(x, &bins, is_mean).filter(|_| has_op)) {
            (true, _) if is_global => build::global_average_pool(x).build(g),
            (false, _) if is_global => build::global_max_pool(x).build(g),
            (true, Some(pool)) => pool.mean(x).build(g),
            (false, Some(pool)) => pool.max(x).build(g).0,
            (true, None) => {
                let axes = gathered(x, &bins);
                let sums = axes.iter().fold(x.clone(), |x, bins| {
                    bins.of(&x, 0).reduce_sum(&[bins.axis + 1], false)
                });
                axes.iter().fold(sums, |sums, bins| sums / &bins.divisors)
            }
            (false, None) => gathered(x, &bins).iter().fold(x.clone(), |x, bins| {
                bins.of(&x, Bins::LOWEST)
                    .reduce_max(&[bins.axis + 1], false)
            }),
        },
    )
}

#[lowering(ops::Pool2d, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn pool(
    x: &Val,
    kernel_size: &IntArray,
    pooling_type: PoolingType,
    strides: &[i32],
    paddings: &[i32],
    ceil_mode: bool,
    exclusive: bool,
    data_format: DataFormat,
    global_pooling: bool,
    adaptive: bool,
    padding_algorithm: PaddingAlgorithm,
) -> Result<Val> {
    let pooling_type = Some(pooling_type);
    let pooling = Pooling {
        kernel_size,
        strides,
        paddings,
        padding_algorithm,
        ceil_mode,
        exclusive,
        global_pooling,
        adaptive,
        pooling_type,
    };
    Ok(data_format.leave(&pooled(&data_format.enter(x), &pooling)?))
}

#[lowering(ops::Pool3d, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn pool3d(
    x: &Val,
    kernel_size: &[i32],
    pooling_type: PoolingType,
    strides: &[i32],
    paddings: &[i32],
    ceil_mode: bool,
    exclusive: bool,
    data_format: DataFormat,
    global_pooling: bool,
    adaptive: bool,
    padding_algorithm: PaddingAlgorithm,
) -> Result<Val> {
    pool(
        x,
        &widen(kernel_size).into(),
        pooling_type,
        strides,
        paddings,
        ceil_mode,
        exclusive,
        data_format,
        global_pooling,
        adaptive,
        padding_algorithm,
    )
}

#[lowering(ops::MaxPool2dWithIndex, ops::MaxPool3dWithIndex, target = Onnx)]
#[allow(clippy::too_many_arguments)]
fn max_pool_with_index(
    g: &mut Context,
    x: &Val,
    kernel_size: &[i32],
    strides: &[i32],
    paddings: &[i32],
    global_pooling: bool,
    adaptive: bool,
    ceil_mode: bool,
) -> Result<(Val, Val)> {
    let sizes = widen(kernel_size);
    let pooling = Pooling::with_index(
        &sizes,
        strides,
        paddings,
        global_pooling,
        adaptive,
        ceil_mode,
    );
    let bins = pooling.bins(x.sizes().get(2..).unwrap_or_default())?;
    let image = x.shape().slice(0, 2, i64::MAX);
    let area = image.reduce_prod(&[0], false);
    let places = match Regular::new(x, &bins, false) {
        // ONNX counts through the whole tensor, and Paddle through each channel.
        Some(pool) => pool
            .max(x)
            .with_indices()
            .build(g)
            .1
            .expect("it was asked for")
            .remainder(area),
        None => {
            // Of equal elements the first wins, so the last axis goes first.
            let numbers = area.iota().reshape_to(&image).expand(&x.shape());
            let narrow = |(x, numbers): (Val, Val), bins: &Gathered| {
                let (values, within) = (bins.of(&x, Bins::LOWEST), bins.axis + 1);
                let best = build::arg_max(&values).axis(within).build(g);
                let pick = |all: Val| all.gather_elements(within, &best).squeeze(&[within]);
                (pick(values), pick(bins.of(&numbers, -1)))
            };
            gathered(x, &bins)
                .iter()
                .rev()
                .fold((x.clone(), numbers), narrow)
                .1
        }
    };
    Ok((pooled(x, &pooling)?, places.cast(DataType::I32)))
}
