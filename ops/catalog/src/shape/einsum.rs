//! Einstein's notation for sums of products.

use super::{Dim, Shape, Show, broadcast};
use crate::{ensure, error};
use op_registry::Result;

/// Names a dimension. Those under `...` sort first, as they do in an implied output.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// Counted from the end of the ellipsis, and so negative.
    Elided(i8),
    /// As written.
    Letter(char),
}

/// An equation, fitted to the shapes of its operands.
pub struct Equation<D> {
    /// A label for each dimension of each operand.
    pub inputs: Vec<Vec<Label>>,
    /// The labels of the result: as written, or else those that are elided or appear once.
    pub output: Vec<Label>,
    /// The shape of the result.
    pub out: Shape<D>,
}

impl<D: Dim> Equation<D> {
    /// Reads `equation`, for operands of these shapes.
    pub fn new(equation: &str, shapes: &[&[D]]) -> Result<Self> {
        let equation = equation.replace(' ', "");
        let (terms, output) = equation
            .split_once("->")
            .map_or((&*equation, None), |(terms, output)| (terms, Some(output)));
        ensure!(
            terms.split(',').count() == shapes.len(),
            "`{equation}` does not have {} operands",
            shapes.len()
        );
        let (mut inputs, mut sizes) = (Vec::new(), std::collections::BTreeMap::new());
        for (term, shape) in terms.split(',').zip(shapes) {
            let misfit = || error!("`{term}` does not fit the shape {}", Show(shape));
            let given = labels(term, |letters| shape.len().saturating_sub(letters))?;
            if given.len() != shape.len() {
                return Err(misfit());
            }
            for (&label, &size) in given.iter().zip(*shape) {
                let all = sizes.entry(label).or_insert(size);
                *all = broadcast(&[*all], &[size], -1).map_err(|_| misfit())?[0];
            }
            inputs.push(given);
        }
        let is_kept = |label: &Label| !matches!(*label, Label::Letter(letter) if terms.matches(letter).count() > 1);
        let elided = sizes
            .keys()
            .filter(|label| matches!(label, Label::Elided(_)))
            .count();
        let output = match output {
            Some(output) => labels(output, |_| elided)?,
            None => sizes.keys().copied().filter(is_kept).collect(),
        };
        let out: Option<_> = output.iter().map(|label| sizes.remove(label)).collect();
        let out = out.ok_or_else(|| {
            error!("the output of `{equation}` repeats a label, or has one that no operand has")
        })?;
        Ok(Self {
            inputs,
            output,
            out,
        })
    }
}

/// The labels of `term`, with `elided(letters)` dimensions in place of its ellipsis.
fn labels(term: &str, elided: impl FnOnce(usize) -> usize) -> Result<Vec<Label>> {
    let letters = |part: &str| -> Result<Vec<Label>> {
        ensure!(
            part.chars().all(|c| c.is_ascii_alphabetic()),
            "`{term}` must be letters and at most one `...`"
        );
        Ok(part.chars().map(Label::Letter).collect())
    };
    let Some((before, after)) = term.split_once("...") else {
        return letters(term);
    };
    let count = elided(before.len() + after.len()).min(super::MAX_RANK) as i8;
    Ok([
        letters(before)?,
        (-count..0).map(Label::Elided).collect(),
        letters(after)?,
    ]
    .concat())
}
