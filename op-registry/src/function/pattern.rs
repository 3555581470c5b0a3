//! What `#[rewrite]` registers. The driver that applies it belongs to whoever has a graph.

use super::message::Verdict;
use crate::param_type::same_bytes;
use crate::table::Definition;
use crate::{AnyTensor, Error, OpDesc, Result, Schema};
use op_spec::contract::{next_declared, next_function};
use std::{any::Any, fmt::Display, ops::Deref};

/// One rule.
pub struct Rewrite {
    pub pass: &'static str,
    /// Its function's name.
    pub name: &'static str,
    pub place: &'static str,
    pub pattern: Pattern,
    /// A [`RunRewrite`] for the builder that the function takes.
    pub run: &'static (dyn Any + Send + Sync),
}

inventory::collect!(Rewrite);

/// An op, and what some of its inputs must be.
pub struct Pattern {
    pub op: fn() -> Definition,
    pub inputs: &'static [PatternInput],
}

impl Pattern {
    pub fn schema(&self) -> &'static Schema {
        (self.op)().schema()
    }

    pub fn dialect(&self) -> &'static str {
        (self.op)().table.dialect
    }
}

pub struct PatternInput {
    /// Its position in [`Schema::inputs`].
    pub slot: usize,
    /// Its position in [`Found::tensors`].
    pub name: Option<usize>,
    /// The op that must make it.
    pub maker: Option<Pattern>,
}

/// A place where a pattern fits.
pub struct Found<'a, V> {
    /// In the order in which the pattern is written.
    pub ops: Vec<&'a dyn OpDesc>,
    /// By name.
    pub tensors: Vec<Vec<&'a V>>,
}

/// The adapter that the macro writes around a rule. `None` declines.
pub type RunRewrite<V, C> = fn(&Found<'_, V>, &mut C) -> Result<Option<Vec<V>>>;

/// An op that the pattern of a [`#[rewrite]`](crate::rewrite) has found. It has the accessors of `O`.
pub struct Matched<O> {
    view: O,
    position: usize,
}

pub fn matched<O>(view: O, position: usize) -> Matched<O> {
    Matched { view, position }
}

impl<O> Matched<O> {
    /// Which op of the pattern it is, in the order in which they are written.
    pub fn position(this: &Self) -> usize {
        this.position
    }
}

impl<O> Deref for Matched<O> {
    type Target = O;

    fn deref(&self) -> &O {
        &self.view
    }
}

/// A type in which a rule takes the tensors of a slot.
#[diagnostic::on_unimplemented(
    message = "a rule cannot take an input as `{Self}`",
    label = "expected `&Val`, `Option<&Val>` or `&[&Val]`"
)]
pub trait Captured<'a, V>: Sized {
    const IS_LIST: bool = false;

    /// `None` if the rule does not apply to these.
    fn of(tensors: &'a [&'a V]) -> Option<Self>;
}

impl<'a, V: AnyTensor> Captured<'a, V> for &'a V {
    fn of(tensors: &'a [&'a V]) -> Option<Self> {
        tensors.first().copied()
    }
}

impl<'a, V: AnyTensor> Captured<'a, V> for Option<&'a V> {
    fn of(tensors: &'a [&'a V]) -> Option<Self> {
        Some(tensors.first().copied())
    }
}

impl<'a, V: AnyTensor> Captured<'a, V> for &'a [&'a V] {
    const IS_LIST: bool = true;

    fn of(tensors: &'a [&'a V]) -> Option<Self> {
        Some(tensors)
    }
}

/// What a rule returns.
#[diagnostic::on_unimplemented(
    message = "a rule cannot return `{Self}`",
    label = "expected a `Val`, a `Vec` of them, or an `Option` or `Result` of that"
)]
pub trait Replacement {
    type Value;

    fn into_values(self) -> Result<Option<Vec<Self::Value>>>;
}

impl<V: AnyTensor> Replacement for V {
    type Value = V;

    fn into_values(self) -> Result<Option<Vec<V>>> {
        Ok(Some(vec![self]))
    }
}

impl<V: AnyTensor> Replacement for Vec<V> {
    type Value = V;

    fn into_values(self) -> Result<Option<Vec<V>>> {
        Ok(Some(self))
    }
}

impl<R: Replacement> Replacement for Option<R> {
    type Value = R::Value;

    fn into_values(self) -> Result<Option<Vec<R::Value>>> {
        self.map_or(Ok(None), R::into_values)
    }
}

impl<R: Replacement, E: Display> Replacement for Result<R, E> {
    type Value = R::Value;

    fn into_values(self) -> Result<Option<Vec<R::Value>>> {
        self.map_err(Error::other)?.into_values()
    }
}

/// The position of an input among the op's arguments; past them all if there is none.
pub const fn input_index(contract: &[u8], slot: &str) -> usize {
    let Some(op) = next_function(&mut { contract }) else {
        return 0;
    };
    let (mut params, mut index) = (op.params, 0);
    while let Some(param) = next_declared(&mut params) {
        if same_bytes(param.name, slot.as_bytes()) {
            break;
        }
        index += 1;
    }
    index
}

/// Checks one input of a pattern. A verdict blames its name, or else the type of its parameter.
pub const fn check_input(
    contract: &[u8],
    slot: &str,
    has_maker: bool,
    taken_as_list: Option<bool>,
) -> Verdict {
    let Some(op) = next_function(&mut { contract }) else {
        return Verdict::PASSED;
    };
    let (mut params, names) = (op.params, [slot.as_bytes(), op.name]);
    let mut unknown = Verdict::blaming(0).say(
        "the op `{}` has no input `{}`; it has",
        &[op.name, slot.as_bytes()],
    );
    let mut any = false;
    while let Some(param) = next_declared(&mut params) {
        if same_bytes(param.name, slot.as_bytes()) {
            let (at, template) = match (param.attr, param.list, taken_as_list) {
                (Some(_), ..) => (
                    0,
                    "`{}` is an attribute of `{}`, which a rule reads through a `Matched` parameter",
                ),
                (_, true, _) if has_maker => (
                    0,
                    "`{}` of `{}` is a list of tensors, which no one op makes",
                ),
                (_, true, Some(false)) => (
                    1,
                    "`{}` of `{}` is a list of tensors, so it must be `&[&Val]`",
                ),
                (_, false, Some(true)) => (1, "`{}` of `{}` is one tensor, so it must be `&Val`"),
                _ => return Verdict::PASSED,
            };
            return Verdict::blaming(at).say(template, &names);
        }
        if param.attr.is_none() {
            unknown = unknown.say(if any { ", `{}`" } else { " `{}`" }, &[param.name]);
            any = true;
        }
    }
    unknown.say(if any { "" } else { " none" }, &[])
}
