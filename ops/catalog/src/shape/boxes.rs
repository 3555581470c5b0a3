//! The boxes of object detectors: left, top, right and bottom.
//!
//! With an `edge` of one, coordinates are pixels and both ends are included; else it is zero.

use super::Arithmetic;
use crate::ensure;
use op_registry::Result;

/// The area of a box. That of an inverted one is zero.
pub fn area<N: Arithmetic>([left, top, right, bottom]: [N; 4], edge: N) -> N {
    let zero = edge.constant(0);
    let area = (right - left + edge) * (bottom - top + edge);
    right.if_below(left, zero, bottom.if_below(top, zero, area))
}

/// The intersection over the union, as Paddle's suppression has it: of inverted boxes it may be
/// negative or above one, and of two with no area NaN.
pub fn overlap<N: Arithmetic>(a: [N; 4], b: [N; 4], edge: N) -> N {
    let side = |axis: usize| a[axis + 2].smaller(b[axis + 2]) - a[axis].larger(b[axis]) + edge;
    let shared = side(0) * side(1);
    let ratio = shared / (area(a, edge) + area(b, edge) - shared);
    let gaps = [(a[2], b[0]), (b[2], a[0]), (a[3], b[1]), (b[3], a[1])];
    gaps.into_iter().fold(ratio, |ratio, (end, start)| {
        end.if_below(start, edge.constant(0), ratio)
    })
}

/// The levels of a feature pyramid.
pub fn pyramid_levels(min_level: i32, max_level: i32) -> Result<std::ops::RangeInclusive<i32>> {
    let fits = (0..=max_level).contains(&min_level) && max_level < 64;
    ensure!(
        fits,
        "the levels from {min_level} to {max_level} are not within 0 to 63"
    );
    Ok(min_level..=max_level)
}

/// The width and height of each box that `prior_box` puts at a position.
pub fn prior_sizes(
    min_sizes: &[f32],
    max_sizes: &[f32],
    aspect_ratios: &[f32],
    flip: bool,
    min_max_aspect_ratios_order: bool,
) -> Result<Vec<[f32; 2]>> {
    const MOST: usize = 256;
    ensure!(
        min_sizes.len().max(aspect_ratios.len()) <= MOST,
        "it has more than {MOST} sizes or ratios"
    );
    ensure!(
        max_sizes.is_empty() || max_sizes.len() == min_sizes.len(),
        "`max_sizes` must be empty, or as long as `min_sizes`"
    );
    let mut ratios = vec![1f32];
    for &ratio in aspect_ratios {
        if ratios.iter().all(|known| (known - ratio).abs() >= 1e-6) {
            ratios.extend([ratio].into_iter().chain(flip.then_some(ratio.recip())));
        }
    }
    let mut sizes = Vec::new();
    for (nth, least) in min_sizes.iter().enumerate() {
        let at = sizes.len()
            + if min_max_aspect_ratios_order {
                1
            } else {
                ratios.len()
            };
        sizes.extend(
            ratios
                .iter()
                .map(|ratio| [least * ratio.sqrt(), least / ratio.sqrt()]),
        );
        if let Some(most) = max_sizes.get(nth) {
            sizes.insert(at, [(least * most).sqrt(); 2]);
        }
    }
    Ok(sizes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlaps() {
        let square = [0.0, 0.0, 2.0, 2.0];
        for (other, edge, expected) in [
            ([1.0, 0.0, 3.0, 2.0], 0.0, 2.0 / 6.0),
            ([2.0, 0.0, 4.0, 2.0], 1.0, 3.0 / 15.0),
            ([2.5, 0.0, 4.0, 2.0], 1.0, 0.0),
            ([1.5, 1.5, 0.5, 0.5], 0.0, 1.0 / 3.0),
        ] {
            assert_eq!(overlap::<f32>(square, other, edge), expected, "{other:?}");
        }
    }
}
