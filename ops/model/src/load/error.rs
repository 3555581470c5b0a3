//! Why a file cannot be read.

use crate::{Name, OpPlace, SizeMismatch, Unsound};
use std::path::{Path, PathBuf};
use std::{fmt, io, sync::Arc};

/// Why a file could not be read. It prints as the path, the place in the file and the cause.
#[derive(Clone, Debug)]
pub struct LoadError {
    path: Option<PathBuf>,
    cause: ImportError,
}

impl LoadError {
    /// An error in this file.
    pub fn at(path: &Path, cause: impl Into<ImportError>) -> Self {
        Self {
            path: Some(path.to_owned()),
            cause: cause.into(),
        }
    }

    /// The file at fault, unless the bytes came from memory.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// What is wrong, and where in the file.
    pub fn cause(&self) -> &ImportError {
        &self.cause
    }
}

/// An `io::Error` cannot be compared, so two are equal if they print alike.
impl PartialEq for LoadError {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for LoadError {}

impl From<ImportError> for LoadError {
    fn from(cause: ImportError) -> Self {
        Self { path: None, cause }
    }
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.path, &self.cause) {
            (Some(path), cause) => write!(f, "{}: {cause}", path.display()),
            (None, cause) => cause.fmt(f),
        }
    }
}

impl std::error::Error for LoadError {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        Some(&self.cause)
    }
}

/// What is wrong with the contents of a file.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum ImportError {
    #[error("{0}")]
    Io(#[source] Arc<io::Error>),
    #[error("{part}: {source}")]
    Within { part: Box<Part>, source: Box<Self> },
    #[error("more than {limit} {what}, which is the limit")]
    Limit { what: &'static str, limit: usize },
    #[error("it needs {needed} bytes, but the file is cut short after {left}")]
    CutShort { needed: usize, left: usize },
    #[error("it is {found}, not {wanted}")]
    Foreign { found: &'static str, wanted: String },
    #[error(
        "it is not a graph in text form, and no importer for other files is linked; for Paddle's, depend on \
         `op-catalog` and add `use op_catalog as _;`"
    )]
    NoImporter,
    #[error("{0}")]
    Unsound(#[source] Box<Unsound>),
    #[error("{0}")]
    Registry(#[from] op_registry::Error),
    /// A rule of the format is broken.
    #[error("{0}")]
    Malformed(String),
}

/// A place in a file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message says what its fields are")]
pub enum Part {
    /// Both count from one, and the column in characters.
    #[error("line {line}, column {column}")]
    Text { line: usize, column: usize },
    #[error("block {0}")]
    Block(usize),
    #[error("{0}")]
    Op(OpPlace),
    #[error("variable `{}`", .0.escape_debug())]
    Variable(Name),
    #[error("weight `{}`", .0.escape_debug())]
    Weight(Name),
    #[error("attribute `{}`", .0.escape_debug())]
    Attribute(Name),
}

impl ImportError {
    /// Says in which part of the file it is.
    #[cold]
    pub fn within(self, part: Part) -> Self {
        Self::Within {
            part: part.into(),
            source: self.into(),
        }
    }

    /// The outermost part of the file that it names.
    pub fn part(&self) -> Option<&Part> {
        match self {
            Self::Within { part, .. } => Some(part),
            _ => None,
        }
    }
}

impl From<io::Error> for ImportError {
    fn from(error: io::Error) -> Self {
        Self::Io(error.into())
    }
}

impl From<Unsound> for ImportError {
    fn from(error: Unsound) -> Self {
        Self::Unsound(error.into())
    }
}

impl From<SizeMismatch> for ImportError {
    fn from(error: SizeMismatch) -> Self {
        Self::Malformed(error.to_string())
    }
}

impl From<String> for ImportError {
    fn from(reason: String) -> Self {
        Self::Malformed(reason)
    }
}

impl From<&str> for ImportError {
    fn from(reason: &str) -> Self {
        Self::Malformed(reason.into())
    }
}
