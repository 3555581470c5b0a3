//! Writes into the ops what only the release that saved them tells, as attributes or as other ops.
//! Nothing after this knows a release.
//!
//! An op's defaults are what Paddle 2 does. An attribute may choose another kernel, so it is set
//! only where it can change the result.

mod images;
mod indexing;
mod numbers;
mod slicing;

use super::editor::Editor;

/// A release of Paddle, as a `.pdmodel` numbers it: 2.6.2 is 2,006,002. Before 2.1 it is zero.
#[derive(Clone, Copy, Debug)]
pub(super) struct Release(pub(super) u64);

impl Release {
    /// The first release that writes this format version of `inference.json`.
    pub(super) fn of_json(version: u64) -> Self {
        Self::new(3, version - 1)
    }

    const fn new(major: u64, minor: u64) -> Self {
        Self(major * 1_000_000 + minor * 1000)
    }

    /// Whether it is `major.minor` or later.
    pub(super) fn since(self, major: u64, minor: u64) -> bool {
        self.0 >= Self::new(major, minor).0
    }
}

pub(super) fn restate(it: &mut Editor, release: Release) {
    numbers::restate(it, release);
    images::restate(it, release);
    indexing::restate(it, release);
    slicing::restate(it, release);
}
