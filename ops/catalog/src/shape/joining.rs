//! Joining, splitting and padding.

use super::{Arithmetic, Dim, Shape, Show, axis, fixed, index};
use crate::{ensure, error, ops::PadMode};
use op_registry::Result;

/// The most tensors that one op gives.
pub const MAX_PARTS: usize = 1 << 20;

/// Checks that one op may give this many tensors.
pub fn expect_parts(count: usize) -> Result<()> {
    ensure!(
        count <= MAX_PARTS,
        "{count} parts are past the limit of {MAX_PARTS}"
    );
    Ok(())
}

/// The shape that all of `parts` have.
pub fn common<'a, D: Dim + 'a>(
    name: &str,
    parts: impl IntoIterator<Item = &'a [D]>,
) -> Result<Shape<D>> {
    let mut parts = parts.into_iter();
    let first = parts
        .next()
        .ok_or_else(|| error!("`{name}` has no tensor"))?;
    parts.try_fold(Shape::from(first), |all, part| {
        super::expect(name, part, &all)?;
        Ok(all
            .iter()
            .zip(part)
            .filter_map(|(&a, &b)| a.unify(b))
            .collect())
    })
}

/// The sizes of the parts of a dimension. One of `sections` may be -1, for what the others leave.
pub fn sections<D: Dim>(whole: D, sections: &[i64]) -> Result<Vec<D>> {
    let given = sections
        .iter()
        .fold(0, |all: i64, &section| all.saturating_add(section.max(0))) as usize;
    let fits = match *sections
        .iter()
        .filter(|&&section| section < 0)
        .collect::<Vec<_>>()
    {
        [] => whole.may_be(given),
        [-1] => whole.known().is_none_or(|whole| given <= whole),
        _ => false,
    };
    ensure!(
        fits,
        "the sections {sections:?} do not make up a dimension of size {}",
        Show(&[whole])
    );
    let size = |&section: &i64| {
        usize::try_from(section).map_or_else(|_| whole.apply(|whole| whole - given), D::from)
    };
    Ok(sections.iter().map(size).collect())
}

/// The first column that `partial_concat` and `partial_sum` take of a matrix, and how many.
pub fn columns<D: Dim>(x: &[D], start: i32, length: i32) -> Result<[D; 2]> {
    let [_, width] = fixed("x", x)?;
    let first = width.formula(|width| index(start.into(), width as usize))?;
    let rest = D::derived(
        width
            .known()
            .zip(first.known())
            .map(|(width, first)| width - first),
    );
    let Ok(length) = usize::try_from(length) else {
        return Ok([first, rest]);
    };
    let fits = rest.known().is_none_or(|rest| length <= rest);
    ensure!(
        fits,
        "{length} columns from {start} on are more than {} has",
        Show(x)
    );
    Ok([first, length.into()])
}

/// `x` without the dimension `at`.
pub fn removed<D: Dim>(x: &[D], at: impl Into<i64>) -> Result<Shape<D>> {
    let mut out = Shape::from(x);
    out.remove(axis(at, x.len())?);
    Ok(out)
}

/// An axis, and what is added before and after it. A negative amount crops.
pub type Margin<N = i64> = (usize, [N; 2]);

/// Pairs each of `axes` with two of `paddings`.
pub fn margins<N: Clone>(
    axes: impl ExactSizeIterator<Item = usize>,
    paddings: &[N],
) -> Result<Vec<Margin<N>>> {
    let (wanted, given) = (2 * axes.len(), paddings.len());
    ensure!(
        given == wanted,
        "`paddings` must have {wanted} values, but has {given}"
    );
    Ok(axes.zip(paddings.as_chunks().0.iter().cloned()).collect())
}

/// The shape of `x` with its margins.
pub fn with_margins<D: Dim>(x: &[D], margins: &[Margin], mode: PadMode) -> Result<Shape<D>> {
    let mut out = Shape::from(x);
    for &(axis, [before, after]) in margins.iter().filter(|(_, margin)| *margin != [0, 0]) {
        out[axis] = x[axis].formula(|len| {
            let has_source = match mode {
                PadMode::Constant => before.min(after) >= -len,
                PadMode::Reflect => before.max(after) < len,
                _ => len > 0,
            };
            let padded = usize::try_from(i128::from(len) + i128::from(before) + i128::from(after));
            padded.ok().filter(|_| has_source).ok_or_else(|| {
                let mode = mode.as_str();
                error!("a dimension of size {len} cannot be padded by {before} and {after} in the mode {mode}")
            })
        })?;
    }
    Ok(out)
}

/// The element of a dimension of `len` that padding repeats at `at`, which may lie outside it.
pub fn padding_source<N: Arithmetic>(at: N, len: N, mode: PadMode) -> N {
    let (zero, last) = (len.constant(0), len - len.constant(1));
    match mode {
        PadMode::Reflect => last - (last - at.magnitude()).magnitude(),
        PadMode::Circular => {
            let rest = at - at / len * len;
            rest.if_below(zero, rest + len, rest)
        }
        _ => at.larger(zero).smaller(last),
    }
}
