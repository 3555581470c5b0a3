//! One channel of an image, laid out so that a convolution reads it with no gaps.
//!
//! The channel is padded, and split into a grid for each remainder ("phase") of the stride. What
//! one tap of the window sees from all its positions is then a contiguous stretch of one grid,
//! whatever the stride, padding and dilation.

use super::{
    simd::vectorised,
    window::{Slide, in_three_dimensions},
};
use crate::{Element, buffer, error::Result, shape};

/// Elements of an image's row that are neighbours in a grid.
struct Run {
    grid: usize,
    image: usize,
    len: usize,
}

pub(crate) struct Unrolled {
    /// The elements of all grids together.
    pub(crate) len: usize,
    /// Where each tap's stretch starts, in the order of the weights.
    pub(crate) taps: Vec<usize>,
    /// Where each row of the output starts within a stretch.
    pub(crate) rows: Vec<usize>,
    /// The length of a row of the output.
    pub(crate) width: usize,
    runs: Vec<Run>,
    stride: usize,
    /// The elements of a channel.
    area: usize,
}

/// Every index into a box, in row-major order.
fn indices([depth, height, width]: [usize; 3]) -> impl ExactSizeIterator<Item = [usize; 3]> {
    (0..depth * height * width)
        .map(move |at| [at / (height * width), at / width % height, at % width])
}

fn offset([z, y, x]: [usize; 3], [_, height, width]: [usize; 3]) -> usize {
    (z * height + y) * width + x
}

/// Fills `to`, which is not empty, with every `step`th element of `from`.
#[inline(always)]
fn copy_every<T: Copy>(step: usize, from: &[T], to: &mut [T]) {
    match step {
        1 => to.copy_from_slice(&from[..to.len()]),
        2 => {
            // With a constant step the loop vectorises.
            let last = to.len() - 1;
            to[last] = from[2 * last];
            let pairs = from.as_chunks::<2>().0;
            to[..last]
                .iter_mut()
                .zip(pairs)
                .for_each(|(to, pair)| *to = pair[0]);
        }
        _ => to
            .iter_mut()
            .zip(from.iter().step_by(step))
            .for_each(|(to, from)| *to = *from),
    }
}

impl Unrolled {
    pub(crate) fn new(slides: &[Slide]) -> Result<Self> {
        let slides = in_three_dimensions(slides);
        let grid = slides.map(|slide| slide.output + (slide.extent() - 1) / slide.stride);
        // The remainders repeat, so the nth tap is in the phase of the tap `n % phases`.
        let phase = |slide: &Slide, tap: usize| tap * slide.dilation % slide.stride;
        let phases = slides.map(|slide| {
            (1..slide.kernel)
                .find(|&tap| phase(&slide, tap) == 0)
                .unwrap_or(slide.kernel)
        });
        let len = shape::count([phases, grid].as_flattened())?;
        let grid_start = |phase: [usize; 3]| offset(phase, phases) * shape::product(&grid);

        let taps = indices(slides.map(|slide| slide.kernel)).map(|tap| {
            let shift =
                [0, 1, 2].map(|axis| tap[axis] * slides[axis].dilation / slides[axis].stride);
            grid_start([0, 1, 2].map(|axis| tap[axis] % phases[axis])) + offset(shift, grid)
        });
        let rows = indices([slides[0].output, slides[1].output, 1]).map(|row| offset(row, grid));

        let (mut runs, image) = (Vec::new(), slides.map(|slide| slide.input));
        for tap in indices(phases) {
            let [(zs, z), (ys, y), (xs, x)] = [0, 1, 2]
                .map(|axis| slides[axis].inside(phase(&slides[axis], tap[axis]), grid[axis]));
            runs.extend(
                indices([zs.len(), ys.len(), xs.len().min(1)]).map(|[dz, dy, _]| Run {
                    grid: grid_start(tap) + offset([zs.start + dz, ys.start + dy, xs.start], grid),
                    image: offset(
                        [z + dz * slides[0].stride, y + dy * slides[1].stride, x],
                        image,
                    ),
                    len: xs.len(),
                }),
            );
        }
        let (taps, rows) = (buffer::collect(taps)?, buffer::collect(rows)?);
        Ok(Self {
            len,
            taps,
            rows,
            width: slides[2].output,
            runs,
            stride: slides[2].stride,
            area: shape::product(&image),
        })
    }

    /// The length of a tap's stretch, with the unused elements between its rows.
    pub(crate) fn stretch(&self) -> usize {
        self.rows.last().map_or(0, |last| last + self.width)
    }

    /// Copies each channel into its grids. The padding is left as it is, so it is set only once.
    pub(crate) fn spread<T: Element>(&self, channels: &[T], grids: &mut [T]) {
        let channels = channels.chunks_exact(self.area.max(1));
        vectorised!(
            T,
            for (image, grids) in channels.zip(grids.chunks_exact_mut(self.len)) {
                for run in &self.runs {
                    copy_every(
                        self.stride,
                        &image[run.image..],
                        &mut grids[run.grid..][..run.len],
                    );
                }
            }
        );
    }

    /// The inverse of [`Self::spread`]. Elements that no window covers are left as they are.
    pub(crate) fn gather<T: Copy>(&self, grids: &[T], image: &mut [T]) {
        for run in &self.runs {
            let to = &mut image[run.image..];
            for (nth, &from) in grids[run.grid..][..run.len].iter().enumerate() {
                to[nth * self.stride] = from;
            }
        }
    }
}
