//! The error of every fallible call in this crate.

mod detail;
mod kind;
mod message;
mod own;

pub use detail::{AttrProblem, ErrorDetail, OperandProblem};
pub use kind::ErrorKind;
pub use own::{BoxedError, OwnError, Returned, TextOnly};

use message::Reason;
use std::fmt;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, and with which op. It is one pointer wide.
///
/// `Display` gives the whole message. [`source`](std::error::Error::source) is the error that a
/// kernel, shape function or rule returned, for downcasting. Its text is part of the message
/// already, so a report that walks the chain should not print it again.
///
/// ```
/// use op_registry::{ErrorDetail, Registry};
///
/// let error = Registry::global().find("scael").unwrap_err();
/// assert!(matches!(error.detail(), ErrorDetail::UnknownOp { name, .. } if name == "scael"));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Parts>);

#[derive(Clone, PartialEq, Eq)]
struct Parts {
    subject: Option<Subject>,
    detail: ErrorDetail,
}

/// What an error is about. Ops go by their saved names.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Subject {
    Op(String),
    Kernel { op: String, kernel: String },
    Gradient(String),
}

impl Error {
    /// An error that is about no one op.
    #[cold]
    pub(crate) fn new(detail: ErrorDetail) -> Self {
        let subject = None;
        Self(Box::new(Parts { subject, detail }))
    }

    #[cold]
    pub(crate) fn about(subject: &Subject, detail: ErrorDetail) -> Self {
        let subject = Some(subject.clone());
        Self(Box::new(Parts { subject, detail }))
    }

    #[cold]
    pub(crate) fn in_op(saved: &str, detail: ErrorDetail) -> Self {
        Self::about(&Subject::Op(saved.to_owned()), detail)
    }

    #[cold]
    pub(crate) fn bad_attr(op: &str, attr: &str, problem: AttrProblem) -> Self {
        let attr = attr.to_owned();
        Self::in_op(op, ErrorDetail::BadAttr { attr, problem })
    }

    /// A message of your own, for a kernel or an argument map to return.
    pub fn other(message: impl fmt::Display) -> Self {
        Self::new(ErrorDetail::Other(OwnError::text(&message)))
    }

    /// Like [`Self::other`], and keeps `error` as the [`source`](std::error::Error::source).
    pub fn from_source(error: impl Into<Box<dyn std::error::Error + Send + Sync>>) -> Self {
        Self::new(ErrorDetail::Other(OwnError::whole(error.into())))
    }

    /// The class of what went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.detail.kind()
    }

    /// What went wrong, as a variant with fields.
    pub fn detail(&self) -> &ErrorDetail {
        &self.0.detail
    }

    /// The saved name of the registered op that the error is about.
    pub fn op(&self) -> Option<&str> {
        let (Subject::Op(op) | Subject::Kernel { op, .. } | Subject::Gradient(op)) =
            self.0.subject.as_ref()?;
        Some(op)
    }

    /// The name of the kernel, if one was picked and then did not fit the op, or failed.
    pub fn kernel(&self) -> Option<&str> {
        match &self.0.subject {
            Some(Subject::Kernel { kernel, .. }) => Some(kernel),
            _ => None,
        }
    }

    /// The message without its leading ``op `name`: `` or ``op `name` (kernel `k`): ``, for a caller
    /// that names the op itself. A message that starts otherwise is given whole.
    pub fn reason(&self) -> impl fmt::Display + '_ {
        Reason(self)
    }
}

/// The message as it is, since `main` and `unwrap` print errors this way.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match &self.0.detail {
            ErrorDetail::Other(own) => Some(own.get()?),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::panic::{RefUnwindSafe, UnwindSafe};

    #[test]
    fn an_error_is_one_pointer_and_crosses_threads() {
        fn size<T: Clone + Eq + Send + Sync + UnwindSafe + RefUnwindSafe>() -> usize {
            size_of::<T>()
        }
        assert_eq!(size::<Result<()>>(), size_of::<usize>());
    }
}
