//! The size of a resized image, and where its pixels are read.
//!
//! Positions are `float32` as in Paddle, since another rounding would pick another pixel.

use super::{Arithmetic, Dim, Shape, Show, sizes};
use crate::{ensure, ops::InterpMethod};
use op_registry::{DataType, Result};

/// The ways in which an interpolation may give the new size, with tensors of the type `V`.
pub struct Target<'a, V> {
    /// A tensor for each new size.
    pub size_tensor: Option<&'a [&'a V]>,
    /// One tensor of all new sizes.
    pub out_size: Option<&'a V>,
    /// One scale, or one for each dimension.
    pub scale_tensor: Option<&'a V>,
    /// The same as an attribute. It counts only if all are positive.
    pub scale: &'a [f64],
    /// The new depth, height and width.
    pub sizes: [i32; 3],
    /// Whether a scale, and its product with a size, is `float64` and not `float32`.
    pub double_scale: bool,
}

/// The scales of an interpolation.
pub enum Scales<'a, V> {
    /// One for each dimension.
    Fixed(Shape<f64>),
    /// It holds one for all dimensions, or one for each.
    Tensor(&'a V),
}

/// What gives the new sizes.
pub enum NewSizes<'a, V> {
    /// The attributes.
    Fixed(Shape),
    /// The elements of these tensors, in order.
    Tensors(Vec<&'a V>),
    /// Each old size times its scale, rounded down.
    Scaled(Scales<'a, V>),
}

impl<'a, V> Target<'a, V> {
    /// The scales for an image of `rank` dimensions, if there are any that count.
    pub fn scales(&self, rank: usize) -> Result<Option<Scales<'a, V>>> {
        let scale = self.scale;
        Ok(match (self.size_tensor, self.scale_tensor) {
            (Some(_), _) => None,
            (None, Some(tensor)) => Some(Scales::Tensor(tensor)),
            _ if scale.is_empty() || !scale.iter().all(|&scale| scale > 0.0) => None,
            _ => {
                let fits = scale.len() == 1 || scale.len() >= rank;
                ensure!(
                    fits,
                    "the scale must have 1 or {rank} values, but is {scale:?}"
                );
                let narrowed = |&scale: &f64| {
                    if self.double_scale {
                        scale
                    } else {
                        (scale as f32).into()
                    }
                };
                Some(Scales::Fixed(
                    scale.iter().cycle().take(rank).map(narrowed).collect(),
                ))
            }
        })
    }

    /// The strongest of the ways in which the new sizes are given.
    pub fn new_sizes(&self, rank: usize) -> Result<NewSizes<'a, V>> {
        ensure!(
            (1..=3).contains(&rank),
            "an image must have 1 to 3 dimensions"
        );
        Ok(
            match (self.size_tensor, self.out_size, self.scales(rank)?) {
                (Some(tensors), ..) => NewSizes::Tensors(tensors.to_vec()),
                (_, Some(tensor), _) => NewSizes::Tensors(vec![tensor]),
                (.., Some(scales)) => NewSizes::Scaled(scales),
                _ => NewSizes::Fixed(sizes("size", &self.sizes[3 - rank..])?),
            },
        )
    }

    /// A size after a scale.
    pub fn scaled<D: Dim>(&self, size: D, scale: f64) -> D {
        size.apply(|size| match self.double_scale {
            true => (size as f64 * scale) as usize,
            false => (size as f32 * scale as f32) as usize,
        })
    }
}

/// Checks that an image can be resized to `new`.
pub fn expect_resizable<D: Dim>(image: &[D], new: &[D]) -> Result<()> {
    let fits =
        image.len() == new.len() && !image.iter().chain(new).any(|dim| dim.known() == Some(0));
    ensure!(
        fits,
        "an image of {} cannot be resized to {}",
        Show(image),
        Show(new)
    );
    Ok(())
}

/// Where the samples of an interpolation lie.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// How each is made from the pixels near it.
    pub method: InterpMethod,
    /// Whether the first and the last are those of the input.
    pub align_corners: bool,
    /// With 0, a linear interpolation takes each pixel to lie at its centre.
    pub align_mode: i32,
    /// Whether a dimension with a single sample spaces it like any other. If not, it is the first pixel's.
    pub centre_single: bool,
    /// Whether a scale also spaces the samples. In the first version of the ops it does not.
    pub scale_spaces: bool,
}

impl Sampling {
    /// Integers can only be copied. Paddle cuts their weighted sums off, so the last bit of a
    /// weight would decide between two results.
    pub fn expect_dtype(&self, dtype: DataType) -> Result<()> {
        let is_float = matches!(
            dtype,
            DataType::F16 | DataType::BF16 | DataType::F32 | DataType::F64
        );
        let method = self.method.as_str();
        ensure!(
            is_float || self.method == InterpMethod::Nearest,
            "`interp_method` is {method:?}, but only \"nearest\" resizes {dtype}"
        );
        Ok(())
    }

    /// Whether a pixel lies at its centre, and not at its corner.
    pub fn is_centred(&self) -> bool {
        !self.align_corners
            && match self.method {
                InterpMethod::Nearest => false,
                InterpMethod::Bicubic => true,
                _ => self.align_mode == 0,
            }
    }

    /// The scales whose inverses are the steps between samples, if those are not the ratios of the
    /// sizes. An image that keeps all its sizes is copied, whatever they are.
    pub fn spacing<'a, V>(
        &self,
        target: &Target<'a, V>,
        rank: usize,
    ) -> Result<Option<Scales<'a, V>>> {
        Ok(target
            .scales(rank)?
            .filter(|_| self.scale_spaces && !self.align_corners))
    }

    /// The samples along one dimension. `step` is the inverse of its [spacing](Self::spacing).
    pub fn along<N: Arithmetic>(self, input: N, output: N, step: Option<N>) -> Samples<N> {
        let one = input.constant(1);
        let step = match self.align_corners {
            true => (input - one) / (output - one).larger(one),
            false => step.unwrap_or_else(|| input / output),
        };
        let step = match self.is_centred() && !self.centre_single {
            true => one.if_below(output, step, input.constant(0)),
            false => step,
        };
        Samples {
            sampling: self,
            last: input - one,
            step,
        }
    }
}

/// The samples along one dimension. Each has a number, and reads pixels that are whole numbers.
#[derive(Clone, Copy)]
pub struct Samples<N> {
    sampling: Sampling,
    last: N,
    step: N,
}

impl<N: Arithmetic> Samples<N> {
    fn position(&self, at: N) -> N {
        let half = at.constant(0.5);
        match self.sampling.is_centred() {
            true => self.step * (at + half) - half,
            false => self.step * at,
        }
    }

    /// The pixel that a sample copies.
    pub fn nearest(&self, at: N) -> N {
        let position = self.position(at);
        match self.sampling.align_corners {
            true => rounded(position, false),
            false => position.rounded_down(),
        }
        .smaller(self.last)
    }

    /// The two pixels of a sample, with their weights.
    pub fn linear(&self, at: N) -> [(N, N); 2] {
        let (position, one) = (self.position(at).larger(at.constant(0)), at.constant(1));
        let before = position.rounded_down();
        let past = position - before;
        [
            (before.smaller(self.last), one - past),
            ((before + one).smaller(self.last), past),
        ]
    }

    /// The four pixels of a sample, with their weights in Keys' cubic convolution.
    pub fn cubic(&self, at: N) -> [(N, N); 4] {
        const SLOPE: f64 = -0.75;
        let (position, n) = (self.position(at), |value: f64| at.constant(value));
        let before = position.rounded_down();
        [-1.0, 0.0, 1.0, 2.0].map(|shift| {
            let pixel = before + n(shift);
            let d = (position - pixel).magnitude();
            let weight = match shift {
                0.0..=1.0 => (n(SLOPE + 2.0) * d - n(SLOPE + 3.0)) * d * d + n(1.0),
                _ => ((n(SLOPE) * d - n(5.0 * SLOPE)) * d + n(8.0 * SLOPE)) * d - n(4.0 * SLOPE),
            };
            (pixel.larger(n(0.0)).smaller(self.last), weight)
        })
    }
}

/// The nearest whole number. A half goes away from zero, or `to_even`.
pub fn rounded<N: Arithmetic>(x: N, to_even: bool) -> N {
    let (below, half) = (x.rounded_down(), x.constant(0.5));
    let (above, rest) = (below + x.constant(1), x - below);
    let tie = match to_even {
        true => (above * half).rounded_down() * x.constant(2),
        false => x.if_below(x.constant(0), below, above),
    };
    rest.if_below(half, below, half.if_below(rest, above, tie))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_is_that_of_the_standard_library() {
        for x in (-12..=12).map(|quarters| quarters as f32 / 4.0) {
            assert_eq!(
                (rounded(x, false), rounded(x, true)),
                (x.round(), x.round_ties_even()),
                "{x}"
            );
        }
    }

    #[test]
    fn a_single_sample_is_the_first_pixel_unless_it_is_centred() {
        for (centre_single, taps) in [
            (false, [(0.0, 1.0), (1.0, 0.0)]),
            (true, [(1.0, 0.5), (2.0, 0.5)]),
        ] {
            let sampling = Sampling {
                method: InterpMethod::Linear,
                align_corners: false,
                align_mode: 0,
                centre_single,
                scale_spaces: true,
            };
            assert_eq!(sampling.along(4f32, 1.0, None).linear(0.0), taps);
        }
    }
}
