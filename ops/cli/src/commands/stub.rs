//! `opreg stub`

use crate::output::{self, stdout};
use crate::spec::{self, Spec};
use anyhow::{Result, bail};
use op_registry::Schema;
use op_registry::spec::contract::{self, Declared};
use op_registry::spec::{Kernel, naming};
use std::io::Write;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  opreg stub conv2d --backend Npu --tensor NpuTensor")]
pub(crate) struct Args {
    /// The saved name or the definition name
    op: String,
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
    let schema = spec::named(spec.registry()?, &args.op)?.schema();
    let (possible, impossible): (Vec<_>, Vec<_>) = schema
        .kernels
        .iter()
        .partition(|kernel| kernel.unknown_params.is_empty());
    let reasons = impossible.iter().map(|kernel| {
        let unknown = kernel.unknown_params.join("`, `");
        format!("the kernel `{}` can have no stub: its `param` names `{unknown}`, which the op does not declare", kernel.name)
    });
    let reasons = reasons.collect::<Vec<_>>().join("; ");
    match (possible.is_empty(), reasons.is_empty()) {
        (true, true) => bail!("op `{}` declares no kernel", schema.saved),
        (true, false) => bail!("op `{}`: {reasons}", schema.saved),
        (false, false) => output::message(format_args!("note: {reasons}")),
        (false, true) => {}
    }
    let stubs: Vec<_> = possible
        .into_iter()
        .map(|kernel| stub(schema, kernel, &args))
        .collect();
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
        declared.spelling(is_output, tensor, &choices).concat()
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
