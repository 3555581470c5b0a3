//! Tensors as the numbers of the catalogue's formulas.

use crate::{Context, Val};
use op_catalog::shape::Arithmetic;
use op_model::VarId;
use op_registry::{DataType, Scalar};
use std::ops::{Add, Div, Mul, Sub};

/// A [`Val`] that a formula of [`op_catalog::shape`] can compute with. Evaluating the formula adds
/// its nodes, except where all that they take is known.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    context: &'a Context,
    id: VarId,
}

impl Context {
    /// The tensor, for a formula.
    pub fn term(&self, value: &Val) -> Term<'_> {
        Term {
            context: self,
            id: value.id,
        }
    }
}

impl Term<'_> {
    /// The tensor that it stands for.
    pub fn val(self) -> Val {
        Val::new(self.context, self.id)
    }

    fn with(self, value: Val) -> Self {
        Self {
            id: value.id,
            ..self
        }
    }

    /// Its value, if it is a constant of rank zero.
    fn known(self) -> Option<Scalar> {
        let value = self
            .val()
            .value()
            .filter(|value| value.shape().is_empty())?;
        value.scalars()?.pop()
    }

    /// Whether it is less than `limit`, if that is known.
    fn is_below(self, limit: Self) -> Option<bool> {
        Some(match (self.known()?, limit.known()?) {
            (Scalar::Int(a), Scalar::Int(b)) => a < b,
            (a, b) => a.to_f64() < b.to_f64(),
        })
    }
}

macro_rules! operators {
    ($($operator:ident::$method:ident, $neutral:literal;)*) => {$(
        impl $operator for Term<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                // The graph folds integers itself. One step in `float64` rounds as `float32` does.
                match (self.known(), other.known()) {
                    (Some(Scalar::Float(a)), Some(Scalar::Float(b))) => self.constant(a.$method(b)),
                    (_, Some(b)) if b.to_f64() == $neutral => self,
                    _ => self.with(self.val().$method(other.val())),
                }
            }
        }
    )*};
}
operators! {
    Add::add, 0.0;
    Sub::sub, 0.0;
    Mul::mul, 1.0;
    Div::div, 1.0;
}

impl Arithmetic for Term<'_> {
    fn constant(self, value: impl Into<Scalar>) -> Self {
        self.with(self.val().like(value))
    }

    fn if_below(self, limit: Self, then: Self, otherwise: Self) -> Self {
        match self.is_below(limit) {
            Some(true) => then,
            Some(false) => otherwise,
            None => self.with(
                self.val()
                    .less(limit.val())
                    .select(&then.val(), otherwise.val()),
            ),
        }
    }

    fn rounded_down(self) -> Self {
        match self.known() {
            Some(Scalar::Float(value)) => self.constant(value.floor()),
            _ if self.val().dtype() == DataType::I64 => self,
            _ => self.with(self.val().floor()),
        }
    }
}
