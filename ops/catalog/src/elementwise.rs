//! Short forms of the commonest ops, for rules and decompositions.

use crate::ops::build;
use op_model::rewrite::Val;

/// Arithmetic that adds the catalogue's ops to the graph that a value belongs to. Operands broadcast.
pub trait Elementwise {
    /// `self + other`
    fn plus(&self, other: &Val) -> Val;
    /// `self - other`
    fn minus(&self, other: &Val) -> Val;
    /// `self * other`
    fn times(&self, other: &Val) -> Val;
    /// `self / other`
    fn over(&self, other: &Val) -> Val;
    /// `self * factor + shift`, which is no op at all for 1 and 0.
    fn affine(&self, factor: impl Into<f64>, shift: f32) -> Val;
}

impl Elementwise for Val {
    fn plus(&self, other: &Val) -> Val {
        build::add(self, other).build(&mut self.builder())
    }

    fn minus(&self, other: &Val) -> Val {
        build::subtract(self, other).build(&mut self.builder())
    }

    fn times(&self, other: &Val) -> Val {
        build::multiply(self, other).build(&mut self.builder())
    }

    fn over(&self, other: &Val) -> Val {
        build::divide(self, other).build(&mut self.builder())
    }

    fn affine(&self, factor: impl Into<f64>, shift: f32) -> Val {
        match (factor.into(), shift) {
            (1.0, 0.0) => self.clone(),
            (factor, _) => build::scale(self)
                .scale(factor)
                .bias(shift)
                .build(&mut self.builder()),
        }
    }
}
