//! Saved ops and attribute values as JSON, and commands that answer a line at a time.

use crate::{output, spec::counted};
use anyhow::{Context, Result, bail};
use op_registry::{SavedOp, Scalar, Value, Variable};
use serde::Deserialize;
use serde_json::{Map, Value as Json, json};
use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};

/// Bytes in one line of standard input.
const MAX_LINE: u64 = 64 << 20;

/// An op as requests write it. A slot lists kinds of tensor or names of variables.
#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `op`")]
pub(crate) struct Request {
    op: String,
    #[serde(default)]
    inputs: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    outputs: BTreeMap<String, Vec<String>>,
    #[serde(default)]
    attrs: Map<String, Json>,
    version: Option<u32>,
}

impl Request {
    pub(crate) fn into_op(self, variable: impl Fn(&str) -> Result<Variable>) -> Result<SavedOp> {
        let slots = |slots: BTreeMap<String, Vec<String>>| {
            let each = slots.into_iter().map(|(slot, items)| {
                let variables = items
                    .iter()
                    .map(|item| variable(item))
                    .collect::<Result<_>>();
                Ok((
                    slot.clone(),
                    variables.with_context(|| format!("op `{}`, slot `{slot}`", self.op))?,
                ))
            });
            each.collect::<Result<_>>()
        };
        let attrs = self.attrs.iter().map(|(name, json)| {
            let stored = Stored::deserialize(json)
                .with_context(|| format!("op `{}`, attribute `{name}`", self.op))?;
            let overflows = |number: &f32| number.is_infinite();
            if matches!(&stored, Stored::Float(number) if overflows(number))
                || matches!(&stored, Stored::Floats(list) if list.iter().any(overflows))
            {
                bail!(
                    "op `{}`, attribute `{name}`: the number is too large for a FLOAT",
                    self.op
                );
            }
            Ok((name.clone(), stored.into()))
        });
        let (inputs, outputs, attrs) = (
            slots(self.inputs)?,
            slots(self.outputs)?,
            attrs.collect::<Result<_>>()?,
        );
        Ok(SavedOp {
            op_type: self.op,
            inputs,
            outputs,
            attrs,
            version: self.version,
        })
    }
}

/// `{"INTS": [1, 1]}`
#[derive(Deserialize)]
#[serde(
    rename_all = "UPPERCASE",
    expecting = "a type and a value, as in {\"INT\": 1}"
)]
enum Stored {
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Float64(f64),
    String(String),
    Scalar(Number),
    Booleans(Vec<bool>),
    Ints(Vec<i32>),
    Longs(Vec<i64>),
    Floats(Vec<f32>),
    Float64s(Vec<f64>),
    Strings(Vec<String>),
    Scalars(Vec<Number>),
    Var(String),
    Vars(Vec<String>),
    Block(i32),
    Blocks(Vec<i32>),
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "expected a number, a boolean or [real, imaginary]"
)]
enum Number {
    Bool(bool),
    Int(i64),
    Uint(u64),
    Float(f64),
    Complex(f64, f64),
}

impl From<Number> for Scalar {
    fn from(number: Number) -> Self {
        match number {
            Number::Bool(value) => Self::Bool(value),
            Number::Int(value) => Self::Int(value),
            Number::Uint(value) => Self::Uint(value),
            Number::Float(value) => Self::Float(value),
            Number::Complex(real, imaginary) => Self::Complex(real, imaginary),
        }
    }
}

impl From<Stored> for Value<'static> {
    fn from(stored: Stored) -> Self {
        macro_rules! convert {
            ($($from:ident $to:ident),*) => {
                match stored {
                    $(Stored::$from(value) => Self::$to(value.into()),)*
                    Stored::Scalars(list) => Self::Scalars(list.into_iter().map(Scalar::from).collect()),
                }
            };
        }
        convert!(
            Boolean Bool, Int Int, Long Long, Float Float, Float64 Double, String Str, Scalar Scalar,
            Booleans Bools, Ints Ints, Longs Longs, Floats Floats, Float64s Doubles, Strings Strs,
            Var Var, Vars Vars, Block Block, Blocks Blocks
        )
    }
}

/// A value without its type. JSON has no infinity, so that is written as a string.
pub(crate) fn plain(value: &Value) -> Json {
    let real = |number: f64| {
        if number.is_finite() {
            json!(number)
        } else {
            json!(number.to_string())
        }
    };
    match value {
        Value::Bool(truth) | Value::Scalar(Scalar::Bool(truth)) => json!(truth),
        Value::Int(number) | Value::Block(number) => json!(number),
        Value::Long(number) | Value::Scalar(Scalar::Int(number)) => json!(number),
        Value::Scalar(Scalar::Uint(number)) => json!(number),
        Value::Float(number) => real((*number).into()),
        Value::Double(number) | Value::Scalar(Scalar::Float(number)) => real(*number),
        Value::Scalar(Scalar::Complex(re, im)) => json!([real(*re), real(*im)]),
        Value::Str(text) | Value::Var(text) => json!(text),
        list => list.elements().iter().flatten().map(plain).collect(),
    }
}

/// An op in the form of a [`Request`], with the names of its variables.
pub(crate) fn saved_op(op: &SavedOp) -> Json {
    let slots = |slots: &[(String, Vec<Variable>)]| -> Json {
        slots
            .iter()
            .map(|(slot, variables)| {
                (
                    slot,
                    Json::from_iter(variables.iter().map(|variable| &*variable.name)),
                )
            })
            .collect()
    };
    let attrs: Json = op
        .attrs
        .iter()
        .map(|(name, value)| (name, json!({value.stored_name(): plain(value)})))
        .collect();
    json!({"op": op.op_type, "inputs": slots(&op.inputs), "outputs": slots(&op.outputs), "attrs": attrs})
}

/// Prints an answer for each line of standard input, or `{"error": ...}`, and fails at the end if
/// any line was at fault.
pub(crate) fn answer_lines(answer: impl Fn(Json) -> Result<Json>) -> Result<()> {
    let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
    let (mut line, mut faults) = (Vec::new(), 0);
    for number in 1.. {
        // A program that waits for each answer must get it before we wait for its next line.
        if input.buffer().is_empty() {
            output::stdout().flush()?;
        }
        line.clear();
        match (&mut input).take(MAX_LINE).read_until(b'\n', &mut line)? as u64 {
            0 => break,
            MAX_LINE => bail!(
                "line {number} is longer than the limit of {} MiB",
                MAX_LINE >> 20
            ),
            _ => {}
        }
        let text = line
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&line)
            .trim_ascii();
        if text.is_empty() {
            continue;
        }
        let outcome = serde_json::from_slice(text)
            .context("this is not JSON")
            .and_then(&answer)
            .unwrap_or_else(|error| {
                faults += 1;
                json!({"error": format!("line {number}: {error:#}")})
            });
        output::stdout().write_all((outcome.to_string() + "\n").as_bytes())?;
    }
    if faults > 0 {
        bail!("{} could not be answered", counted(faults, "line"));
    }
    Ok(())
}
