//! `opreg diff`

mod attrs;
mod choice;
mod compare;
mod history;
mod kernels;
mod only;
mod slots;
mod values;

use crate::output::stdout;
use crate::spec::{self, counted};
use anyhow::{Result, bail};
use compare::Verdict;
use op_registry::Schema;
use std::collections::BTreeMap;
use std::{io::Write, path::PathBuf};

#[derive(clap::Args)]
#[command(after_help = "\
Each line starts with its verdict: `breaks`, `safe`, or `unsure` where that depends on the model's
format, on Paddle's C++ or on what a kernel computes. The exit status is 1 if a change breaks saved
models.

Example:
  opreg diff released/ops.yaml yaml/ops.yaml")]
pub(crate) struct Args {
    /// The op set that models were saved with
    old: PathBuf,
    /// The op set that must read them
    new: PathBuf,
}

pub(crate) fn run(args: Args) -> Result<()> {
    let (old, new) = std::thread::scope(|scope| {
        let old = scope.spawn(|| spec::read(&args.old));
        let new = spec::read(&args.new);
        (
            old.join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            new,
        )
    });
    let (old, new) = (old?.schemas, new?.schemas);
    let mut pairs: BTreeMap<&str, [Option<&Schema>; 2]> = BTreeMap::new();
    for (side, schemas) in [&old, &new].into_iter().enumerate() {
        schemas
            .iter()
            .for_each(|schema| pairs.entry(&schema.saved).or_default()[side] = Some(schema));
    }
    let mut breaking = 0;
    for (saved, [old, new]) in pairs {
        for (verdict, what) in compare::changes(old, new) {
            breaking += usize::from(verdict == Verdict::Breaks);
            writeln!(stdout(), "{:<6} {saved}: {what}", verdict.word())?;
        }
    }
    if breaking > 0 {
        bail!("{} would break saved models", counted(breaking, "change"));
    }
    Ok(())
}
