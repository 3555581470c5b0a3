//! The error of every fallible call in this crate.

use std::fmt;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, for a program to match on. The [`Error`] itself says where and why.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// No op or dialect has this name.
    UnknownOp,
    /// A description of one op was given to another.
    WrongOp,
    /// A required input slot is empty.
    MissingInput,
    /// A required output slot is empty.
    MissingOutput,
    /// An attribute with no default is absent.
    MissingAttr,
    /// An attribute cannot be read as its declared type.
    BadAttr,
    /// An attribute or input asks for more than the `only` of its op allows.
    Unsupported,
    /// A slot or call has the wrong number, kind or dtype of tensors.
    BadTensor,
    /// The op was saved at a version that this registry does not know.
    TooNew,
    /// The op needs an `#[arg_map]` and has none.
    NeedsArgMap,
    /// No kernel, shape function or lowering rule fits.
    NoKernel,
    /// The op declares no gradient.
    NoGradient,
    /// The backend is unknown or off.
    BackendOff,
    /// Two different things are registered under one key.
    Clash,
    /// The text is not a type.
    BadType,
    /// The op set cannot be loaded.
    BadSpec,
    /// A kernel, shape function, lowering rule or argument map failed.
    Other,
}

/// An error with a message that names the place and the cause.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<(ErrorKind, String)>);

impl Error {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: ErrorKind, message: fmt::Arguments) -> Self {
        Self(Box::new((kind, message.to_string())))
    }

    /// An error of your own, for a kernel or an argument map to return.
    pub fn other(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::Other, format_args!("{message}"))
    }

    /// What went wrong.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }
}

/// Makes an [`Error`] of a kind, with a formatted message.
macro_rules! error {
    ($kind:ident, $($message:tt)*) => {
        $crate::Error::new($crate::ErrorKind::$kind, format_args!($($message)*))
    };
}
pub(crate) use error;

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.1)
    }
}

/// The message as it is, since `main` and `unwrap` print errors this way.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind())
    }
}

impl std::error::Error for Error {}
