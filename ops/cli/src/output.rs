//! Where results and messages go.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};

thread_local! {
    static BUFFER: RefCell<BufWriter<StdoutLock<'static>>> = RefCell::new(BufWriter::with_capacity(1 << 16, io::stdout().lock()));
}

/// Buffered standard output. `main` flushes it, so that no failed write goes unnoticed.
pub(crate) struct Stdout;

pub(crate) fn stdout() -> Stdout {
    Stdout
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        BUFFER.with_borrow_mut(|buffer| buffer.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        BUFFER.with_borrow_mut(Write::flush)
    }
}

/// Prints a line on standard error. If that is closed, there is no one to tell.
pub(crate) fn message(text: impl Display) {
    let _ = io::stderr().write_all(format!("{text}\n").as_bytes());
}

/// Whether messages may have colour.
pub(crate) fn colour() -> bool {
    io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}
