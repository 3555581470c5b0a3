//! A fault in an op set, and how it is shown.

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use std::{fmt, path::PathBuf};

/// How bad a fault is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// A fault of a kind that Paddle's own releases have. The set still loads.
    Warning,
    /// The set does not load.
    Error,
}

/// A place in a YAML file. It prints as `file:line:column`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    /// The file, as it was reached from the path that was given.
    pub path: PathBuf,
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The line's text, or the part of a very long line that holds the place.
    pub(super) excerpt: String,
    /// The bytes of `excerpt` to underline.
    pub(super) marked: (usize, usize),
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.path.display(), self.line, self.column)
    }
}

/// One fault in an op set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Whether the set still loads.
    pub severity: Severity,
    /// What is wrong.
    pub message: String,
    /// Where it is wrong. A path that cannot be read has no such place.
    pub location: Option<Location>,
    /// The place that it disagrees with, and what that place says.
    pub related: Option<(Location, String)>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    /// The message with its source lines, as a compiler would print it.
    pub fn render(&self, colour: bool) -> String {
        let level = match self.severity {
            Severity::Warning => Level::WARNING,
            Severity::Error => Level::ERROR,
        };
        let title = match &self.location {
            Some(location) => format!("{location}: {}", self.message),
            None => self.message.clone(),
        };
        let mut group = Group::with_title(level.primary_title(title));
        if let Some(location) = &self.location {
            group = group.element(snippet(location, AnnotationKind::Primary, None));
        }
        if let Some((location, label)) = &self.related {
            let snippet = snippet(location, AnnotationKind::Context, Some(label));
            group = group.element(snippet.path(location.path.to_string_lossy()));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        let renderer = if colour {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group])
    }
}

fn snippet<'a>(
    location: &'a Location,
    kind: AnnotationKind,
    label: Option<&'a String>,
) -> Snippet<'a, annotate_snippets::Annotation<'a>> {
    let (start, end) = location.marked;
    Snippet::source(&location.excerpt)
        .line_start(location.line)
        .annotation(kind.span(start..end).label(label))
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}
