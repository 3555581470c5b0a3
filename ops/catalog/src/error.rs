//! How a kernel, shape function or lowering rule refuses its arguments.

/// Formats an [`op_registry::Error`].
#[macro_export]
macro_rules! error {
    ($($message:tt)*) => {
        ::op_registry::Error::other(format_args!($($message)*))
    };
}

/// Returns a formatted [`op_registry::Error`] unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {{
        let holds: bool = $condition;
        if !holds {
            return Err($crate::error!($($message)*));
        }
    }};
}
