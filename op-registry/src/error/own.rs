//! The errors that kernels, shape functions and rules return.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::{error::Error, fmt, sync::Arc};

#[doc(hidden)]
pub type BoxedError = Box<dyn Error + Send + Sync>;

/// An error from your own code. Two are equal if they say the same.
#[derive(Clone, Debug)]
pub struct OwnError {
    message: String,
    /// Shared, since most errors cannot be cloned.
    whole: Option<Arc<dyn Error + Send + Sync>>,
}

impl OwnError {
    pub(crate) fn text(message: &dyn fmt::Display) -> Self {
        Self {
            message: message.to_string(),
            whole: None,
        }
    }

    pub(crate) fn whole(error: BoxedError) -> Self {
        Self {
            message: error.to_string(),
            whole: Some(error.into()),
        }
    }

    /// The error as it was returned; `None` if only its text could be kept.
    pub fn get(&self) -> Option<&(dyn Error + Send + Sync + 'static)> {
        self.whole.as_deref()
    }
}

impl fmt::Display for OwnError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl PartialEq for OwnError {
    fn eq(&self, other: &Self) -> bool {
        self.message == other.message
    }
}

impl Eq for OwnError {}

// The error is only ever lent out, so a panic cannot leave it half changed.
impl UnwindSafe for OwnError {}
impl RefUnwindSafe for OwnError {}

/// What an annotated function returned. `take_error` moves out an error that can be kept whole.
///
/// An inherent method wins over a trait's only where its bounds hold, so any other type falls
/// through to [`TextOnly`] and passes unchanged.
#[doc(hidden)]
pub struct Returned<R>(pub R);

impl<T, E: Into<BoxedError>> Returned<Result<T, E>> {
    #[inline]
    pub fn take_error(self) -> Result<Result<T, E>, BoxedError> {
        match self.0 {
            Ok(value) => Ok(Ok(value)),
            Err(error) => Err(error.into()),
        }
    }
}

impl<T, E: Into<BoxedError>> Returned<Option<Result<T, E>>> {
    pub fn take_error(self) -> Result<Option<Result<T, E>>, BoxedError> {
        self.0.map(|it| Returned(it).take_error()).transpose()
    }
}

#[doc(hidden)]
pub trait TextOnly<R> {
    fn take_error(self) -> Result<R, BoxedError>;
}

impl<R> TextOnly<R> for Returned<R> {
    #[inline]
    fn take_error(self) -> Result<R, BoxedError> {
        Ok(self.0)
    }
}
