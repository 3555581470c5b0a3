//! `opreg check`

use crate::output::stdout;
use crate::spec::{self, Spec, counted};
use anyhow::{Result, bail};
use op_registry::spec::reader::{self, Diagnostic, Location, Severity};
use serde_json::{Value, json};
use std::io::Write;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  opreg check --spec yaml/ops.yaml\n  opreg check --spec paddle/phi/ops/yaml --deny-warnings"
)]
pub(crate) struct Args {
    /// Fail on warnings too
    #[arg(long)]
    deny_warnings: bool,
    /// Print a line of JSON per message
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args, spec: &Spec) -> Result<()> {
    let (ops, faults) = match &spec.0 {
        Some(path) => {
            let report = reader::read(path);
            (report.schemas.len(), report.diagnostics)
        }
        // The macro checked its YAML when this program was built.
        None => (spec.registry()?.ops().len(), Vec::new()),
    };
    for fault in &faults {
        if args.json {
            writeln!(stdout(), "{}", as_json(fault))?
        } else {
            spec::print(fault)
        }
    }
    let errors = faults
        .iter()
        .filter(|fault| fault.severity == Severity::Error)
        .count();
    let warnings = counted(faults.len() - errors, "warning");
    if errors > 0 || args.deny_warnings && !faults.is_empty() {
        bail!(
            "the check found {} and {warnings}",
            counted(errors, "error")
        );
    }
    if !args.json {
        writeln!(stdout(), "{}, {warnings}", counted(ops, "op"))?;
    }
    Ok(())
}

fn as_json(fault: &Diagnostic) -> Value {
    let place = |at: &Location| json!({"file": at.path.to_string_lossy(), "line": at.line, "column": at.column});
    json!({
        "severity": if fault.severity == Severity::Error { "error" } else { "warning" },
        "message": fault.message,
        "place": fault.location.as_ref().map(place),
        "related": fault.related.as_ref().map(|(at, label)| json!({"place": place(at), "message": label})),
        "help": fault.help,
    })
}
