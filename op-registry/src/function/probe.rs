//! Asks what a Rust type amounts to, without failing on one that amounts to nothing.
//!
//! An inherent item wins over a trait's only where its bounds hold. So a type that is no parameter
//! falls through to [`Unsupported`], and the user sees the check's message about the op where rustc
//! would have listed trait implementations.

use super::output::Outputs;
use super::{CallFrame, Param};
use crate::error::{BoxedError, Error, OwnError, Result};
use crate::param_type::{Base, ParamType};
use crate::{FromAttr, View};
use std::marker::PhantomData;

pub struct Probe<V, T: ?Sized>(PhantomData<V>, PhantomData<T>);

impl<'a, V, P: Param<'a, V>> Probe<V, P> {
    pub const PARAM: ParamType = P::TYPE;

    #[inline]
    pub fn fetch(call: &CallFrame<'a, V>, index: usize, scratch: &'a mut P::Scratch) -> Result<P> {
        P::fetch(call, index, scratch)
    }
}

impl<V, O: Outputs<V>> Probe<V, O> {
    pub const OUTPUTS: &'static [ParamType] = O::TYPES;

    #[inline]
    pub fn store(outputs: Result<O, BoxedError>, call: &CallFrame<V>) -> Result<()> {
        match outputs {
            Ok(outputs) => outputs.store_all(call),
            Err(error) => Err(call.plan.failed(OwnError::whole(error))),
        }
    }
}

/// A reference to the context `C`.
pub trait ContextParam<'a, C>: Sized {
    fn borrow(context: &'a mut C) -> Self;
}

impl<'a, C> ContextParam<'a, C> for &'a mut C {
    #[inline]
    fn borrow(context: &'a mut C) -> Self {
        context
    }
}

impl<'a, C> ContextParam<'a, C> for &'a C {
    #[inline]
    fn borrow(context: &'a mut C) -> Self {
        context
    }
}

impl<'a, C, P: ContextParam<'a, C>> Probe<C, P> {
    pub const IS_CONTEXT: bool = true;

    #[inline]
    pub fn context(context: &'a mut C) -> Result<P> {
        Ok(P::borrow(context))
    }
}

impl<'a, F: FromAttr<'a>> Probe<(), F> {
    pub const FIELD: ParamType = F::TYPE;

    #[inline]
    pub fn read(view: &View<'a>, index: usize) -> Result<F> {
        view.at(index)
    }
}

/// The fall-back. A program that reaches one of its functions has not passed the check.
pub trait Unsupported<V, T> {
    const PARAM: ParamType = ParamType::of(Base::Unsupported);
    const FIELD: ParamType = Self::PARAM;
    const IS_CONTEXT: bool = false;
    const OUTPUTS: &'static [ParamType] = &[Self::PARAM];

    fn fetch(_: &CallFrame<V>, _: usize, _: &mut ()) -> Result<T> {
        unsupported()
    }

    fn store(_: Result<T, BoxedError>, _: &CallFrame<V>) -> Result<()> {
        unsupported()
    }

    fn context(_: &mut V) -> Result<T> {
        unsupported()
    }

    fn read(_: &View, _: usize) -> Result<T> {
        unsupported()
    }
}

impl<V, T> Unsupported<V, T> for Probe<V, T> {}

fn unsupported<T>() -> Result<T> {
    Err(Error::other(
        "a function with an unsupported type was called",
    ))
}
