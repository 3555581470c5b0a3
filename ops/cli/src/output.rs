//! Where results and messages go.

use anyhow::{Context, Result};
use std::cell::RefCell;
use std::fmt::Display;
use std::fs::{self, File};
use std::io::{self, BufWriter, IsTerminal, StdoutLock, Write};
use std::path::Path;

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

/// Writes a file whole or not at all.
pub(crate) fn replace_file(
    path: &Path,
    write: impl FnOnce(&mut BufWriter<&File>) -> Result<()>,
) -> Result<()> {
    let attempt = || {
        let fill = |file: &File| {
            let mut writer = BufWriter::new(file);
            write(&mut writer).and_then(|()| Ok(writer.flush()?))
        };
        let existing = fs::metadata(path).ok();
        if existing
            .as_ref()
            .is_some_and(|existing| !existing.is_file())
        {
            // A device or a pipe must not be renamed over.
            return fill(&File::create(path)?);
        }
        // Through a link, it is the file behind it that is replaced.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
        let create = |path: &Path| File::create_new(path);
        let draft = tempfile::Builder::new().make_in(target.with_file_name(""), create)?;
        fill(draft.as_file())?;
        existing.map_or(Ok(()), |existing| {
            draft.as_file().set_permissions(existing.permissions())
        })?;
        draft.persist(target)?;
        Ok(())
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
