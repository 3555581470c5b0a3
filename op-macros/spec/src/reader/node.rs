//! A YAML tree whose nodes remember where they stand.

use std::{fmt, ops::Deref};

/// A scalar of a YAML file.
#[derive(Debug)]
pub(super) struct Leaf {
    pub text: String,
    pub file: usize,
    /// A byte offset in the file at or shortly before the scalar.
    pub at: usize,
}

#[derive(Debug)]
pub(super) enum Node {
    /// Holds the place where a value would stand.
    Null(Leaf),
    Text(Leaf),
    List(Leaf, Vec<Node>),
    Map(Leaf, Vec<(Leaf, Node)>),
}

impl Node {
    /// The place to blame for this node as a whole.
    pub(super) fn place(&self) -> Text<'_> {
        match self {
            Self::Map(_, entries) if !entries.is_empty() => Text::of(&entries[0].0),
            Self::List(_, items) if !items.is_empty() => items[0].place(),
            Self::Null(leaf) | Self::Text(leaf) | Self::List(leaf, _) | Self::Map(leaf, _) => {
                Text::of(leaf)
            }
        }
    }

    pub(super) fn text(&self) -> Option<Text<'_>> {
        match self {
            Self::Text(leaf) => Some(Text::of(leaf).trimmed()),
            _ => None,
        }
    }

    /// The items of a list. Anything else but null is a list of one.
    pub(super) fn items(&self) -> &[Node] {
        match self {
            Self::List(_, items) => items,
            Self::Null(_) => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub(super) fn entries(&self) -> impl DoubleEndedIterator<Item = (Text<'_>, &Node)> {
        let entries = match self {
            Self::Map(_, entries) => entries.as_slice(),
            _ => &[],
        };
        entries.iter().map(|(key, value)| (Text::of(key), value))
    }

    /// The value of a key. Of a repeated key the last counts, as it does for Paddle.
    pub(super) fn get(&self, key: &str) -> Option<&Node> {
        let Self::Map(_, entries) = self else {
            return None;
        };
        let (_, value) = entries.iter().rfind(|(name, _)| name.text == key)?;
        (!matches!(value, Self::Null(_))).then_some(value)
    }

    pub(super) fn text_of(&self, key: &str) -> Option<Text<'_>> {
        self.get(key)?.text()
    }

    pub(super) fn is_set(&self, key: &str) -> bool {
        self.text_of(key)
            .is_some_and(|flag| flag.eq_ignore_ascii_case("true"))
    }

    pub(super) fn items_of(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Node::items)
    }

    pub(super) fn entries_of(&self, key: &str) -> impl Iterator<Item = (Text<'_>, &Node)> {
        self.get(key).into_iter().flat_map(Node::entries)
    }

    /// The names under a key, written as `a, b` or as a list.
    pub(super) fn names_of(&self, key: &str) -> Vec<Text<'_>> {
        let texts = self.items_of(key).iter().filter_map(Node::text);
        texts
            .flat_map(|text| text.pieces(b','))
            .filter(|name| !name.is_empty())
            .collect()
    }
}

/// Part of a scalar. It reads as a `str` and can be pointed at in a message.
#[derive(Clone, Copy, Debug)]
pub(super) struct Text<'a> {
    pub leaf: &'a Leaf,
    text: &'a str,
}

impl<'a> Text<'a> {
    pub(super) fn of(leaf: &'a Leaf) -> Self {
        Self {
            leaf,
            text: &leaf.text,
        }
    }

    pub(super) fn as_str(self) -> &'a str {
        self.text
    }

    /// Where this part starts in its scalar.
    pub(super) fn offset(self) -> usize {
        self.text.as_ptr().addr() - self.leaf.text.as_ptr().addr()
    }

    /// Narrows to `part`, which must be a slice of this text.
    pub(super) fn narrow(self, part: &'a str) -> Self {
        Self {
            leaf: self.leaf,
            text: part,
        }
    }

    pub(super) fn trimmed(self) -> Self {
        self.narrow(self.text.trim())
    }

    /// The trimmed texts before and after byte `at`.
    pub(super) fn cut_at(self, at: usize) -> (Self, Self) {
        let (before, after) = self.text.split_at(at);
        (self.narrow(before).trimmed(), self.narrow(after).trimmed())
    }

    /// The trimmed texts on both sides of the first `separator`.
    pub(super) fn cut(self, separator: &str) -> Option<(Self, Self)> {
        let (before, after) = self.text.split_once(separator)?;
        Some((self.narrow(before).trimmed(), self.narrow(after).trimmed()))
    }

    /// The leading run of letters, digits and underscores, and the rest.
    pub(super) fn word(self) -> (Self, Self) {
        let end = self.text.find(|c: char| !c.is_alphanumeric() && c != '_');
        self.cut_at(end.unwrap_or(self.text.len()))
    }

    /// If the text starts with the bracket `open`, what is inside it and what follows its partner.
    pub(super) fn bracketed(self, open: u8) -> Option<(Self, Self)> {
        if self.text.as_bytes().first() != Some(&open) {
            return None;
        }
        let close = if open == b'(' { b')' } else { b'}' };
        let end = Outside::new(self.text)
            .next()
            .filter(|&at| self.text.as_bytes()[at] == close)?;
        Some((
            self.narrow(&self.text[1..end]).trimmed(),
            self.narrow(&self.text[end + 1..]).trimmed(),
        ))
    }

    /// The trimmed parts between each `separator` that is outside brackets and quotes.
    pub(super) fn pieces(self, separator: u8) -> Vec<Self> {
        let mut pieces = Vec::new();
        let mut start = 0;
        let ends = Outside::new(self.text).filter(|&at| self.text.as_bytes()[at] == separator);
        for end in ends.chain([self.text.len()]) {
            pieces.push(self.narrow(&self.text[start..end]).trimmed());
            start = end + 1;
        }
        pieces
    }
}

impl Deref for Text<'_> {
    type Target = str;

    fn deref(&self) -> &str {
        self.text
    }
}

impl fmt::Display for Text<'_> {
    /// Long texts are cut, since a message also shows the source line.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text.char_indices().nth(80) {
            Some((end, _)) => write!(f, "{}...", &self.text[..end]),
            None => f.write_str(self.text),
        }
    }
}

/// The offsets of the bytes after which no bracket or quote is open.
struct Outside<'a> {
    bytes: &'a [u8],
    next: usize,
    depth: usize,
}

impl<'a> Outside<'a> {
    fn new(text: &'a str) -> Self {
        Self {
            bytes: text.as_bytes(),
            next: 0,
            depth: 0,
        }
    }
}

impl Iterator for Outside<'_> {
    type Item = usize;

    fn next(&mut self) -> Option<usize> {
        let mut quoted = false;
        while self.next < self.bytes.len() {
            let at = self.next;
            self.next += 1;
            match self.bytes[at] {
                b'\\' if quoted => self.next += 1,
                b'"' => quoted = !quoted,
                b'(' | b'{' if !quoted => self.depth += 1,
                b')' | b'}' if !quoted => self.depth = self.depth.saturating_sub(1),
                _ => {}
            }
            if !quoted && self.depth == 0 {
                return Some(at);
            }
        }
        None
    }
}
