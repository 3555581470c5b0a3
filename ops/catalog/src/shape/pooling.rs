//! Which elements each output of a pool is made of.

use super::{Arithmetic, Dim, Shape, Show, Sweep, Window, count, sizes};
use crate::ensure;
use crate::ops::{PaddingAlgorithm, PoolingType};
use op_registry::Result;

/// The attributes that the pools share.
#[derive(Clone, Copy)]
pub struct Pooling<'a> {
    /// The size of a window; if `adaptive`, that of the output.
    pub kernel_size: &'a [i64],
    /// The step along each dimension.
    pub strides: &'a [i32],
    /// As those of a [`Window`].
    pub paddings: &'a [i32],
    /// As that of a [`Window`].
    pub padding_algorithm: PaddingAlgorithm,
    /// Whether a last window may hang over the padding.
    pub ceil_mode: bool,
    /// Whether the padding is left out of a mean.
    pub exclusive: bool,
    /// Whether there is one window, the whole image.
    pub global_pooling: bool,
    /// Whether the windows follow from the size of the output.
    pub adaptive: bool,
    /// `None` for the pools that also say where each maximum is.
    pub pooling_type: Option<PoolingType>,
}

impl<'a> Pooling<'a> {
    /// From the attributes of `max_pool2d_with_index`, in their order.
    pub fn with_index(
        kernel_size: &'a [i64],
        strides: &'a [i32],
        paddings: &'a [i32],
        global_pooling: bool,
        adaptive: bool,
        ceil_mode: bool,
    ) -> Self {
        let (padding_algorithm, exclusive, pooling_type) = (PaddingAlgorithm::Explicit, true, None);
        Self {
            kernel_size,
            strides,
            paddings,
            padding_algorithm,
            ceil_mode,
            exclusive,
            global_pooling,
            adaptive,
            pooling_type,
        }
    }

    /// The bins along each dimension of an image.
    pub fn bins<D: Dim>(&self, image: &[D]) -> Result<Shape<Bins>> {
        let (rank, is_empty) = (image.len(), image.contains(&0.into()));
        ensure!(
            !is_empty && (1..=3).contains(&rank),
            "an image of {} cannot be pooled",
            Show(image)
        );
        if self.global_pooling {
            return Ok(Shape::from_elem(Bins::Adaptive(1), rank));
        }
        let kernel = sizes("kernel_size", self.kernel_size)?;
        ensure!(
            kernel.len() == rank && count(&kernel)? > 0,
            "`kernel_size` must have {rank} positive values, but is {kernel:?}"
        );
        if self.adaptive && self.pooling_type != Some(PoolingType::Max) {
            return Ok(self
                .kernel_size
                .iter()
                .map(|&size| Bins::Adaptive(size))
                .collect());
        }
        let algorithm = if self.adaptive {
            PaddingAlgorithm::Valid
        } else {
            self.padding_algorithm
        };
        let window = Window::new(self.strides, self.paddings, algorithm, &[1; 3][..rank]);
        let (ceil, exclusive) = (self.ceil_mode, self.exclusive);
        let bins = |sweep: Sweep| match self.adaptive {
            true => Bins::Unadapted(sweep),
            false => Bins::Sliding {
                sweep: Sweep { ceil, ..sweep },
                exclusive,
            },
        };
        Ok(window.sweeps(&kernel)?.into_iter().map(bins).collect())
    }
}

/// How a pool divides one dimension of any size.
#[derive(Clone, Copy, Debug)]
pub enum Bins {
    /// A bin for each position of a window.
    Sliding {
        /// The window's way.
        sweep: Sweep,
        /// Whether the padding is left out of a mean.
        exclusive: bool,
    },
    /// This many bins, which together cover the dimension.
    Adaptive(i64),
    /// Paddle's adaptive maximum, which does not adapt: there are as many bins as each is wide.
    Unadapted(Sweep),
}

/// The elements of one dimension that one output pools.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bin<N> {
    /// The first.
    pub start: N,
    /// Past the last. If the bin is empty, it may lie before `start`.
    pub end: N,
    /// What their sum is divided by to give the mean. Of an empty bin it may be zero or negative.
    pub divisor: N,
}

impl Bins {
    /// What a maximum starts from, and so is of an empty bin, in `float64` too.
    pub const LOWEST: f32 = f32::MIN;

    /// How many there are.
    pub fn count<N: Arithmetic>(&self, input: N) -> N {
        match *self {
            Self::Sliding { sweep, .. } => sweep.positions(input),
            Self::Adaptive(count) | Self::Unadapted(Sweep { kernel: count, .. }) => {
                input.constant(count)
            }
        }
    }

    /// [`Self::count`] of a size that may be unknown.
    pub fn output<D: Dim>(&self, input: D) -> Result<D> {
        match self {
            Self::Sliding { sweep, .. } => sweep.output(input),
            _ => Ok((self.count(0i64) as usize).into()),
        }
    }

    /// No bin has more elements than this.
    pub fn widest<N: Arithmetic>(&self, input: N) -> N {
        match *self {
            Self::Sliding { sweep, .. } | Self::Unadapted(sweep) => input.constant(sweep.kernel),
            Self::Adaptive(count) => input / input.constant(count) + input.constant(2),
        }
        .smaller(input)
    }

    /// The bin with the number `at`.
    pub fn bin<N: Arithmetic>(&self, input: N, at: N) -> Bin<N> {
        let n = |value: i64| input.constant(value);
        let (sweep, exclusive) = match *self {
            Self::Sliding { sweep, exclusive } => (sweep, exclusive),
            Self::Unadapted(sweep) => (sweep, true),
            Self::Adaptive(count) => {
                let start = at * input / n(count);
                let end = ((at + n(1)) * input + n(count - 1)) / n(count);
                return Bin {
                    start,
                    end,
                    divisor: end - start,
                };
            }
        };
        // Paddle takes the padding after the image to be as wide as that before it.
        let [before, _] = sweep.padding(input);
        let first = at * n(sweep.stride) - before;
        let past = (first + n(sweep.kernel)).smaller(input + before);
        let (start, end) = (first.larger(n(0)), past.smaller(input));
        Bin {
            start,
            end,
            divisor: if exclusive { end - start } else { past - first },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bins_of_five_elements() {
        let sweep = Sweep {
            kernel: 2,
            stride: 3,
            dilation: 1,
            fixed_padding: Some([1, 1]),
            ceil: true,
        };
        for (bins, expected) in [
            (Bins::Adaptive(3), [[0, 2, 2], [1, 4, 3], [3, 5, 2]]),
            (
                Bins::Sliding {
                    sweep,
                    exclusive: true,
                },
                [[0, 1, 1], [2, 4, 2], [5, 5, 0]],
            ),
            (
                Bins::Sliding {
                    sweep,
                    exclusive: false,
                },
                [[0, 1, 2], [2, 4, 2], [5, 5, 1]],
            ),
        ] {
            let all = (0..bins.count(5i64)).map(|at| bins.bin(5, at));
            let all: Vec<_> = all.map(|bin| [bin.start, bin.end, bin.divisor]).collect();
            assert_eq!(all, expected, "{bins:?}");
        }
    }
}
