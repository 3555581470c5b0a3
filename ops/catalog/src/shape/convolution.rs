//! The shapes of convolutions. Images have their channels first.

use super::{Dim, Shape, Show, Sweep, Window, expect, fixed, positive, product, size, sizes};
use crate::{ensure, error};
use op_registry::Result;

/// A convolution of an image.
pub struct Convolution<D> {
    /// The filter's way along each dimension. A size of it that is unknown counts as one.
    pub sweeps: Shape<Sweep>,
    /// How many parts the channels are convolved in.
    pub groups: usize,
    /// The shape of the result.
    pub out: Shape<D>,
}

/// How large the result of a transposed convolution is, beyond the least that it can be.
#[derive(Clone, Copy)]
pub struct Enlarged<'a> {
    /// Added to each size, if not empty.
    pub padding: &'a [i32],
    /// The sizes themselves, if not empty.
    pub size: &'a [i64],
}

impl<D: Dim> Convolution<D> {
    /// `filter` is `[outputs, channels / groups, ..]`.
    pub fn new(x: &[D], filter: &[D], window: &Window<'_>, groups: i32) -> Result<Self> {
        let mut it = Self::start(x, filter, window, groups)?;
        let channels = product(&[filter[1], it.groups.into()]);
        it.expect_channels(x, filter, channels)?;
        it.out[1] = filter[0];
        for (axis, sweep) in (2..).zip(&it.sweeps) {
            it.out[axis] = match filter[axis].known() {
                Some(_) => sweep.output(x[axis])?,
                None => filter[axis],
            };
        }
        Ok(it)
    }

    /// `filter` is `[channels, outputs / groups, ..]`.
    pub fn transposed(
        x: &[D],
        filter: &[D],
        window: &Window<'_>,
        groups: i32,
        enlarged: Enlarged<'_>,
    ) -> Result<Self> {
        let mut it = Self::start(x, filter, window, groups)?;
        it.expect_channels(x, filter, filter[0])?;
        it.out[1] = product(&[filter[1], it.groups.into()]);
        let rank = it.sweeps.len();
        for (name, len) in [
            ("output_padding", enlarged.padding.len()),
            ("output_size", enlarged.size.len()),
        ] {
            ensure!(
                len == 0 || len == rank,
                "`{name}` must have {rank} values or none, not {len}"
            );
        }
        let asked = sizes("output_size", enlarged.size)?;
        for (nth, sweep) in it.sweeps.iter().enumerate() {
            let added = size(
                "output_padding",
                enlarged.padding.get(nth).copied().unwrap_or(0),
            )?;
            let input = filter[nth + 2]
                .known()
                .map_or(filter[nth + 2], |_| x[nth + 2]);
            let out = input.formula(|input| {
                let least = sweep.enlarged(input);
                let size = asked
                    .get(nth)
                    .map_or(least + added as i64, |&size| size as i64);
                let allowed = least..least + sweep.stride.max(sweep.dilation);
                ensure!(
                    allowed.contains(&size),
                    "the output size {size} is not in {allowed:?}"
                );
                usize::try_from(size)
                    .map_err(|_| error!("the padding leaves nothing of an image of {}", Show(x)))
            })?;
            it.out[nth + 2] = asked.get(nth).map_or(out, |&size| size.into());
        }
        Ok(it)
    }

    /// Samples are moved by `offset` and weighted by `mask`, alike for the channels of each of `fields`.
    pub fn expect_deformed(
        &self,
        x: &[D],
        offset: &[D],
        mask: Option<&[D]>,
        fields: i32,
    ) -> Result<()> {
        let ([batch, _, rows, columns], fields) = (
            fixed("x", &self.out)?,
            positive("deformable_groups", fields)?,
        );
        let divides = x[1]
            .known()
            .is_none_or(|all| all > 0 && all.is_multiple_of(fields));
        ensure!(
            divides,
            "the channels of {} cannot be split into {fields} deformable groups",
            Show(x)
        );
        let planes = fields * (self.sweeps[0].kernel * self.sweeps[1].kernel) as usize;
        expect(
            "offset",
            offset,
            &[batch, (2 * planes).into(), rows, columns],
        )?;
        mask.map_or(Ok(()), |mask| {
            expect("mask", mask, &[batch, planes.into(), rows, columns])
        })
    }

    fn start(x: &[D], filter: &[D], window: &Window<'_>, groups: i32) -> Result<Self> {
        let fits = (3..=5).contains(&x.len()) && filter.len() == x.len();
        ensure!(
            fits,
            "a filter of {} does not fit images of {}",
            Show(filter),
            Show(x)
        );
        let kernel: Shape = filter[2..]
            .iter()
            .map(|dim| dim.known().unwrap_or(1))
            .collect();
        Ok(Self {
            sweeps: window.sweeps(&kernel)?,
            groups: positive("groups", groups)?,
            out: x.into(),
        })
    }

    fn expect_channels(&self, x: &[D], filter: &[D], channels: D) -> Result<()> {
        let divides = filter[0]
            .known()
            .is_none_or(|all| all.is_multiple_of(self.groups));
        ensure!(
            divides && x[1].unify(channels).is_some(),
            "a filter of {} in {} groups does not fit the channels of {}",
            Show(filter),
            self.groups,
            Show(x)
        );
        Ok(())
    }
}

/// The windows of `unfold`, and the shape of its result.
pub fn unfold<D: Dim>(
    x: &[D],
    kernel_sizes: &[i32],
    window: &Window<'_>,
) -> Result<(Shape<Sweep>, [D; 3])> {
    let [batch, channels, height, width] = fixed("x", x)?;
    let &[top, left, bottom, right] = window.paddings else {
        return Err(error!(
            "`paddings` must have 4 values, but is {:?}",
            window.paddings
        ));
    };
    let [tall, wide] = fixed("kernel_sizes", &sizes("kernel_sizes", kernel_sizes)?)?;
    let paddings = &[top, bottom, left, right];
    let sweeps = Window {
        paddings,
        ..*window
    }
    .sweeps(&[tall, wide])?;
    let positions = product(&[sweeps[0].output(height)?, sweeps[1].output(width)?]);
    Ok((
        sweeps,
        [batch, product(&[channels, (tall * wide).into()]), positions],
    ))
}
