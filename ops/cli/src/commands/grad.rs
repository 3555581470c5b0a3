//! `opreg grad`

use crate::json::{self, Request};
use crate::spec::Spec;
use serde::{Deserialize, de::IgnoredAny};
use std::collections::HashSet;

#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '{"forward": {"op": "relu", "inputs": {"X": ["x"]}, "outputs": {"Out": ["y"]}}, "no_grad": []}' |
    opreg grad --json"#)]
pub(crate) struct Args {
    /// Read a forward op per line of standard input, and print the list of its gradient ops
    #[arg(long, required = true)]
    json: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `forward`")]
struct Line {
    forward: Request,
    #[serde(default)]
    no_grad: HashSet<String>,
    /// A line may come with its expected answer.
    #[serde(default, rename = "order")]
    _order: IgnoredAny,
    #[serde(default, rename = "gradient")]
    _gradient: IgnoredAny,
}

pub(crate) fn run(_: Args, spec: &Spec) -> anyhow::Result<()> {
    let registry = spec.registry()?;
    json::answer_lines(|line| {
        let Line {
            forward, no_grad, ..
        } = Line::deserialize(line)?;
        let forward = forward.into_op(|name| Ok(name.into()))?;
        let gradient = registry
            .find(&forward.op_type)?
            .gradient(&forward, |name| no_grad.contains(name))?;
        Ok(gradient.iter().map(json::saved_op).collect())
    })
}
