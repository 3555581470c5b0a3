//! `opreg map`

use crate::json::{self, Request};
use crate::spec::{self, Spec};
use crate::{answer::answer, output::stdout};
use anyhow::{Result, bail};
use op_registry::spec::{UnknownWord, naming};
use op_registry::{Op, SavedOp, TensorKind};
use serde::Deserialize;
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = r#"Examples:
  opreg map scale --input X=selected_rows --input ScaleTensor
  echo '{"op": "scale", "inputs": {"X": ["dense"]}}' | opreg map --json"#)]
pub(crate) struct Args {
    /// The op's saved name
    #[arg(required_unless_present = "json")]
    op: Option<String>,
    /// A filled input slot; KIND is dense, selected_rows, sparse_coo, sparse_csr or tensor_array.
    /// With none given, the required inputs are dense
    #[arg(long, value_name = "SLOT[=KIND]", value_parser = slot_and_kind, requires = "op")]
    input: Vec<(String, TensorKind)>,
    /// Answer in JSON. With no OP, answer a request per line of standard input
    #[arg(long)]
    json: bool,
}

fn slot_and_kind(text: &str) -> Result<(String, TensorKind), UnknownWord> {
    let (slot, kind) = text.split_once('=').unwrap_or((text, "dense"));
    Ok((slot.into(), kind.parse()?))
}

pub(crate) fn run(args: Args, spec: &Spec) -> Result<()> {
    let registry = spec.registry()?;
    let Some(name) = args.op else {
        return json::answer_lines(|line| {
            let request = Request::deserialize(line.get("request").unwrap_or(&line))?;
            let desc = request.into_op(|kind| Ok(("", kind.parse::<TensorKind>()?).into()))?;
            Ok(answer(registry.find(&desc.op_type)?.map_checked(&desc)?))
        });
    };
    let op = spec::named(registry, &name)?;
    let line = match op.map_checked(&describe(op, args.input)?)? {
        signature if args.json => answer(signature).to_string(),
        Some(signature) => signature.to_string(),
        None if op.schema().kernels.is_empty() => "the op declares no kernel".into(),
        None => "no kernel takes these kinds of tensor".into(),
    };
    Ok(writeln!(stdout(), "{line}")?)
}

fn describe(op: &Op, mut inputs: Vec<(String, TensorKind)>) -> Result<SavedOp> {
    let (schema, slots) = (op.schema(), op.schema().saved_inputs());
    if inputs.is_empty() {
        inputs.extend(
            slots
                .iter()
                .filter(|slot| !slot.optional && !slot.only_empty)
                .map(|slot| (slot.saved.clone(), TensorKind::Dense)),
        );
    }
    let mut desc = SavedOp::new(&schema.saved);
    // The command line gives no attributes, so a default that `only` refuses must not count.
    for attr in schema.all_attrs() {
        if let Some(supported @ [first, ..]) = attr.only.as_deref()
            && attr
                .default
                .as_ref()
                .is_some_and(|it| !supported.contains(it))
        {
            desc = desc.with_attr(&attr.saved, first.clone());
        }
    }
    for (slot, kind) in inputs {
        let names = || slots.iter().map(|slot| slot.saved.as_str());
        if !names().any(|name| name == slot) {
            let near = naming::suggestion(&slot, names());
            bail!(
                "op `{}` has no input `{slot}`, only {}{near}",
                schema.saved,
                names().collect::<Vec<_>>().join(", ")
            );
        }
        let variables = [desc.input_variables(&slot), &[("", kind).into()]].concat();
        desc = desc.with_input(&slot, variables);
    }
    Ok(desc)
}
