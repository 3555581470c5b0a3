//! Reads the tokens of the text form, and says where an error is.

use crate::load::{ImportError, Part};

pub(super) type Result<T> = std::result::Result<T, ImportError>;

pub(super) struct Cursor<'a> {
    text: &'a str,
    /// In bytes. It is always at a token or at the end.
    pub(super) at: usize,
}

/// Whether a character can be in a name that needs no quotes.
pub(super) fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_.$".contains(c)
}

impl<'a> Cursor<'a> {
    pub(super) fn new(contents: &'a [u8]) -> Result<Self> {
        let contents = contents
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(contents);
        let text = contents
            .utf8_chunks()
            .next()
            .map_or("", |chunk| chunk.valid());
        let mut cursor = Self { text, at: 0 };
        if text.len() < contents.len() {
            return Err(cursor.error(text.len(), "this is not UTF-8"));
        }
        cursor.advance(0);
        Ok(cursor)
    }

    pub(super) fn error(&self, at: usize, cause: impl Into<ImportError>) -> ImportError {
        let before = &self.text[..at];
        let in_line = &before[before.rfind('\n').map_or(0, |feed| feed + 1)..];
        let (line, column) = (
            before.matches('\n').count() + 1,
            in_line.chars().count() + 1,
        );
        cause.into().within(Part::Text { line, column })
    }

    pub(super) fn expected(&self, what: &str) -> ImportError {
        let word = self
            .rest()
            .split(|c| !is_plain(c))
            .next()
            .unwrap_or_default();
        let found = match self.rest().chars().next() {
            None => "the end of the file".to_owned(),
            Some(first) if word.is_empty() => format!("`{}`", first.escape_debug()),
            Some(_) => format!("`{word:.40}`"),
        };
        self.error(self.at, format!("expected {what}, but found {found}"))
    }

    pub(super) fn check_limit(&self, count: usize, limit: usize, what: &'static str) -> Result<()> {
        crate::limits::check(count, limit, what).map_err(|error| self.error(self.at, error))
    }

    pub(super) fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Takes this many bytes, and passes the space and comments after them.
    pub(super) fn advance(&mut self, count: usize) -> &'a str {
        let (taken, mut rest) = self.rest().split_at(count);
        rest = rest.trim_ascii_start();
        while rest.starts_with("//") {
            rest = rest[rest.find(['\n', '\r']).unwrap_or(rest.len())..].trim_ascii_start();
        }
        self.at = self.text.len() - rest.len();
        taken
    }

    pub(super) fn take_while(&mut self, belongs: impl Fn(char) -> bool) -> &'a str {
        self.advance(
            self.rest()
                .find(|c| !belongs(c))
                .unwrap_or(self.rest().len()),
        )
    }

    pub(super) fn sees(&self, token: &str) -> bool {
        let goes_on = |after: &str| token.ends_with(is_plain) && after.starts_with(is_plain);
        self.rest()
            .strip_prefix(token)
            .is_some_and(|after| !goes_on(after))
    }

    pub(super) fn eat(&mut self, token: &str) -> bool {
        self.sees(token) && !self.advance(token.len()).is_empty()
    }

    pub(super) fn expect(&mut self, token: &str) -> Result<()> {
        match self.eat(token) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{token}`"))),
        }
    }

    /// Reads what follows an item of a list, and says whether it is another item.
    pub(super) fn goes_on(&mut self, close: &str) -> Result<bool> {
        match () {
            () if self.eat(",") => Ok(true),
            () if self.eat(close) => Ok(false),
            () => Err(self.expected(&format!("`,` or `{close}`"))),
        }
    }

    /// Items between brackets, with commas between them.
    pub(super) fn list<T>(
        &mut self,
        [open, close]: [&str; 2],
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        self.expect(open)?;
        let (mut items, mut more) = (Vec::new(), !self.eat(close));
        while more {
            self.check_limit(
                items.len() + 1,
                crate::limits::REFERENCES,
                "items in a list",
            )?;
            items.push(item(self)?);
            more = self.goes_on(close)?;
        }
        Ok(items)
    }

    /// A name with its sigil: `%x`.
    pub(super) fn named(&mut self, sigil: char, what: &str) -> Result<&'a str> {
        let name = self.rest().strip_prefix(sigil).unwrap_or_default();
        match name
            .find(|c: char| !(is_plain(c) || c == '-'))
            .unwrap_or(name.len())
        {
            0 => Err(self.expected(what)),
            length => {
                self.check_limit(length, crate::limits::NAME_BYTES, "bytes in a name")?;
                Ok(self.advance(length + 1))
            }
        }
    }

    /// A string, in which a byte may be written as `\XX`.
    pub(super) fn string(&mut self) -> Result<String> {
        let mut rest = self
            .rest()
            .strip_prefix('"')
            .ok_or_else(|| self.expected("a string"))?
            .as_bytes();
        let (mut bytes, digit) = (Vec::new(), |byte: u8| {
            char::from(byte).to_digit(16).unwrap_or_default() as u8
        });
        loop {
            let (byte, width) = match *rest {
                [b'"', ..] => break,
                [] | [b'\n', ..] => {
                    return Err(self.error(self.at, "this string does not end on its line"));
                }
                [b'\\', same @ (b'\\' | b'"'), ..] => (same, 2),
                [b'\\', b'n', ..] => (b'\n', 2),
                [b'\\', b't', ..] => (b'\t', 2),
                [b'\\', high, low, ..] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => {
                    (digit(high) << 4 | digit(low), 3)
                }
                [b'\\', ..] => {
                    return Err(self.error(
                        self.text.len() - rest.len(),
                        "this is no escape; a backslash is written twice",
                    ));
                }
                [byte, ..] => (byte, 1),
            };
            bytes.push(byte);
            rest = &rest[width..];
        }
        let text = String::from_utf8(bytes)
            .map_err(|_| self.error(self.at, "this string is not UTF-8"))?;
        self.advance(self.rest().len() - rest.len() + 1);
        Ok(text)
    }
}

#[cfg(test)]
mod tests {
    use super::Cursor;

    #[test]
    fn strings() {
        for (text, expected) in [
            (r#""a\22\\\n" rest"#, Ok("a\"\\\n")),
            (r#""\E5\9B\BE图""#, Ok("图图")),
            (
                "// note\r\n \"图\\q\"",
                Err("line 2, column 4: this is no escape; a backslash is written twice"),
            ),
            (
                "\"a\nb\"",
                Err("line 1, column 1: this string does not end on its line"),
            ),
            (
                r#""\FF""#,
                Err("line 1, column 1: this string is not UTF-8"),
            ),
        ] {
            let found = Cursor::new(text.as_bytes()).and_then(|mut cursor| cursor.string());
            assert_eq!(
                found.map_err(|error| error.to_string()),
                expected.map(String::from).map_err(String::from)
            );
        }
    }
}
