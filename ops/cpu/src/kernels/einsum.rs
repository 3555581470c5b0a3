//! Einstein summation, as a chain of matrix products from left to right.

use super::prelude::*;
use crate::math::{matmul::matmul, reduce::Reduction, strided::Strided};
use crate::shape::{Equation, Label};

/// A tensor with a different label for each dimension.
struct Term<T: Float> {
    labels: Vec<Label>,
    tensor: Tensor<T>,
}

impl<T: Float> Term<T> {
    /// A label that is repeated selects the diagonal.
    fn new(given: &[Label], tensor: &Tensor<T>) -> Result<Self> {
        let misfit = || {
            error!(
                "a repeated label has different sizes in {:?}",
                tensor.shape()
            )
        };
        let whole = Strided::whole(tensor.shape());
        let (mut labels, mut diagonal) = (Vec::new(), Strided::whole(&[]));
        for (axis, &label) in given.iter().enumerate() {
            match labels.iter().position(|&seen| seen == label) {
                Some(at) if diagonal.shape[at] != whole.shape[axis] => return Err(misfit()),
                Some(at) => diagonal.strides[at] += whole.strides[axis],
                None => {
                    labels.push(label);
                    diagonal.shape.push(whole.shape[axis]);
                    diagonal.strides.push(whole.strides[axis]);
                }
            }
        }
        Ok(Self {
            labels,
            tensor: tensor.select(&diagonal)?,
        })
    }

    fn axis(&self, label: &Label) -> Option<usize> {
        self.labels.iter().position(|own| own == label)
    }

    fn labelled(&self, wanted: impl Fn(&Label) -> bool) -> Vec<Label> {
        self.labels.iter().copied().filter(wanted).collect()
    }

    /// The tensor with the dimensions `order`, summed over its others.
    fn arranged(&self, order: &[Label]) -> Result<Tensor<T>> {
        let others = self.labelled(|label| !order.contains(label));
        let axes: Shape = order
            .iter()
            .chain(&others)
            .filter_map(|label| self.axis(label))
            .collect();
        let tensor = self.tensor.permuted(&axes)?;
        let summed: Shape<i64> = (order.len() as i64..axes.len() as i64).collect();
        if summed.is_empty() {
            Ok(tensor)
        } else {
            Reduction::new(axes.len(), &summed, false, false)?.sum(&tensor)
        }
    }

    /// The product of two terms, summed over the labels that are not `needed` afterward.
    fn times(&self, other: &Self, needed: &[Label]) -> Result<Self> {
        let is_shared = |label: &Label| self.labels.contains(label) && other.labels.contains(label);
        let batch = self.labelled(|label| is_shared(label) && needed.contains(label));
        let summed = self.labelled(|label| is_shared(label) && !needed.contains(label));
        let own = |term: &Self| term.labelled(|label| !is_shared(label) && needed.contains(label));
        let (rows, columns) = (own(self), own(other));

        let left = self.arranged(&[&batch[..], &summed, &rows].concat())?;
        let right = other.arranged(&[&batch[..], &summed, &columns].concat())?;
        let shared = batch.len() + summed.len();
        let common = shape::broadcast(&left.shape()[..shared], &right.shape()[..shared], -1)?;
        shape::count(&common)?;
        let (outer, depth) = common.split_at(batch.len());
        let stack = |side: &Tensor<T>| {
            let own = &side.shape()[shared..];
            side.expanded(&[&common, own].concat())?
                .reshaped(&[outer, depth, own].map(shape::product))
        };
        let shape = [outer, &left.shape()[shared..], &right.shape()[shared..]].concat();
        let tensor = matmul(&stack(&left)?, &stack(&right)?, [true, false])?.reshaped(&shape)?;
        Ok(Self {
            labels: [batch, rows, columns].concat(),
            tensor,
        })
    }
}

#[kernel(ops::Einsum, backend = Cpu, dtypes(f32, f64))]
fn einsum<T: Float>(x: &[&Tensor<T>], equation: &str) -> Result<Tensor<T>> {
    let shapes: Vec<_> = x.iter().map(|x| x.shape()).collect();
    let Equation { inputs, output, .. } = Equation::new(equation, &shapes)?;
    let terms = inputs
        .iter()
        .zip(x)
        .map(|(term, tensor)| Term::new(term, tensor));
    let mut terms = terms.collect::<Result<Vec<_>>>()?;
    let labels_of = |terms: &[Term<T>]| {
        terms
            .iter()
            .flat_map(|term| term.labels.clone())
            .collect::<Vec<_>>()
    };

    let mut product = terms.remove(0);
    for (nth, term) in terms.iter().enumerate() {
        product = product.times(
            term,
            &[labels_of(&terms[nth + 1..]), output.clone()].concat(),
        )?;
    }
    product.arranged(&output)
}
