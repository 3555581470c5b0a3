//! Collects the faults of one reading.

use super::limits::MAX_MESSAGES;
use super::{Diagnostic, Location, Severity, node::Text, source::SourceFile};
use crate::{naming::nearest, sort};
use std::path::PathBuf;

pub(super) struct Faults {
    pub sources: Vec<SourceFile>,
    /// What `warn` reports: a warning in Paddle's layout, an error in our own form.
    pub warning_severity: Severity,
    found: Vec<Diagnostic>,
    /// How many faults past the limit were left out, and whether any was an error.
    left_out: (usize, bool),
}

/// A fault that was just reported, to add to. Past the limit on messages it does nothing.
/// The number is how many names its suggestion may look at.
pub(super) struct Fault<'a>(Option<(&'a mut Diagnostic, &'a [SourceFile])>, usize);

impl Faults {
    pub(super) fn new(warning_severity: Severity) -> Self {
        Self {
            sources: Vec::new(),
            warning_severity,
            found: Vec::new(),
            left_out: (0, false),
        }
    }

    pub(super) fn in_paddle_layout(&self) -> bool {
        self.warning_severity == Severity::Warning
    }

    /// Reports a fault that leaves the op with no sound meaning.
    pub(super) fn error(&mut self, place: Text, message: String) -> Fault<'_> {
        self.report(Severity::Error, place, message)
    }

    /// Reports a fault of a kind that Paddle's generator lets through and its releases have.
    pub(super) fn warn(&mut self, place: Text, message: String) -> Fault<'_> {
        self.report(self.warning_severity, place, message)
    }

    pub(super) fn report(&mut self, severity: Severity, place: Text, message: String) -> Fault<'_> {
        if self.found.len() >= MAX_MESSAGES {
            self.left_out = (
                self.left_out.0 + 1,
                self.left_out.1 || severity == Severity::Error,
            );
            return Fault(None, 0);
        }
        let location = Some(self.sources[place.leaf.file].locate(place));
        self.found.push(Diagnostic {
            severity,
            message,
            location,
            related: None,
            help: None,
        });
        let reach = if self.found.len() <= 20 {
            usize::MAX
        } else {
            250
        };
        Fault(
            self.found
                .last_mut()
                .map(|fault| (fault, self.sources.as_slice())),
            reach,
        )
    }

    /// Reports an error that belongs to no scalar.
    pub(super) fn error_at(&mut self, location: Option<Location>, message: String) {
        let severity = Severity::Error;
        self.found.push(Diagnostic {
            severity,
            message,
            location,
            related: None,
            help: None,
        });
    }

    /// The faults in the order of their places. One place has one message.
    pub(super) fn finish(&mut self) -> (Vec<Diagnostic>, Vec<(PathBuf, String)>) {
        sort::sort_by(&mut self.found, |a, b| a.location.cmp(&b.location));
        self.found.dedup_by(|a, b| {
            a.location.is_some() && (&a.location, a.severity) == (&b.location, b.severity)
        });
        if let (count @ 1.., any_error) = self.left_out {
            let severity = if any_error {
                Severity::Error
            } else {
                Severity::Warning
            };
            let message = format!("{count} more faults are not shown");
            self.found.push(Diagnostic {
                severity,
                message,
                location: None,
                related: None,
                help: None,
            });
        }
        let files = self
            .sources
            .drain(..)
            .map(|source| (source.path, source.text));
        (std::mem::take(&mut self.found), files.collect())
    }
}

impl Fault<'_> {
    /// Names the place that this one disagrees with.
    pub(super) fn against(mut self, place: Text, label: impl Into<String>) -> Self {
        if let Some((fault, sources)) = &mut self.0 {
            fault.related = Some((sources[place.leaf.file].locate(place), label.into()));
        }
        self
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Self {
        if let Some((fault, _)) = &mut self.0 {
            fault.help = Some(help.into());
        }
        self
    }

    /// Suggests the nearest of `known`, or lists them if they are few.
    pub(super) fn suggest<'k>(self, word: &str, known: impl IntoIterator<Item = &'k str>) -> Self {
        if self.0.is_none() {
            return self;
        }
        // Comparing every name of a large set for each of very many faults would take seconds.
        let known: Vec<_> = known.into_iter().take(self.1).collect();
        match nearest(word, known.iter().copied()) {
            Some(near) => self.help(format!("did you mean `{near}`?")),
            None if (1..=24).contains(&known.len()) => {
                self.help(format!("expected one of: {}", known.join(", ")))
            }
            None => self,
        }
    }
}
