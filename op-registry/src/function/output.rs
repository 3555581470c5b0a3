//! The Rust types that a function can return, and how a call stores each.

use super::prepared::CallFrame;
use crate::error::{Error, ErrorDetail, OwnError, Result};
use crate::param_type::{Base, ParamType};
use crate::{AnyTensor, Tensor};
use std::fmt::Display;

/// The type of one output.
pub trait Output {
    type Any: AnyTensor;
    const TYPE: ParamType;

    fn store(self, call: &CallFrame<Self::Any>, index: usize) -> Result<()>;
}

impl<T: Tensor> Output for T {
    type Any = T::Any;
    const TYPE: ParamType = ParamType::of(Base::Tensor(T::KIND));

    #[inline]
    fn store(self, call: &CallFrame<T::Any>, index: usize) -> Result<()> {
        // An output that the saved op does not ask for has no place.
        if let Some(result) = call.results[call.plan.outputs[index].clone()].first() {
            result.set(Some(self.into_any()));
        }
        Ok(())
    }
}

impl<T: Tensor> Output for Vec<T> {
    type Any = T::Any;
    const TYPE: ParamType = ParamType::of(Base::Tensor(T::KIND)).list();

    fn store(self, call: &CallFrame<T::Any>, index: usize) -> Result<()> {
        let range = call.plan.outputs[index].clone();
        if !range.is_empty() && range.len() != self.len() {
            let (given, wanted) = (self.len(), range.len());
            return Err(Error::about(
                &call.plan.subject,
                ErrorDetail::OutputLength { given, wanted },
            ));
        }
        call.results[range]
            .iter()
            .zip(self)
            .for_each(|(result, tensor)| result.set(Some(tensor.into_any())));
        Ok(())
    }
}

impl<O: Output> Output for Option<O> {
    type Any = O::Any;
    const TYPE: ParamType = O::TYPE.optional();

    #[inline]
    fn store(self, call: &CallFrame<O::Any>, index: usize) -> Result<()> {
        let Some(output) = self else {
            call.results[call.plan.outputs[index].clone()]
                .iter()
                .for_each(|result| result.set(None));
            return Ok(());
        };
        output.store(call, index)
    }
}

/// A return type, for a host whose tensor is `V`.
pub trait Outputs<V> {
    const TYPES: &'static [ParamType];

    fn store_all(self, call: &CallFrame<V>) -> Result<()>;
}

impl<O: Output> Outputs<O::Any> for O {
    const TYPES: &'static [ParamType] = &[O::TYPE];

    #[inline]
    fn store_all(self, call: &CallFrame<O::Any>) -> Result<()> {
        self.store(call, 0)
    }
}

impl<V, O: Outputs<V>, E: Display> Outputs<V> for Result<O, E> {
    const TYPES: &'static [ParamType] = O::TYPES;

    #[inline]
    fn store_all(self, call: &CallFrame<V>) -> Result<()> {
        self.map_err(|why| call.plan.failed(OwnError::text(&why)))?
            .store_all(call)
    }
}

impl<V> Outputs<V> for () {
    const TYPES: &'static [ParamType] = &[];

    #[inline]
    fn store_all(self, _: &CallFrame<V>) -> Result<()> {
        Ok(())
    }
}

/// Implements [`Outputs`] for the tuple of the first group, and for each longer one.
macro_rules! tuples {
    ([$($name:ident $index:tt)*] $($next:ident $next_index:tt $($rest:tt)*)?) => {
        impl<V, $($name: Output<Any = V>),*> Outputs<V> for ($($name,)*) {
            const TYPES: &'static [ParamType] = &[$($name::TYPE),*];

            #[inline]
            fn store_all(self, call: &CallFrame<V>) -> Result<()> {
                // No `?`, which is slow to compile three hundred times.
                Ok(())$(.and(self.$index.store(call, $index)))*
            }
        }
        tuples!(@more [$($name $index)*] $($next $next_index $($rest)*)?);
    };
    (@more [$($done:tt)*]) => {};
    (@more [$($done:tt)*] $next:ident $index:tt $($rest:tt)*) => {
        tuples!([$($done)* $next $index] $($rest)*);
    };
}
tuples!([A 0] B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11 M 12 N 13 O 14 P 15 Q 16 R 17 S 18 T 19 U 20 W 21 X 22 Y 23);
