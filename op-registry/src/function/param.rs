//! The Rust types that a function can take, and how a call supplies each.

use super::prepared::{Bound, CallFrame};
use crate::param_type::{Base, ParamType};
use crate::{
    AnyTensor, AttrType, Block, DataType, InPlace, IntArray, OperandProblem, OrTensor, Place,
    Result, Scalar, Tensor, Value,
};
use std::{borrow::Cow, ops::Range};

/// A type of parameter, for a host whose tensor is `V`.
pub trait Param<'a, V>: Sized {
    const TYPE: ParamType;
    /// Room for what the parameter borrows and the call does not hold.
    type Scratch: Default;

    fn fetch(call: &CallFrame<'a, V>, index: usize, scratch: &'a mut Self::Scratch)
    -> Result<Self>;
}

impl<'a, V: AnyTensor, P: Param<'a, V>> Param<'a, V> for Option<P> {
    const TYPE: ParamType = P::TYPE.optional();
    type Scratch = P::Scratch;

    #[inline]
    fn fetch(call: &CallFrame<'a, V>, index: usize, scratch: &'a mut P::Scratch) -> Result<Self> {
        match call.param(index) {
            Bound::Absent => Ok(None),
            _ => P::fetch(call, index, scratch).map(Some),
        }
    }
}

impl<'a, T: Tensor> Param<'a, T::Any> for &'a T {
    const TYPE: ParamType = ParamType::of(Base::Tensor(T::KIND));
    type Scratch = ();

    #[inline]
    fn fetch(call: &CallFrame<'a, T::Any>, index: usize, _: &mut ()) -> Result<Self> {
        match call.param(index) {
            Bound::Tensors(operands) => call.tensor(index, operands.start),
            _ => Err(call.plan.unbound(index)),
        }
    }
}

fn tensors<'a, T: Tensor>(
    call: &CallFrame<'a, T::Any>,
    index: usize,
    operands: &Range<usize>,
) -> Result<Vec<&'a T>> {
    operands
        .clone()
        .map(|operand| call.tensor(index, operand))
        .collect()
}

impl<'a, T: Tensor> Param<'a, T::Any> for &'a [&'a T] {
    const TYPE: ParamType = ParamType::of(Base::Tensor(T::KIND)).list();
    type Scratch = Vec<&'a T>;

    fn fetch(
        call: &CallFrame<'a, T::Any>,
        index: usize,
        scratch: &'a mut Vec<&'a T>,
    ) -> Result<Self> {
        let Bound::Tensors(operands) = call.param(index) else {
            return Err(call.plan.unbound(index));
        };
        *scratch = tensors(call, index, operands)?;
        Ok(scratch)
    }
}

#[inline]
fn take<T: Tensor>(call: &CallFrame<T::Any>, index: usize, result: usize) -> Result<InPlace<T>> {
    let any = call.results[result]
        .take()
        .ok_or_else(|| call.taken(index))?;
    if T::downcast(&any).is_none() {
        return Err(call.wrong_tensor::<T>(index, &any));
    }
    T::from_any(any)
        .map(InPlace)
        .ok_or_else(|| call.plan.unbound(index))
}

impl<'a, T: Tensor> Param<'a, T::Any> for InPlace<T> {
    const TYPE: ParamType = ParamType::of(Base::Tensor(T::KIND)).in_place();
    type Scratch = ();

    #[inline]
    fn fetch(call: &CallFrame<'a, T::Any>, index: usize, _: &mut ()) -> Result<Self> {
        let Bound::InPlace(results) = call.param(index) else {
            return Err(call.plan.unbound(index));
        };
        take(call, index, results.start)
    }
}

impl<'a, T: Tensor> Param<'a, T::Any> for Vec<InPlace<T>> {
    const TYPE: ParamType = ParamType::of(Base::Tensor(T::KIND)).in_place().list();
    type Scratch = ();

    fn fetch(call: &CallFrame<'a, T::Any>, index: usize, _: &mut ()) -> Result<Self> {
        let Bound::InPlace(results) = call.param(index) else {
            return Err(call.plan.unbound(index));
        };
        results
            .clone()
            .map(|result| take(call, index, result))
            .collect()
    }
}

macro_rules! attributes {
    ($($ty:ty: $attr:ident, $variant:ident($inner:ident) => $convert:expr;)*) => {$(
        impl<'a, V: AnyTensor> Param<'a, V> for $ty {
            const TYPE: ParamType = ParamType::of(Base::Attr(AttrType::$attr));
            type Scratch = ();

            #[inline]
            fn fetch(call: &CallFrame<'a, V>, index: usize, _: &mut ()) -> Result<Self> {
                let found = match call.param(index) {
                    Bound::Value(Value::$variant($inner)) => $convert,
                    _ => None,
                };
                found.ok_or_else(|| call.plan.unbound(index))
            }
        }
    )*};
}

attributes! {
    bool: Bool, Bool(value) => Some(*value);
    i32: Int, Int(value) => Some(*value);
    i64: Long, Long(value) => Some(*value);
    f32: Float, Float(value) => Some(*value);
    f64: Double, Double(value) => Some(*value);
    Place: Place, Int(number) => Some(Place(*number));
    Block: Block, Block(number) => Some(Block(*number));
    DataType: DataType, Int(number) => DataType::from_number(*number);
    &'a str: Str, Str(text) => Some(Cow::as_ref(text));
    &'a [bool]: Bools, Bools(list) => Some(Cow::as_ref(list));
    &'a [i32]: Ints, Ints(list) => Some(Cow::as_ref(list));
    &'a [i64]: Longs, Longs(list) => Some(Cow::as_ref(list));
    &'a [f32]: Floats, Floats(list) => Some(Cow::as_ref(list));
    &'a [f64]: Doubles, Doubles(list) => Some(Cow::as_ref(list));
    &'a [String]: Strs, Strs(list) => Some(Cow::as_ref(list));
    &'a [Scalar]: Scalars, Scalars(list) => Some(Cow::as_ref(list));
}

/// Passes the elements of an operand to `each`. With `only_one`, it must have exactly one.
fn elements<V: AnyTensor>(
    call: &CallFrame<V>,
    index: usize,
    operand: usize,
    only_one: bool,
    each: &mut dyn FnMut(Scalar),
) -> Result<()> {
    let tensor: &V = call.tensor(index, operand)?;
    let mut count = 0;
    let outcome = tensor.for_each_scalar(&mut |element| {
        count += 1;
        each(element);
    });
    let problem = match outcome {
        Err(why) => OperandProblem::Unreadable {
            tensor: tensor.describe(),
            why,
        },
        Ok(()) if only_one && count != 1 => OperandProblem::NotOneElement {
            tensor: tensor.describe(),
        },
        Ok(()) => return Ok(()),
    };
    Err(call.plan.refuse(index, problem))
}

impl<'a, V: AnyTensor> Param<'a, V> for Scalar {
    const TYPE: ParamType = ParamType::of(Base::Attr(AttrType::Scalar));
    type Scratch = ();

    #[inline]
    fn fetch(call: &CallFrame<'a, V>, index: usize, _: &mut ()) -> Result<Self> {
        match call.param(index) {
            Bound::Value(Value::Scalar(value)) => Ok(*value),
            Bound::Tensors(operands) => {
                let mut value = Scalar::Int(0);
                elements(call, index, operands.start, true, &mut |element| {
                    value = element
                })
                .map(|()| value)
            }
            _ => Err(call.plan.unbound(index)),
        }
    }
}

impl<'a, V: AnyTensor> Param<'a, V> for &'a IntArray {
    const TYPE: ParamType = ParamType::of(Base::Attr(AttrType::IntArray));
    type Scratch = IntArray;

    #[inline]
    fn fetch(call: &CallFrame<'a, V>, index: usize, scratch: &'a mut IntArray) -> Result<Self> {
        let (operands, one_each) = match call.param(index) {
            Bound::IntArray(values) => return Ok(values),
            Bound::Tensors(operands) => (operands, false),
            Bound::Elements(operands) => (operands, true),
            _ => return Err(call.plan.unbound(index)),
        };
        for operand in operands.clone() {
            elements(call, index, operand, one_each, &mut |element| {
                scratch.0.push(element.to_i64())
            })?;
        }
        Ok(scratch)
    }
}

impl<'a, V: AnyTensor, P: Param<'a, V>> Param<'a, V> for OrTensor<'a, P, V> {
    const TYPE: ParamType = match P::TYPE.base {
        Base::Attr(ty) if ty.may_be_tensor() && !P::TYPE.optional => P::TYPE,
        _ => ParamType::of(Base::Unsupported),
    };
    type Scratch = P::Scratch;

    fn fetch(call: &CallFrame<'a, V>, index: usize, scratch: &'a mut P::Scratch) -> Result<Self> {
        match call.param(index) {
            Bound::Tensors(operands) => call.tensor(index, operands.start).map(Self::Tensor),
            Bound::Elements(operands) => tensors(call, index, operands).map(Self::Tensors),
            _ => P::fetch(call, index, scratch).map(Self::Value),
        }
    }
}
