//! A cursor over the text of a type.

use super::TypeParam;
use crate::error::{Error, ErrorDetail, Result};
use std::fmt::Display;

/// Types inside one another. Deeper text is refused.
const MAX_NESTING: usize = 64;

/// A cursor over the text of a type, for a [`TypeParam`] to read from. It skips white space.
pub struct TypeParser<'a> {
    text: &'a str,
    rest: &'a str,
    depth: usize,
}

impl<'a> TypeParser<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            text,
            rest: text.trim_start(),
            depth: 0,
        }
    }

    /// Parses all of `text` as a `T`.
    pub fn parse_all<T: TypeParam>(text: &'a str) -> Result<T> {
        let mut parser = Self::new(text);
        let value = parser.param()?;
        parser.end().map(|()| value)
    }

    /// Reads a parameter.
    pub fn param<T: TypeParam>(&mut self) -> Result<T> {
        self.after("", T::parse)
    }

    /// Reads `token`, then a parameter.
    #[doc(hidden)]
    pub fn after<T>(&mut self, token: &str, parse: fn(&mut TypeParser) -> Result<T>) -> Result<T> {
        self.expect(token)?;
        if self.depth == MAX_NESTING {
            return Err(self.error(&format_args!(
                "types are nested deeper than the limit of {MAX_NESTING}"
            )));
        }
        self.depth += 1;
        let value = parse(self);
        self.depth -= 1;
        value
    }

    /// Reads a word or number and converts it. An error of `convert` gets the word's column.
    pub fn word<T, E: Display>(
        &mut self,
        convert: impl FnOnce(&'a str) -> Result<T, E>,
    ) -> Result<T> {
        let word = self.peek_word()?;
        match convert(word) {
            Ok(value) => {
                self.advance(word.len());
                Ok(value)
            }
            Err(why) => Err(self.error(&why)),
        }
    }

    fn peek_word(&self) -> Result<&'a str> {
        let end = self
            .rest
            .find(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
        match &self.rest[..end.unwrap_or(self.rest.len())] {
            "" => Err(self.unexpected("a word")),
            word => Ok(word),
        }
    }

    /// Reads `token` if it comes next.
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.rest.starts_with(token);
        self.advance(if found { token.len() } else { 0 });
        found
    }

    /// Reads `token`, which must come next.
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) {
            Ok(())
        } else {
            Err(self.unexpected(&format!("`{token}`")))
        }
    }

    /// Reads `!dialect.name`.
    #[doc(hidden)]
    pub fn head(&mut self, dialect: &str, name: &str) -> Result<()> {
        for (mark, wanted) in [("!", dialect), (".", name)] {
            self.expect(mark)?;
            self.word(|word| {
                if word == wanted {
                    Ok(())
                } else {
                    Err(format!("expected `{wanted}`, and found `{word}`"))
                }
            })?;
        }
        Ok(())
    }

    /// Reads a string in double quotes, in which `\` escapes `"` and itself.
    pub(super) fn quoted(&mut self) -> Result<String> {
        let mut chars = self
            .rest
            .strip_prefix('"')
            .ok_or_else(|| self.unexpected("a string in double quotes"))?
            .chars();
        let mut text = String::new();
        loop {
            match chars.next() {
                Some('"') => break,
                Some('\\') => text.extend(chars.next()),
                Some(other) => text.push(other),
                None => return Err(self.error(&"the string is not closed")),
            }
        }
        self.rest = chars.as_str().trim_start();
        Ok(text)
    }

    /// Reads `<...>` if it comes next, whatever is inside.
    pub(super) fn skip_params(&mut self) -> Result<()> {
        let mut depth = usize::from(self.eat("<"));
        while depth > 0 {
            match self.rest.chars().next() {
                None => return Err(self.unexpected("`>`")),
                Some('"') => drop(self.quoted()?),
                Some(next) => {
                    depth = depth + usize::from(next == '<') - usize::from(next == '>');
                    self.advance(next.len_utf8());
                }
            }
        }
        Ok(())
    }

    pub(super) fn end(&self) -> Result<()> {
        if self.rest.is_empty() {
            Ok(())
        } else {
            Err(self.unexpected("the end"))
        }
    }

    fn advance(&mut self, length: usize) {
        self.rest = self.rest[length..].trim_start();
    }

    fn unexpected(&self, wanted: &str) -> Error {
        let word = self
            .rest
            .split(|c: char| !c.is_alphanumeric())
            .next()
            .filter(|word| !word.is_empty());
        match word
            .map(str::to_owned)
            .or(self.rest.chars().next().map(String::from))
        {
            Some(found) => self.error(&format_args!("expected {wanted}, and found `{found}`")),
            None => self.error(&format_args!("expected {wanted}, but the text ends")),
        }
    }

    fn error(&self, why: &dyn Display) -> Error {
        let column = self.text[..self.text.len() - self.rest.len()]
            .chars()
            .count()
            + 1;
        Error::new(ErrorDetail::BadType {
            text: self.text.into(),
            column,
            why: why.to_string(),
        })
    }
}
