//! The text of a file, and finding a scalar's place in it.

use super::{Location, node::Text};
use std::{cell::OnceCell, path::PathBuf};

/// The most bytes of a line that are kept on each side of a place.
const EXCERPT_REACH: usize = 2000;

pub(super) struct SourceFile {
    pub path: PathBuf,
    pub text: String,
    line_starts: OnceCell<Vec<usize>>,
}

impl SourceFile {
    pub(super) fn new(path: PathBuf, text: String) -> Self {
        Self {
            path,
            text,
            line_starts: OnceCell::new(),
        }
    }

    /// Where part of a scalar stands. Quoting and line folding only add characters to what the
    /// scalar says, so its characters are found again, in order, from where it starts.
    pub(super) fn locate(&self, part: Text) -> Location {
        let scalar = &part.leaf.text;
        let mut at = scalar_start(&self.text, part.leaf.at, scalar);
        let (mut start, mut end) = (None, at);
        for (offset, wanted) in scalar[..part.offset() + part.len()].char_indices() {
            let nearby = self.text[at..].char_indices().take(EXCERPT_REACH);
            let mut found = nearby.filter(|(_, c)| !c.is_whitespace()).take(3);
            if !wanted.is_whitespace()
                && let Some((skipped, c)) = found.find(|(_, c)| c.eq_ignore_ascii_case(&wanted))
            {
                if offset >= part.offset() {
                    start.get_or_insert(at + skipped);
                }
                at += skipped + c.len_utf8();
                end = at;
            }
        }
        self.location(start.unwrap_or(end), end)
    }

    /// The place of the bytes from `start` to `end`, as far as they are on one line.
    pub(super) fn location(&self, start: usize, end: usize) -> Location {
        let text = &self.text;
        let boundary = |at: usize| {
            (0..=at.min(text.len()))
                .rfind(|&i| text.is_char_boundary(i))
                .unwrap_or(0)
        };
        let starts = self.line_starts.get_or_init(|| {
            let breaks = text.match_indices('\n').map(|(at, _)| at + 1);
            std::iter::once(0).chain(breaks).collect()
        });
        let start = boundary(start);
        let line = starts.partition_point(|&at| at <= start);
        let line_start = starts[line - 1];
        let line_end = starts.get(line).map_or(text.len(), |next| next - 1);
        let from = boundary(start.saturating_sub(EXCERPT_REACH)).max(line_start);
        let excerpt =
            text[from..boundary(start + EXCERPT_REACH).min(line_end)].trim_end_matches('\r');
        let within = |at: usize| (at - from).min(excerpt.len());
        Location {
            path: self.path.clone(),
            line,
            column: text[line_start..start].chars().count() + 1,
            excerpt: excerpt.to_owned(),
            marked: (within(start), within(boundary(end).max(start))),
        }
    }
}

/// Skips the punctuation and comments between the last known place and a scalar.
pub(super) fn scalar_start(source: &str, from: usize, scalar: &str) -> usize {
    let first_word = scalar.split_whitespace().next().unwrap_or_default();
    let mut rest = &source[from..];
    while !rest.starts_with(first_word) {
        rest = match rest.chars().next() {
            Some('#') => &rest[rest.find('\n').unwrap_or(rest.len())..],
            Some(c) if c.is_whitespace() || ":-,[]{}|>\"'".contains(c) => &rest[c.len_utf8()..],
            _ => break,
        };
    }
    source.len() - rest.len()
}
