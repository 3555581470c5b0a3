//! Why a kernel refused its arguments.

use std::fmt;

/// Why a tensor could not be made, or a kernel refused its arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) String);

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Formats an [`Error`].
macro_rules! error {
    ($($message:tt)*) => {
        $crate::Error(format!($($message)*))
    };
}

/// Returns a formatted [`Error`] unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error::error!($($message)*));
        }
    }};
}

pub(crate) use {ensure, error};
