//! Works out the types of an op's results through the registry, for an op of any dialect.

use crate::{HostTensor, OpRef, VarId, Variable};
use op_registry::{AnyTensor, DataType, Prepared, Registry, Result, TensorKind, TensorMeta};
use smallvec::{SmallVec, smallvec};

/// What is known of a tensor before a run. Any part may be missing.
///
/// A shape function that needs more than a [`TensorMeta`] is written `over = Known`.
#[derive(Clone, Debug, PartialEq)]
pub struct Known {
    /// How it stores its elements.
    pub kind: TensorKind,
    /// The type of its elements.
    pub dtype: Option<DataType>,
    /// Its dimensions; of a tensor array, those of an element.
    pub shape: Option<Vec<Option<usize>>>,
    /// The elements of a short list of integers, such as a shape.
    pub elements: Option<Vec<Option<i64>>>,
    /// All of it.
    pub value: Option<HostTensor>,
}

impl Default for Known {
    fn default() -> Self {
        Self {
            kind: TensorKind::Dense,
            dtype: None,
            shape: None,
            elements: None,
            value: None,
        }
    }
}

impl From<TensorMeta> for Known {
    fn from(meta: TensorMeta) -> Self {
        Self {
            dtype: Some(meta.dtype),
            shape: Some(meta.shape),
            ..Self::default()
        }
    }
}

impl From<HostTensor> for Known {
    fn from(value: HostTensor) -> Self {
        let shape = value.shape().iter().copied().map(Some).collect();
        Self {
            dtype: Some(value.dtype()),
            shape: Some(shape),
            value: Some(value),
            ..Self::default()
        }
    }
}

impl Known {
    /// A variable's value, or else what its program says of it.
    pub fn declared(variable: &Variable) -> Self {
        match &variable.value {
            Some(value) => value.clone().into(),
            None => Self {
                kind: variable.kind,
                dtype: variable.dtype,
                shape: variable.shape.clone(),
                ..Self::default()
            },
        }
    }

    /// Its kind, dtype and shape, and nothing of its elements.
    pub fn type_only(&self) -> Self {
        Self {
            kind: self.kind,
            dtype: self.dtype,
            shape: self.shape.clone(),
            ..Self::default()
        }
    }

    /// Its dtype and shape, if it is dense and both are known.
    pub fn meta(&self) -> Option<TensorMeta> {
        let dtype = self.dtype.filter(|_| self.kind == TensorKind::Dense)?;
        Some(TensorMeta {
            dtype,
            shape: self.shape.clone()?,
        })
    }

    /// Its dimensions, if all are known.
    pub fn sizes(&self) -> Option<Vec<usize>> {
        self.shape.as_ref()?.iter().copied().collect()
    }

    /// Whether no tensor can fit both.
    pub fn contradicts(&self, other: &Self) -> bool {
        fn differ<T: PartialEq>(a: &Option<T>, b: &Option<T>) -> bool {
            a.is_some() && b.is_some() && a != b
        }
        let shapes_differ = |(a, b): (&Vec<_>, &Vec<_>)| {
            a.len() != b.len() || a.iter().zip(b).any(|(a, b)| differ(a, b))
        };
        self.kind != other.kind
            || differ(&self.dtype, &other.dtype)
            || self
                .shape
                .as_ref()
                .zip(other.shape.as_ref())
                .is_some_and(shapes_differ)
    }

    /// The type of an `elementwise` op's result. It has no shape if theirs do not broadcast.
    pub fn broadcast<'a>(operands: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut operands = operands.into_iter();
        let first = operands.next().map(Self::type_only).unwrap_or_default();
        operands.fold(first, |all, next| {
            let shape = all
                .shape
                .zip(next.shape.clone())
                .and_then(|(a, b)| broadcast(a, b));
            Self { shape, ..all }
        })
    }
}

fn broadcast(a: Vec<Option<usize>>, b: Vec<Option<usize>>) -> Option<Vec<Option<usize>>> {
    let (mut long, short) = if a.len() < b.len() { (b, a) } else { (a, b) };
    for (size, other) in long.iter_mut().rev().zip(short.into_iter().rev()) {
        *size = match (*size, other) {
            (Some(1), size) | (size, Some(1)) => size,
            (Some(a), Some(b)) if a != b => return None,
            (one, other) => one.or(other),
        };
    }
    Some(long)
}

impl AnyTensor for Known {
    fn describe(&self) -> String {
        Variable {
            kind: self.kind,
            dtype: self.dtype,
            shape: self.shape.clone(),
            ..Variable::new("")
        }
        .type_name()
    }
}

type Results = SmallVec<[(VarId, Known); 1]>;

impl OpRef<'_> {
    /// What follows for its results from what is `known` of its operands. A result of which nothing
    /// follows is left out.
    ///
    /// It is an error if its shape function refuses the operands, as it does if they do not fit or if
    /// a rank depends on a size that is unknown.
    pub fn infer(
        self,
        registry: &Registry,
        mut known: impl FnMut(VarId) -> Known,
    ) -> Result<Results> {
        let Some(definition) = self.definition(registry) else {
            return Ok(Results::new());
        };
        let (schema, operands) = (definition.schema(), self.reads());
        if registry.has_infer_meta_over::<Known>(definition) {
            return self.apply(
                &registry.bind_op_infer_meta_over(definition, &self)?,
                |id| Some(known(id)),
            );
        }
        // With one operand the trait says it all, at a fraction of the cost.
        let has_function = || registry.has_infer_meta_over::<TensorMeta>(definition);
        match (schema.traits.elementwise, &self.writes()[..]) {
            (true, &[result]) if operands.len() == 1 || !has_function() => {
                let in_order = schema
                    .inputs
                    .iter()
                    .flat_map(|slot| self.input_variables(&slot.saved));
                let operands: SmallVec<[_; 3]> = in_order.map(|&id| known(id)).collect();
                Ok(smallvec![(result, Known::broadcast(&operands))])
            }
            _ if has_function() => self
                .apply(&registry.bind_op_infer_meta(definition, &self)?, |id| {
                    known(id).meta()
                }),
            _ => Ok(Results::new()),
        }
    }

    fn apply<V: AnyTensor + Into<Known>>(
        self,
        function: &Prepared<V, ()>,
        mut operand: impl FnMut(VarId) -> Option<V>,
    ) -> Result<Results> {
        let operands = function
            .operands()
            .iter()
            .map(|at| operand(self.operand(at)?));
        let Some(operands) = operands.collect::<Option<SmallVec<[_; 3]>>>() else {
            return Ok(Results::new());
        };
        let results = function.run(&mut (), &operands.iter().collect::<SmallVec<[_; 8]>>())?;
        let pairs = function.results().iter().zip(results);
        Ok(pairs
            .filter_map(|(at, result)| self.result(at).zip(result.map(Into::into)))
            .collect())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn unknown_sizes_broadcast() {
        let shape = |sizes: &[i32]| {
            sizes
                .iter()
                .map(|&size| size.try_into().ok())
                .collect::<Vec<_>>()
        };
        for (a, b, both) in [
            (&[2, 1][..], &[3][..], Some(&[2, 3][..])),
            (&[-1, 1], &[1, -1], Some(&[-1, -1])),
            (&[-1], &[4, 5], Some(&[4, 5])),
            (&[], &[0], Some(&[0])),
            (&[2], &[3], None),
        ] {
            assert_eq!(
                super::broadcast(shape(a), shape(b)),
                both.map(shape),
                "{a:?} {b:?}"
            );
        }
    }
}
