//! `opreg stub`

use crate::output::{self, stdout};
use crate::spec::{self, Spec};
use anyhow::{Result, bail};
use op_registry::Schema;
use op_registry::spec::contract::{self, Declared};
use op_registry::spec::{Kernel, naming};
use std::{collections::HashSet, io::Write};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  opreg stub conv2d --backend Npu --tensor NpuTensor")]
pub(crate) struct Args {
    /// The saved name or the definition name
    #[arg(required = true, value_name = "OP")]
    ops: Vec<String>,
    /// The module that `#[ops]` fills
    #[arg(long, default_value = "ops", value_name = "PATH")]
    module: String,
    /// Your backend's type
    #[arg(long, default_value = "MyBackend", value_name = "TYPE")]
    backend: String,
    /// Your tensor's type
    #[arg(long, default_value = "MyTensor", value_name = "TYPE")]
    tensor: String,
}

pub(crate) fn run(args: Args, spec: &Spec) -> Result<()> {
    let registry = spec.registry()?;
    let ops = args
        .ops
        .iter()
        .map(|name| spec::named(registry, name))
        .collect::<Result<Vec<_>>>()?;
    // One function serves every op that names its kernel.
    let mut seen = HashSet::new();
    let (mut stubs, mut reasons) = (Vec::new(), Vec::new());
    for schema in ops.iter().map(|op| op.schema()) {
        if schema.kernels.is_empty() {
            reasons.push(format!("op `{}` declares no kernel", schema.saved));
        }
        for kernel in &schema.kernels {
            if !kernel.unknown_params.is_empty() {
                let (op, unknown) = (&schema.saved, kernel.unknown_params.join("`, `"));
                reasons.push(format!("op `{op}` can have no stub: the `param` of `{}` names `{unknown}`, which the op does not declare", kernel.name));
            } else if seen.insert(&kernel.name) {
                stubs.push(stub(schema, kernel, &args));
            }
        }
    }
    if stubs.is_empty() {
        bail!("{}", reasons.join("; "));
    }
    reasons
        .iter()
        .for_each(|reason| output::message(format_args!("note: {reason}")));
    Ok(write!(stdout(), "{}", stubs.join("\n"))?)
}

fn stub(
    schema: &Schema,
    kernel: &Kernel,
    Args {
        module,
        backend,
        tensor,
        ..
    }: &Args,
) -> String {
    let function = contract::kernel(schema, kernel);
    let spell = |declared: &Declared<String>, is_output| {
        let choices = if declared.choices.is_empty() {
            String::new()
        } else {
            format!("{module}::{}", declared.choices)
        };
        let [outer, before, name, after, end] = declared.spelling(is_output, tensor, &choices);
        let is_ours = declared.attr.is_some()
            && choices.is_empty()
            && name != "String"
            && name.starts_with(char::is_uppercase);
        [
            outer,
            before,
            if is_ours { "op_registry::" } else { "" },
            name,
            after,
            end,
        ]
        .concat()
    };
    let params: Vec<_> = function
        .params
        .iter()
        .map(|param| format!("{}: {}", param.name, spell(param, false)))
        .collect();
    let returned = match function
        .outputs
        .iter()
        .map(|output| spell(output, true))
        .collect::<Vec<_>>()
        .as_slice()
    {
        [] => String::new(),
        [only] => format!(" -> {only}"),
        several => format!(" -> ({})", several.join(", ")),
    };
    let name = naming::identifier(&kernel.name);
    let option = if name == kernel.name {
        String::new()
    } else {
        format!(", name = {:?}", kernel.name)
    };
    let mut head = format!("fn {name}({}){returned} {{", params.join(", "));
    if head.len() > 100 {
        head = format!(
            "fn {name}(\n    {},\n){returned} {{",
            params.join(",\n    ")
        );
    }
    let outputs: Vec<_> = function
        .outputs
        .iter()
        .map(|output| output.name.as_str())
        .collect();
    let doc = if outputs.len() > 1 {
        format!("/// Gives `{}`.\n", outputs.join("`, `"))
    } else {
        String::new()
    };
    format!(
        "{doc}#[op_registry::kernel({module}::{}, backend = {backend}{option})]\n{head}\n    todo!()\n}}\n",
        schema.rust_name
    )
}
