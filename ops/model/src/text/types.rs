//! Types in the text form, both ways.

use super::cursor::{Cursor, Result};
use crate::{Variable, limits};
use op_registry::{DataType, DialectType, Registry, TensorKind, TensorType, infrt};
use std::fmt::{self, Display, Formatter};

/// A dense tensor whose dtype the program does not give.
#[derive(Debug, DialectType)]
#[dialect_type("graph.unknown")]
struct Unknown;

/// A tensor array.
#[derive(Debug, DialectType)]
#[dialect_type("graph.array")]
struct Array(DataType);

/// A tensor of any other kind, by its name.
#[derive(Debug, DialectType)]
#[dialect_type("graph.sparse")]
struct Sparse(String, DataType);

pub(super) fn write(f: &mut Formatter, kind: TensorKind, dtype: Option<DataType>) -> fmt::Result {
    match (kind, dtype.unwrap_or(DataType::F32)) {
        (TensorKind::Dense, _) if dtype.is_none() => Unknown.fmt(f),
        (TensorKind::Dense, dtype) => infrt::Tensor(TensorType::host(dtype)).fmt(f),
        (TensorKind::TensorArray, dtype) => Array(dtype).fmt(f),
        (kind, dtype) => Sparse(kind.to_string(), dtype).fmt(f),
    }
}

impl<'a> Cursor<'a> {
    /// The text of one type, which has no line break in it.
    pub(super) fn type_text(&mut self) -> Result<&'a str> {
        let rest = self.rest();
        let name = rest
            .find(|c| !(super::cursor::is_plain(c) || c == '!'))
            .unwrap_or(rest.len());
        if name == 0 {
            return Err(self.expected("a type"));
        }
        let mut depth = 0;
        for (at, byte) in rest.bytes().enumerate().skip(name) {
            match byte {
                b'<' => depth += 1,
                _ if depth == 0 => return Ok(self.advance(at)),
                b'>' => depth -= 1,
                b'\n' => break,
                _ => {}
            }
        }
        match depth {
            0 => Ok(self.advance(rest.len())),
            _ => Err(self.error(self.at, "this type lacks a `>`")),
        }
    }

    pub(super) fn one_or_list<T>(
        &mut self,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        match self.sees("(") {
            true => self.list(["(", ")"], item),
            false => Ok(vec![item(self)?]),
        }
    }
}

/// The types that have been read, and the aliases, by their text.
pub(super) struct Types<'a> {
    pub(super) registry: &'a Registry,
    pub(super) known: foldhash::HashMap<&'a str, Variable>,
}

impl<'a> Types<'a> {
    /// A variable of the type that comes next.
    pub(super) fn read(&mut self, cursor: &mut Cursor<'a>) -> Result<Variable> {
        let (at, text) = (cursor.at, cursor.type_text()?);
        if let Some(known) = self.known.get(text) {
            return Ok(known.clone());
        }
        let parsed = match text.strip_prefix("tensor<") {
            Some(inside) => built_in(&inside[..inside.len() - 1]),
            None => self.of_dialect(text),
        };
        let parsed = parsed.map_err(|cause| cursor.error(at, cause))?;
        Ok(self.known.entry(text).or_insert(parsed).clone())
    }

    fn of_dialect(&self, text: &str) -> Result<Variable> {
        if !text.contains('.') {
            return Err(format!(
                "`{text:.40}` is no tensor type, such as `tensor<?x3xf32>`, and no alias of one"
            )
            .into());
        }
        let (ty, mut variable) = (self.registry.parse_type(text)?, Variable::new(""));
        if let Some(infrt::Tensor(tensor)) = ty.downcast_ref() {
            variable.dtype = Some(tensor.dtype);
        } else if let Some(&Array(dtype)) = ty.downcast_ref() {
            (variable.kind, variable.dtype) = (TensorKind::TensorArray, Some(dtype));
        } else if let Some(Sparse(kind, dtype)) = ty.downcast_ref() {
            variable.kind = kind
                .parse::<TensorKind>()
                .map_err(|unknown| unknown.to_string())?;
            variable.dtype = Some(*dtype);
        } else if ty.downcast_ref::<Unknown>().is_none() {
            return Err(format!("a variable cannot have the type `{text:.200}`").into());
        }
        Ok(variable)
    }
}

/// What stands in MLIR's own `tensor<2x?xf32>`.
fn built_in(inside: &str) -> Result<Variable> {
    let mut parts: Vec<_> = inside
        .splitn(limits::RANK + 2, 'x')
        .map(str::trim)
        .collect();
    let element = parts.pop().unwrap_or_default();
    limits::check(parts.len(), limits::RANK, "dimensions")?;
    let dtype = match element {
        "i1" => DataType::Bool,
        _ => element
            .replacen("ui", "u", 1)
            .parse()
            .map_err(|_| format!("`{element:.40}` is no type of element"))?,
    };
    let size = |part: &&str| match *part {
        "?" => Ok(None),
        _ => part
            .parse()
            .map(Some)
            .map_err(|_| format!("`{part:.40}` is neither a size nor `?`")),
    };
    let mut variable = Variable::new("");
    variable.dtype = Some(dtype);
    variable.shape = (parts != ["*"])
        .then(|| {
            parts
                .iter()
                .map(size)
                .collect::<std::result::Result<_, _>>()
        })
        .transpose()?;
    Ok(variable)
}

#[cfg(test)]
mod tests {
    #[test]
    fn built_in_tensors() {
        for (inside, expected) in [
            ("f32", "float32[]"),
            ("2x?xi1", "bool[2, ?]"),
            ("*xui8", "uint8"),
            ("2x-1xf32", "`-1` is neither a size nor `?`"),
            ("2x3", "`3` is no type of element"),
        ] {
            assert_eq!(
                super::built_in(inside).map_or_else(|error| error.to_string(), |it| it.type_name()),
                expected
            );
        }
    }
}
