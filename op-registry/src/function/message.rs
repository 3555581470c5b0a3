//! Builds the text of a compile error inside a `const fn`.

use op_spec::contract::{Declared, Encoded, next_declared};

const CAPACITY: usize = 2048;

/// The outcome of a compile-time check: nothing, or a message and the token to blame.
///
/// A macro matches on [`Self::at`] and calls [`Self::fail`] in an arm that has that token's span.
pub struct Verdict {
    /// The number of the token to blame, as the check and its macro count them.
    pub at: usize,
    length: usize,
    text: [u8; CAPACITY],
}

impl Verdict {
    pub(super) const PASSED: Self = Self::blaming(usize::MAX);

    pub(super) const fn blaming(at: usize) -> Self {
        Self {
            at,
            length: 0,
            text: [0; CAPACITY],
        }
    }

    #[track_caller]
    pub const fn fail(&self) {
        panic!("{}", text(self.text.split_at(self.length).0))
    }

    /// Appends `template`, with each `{}` replaced by the next of `parts`.
    pub(super) const fn say(mut self, template: &str, mut parts: &[&[u8]]) -> Self {
        let mut rest = template.as_bytes();
        loop {
            match (rest, parts) {
                ([b'{', b'}', after @ ..], [part, others @ ..]) => {
                    (self, rest, parts) = (self.push(part), after, others)
                }
                ([byte, after @ ..], _) => (self, rest) = (self.push(&[*byte]), after),
                ([], _) => return self,
            }
        }
    }

    /// What does not fit is left out whole, so that the text stays UTF-8.
    const fn push(mut self, bytes: &[u8]) -> Self {
        if self.length + bytes.len() <= CAPACITY {
            self.text
                .split_at_mut(self.length)
                .1
                .split_at_mut(bytes.len())
                .0
                .copy_from_slice(bytes);
            self.length += bytes.len();
        }
        self
    }

    pub(super) const fn number(self, number: usize) -> Self {
        let this = if number >= 10 {
            self.number(number / 10)
        } else {
            self
        };
        this.push(&[b'0' + (number % 10) as u8])
    }

    /// Appends the Rust type of a parameter or output.
    pub(super) const fn ty(
        mut self,
        declared: &Declared<&[u8]>,
        is_output: bool,
        tensor: &str,
    ) -> Self {
        let spelling = declared.spelling(is_output, tensor, text(declared.choices));
        let mut pieces = spelling.as_slice();
        while let [piece, rest @ ..] = pieces {
            (self, pieces) = (self.push(piece.as_bytes()), rest);
        }
        self
    }

    /// Appends a line with the whole signature that the op declares.
    pub(super) const fn signature(mut self, function: &Encoded, tensor: &str) -> Self {
        self = self.say("\ndeclared as: {}(", &[function.name]);
        let mut params = function.params;
        while let Some(param) = next_declared(&mut params) {
            let name = if param.name.is_empty() {
                b"_"
            } else {
                param.name
            };
            self = self
                .say("{}: ", &[name])
                .ty(&param, false, tensor)
                .push(if params.is_empty() { b"" } else { b", " });
        }
        let mut outputs = function.outputs;
        let is_tuple = count(outputs) > 1;
        self = self.push(if is_tuple {
            b") -> ("
        } else if outputs.is_empty() {
            b")"
        } else {
            b") -> "
        });
        while let Some(output) = next_declared(&mut outputs) {
            if is_tuple {
                self = self.say("{}: ", &[output.name]);
            }
            self =
                self.ty(&output, true, tensor)
                    .push(if outputs.is_empty() { b"" } else { b", " });
        }
        self.push(if is_tuple { b")" } else { b"" })
    }
}

const fn text(bytes: &[u8]) -> &str {
    match str::from_utf8(bytes) {
        Ok(text) => text,
        Err(_) => "",
    }
}

/// The length of an encoded list.
pub(super) const fn count(mut list: &[u8]) -> usize {
    let mut count = 0;
    while next_declared(&mut list).is_some() {
        count += 1;
    }
    count
}
