//! `opreg show`

use crate::output::stdout;
use crate::spec::{self, Spec};
use op_registry::spec::reference;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  opreg show conv2d")]
pub(crate) struct Args {
    /// The saved name or the definition name
    op: String,
    /// Print its line of `opreg list --json`
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args, spec: &Spec) -> anyhow::Result<()> {
    let schema = spec::named(spec.registry()?, &args.op)?.schema();
    let text = if args.json {
        super::list::saved_form(schema).to_string()
    } else {
        reference::plain_text(schema)
    };
    Ok(writeln!(stdout(), "{}", text.trim_end())?)
}
