//! Puts off Ctrl-C and `kill` until unfinished files are cleared away.

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::{flag, low_level};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};

struct Signals {
    /// Whether a signal ends the process at once, as it does by default.
    are_fatal: Arc<AtomicBool>,
    /// The number of the signal that is put off, or 0.
    pending: Arc<AtomicUsize>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let (are_fatal, pending) = (Arc::new(AtomicBool::new(true)), Arc::default());
    for signal in [SIGINT, SIGTERM] {
        // Where no handler can be set, writing still works.
        let _ = flag::register_conditional_default(signal, Arc::clone(&are_fatal))
            .and_then(|_| flag::register_usize(signal, Arc::clone(&pending), signal as usize));
    }
    Signals { are_fatal, pending }
});

/// Runs `work`, and only then lets a signal that came meanwhile end the process.
pub(super) fn deferred<T>(work: impl FnOnce() -> T) -> T {
    SIGNALS.are_fatal.store(false, SeqCst);
    let outcome = work();
    SIGNALS.are_fatal.store(true, SeqCst);
    if let signal @ 1.. = SIGNALS.pending.load(SeqCst) {
        let _ = low_level::emulate_default_handler(signal as i32);
    }
    outcome
}

/// A writer that fails once a signal is pending, so that a long write ends early.
pub(super) struct Interruptible<W>(pub W);

impl<W: Write> Write for Interruptible<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        const MOST_BETWEEN_CHECKS: usize = 8 << 20;
        match SIGNALS.pending.load(SeqCst) {
            0 => self.0.write(&bytes[..bytes.len().min(MOST_BETWEEN_CHECKS)]),
            // `ErrorKind::Interrupted` would be tried again.
            _ => Err(io::Error::other("interrupted")),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
