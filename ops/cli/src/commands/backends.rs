//! `opreg backends`

use crate::output::stdout;
use op_registry::Registry;
use std::io::Write;

pub(crate) fn run() -> anyhow::Result<()> {
    let registry = Registry::try_global()?;
    for (backend, status) in registry.backends() {
        let status = status.map_or_else(|reason| format!("off: {reason}"), |()| "on".into());
        writeln!(
            stdout(),
            "{} {} ({}): {status}",
            backend.name,
            backend.version,
            backend.target
        )?;
        for (what, list) in [("platforms", backend.platforms), ("needs", backend.needs)] {
            if !list.is_empty() {
                writeln!(stdout(), "  {what}: {}", list.join(", "))?;
            }
        }
    }
    Ok(())
}
